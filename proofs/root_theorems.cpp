// The time of impact is never late. first_root() is these three steps, one after another.
#include "numbers/first_root.hpp"
#include "theorem.hpp"

namespace carom::proofs {
namespace {

Term curve(const Term& a, const Term& b, const Term& c, const Term& t) { return a * t * t + b * t * 2 + c; }

// Since t is not negative, lower coefficients make a lower curve. The constant must not become negative.
Fact fitting_lowers_each_coefficient(bool broken) {
  const Term coefficient = any("coefficient");
  Fact all = Term{} == 0;
  for (int excess = -root_steps::coefficient_bits; excess <= 120 - root_steps::coefficient_bits; ++excess) {
    const Term fitted =
        broken ? -root_steps::fitted(-coefficient, excess) : root_steps::fitted(coefficient, excess);
    all = all && (fitted << std::max(excess, 0)) <= (coefficient << std::max(-excess, 0)) &&
          implies(coefficient >= 0, fitted >= 0);
  }
  return all;
}

Fact the_gap_is_open_until_the_bound(bool broken) {
  const Term a = any("a");
  const Term b = any("b");
  const Term c = any("c");
  const Term t = any("t");
  const auto [numerator, denominator] = root_steps::lower_bound(a, b, broken ? c + 1 : c);
  assume(c >= 0 && t >= 0);
  return numerator >= 0 && denominator >= 0 && implies(t * denominator <= numerator, curve(a, b, c, t) >= 0);
}

// `never` promises an open gap up to the limit.
Fact the_instant_is_no_later_than_the_bound(bool broken) {
  const root_steps::Ratio<Term> time{any("numerator"), any("denominator")};
  const Term limit = any_between("limit", 0, tick_end);
  assume(time.numerator >= 0 && time.denominator >= 0);
  const Term instant = root_steps::instant_of(time, broken ? limit - 2 : limit);
  return choose(instant == never, limit, instant) * time.denominator <= time.numerator * tick_end &&
         (instant == never || instant < limit + 1);
}

}  // namespace

std::vector<SolverTheorem> root_theorems() {
  return {
      {"fitting_lowers_each_coefficient", Rounding::bounded, "it rounds up", fitting_lowers_each_coefficient},
      {"the_gap_is_open_until_the_bound", Rounding::bounded, "the gap is a unit too wide",
       the_gap_is_open_until_the_bound},
      {"the_instant_is_no_later_than_the_bound", Rounding::bounded, "it stops looking early",
       the_instant_is_no_later_than_the_bound},
  };
}

}  // namespace carom::proofs
