// A number type whose arithmetic builds Z3 terms, and the meaning given to each step of carom/wide.hpp.
#pragma once

#include <z3++.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "carom/vector.hpp"
#include "paths.hpp"

namespace carom::proofs {

// What a rounding step may do. Each of the last two allows all that the one before it does.
enum class Rounding : std::uint8_t {
  none,       // Real numbers, and nothing is rounded.
  integers,   // Just what the machine does, on unbounded integers.
  bounded,    // Real numbers, and any result as close as the step promises.
  arbitrary,  // Real numbers, and any result at all.
};

// A statement about terms. Using one as a bool splits the run into two paths.
struct Fact {
  z3::expr formula;

  operator bool() const;
  friend Fact operator!(const Fact& a) { return {!a.formula}; }
  friend Fact operator&&(const Fact& a, const Fact& b) { return {a.formula && b.formula}; }
  friend Fact operator||(const Fact& a, const Fact& b) { return {a.formula || b.formula}; }
  friend Fact operator&&(const Fact& a, bool b) { return {a.formula && b}; }
  friend Fact implies(const Fact& a, const Fact& b) { return !a || b; }
};

struct Term {
  z3::expr value;

  Term(std::int64_t constant = 0);
  explicit Term(z3::expr term) : value(std::move(term)) {}

  friend Term operator-(const Term& a) { return Term{-a.value}; }
  friend Term operator+(const Term& a, const Term& b) { return Term{a.value + b.value}; }
  friend Term operator-(const Term& a, const Term& b) { return Term{a.value - b.value}; }
  friend Term operator*(const Term& a, const Term& b) { return Term{a.value * b.value}; }
  // For reals. The solver makes an unknown of each quotient, and this way there is one for each divisor.
  friend Term operator/(const Term& a, const Term& b) { return Term{a.value * (1 / b.value)}; }
  friend Fact operator==(const Term& a, const Term& b) { return {a.value == b.value}; }
  friend Fact operator!=(const Term& a, const Term& b) { return {a.value != b.value}; }
  friend Fact operator<(const Term& a, const Term& b) { return {a.value < b.value}; }
  friend Fact operator<=(const Term& a, const Term& b) { return {a.value <= b.value}; }
  friend Fact operator>(const Term& a, const Term& b) { return {a.value > b.value}; }
  friend Fact operator>=(const Term& a, const Term& b) { return {a.value >= b.value}; }
};

using TermVec = Vector<Term>;

// One path through a theorem. Terms belong to the one that is alive.
class Run {
 public:
  Run(z3::context& owner, Rounding model, Paths& paths);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();
  static Run& current();

  z3::context& context;
  const Rounding rounding;
  z3::expr_vector premises;

  bool branch(const z3::expr& condition);
  // An unknown that stands for a rounded quotient: the same one each time that it is asked for.
  Term rounded(const char* step, const Term& numerator, const Term& divisor);

 private:
  Paths& paths_;
  std::map<std::string, bool> branches_;
  std::map<std::string, std::size_t> roundings_;
};

// For stating theorems.
Term any(const std::string& name);
Term any_between(const std::string& name, const Term& low, const Term& high);
Term any_positive(const std::string& name);
TermVec any_vector(const std::string& name);
TermVec any_direction(const std::string& name);
void assume(const Fact& fact);
Fact same(const TermVec& a, const TermVec& b);
Term choose(const Fact& condition, const Term& yes, const Term& no);

// The steps of carom/wide.hpp. Widths are left to bounded.hpp.
inline Term wide_product(const Term& a, const Term& b) { return a * b; }
inline Term narrow(const Term& value) { return value; }
inline Term magnitude(const Term& value) { return choose(value < 0, -value, value); }
inline Term sign(const Term& value) { return choose(value < 0, -1, choose(value > 0, 1, 0)); }
Term operator<<(const Term& value, int bits);
Term operator>>(const Term& value, int bits);
Term shift_rounded(const Term& value, int bits);
inline Term multiply_shift(const Term& a, const Term& b, int bits) { return shift_rounded(a * b, bits); }
Term divide_down(const Term& numerator, const Term& divisor);
Term divide_rounded(const Term& numerator, const Term& divisor);
std::pair<Term, Term> divide_with_rest(const Term& numerator, const Term& divisor);
Term square_root(const Term& value);
// Taken not to reach its stops, which each theorem that meets it must say.
inline Term saturate(const Term& value) { return value; }

}  // namespace carom::proofs
