// The impact law for all real inputs.
#include "carom/law.hpp"
#include "theorem.hpp"

namespace carom::proofs {
namespace {

using Velocities = std::pair<TermVec, TermVec>;

struct AnyImpact {
  Term mass_a = any_positive("mass_a");
  Term mass_b = any_positive("mass_b");
  TermVec a = any_vector("a");
  TermVec b = any_vector("b");
  TermVec d = any_direction("d");
  Term e = any_between("e", 0, 1);

  [[nodiscard]] Term closing() const { return -dot(a - b, d); }
  [[nodiscard]] Velocities after() const { return law::collide(a, mass_a, b, mass_b, d, e); }
  [[nodiscard]] Term twice_loss(const Velocities& v) const {
    return mass_a * (dot(a, a) - dot(v.first, v.first)) + mass_b * (dot(b, b) - dot(v.second, v.second));
  }

  // The faults.
  [[nodiscard]] Velocities with_masses_exchanged() const { return law::collide(a, mass_b, b, mass_a, d, e); }
  [[nodiscard]] Velocities with_restitution(const Term& other) const {
    return law::collide(a, mass_a, b, mass_b, d, other);
  }
  [[nodiscard]] Velocities with_normal(const TermVec& other) const {
    return law::collide(a, mass_a, b, mass_b, other, e);
  }
  [[nodiscard]] Velocities with_normal_skewed() const { return with_normal(d + perpendicular(d)); }
};

AnyImpact any_hit() {
  AnyImpact hit;
  assume(hit.closing() > 0);
  return hit;
}

AnyImpact any_elastic_hit_of_equals() {
  AnyImpact hit = any_hit();
  hit.mass_b = hit.mass_a;
  hit.e = 1;
  return hit;
}

Fact momentum_is_conserved(bool broken) {
  const AnyImpact hit;
  const auto [a, b] = broken ? hit.with_masses_exchanged() : hit.after();
  return same(a * hit.mass_a + b * hit.mass_b, hit.a * hit.mass_a + hit.b * hit.mass_b);
}

Term predicted_twice_loss(const AnyImpact& hit) {
  const Term reduced_mass = hit.mass_a * hit.mass_b / (hit.mass_a + hit.mass_b);
  return (1 - hit.e * hit.e) * reduced_mass * hit.closing() * hit.closing() / dot(hit.d, hit.d);
}

Fact energy_loss(bool broken) {
  const AnyImpact hit = any_hit();
  return hit.twice_loss(broken ? hit.with_restitution(hit.e * hit.e) : hit.after()) ==
         predicted_twice_loss(hit);
}

Fact elastic_energy(bool broken) {
  AnyImpact hit;
  hit.e = 1;
  return hit.twice_loss(broken ? hit.with_restitution(0) : hit.after()) == 0;
}

// With energy_loss, which shows that this is the loss.
Fact no_energy_gain(bool broken) {
  AnyImpact hit;
  if (broken) hit.e = hit.e + 1;
  return predicted_twice_loss(hit) >= 0;
}

Fact head_on_swap(bool broken) {
  const AnyImpact hit = any_elastic_hit_of_equals();
  assume(cross(hit.a - hit.b, hit.d) == 0);
  const auto [a, b] = broken ? hit.with_restitution(0) : hit.after();
  return same(a, hit.b) && same(b, hit.a);
}

Fact right_angle(bool broken) {
  const AnyImpact hit = any_elastic_hit_of_equals();
  assume(same(hit.b, {}));
  const auto [a, b] = broken ? hit.with_restitution(0) : hit.after();
  return dot(a, b) == 0;
}

Fact separation_speed(bool broken) {
  const AnyImpact hit = any_hit();
  const auto [a, b] = broken ? hit.with_restitution(hit.e * hit.e) : hit.after();
  return dot(a - b, hit.d) == hit.e * hit.closing();
}

Fact no_impulse_when_separating(bool broken) {
  const AnyImpact miss;
  assume(miss.closing() <= 0);
  const auto [a, b] = broken ? miss.with_normal(-miss.d) : miss.after();
  return same(a, miss.a) && same(b, miss.b);
}

Fact tangential_part_unchanged(bool broken) {
  const AnyImpact hit;
  const auto [a, b] = broken ? hit.with_normal_skewed() : hit.after();
  return cross(a - hit.a, hit.d) == 0 && cross(b - hit.b, hit.d) == 0;
}

Fact wall_reflection(bool broken) {
  const TermVec before = any_vector("v");
  const TermVec d = any_direction("d");
  const Term e = any_between("e", 0, 1);
  assume(dot(before, d) < 0);
  const TermVec after = broken ? law::reflect(before, d, Term{1}) * e : law::reflect(before, d, e);
  return dot(after, d) == -e * dot(before, d) && cross(after, d) == cross(before, d);
}

// Whether mapping the velocities and the normal maps the answer. The fault leaves the normal as it was.
Fact commutes_with(auto map, bool broken) {
  const AnyImpact hit;
  const auto [a, b] = hit.after();
  const auto [mapped_a, mapped_b] =
      law::collide(map(hit.a), hit.mass_a, map(hit.b), hit.mass_b, broken ? hit.d : map(hit.d), hit.e);
  return same(mapped_a, map(a)) && same(mapped_b, map(b));
}

Fact mirror_invariance(bool broken) {
  return commutes_with([](const TermVec& v) { return TermVec{v.x, -v.y}; }, broken);
}

Fact rotation_invariance(bool broken) {
  const TermVec turn = any_direction("turn");  // Of any length, so it scales too.
  return commutes_with([&](const TermVec& v) { return v * turn.x + perpendicular(v) * turn.y; }, broken);
}

Fact frame_invariance(bool broken) {
  const AnyImpact hit;
  const TermVec frame = any_vector("frame");
  const auto [a, b] = hit.after();
  const auto [moved_a, moved_b] =
      law::collide(hit.a + frame, hit.mass_a, broken ? hit.b : hit.b + frame, hit.mass_b, hit.d, hit.e);
  return same(moved_a, a + frame) && same(moved_b, b + frame);
}

Fact one_dimensional_formulas(bool broken) {
  const AnyImpact hit = any_hit();
  assume(hit.d.y == 0);
  const auto [a, b] = broken ? hit.with_masses_exchanged() : hit.after();
  const Term mass = hit.mass_a + hit.mass_b;
  const Term momentum = hit.mass_a * hit.a.x + hit.mass_b * hit.b.x;
  return a.x * mass == momentum + hit.mass_b * hit.e * (hit.b.x - hit.a.x) &&
         b.x * mass == momentum + hit.mass_a * hit.e * (hit.a.x - hit.b.x);
}

Fact push_keeps_centre_of_mass(bool broken) {
  const Term mass_a = any_positive("mass_a");
  const Term mass_b = any_positive("mass_b");
  const TermVec push = any_vector("push");
  const auto [a, b] = law::split<law::Unrounded<Term>>(push, mass_a, broken ? mass_a : mass_b);
  return same(a * mass_a + b * mass_b, {}) && same(a - b, push);
}

}  // namespace

std::vector<SolverTheorem> real_theorems() {
  const Rounding none = Rounding::none;
  return {
      {"momentum", none, "the masses are exchanged", momentum_is_conserved},
      {"energy_loss", none, "the restitution is squared", energy_loss},
      {"elastic_energy", none, "the restitution is dropped", elastic_energy},
      {"no_energy_gain", none, "1 is added to the restitution twice", no_energy_gain},
      {"head_on_swap", none, "the restitution is dropped", head_on_swap},
      {"right_angle", none, "the restitution is dropped", right_angle},
      {"separation_speed", none, "the restitution is squared", separation_speed},
      {"no_impulse_when_separating", none, "the normal is reversed", no_impulse_when_separating},
      {"tangential_part_unchanged", none, "the normal is skewed", tangential_part_unchanged},
      {"wall_reflection", none, "the whole velocity shrinks", wall_reflection},
      {"mirror_invariance", none, "the normal is not mirrored", mirror_invariance},
      {"rotation_invariance", none, "the normal is not turned", rotation_invariance},
      {"frame_invariance", none, "b's velocity stays in the old frame", frame_invariance},
      {"one_dimensional_formulas", none, "the masses are exchanged", one_dimensional_formulas},
      {"push_keeps_centre_of_mass", none, "the push is split in half", push_keeps_centre_of_mass},
  };
}

}  // namespace carom::proofs
