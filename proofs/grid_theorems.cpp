// The integer law: exact momentum, exact swaps, and the distance from the rational answer.
#include "movers.hpp"
#include "theorem.hpp"

namespace carom::proofs {
namespace {

grid::Proposal<Term> any_proposal() { return {any_vector("rebound"), any_vector("change")}; }

// bounce() returns mass * change as its impulse.
Fact momentum_is_exact(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  const AnyMover light_before = light;
  const AnyMover heavy_before = heavy;
  const TermVec change =
      grid::settle(AnyPair{light, heavy}, any_vector("d"), any_proposal(), any("elastic") == 1);
  if (broken) heavy.remainder = heavy_before.remainder;
  return same(momentum(light) - momentum(light_before), change * light.mass) &&
         same(momentum(heavy) - momentum(heavy_before), -change * light.mass);
}

Fact remainder_stays_small(bool broken) {
  const AnyMover disk = any_mover("disk");
  const TermVec impulse = any_vector("impulse");
  grid::Absorbed<Term> absorbed = grid::absorb(disk, impulse);
  if (broken) absorbed.remainder += disk.remainder;
  return same(absorbed.change * disk.mass + absorbed.remainder - disk.remainder, impulse) &&
         remainder_is_small(absorbed.remainder.x, disk.mass) &&
         remainder_is_small(absorbed.remainder.y, disk.mass);
}

// With proposal_error, which bounds what the roundings then change.
Fact unrounded_proposal_is_the_law(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  const TermVec d = any_direction("d");
  const Term restitution = any_between("restitution", 0, grid::elastic);
  assume(dot(light.velocity - heavy.velocity, d) < 0);
  const grid::Proposal<Term> proposal =
      grid::propose(broken ? AnyPair{heavy, light} : AnyPair{light, heavy}, d, restitution);
  const auto [after, other_after] =
      law::collide(light.velocity, light.mass, heavy.velocity, heavy.mass, d, restitution / grid::elastic);
  return same(proposal.change, (after - light.velocity) * guard) &&
         same(proposal.rebound, (after - other_after - light.velocity + heavy.velocity) * guard);
}

// proposal_error takes this for granted, as ranges cannot see that a part is less than its whole.
Fact share_is_a_fraction(bool broken) {
  const Term mass = any_positive("mass");
  const Term other = any_positive("other");
  const Term one = Term{1} << grid::fraction_bits;
  const Term share =
      broken ? grid::Rounded<Term>::fraction(other, mass) : law::share<grid::Rounded<Term>>(mass, other);
  return share > -1 && share <= one && magnitude(share - one * other / (mass + other)) <= 1;
}

Fact lighter_disk_error(bool broken) {
  const Term exact = any("exact");
  const Term lean = any_sign("lean");
  const Term rounded =
      grid::round_leaning(any_guarded("change", exact, guard_error), broken ? lean * 2 : lean);
  return magnitude(rounded - exact) * 100 <= choose(lean == 0, 61, 105);
}

Fact heavier_disk_error(bool broken) {
  AnyMover light = any_mover("light");
  AnyMover heavy = any_mover("heavy");
  assume(broken ? light.mass > heavy.mass : light.mass <= heavy.mass);
  const Term exact = any("exact");
  const Term error = any("error");
  const grid::Trial<Term> trial = AnyPair{light, heavy}.trial({exact + error, exact + error});
  const auto within_bound = [&](const Term& change, const Term& remainder) {
    return magnitude(change * heavy.mass + exact * light.mass) <=
           magnitude(error) * heavy.mass + heavy.mass / 2 + magnitude(remainder);
  };
  return within_bound(trial.other.change.x, heavy.remainder.x) &&
         within_bound(trial.other.change.y, heavy.remainder.y);
}

Fact whole_changes_are_exact(bool broken) {
  const Term exact = any("exact");
  const Term guarded = any_guarded("change", exact, guard_error);
  const Term lean = any_sign("lean");
  const Term without_eighths = shift_rounded(guarded + lean * (guard / 2 - 1), grid::guard_bits);
  return (broken ? without_eighths : grid::round_leaning(guarded, lean)) == exact;
}

// By head_on_swap the exact change is -u, and by whole_changes_are_exact so is the rounded one.
Fact swap_is_exact(bool broken) {
  AnyMover a = any_mover("a");
  AnyMover b = any_mover("b");
  b.mass = a.mass;
  b.remainder = a.remainder;
  const TermVec a_before = a.velocity;
  const TermVec b_before = b.velocity;
  const AnyPair pair{a, b};
  const TermVec u = pair.relative_velocity();
  const grid::Trial<Term> trial = pair.trial(broken ? TermVec{1, 0} - u : -u);
  const bool nudge = grid::needs_nudge(pair.carry(), trial.gain, a.mass, any_vector("d"), u);
  pair.commit(trial, 0);
  return same(a.velocity, b_before) && same(b.velocity, a_before) && !nudge;
}

}  // namespace

std::vector<SolverTheorem> grid_theorems() {
  return {
      {"momentum_is_exact", Rounding::arbitrary, "the remainder is dropped", momentum_is_exact},
      {"remainder_stays_small", Rounding::bounded, "the old remainder is kept too", remainder_stays_small},
      {"unrounded_proposal_is_the_law", Rounding::none, "the disks are exchanged",
       unrounded_proposal_is_the_law},
      {"share_is_a_fraction", Rounding::bounded, "it divides by one mass", share_is_a_fraction},
      {"lighter_disk_error", Rounding::bounded, "it leans twice as far", lighter_disk_error},
      {"heavier_disk_error", Rounding::bounded, "the heavier disk is rounded first", heavier_disk_error},
      {"whole_changes_are_exact", Rounding::integers, "it skips the eighths", whole_changes_are_exact},
      {"swap_is_exact", Rounding::arbitrary, "the change is a unit out", swap_is_exact},
  };
}

}  // namespace carom::proofs
