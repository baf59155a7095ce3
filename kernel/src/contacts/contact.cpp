#include "contacts/contact.hpp"

#include "contacts/friction.hpp"

namespace carom {
namespace {

// Han's cushion (2005) touches a ball above its centre. A nose at 63.5% of the ball's height gives this
// angle.
constexpr Int nose_sine = 311288806243848683;     // 0.27
constexpr Int nose_cosine = 1110102371356892249;  // sqrt(1 - 0.27^2)

bool is_cushion(const State& state, const Contact& contact) {
  if (!state.settings.cloth || contact.material.friction == 0 || !contact.other.is_obstacle()) return false;
  return state.part_of(contact.other).kind != PartKind::bumper;
}

// Gives `disk` this change in relative velocity, by one impulse that the other takes in full.
Impulse exchange(State& state, const Contact& contact, Raw change) {
  const Impulse impulse = grid::momentum_of(change, reduced_mass(state, contact));
  state.give(contact.disk, impulse);
  if (contact.other.is_disk()) {
    state.give(contact.other.index(), -impulse);
  } else {
    book_part_impulse(state, contact.other, impulse, contact.surface);
  }
  return impulse;
}

Impulse bounce(State& state, const Contact& contact, Int restitution) {
  grid::Mover disk = state.mover(contact.disk);
  Impulse impulse;
  if (contact.other.is_disk()) {
    grid::Mover other = state.mover(contact.other.index());
    impulse = grid::bounce(disk, other, contact.axis, restitution);
    state.store(contact.other.index(), other);
  } else {
    impulse = grid::bounce_off(disk, contact.axis, contact.surface, restitution);
    book_part_impulse(state, contact.other, impulse, contact.surface);
  }
  state.store(contact.disk, disk);
  return impulse;
}

Impulse kick(State& state, const Contact& contact) {
  Raw& velocity = state.motions[contact.disk].velocity;
  const Raw change = times(to_polar(contact.axis).unit, contact.material.kick) - velocity;
  state.booking(Source::bumpers, contact.disk, [&] { velocity += change; });
  return grid::momentum_of(change, state.bodies[contact.disk].mass);
}

Impulse strike_rough(State& state, const Contact& contact, Int restitution) {
  const Raw normal = to_polar(contact.axis).unit;
  const Int closing = -along(relative_velocity(state, contact), normal);
  const Int rebound = closing + multiply_divide(closing, restitution, grid::elastic);
  if (!is_cushion(state, contact)) {
    const Raw rub = measure_rub(state, contact, normal, rebound);
    const Impulse impulse = bounce(state, contact, restitution);
    return impulse + apply_rub(state, contact, normal, rub);
  }
  // The nose pushes down as well as back, and the table takes the downward part.
  const Int push = times(nose_cosine, rebound);
  const Raw rub = measure_rub(state, contact, normal, push);
  Impulse impulse = exchange(state, contact, times(normal, times(nose_cosine, push)));
  impulse += apply_rub(state, contact, normal, rub);
  if (grid::approaching(contact.axis, relative_velocity(state, contact)))
    impulse += bounce(state, contact, 0);
  return impulse;
}

}  // namespace

Gap gap_of(const State& state, Slot disk, Target other, Instant now) {
  const Motion& motion = state.motions[disk];
  const Pose pose = pose_at(state, disk, now);
  if (!other.is_disk()) return gap_to_part(state, other, pose, motion.hard_radius(), lip_of(motion), now);
  const Int reach = motion.hard_radius() + state.motions[other.index()].hard_radius();
  return gap_between(pose, pose_at(state, other.index(), now), reach);
}

std::optional<Contact> contact_with_part(const State& state, Slot disk, Target part, const Gap& gap,
                                         Instant now) {
  if (!gap.solid || gap.distance > touch_tolerance(state.motions[disk].radius) + gap.blur)
    return std::nullopt;
  const Raw surface = part.is_paddle() ? pose_at(state, disk, now).velocity - gap.velocity : Raw{};
  return Contact{disk, part, gap.axis, surface, material_between(state, disk, part)};
}

Int reduced_mass(const State& state, const Contact& contact) {
  const Int mass = state.bodies[contact.disk].mass;
  if (!contact.other.is_disk()) return mass;
  const Int other = state.bodies[contact.other.index()].mass;
  return multiply_divide(mass, other, mass + other);
}

void book_part_impulse(State& state, Target part, Impulse impulse, Raw surface) {
  if (part.is_paddle()) {
    state.ledger[Source::paddles].add_impulse(impulse);
    state.ledger[Source::paddles].add_work(impulse, surface);
  } else if (part.is_link()) {
    state.ledger[Source::links].add_impulse(impulse);
  } else {
    state.ledger[state.part_of(part).kind == PartKind::bumper ? Source::bumpers : Source::walls].add_impulse(
        impulse);
  }
}

Impulse strike(State& state, const Contact& contact, Int restitution) {
  if (contact.material.kick >= 0) return kick(state, contact);
  if (contact.material.friction > 0) return strike_rough(state, contact, restitution);
  return bounce(state, contact, restitution);
}

void glide(State& state, const Contact& contact, const Gap& gap) {
  const Int leaving = 2 * gap.lift;
  if (contact.other.is_paddle()) {
    state.booking(Source::paddles, contact.disk, [&] {
      state.motions[contact.disk].velocity += times(gap.normal, leaving - gap.opening_speed());
    });
    return;
  }
  // A fixed wall can only turn the velocity.
  const Raw velocity = state.motions[contact.disk].velocity;
  const Raw tangent = perpendicular(gap.normal);
  const Int onward =
      square_root(std::max<Wide>(wide_dot(velocity, velocity) - wide_product(leaving, leaving), 0));
  const Raw turned = times(gap.normal, leaving) + times(tangent, onward * sign(along(velocity, tangent)));
  exchange(state, contact, turned - velocity);
}

Raw measure_rub(const State& state, const Contact& contact, Raw normal, Int normal_impulse) {
  const Raw tangent = perpendicular(normal);
  const Raw velocity = relative_velocity(state, contact);
  Int rim = state.bodies[contact.disk].rim;
  Raw roll = state.extras[contact.disk].roll;
  if (contact.other.is_disk()) {
    rim += state.bodies[contact.other.index()].rim;
    roll += state.extras[contact.other.index()].roll;
  }
  Raw slip = slip_at_contact(velocity, {rim, roll}, normal);
  if (is_cushion(state, contact)) {
    slip.x += rim - times(nose_cosine, rim) + times(nose_sine, along(roll, tangent));
    slip.y += times(nose_sine, along(velocity, normal));
  }
  const Wide limit = wide_product(normal_impulse, contact.material.friction) / Fixed::scale;
  return friction_impulse(slip, narrow(std::min<Wide>(limit, INT64_MAX)), state.settings.inertia);
}

Impulse apply_rub(State& state, const Contact& contact, Raw normal, Raw rub) {
  const Raw tangent = perpendicular(normal);
  const Int inertia = state.settings.inertia;
  const bool cushion = is_cushion(state, contact);
  const Int mass = reduced_mass(state, contact);
  const auto turn = [&](Slot slot) {
    const Raw turning = turning_of(rub, mass, state.bodies[slot].mass, inertia);
    const Rotation<Int> change = rotation_for(turning, normal);
    state.bodies[slot].rim += cushion ? times(nose_cosine, change.rim) : change.rim;
    state.extras[slot].roll += change.roll;
    if (cushion) state.extras[slot].roll += times(tangent, times(nose_sine, turning.x));
    state.motions[slot].set(flag::lively);
  };
  turn(contact.disk);
  if (contact.other.is_disk()) turn(contact.other.index());
  return exchange(state, contact,
                  times(tangent, rub.x) + times(normal, cushion ? times(nose_sine, rub.y) : 0));
}

}  // namespace carom
