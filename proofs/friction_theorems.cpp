// Friction at one contact between two disks or balls, for all real inputs.
#include "contacts/friction.hpp"
#include "theorem.hpp"

namespace carom::proofs {

// The steps of numbers/plane.hpp, without their rounding.
struct PolarTerm {
  Term length;
  TermVec unit;
};

inline Term along(const TermVec& vector, const TermVec& unit) { return dot(vector, unit); }
inline TermVec times(const TermVec& unit, const Term& length) { return unit * length; }
inline Term multiply_divide(const Term& a, const Term& b, const Term& divisor) { return a * b / divisor; }
inline TermVec times_ratio(const TermVec& vector, const Term& part, const Term& whole) {
  return vector * part / whole;
}
inline PolarTerm to_polar(const TermVec& vector) {
  const Term length = any("length");
  const TermVec unit = any_vector("unit");
  assume(length >= 0 && dot(unit, unit) == 1 && same(vector, unit * length));
  return {length, unit};
}

namespace {

Term any_inertia() { return any("is_sphere") == 1 ? 4 : 5; }

struct Ball {
  explicit Ball(const std::string& name)
      : mass(any_positive(name + "_mass")),
        radius(any_positive(name + "_radius")),
        velocity(any_vector(name)),
        rotation{any(name + "_rim"), any_vector(name + "_roll")} {}

  Term mass;
  Term radius;
  TermVec velocity;
  Rotation<Term> rotation;
};

// Two balls that touch, with a in the direction of the normal from b.
struct Touching {
  Ball a{"a"};
  Ball b{"b"};
  TermVec place_of_b = any_vector("place");
  Term inertia = any_inertia();
  TermVec normal = any_vector("normal");

  Touching() { assume(dot(normal, normal) == 1); }

  [[nodiscard]] Term reduced_mass() const { return a.mass * b.mass / (a.mass + b.mass); }
  [[nodiscard]] TermVec slip() const {
    return slip_at_contact(a.velocity - b.velocity,
                           {a.rotation.rim + b.rotation.rim, a.rotation.roll + b.rotation.roll}, normal);
  }
  // The table takes the part of the impulse that is out of the plane.
  void rub(const TermVec& impulse, bool backwards) {
    const TermVec momentum = perpendicular(normal) * impulse.x * reduced_mass();
    a.velocity += momentum / a.mass;
    b.velocity -= momentum / b.mass;
    for (Ball* ball : {&a, &b}) {
      const TermVec turning = turning_of(impulse, reduced_mass(), ball->mass, inertia);
      const Rotation<Term> change = rotation_for(backwards ? -turning : turning, normal);
      ball->rotation = {ball->rotation.rim + change.rim, ball->rotation.roll + change.roll};
    }
  }
  [[nodiscard]] Term twice_energy(const Ball& ball) const {
    const auto& [rim, roll] = ball.rotation;
    return ball.mass * (dot(ball.velocity, ball.velocity) + inertia / 10 * (rim * rim + dot(roll, roll)));
  }
  [[nodiscard]] Term twice_energy() const { return twice_energy(a) + twice_energy(b); }
  [[nodiscard]] Term angular_momentum(const Ball& ball, const TermVec& place) const {
    return ball.mass * (cross(place, ball.velocity) + inertia / 10 * ball.radius * ball.rotation.rim);
  }
  [[nodiscard]] Term angular_momentum() const {
    return angular_momentum(a, place_of_b + normal * (a.radius + b.radius)) + angular_momentum(b, place_of_b);
  }
};

// Twice the energy that an impulse adds, over the reduced mass. The last two theorems meet here.
Term friction_work(const TermVec& impulse, const TermVec& slip, const Term& inertia) {
  return dot(impulse, slip) * 2 + impulse.x * impulse.x + dot(impulse, impulse) * 10 / inertia;
}

Fact friction_keeps_angular_momentum(bool broken) {
  Touching balls;
  const Term before = balls.angular_momentum();
  balls.rub(any_vector("impulse"), broken);
  return balls.angular_momentum() == before;
}

Fact friction_does_this_work(bool broken) {
  Touching balls;
  const TermVec impulse = any_vector("impulse");
  const Term expected =
      balls.twice_energy() + balls.reduced_mass() * friction_work(impulse, balls.slip(), balls.inertia);
  balls.rub(impulse, broken);
  // This term is zero. With it the claim is an identity, which the solver settles at once.
  const Term off_unit =
      balls.reduced_mass() * (impulse.x * impulse.x + impulse.y * impulse.y * 10 / balls.inertia);
  return balls.twice_energy() - expected == off_unit * (dot(balls.normal, balls.normal) - 1);
}

Fact friction_adds_no_energy(bool broken) {
  const TermVec slip = any_vector("slip");
  const Term limit = any("limit");
  const Term inertia = any_inertia();
  assume(limit >= 0);
  const TermVec impulse = friction_impulse(broken ? slip * 3 : slip, limit, inertia);
  return friction_work(impulse, slip, inertia) <= 0 && dot(impulse, impulse) <= limit * limit;
}

}  // namespace

std::vector<SolverTheorem> friction_theorems() {
  const Rounding none = Rounding::none;
  return {
      {"friction_keeps_angular_momentum", none, "it turns them backwards", friction_keeps_angular_momentum},
      {"friction_does_this_work", none, "it turns them backwards", friction_does_this_work},
      {"friction_adds_no_energy", none, "it overshoots threefold", friction_adds_no_energy},
  };
}

}  // namespace carom::proofs
