// Why energy does not drift: the carry is exactly the energy error, and it stays bounded. The bound is built
// up in steps, each of which assumes the conclusions of those above it.
//
// Along one axis, a change x in the lighter disk's velocity ideally adds m x (2 u + k x) to twice the energy,
// where k = 1 + m / M is from 1 to 2. Call that, per unit of m, the ideal gain.
#include "movers.hpp"
#include "theorem.hpp"

namespace carom::proofs {
namespace {

constexpr std::int64_t remainder_effect = 3;  // Per unit of the change.
constexpr std::int64_t second_order = 200;    // What does not grow with the speeds.
constexpr std::int64_t least_payback = 15;    // Per unit of relative speed afterwards.
constexpr std::int64_t most_payback = 19;
constexpr std::int64_t carry_bound = 64;  // Times m (|u.x| + |u.y|).

Term ideal_gain(const Term& x, const Term& u, const Term& k) { return x * (u * 2 + k * x); }

Fact carry_is_the_energy_error(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  const auto books = [&] { return twice_energy(light) + twice_energy(heavy) - light.carry - heavy.carry; };
  const Term before = books();
  grid::settle(AnyPair{light, heavy}, any_vector("d"), {any_vector("rebound"), any_vector("change")}, true);
  if (broken) heavy.carry = light.carry;
  return books() == before;
}

Fact wall_carry_is_the_energy_error(bool broken) {
  AnyMover disk = any_mover("disk");
  const Term before = twice_energy(disk) - disk.carry;
  const grid::DiskAndSurface<Term> bodies{disk, broken ? disk.velocity : TermVec{}};
  grid::settle(bodies, any_vector("d"), {any_vector("rebound"), any_vector("change")}, true);
  return twice_energy(disk) - disk.carry == before;
}

Fact a_loss_earns_no_credit(bool broken) {
  const Term carry = any("carry");
  const Term gain = any("gain");
  const Term after = broken ? carry + gain : grid::carry_after_loss(carry, gain);
  return after >= carry + gain && after >= choose(carry < 0, carry, 0) &&
         implies(gain <= 0, magnitude(after) <= magnitude(carry));
}

Fact gain_is_a_sum_over_the_axes(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  const AnyPair pair{light, heavy};
  const TermVec change = any_vector("change");
  return pair.trial(change).gain + pair.trial({}).gain ==
         pair.trial({change.x, 0}).gain + pair.trial({0, broken ? change.x : change.y}).gain;
}

Fact gain_is_nearly_ideal(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  assume(light.mass <= heavy.mass);
  const AnyPair pair{light, heavy};
  const TermVec axis = any("along_x") == 1 ? TermVec{1, 0} : TermVec{0, 1};
  const Term x = any("x");
  const Term u = dot(pair.relative_velocity(), axis);
  const auto is_near = [&](const Term& gain, const Term& k) {
    return magnitude(gain - light.mass * ideal_gain(x, u, k)) <= light.mass * magnitude(x) * remainder_effect;
  };
  const grid::Trial<Term> trial = pair.trial(axis * x);
  // All that is needed of whole numbers, and that nothing changes across the axis.
  const Term step = dot(trial.other.change, axis);
  assume((step == 0 || step >= 1 || step <= -1) && cross(trial.other.change, axis) == 0);
  return is_near(trial.gain, broken ? 1 : 1 + light.mass / heavy.mass) &&
         is_near(grid::DiskAndSurface<Term>{light, heavy.velocity}.trial(axis * x).gain, 1);
}

// `after` is the exact relative velocity afterwards, and `exact` the exact change.
Term slack(const Term& payback, const Term& after, const Term& exact) {
  return payback * magnitude(after) + magnitude(exact) * remainder_effect + second_order;
}

Fact a_nudge_pays_back_on_each_axis(bool broken) {
  const Term k = any_between("k", 1, 2);
  const Term exact = any("exact");
  const Term after = any("after");
  const Term u = after - k * exact;
  const Term carry_sign = any_sign("carry_sign");
  const Term lean = grid::lean_against(carry_sign, u, any_guarded("rebound", k * exact, guard_error));
  const Term rounded = grid::round_leaning(any_guarded("change", exact, guard_error), lean);
  const Term x = grid::nudged(rounded, broken ? -lean : lean, Term{1});

  const Term excess = ideal_gain(x, u, k) - ideal_gain(exact, u, k);
  const Term remainders = magnitude(x) * remainder_effect;
  return magnitude(excess) + remainders <= slack(most_payback, after, exact) &&
         implies(carry_sign != 0, carry_sign * excess + remainders <= slack(-least_payback, after, exact));
}

// By elastic_energy the exact changes' ideal gains sum to zero, so these sums bound the whole gain. The
// change in u stands in for the exact change, which is no larger.
Fact the_axes_add_up(bool broken) {
  const TermVec d = any_direction("d");
  const TermVec u = any_vector("u");
  assume(dot(u, d) + grid::taxicab(d) * (broken ? grid::closing_noise : grid::closing_brisk) < 0);
  const TermVec rebound = law::rebound<law::Unrounded<Term>>(d, u, Term{1});
  const TermVec after = u + rebound;
  const auto sum = [&](const Term& payback) {
    return choose(d.x == 0, 0, slack(payback, after.x, rebound.x)) +
           choose(d.y == 0, 0, slack(payback, after.y, rebound.y));
  };
  return sum(-least_payback) <= 0 && sum(most_payback) <= grid::taxicab(u) * carry_bound;
}

// Bodies of which nothing is known but the last two theorems: what a second, nudged trial gains.
struct PaysBackWhenNudged {
  Term lighter_mass = any_positive("mass");
  TermVec u = any_vector("u");
  Term carry_before = any("carry");
  Term bound = lighter_mass * grid::taxicab(u) * carry_bound;
  mutable Term carry_after;
  mutable int trials = 0;

  [[nodiscard]] const Term& mass() const { return lighter_mass; }
  [[nodiscard]] TermVec relative_velocity() const { return u; }
  [[nodiscard]] Term carry() const { return carry_before; }
  [[nodiscard]] grid::Trial<Term> trial(const TermVec& change) const {
    const Term gain = any("gain_" + std::to_string(++trials));
    if (trials == 2) assume(sign(carry_before) * gain <= 0 && magnitude(gain) <= bound);
    return {change, gain, {}};
  }
  void commit(const grid::Trial<Term>& /*trial*/, const Term& carry) const { carry_after = carry; }
};

Fact carry_stays_bounded(bool broken) {
  const PaysBackWhenNudged bodies;
  const TermVec d = any_vector("d");
  const bool brisk = grid::closes_faster_than(grid::closing_brisk, d, bodies.u);
  assume(Term{brisk} == 1);
  grid::settle(bodies, d, {any_vector("rebound"), any_vector("change")}, !broken);
  return magnitude(bodies.carry_after) <= magnitude(bodies.carry_before) ||
         magnitude(bodies.carry_after) <= bodies.bound;
}

// So a bound on the pooled carry passes to each disk, and holds however many impacts follow.
Fact carry_is_halved(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  const Term bound = any("bound");
  const Term carry = any_between("carry", -bound * 2, bound * 2);
  AnyPair{light, heavy}.commit({}, carry);
  if (broken) heavy.carry = carry;
  return magnitude(light.carry) <= bound && magnitude(heavy.carry) <= bound;
}

}  // namespace

std::vector<SolverTheorem> carry_theorems() {
  const Rounding arbitrary = Rounding::arbitrary;
  return {
      {"carry_is_the_energy_error", arbitrary, "both disks take the same half", carry_is_the_energy_error},
      {"wall_carry_is_the_energy_error", arbitrary, "it is seen from the disk",
       wall_carry_is_the_energy_error},
      {"a_loss_earns_no_credit", Rounding::none, "the loss is carried", a_loss_earns_no_credit},
      {"gain_is_a_sum_over_the_axes", arbitrary, "x is used for y", gain_is_a_sum_over_the_axes},
      {"gain_is_nearly_ideal", Rounding::bounded, "the heavier disk is taken as fixed", gain_is_nearly_ideal},
      {"a_nudge_pays_back_on_each_axis", Rounding::bounded, "it goes the other way",
       a_nudge_pays_back_on_each_axis},
      {"the_axes_add_up", Rounding::none, "slow impacts are nudged", the_axes_add_up},
      {"carry_stays_bounded", arbitrary, "nothing is nudged", carry_stays_bounded},
      {"carry_is_halved", Rounding::integers, "one disk takes it all", carry_is_halved},
  };
}

}  // namespace carom::proofs
