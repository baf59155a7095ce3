#include "term.hpp"

#include <algorithm>

namespace carom::proofs {
namespace {

Run* current_run = nullptr;

z3::sort number_sort() {
  Run& run = Run::current();
  return run.rounding == Rounding::integers ? run.context.int_sort() : run.context.real_sort();
}

Term power_of_two(int bits) {
  constexpr int step = 62;
  const Term power = std::int64_t{1} << std::min(bits, step);
  return bits > step ? power * power_of_two(bits - step) : power;
}

}  // namespace

Fact::operator bool() const { return Run::current().branch(formula); }

Term::Term(std::int64_t constant)
    : value(Run::current().context, Z3_mk_int64(Run::current().context, constant, number_sort())) {}

Run::Run(z3::context& owner, Rounding model, Paths& paths)
    : context(owner), rounding(model), premises(owner), paths_(paths) {
  current_run = this;
}

Run::~Run() { current_run = nullptr; }

Run& Run::current() { return *current_run; }

bool Run::branch(const z3::expr& condition) {
  const z3::expr plain = condition.simplify();
  if (plain.is_true() || plain.is_false()) return plain.is_true();
  const auto [place, is_new] = branches_.try_emplace(plain.to_string());
  if (is_new) {
    place->second = paths_.take_branch();
    premises.push_back(place->second ? condition : !condition);
  }
  return place->second;
}

Term Run::rounded(const char* step, const Term& numerator, const Term& divisor) {
  const std::string key = step + numerator.value.simplify().to_string() + "/" + divisor.value.to_string();
  const auto place = roundings_.try_emplace(key, roundings_.size()).first;
  return any(step + std::to_string(place->second));
}

Term any(const std::string& name) {
  return Term{Run::current().context.constant(name.c_str(), number_sort())};
}

Term any_between(const std::string& name, const Term& low, const Term& high) {
  Term number = any(name);
  assume(number >= low && number <= high);
  return number;
}

Term any_positive(const std::string& name) {
  Term number = any(name);
  assume(number > 0);
  return number;
}

TermVec any_vector(const std::string& name) { return {any(name + "_x"), any(name + "_y")}; }

TermVec any_direction(const std::string& name) {
  TermVec direction = any_vector(name);
  assume(dot(direction, direction) > 0);
  return direction;
}

void assume(const Fact& fact) { Run::current().premises.push_back(fact.formula); }

Fact same(const TermVec& a, const TermVec& b) { return a.x == b.x && a.y == b.y; }

Term choose(const Fact& condition, const Term& yes, const Term& no) {
  return Term{z3::ite(condition.formula, yes.value, no.value)};
}

Term operator<<(const Term& value, int bits) { return value * power_of_two(bits); }

Term operator>>(const Term& value, int bits) { return divide_down(value, power_of_two(bits)); }

Term shift_rounded(const Term& value, int bits) { return divide_rounded(value, power_of_two(bits)); }

Term divide_down(const Term& numerator, const Term& divisor) {
  Run& run = Run::current();
  if (run.rounding == Rounding::none) return numerator / divisor;
  Term quotient = run.rounded("floor", numerator, divisor);
  if (run.rounding != Rounding::arbitrary) {
    assume(quotient * divisor <= numerator && numerator < (quotient + 1) * divisor);
    assume(implies(numerator >= 0, quotient >= 0));
  }
  return quotient;
}

Term divide_rounded(const Term& numerator, const Term& divisor) {
  Run& run = Run::current();
  if (run.rounding == Rounding::none) return numerator / divisor;
  Term quotient = run.rounded("nearest", numerator, divisor);
  if (run.rounding != Rounding::arbitrary) {
    const Term twice_rest = (numerator - quotient * divisor) * 2;
    assume(twice_rest <= divisor && twice_rest >= -divisor);
    assume(twice_rest != choose(numerator < 0, -divisor, divisor));  // A half goes away from zero.
  }
  return quotient;
}

std::pair<Term, Term> divide_with_rest(const Term& numerator, const Term& divisor) {
  const Term quotient = divide_rounded(numerator, divisor);
  return {quotient, numerator - quotient * divisor};
}

// The value is a whole number, so it is a whole 1 short of the next square.
Term square_root(const Term& value) {
  Term root = Run::current().rounded("root", value, 1);
  assume(implies(value >= 0, root >= 0 && root * root <= value && value + 1 <= (root + 1) * (root + 1)));
  return root;
}

}  // namespace carom::proofs
