#include "contacts/joint_impact.hpp"

namespace carom {
namespace {

constexpr int speed_bits = 42;
constexpr Int impulse_max = Int{1} << 57;

// value * 2^bits, to the nearest.
Wide scaled(Wide value, int bits) {
  return bits >= 0 ? value << bits : (value + (Wide{1} << (-bits - 1)) + (value >> 127)) >> -bits;
}

}  // namespace

void JointImpact::clear() { rows_.clear(); }

void JointImpact::add(const Contact& contact, std::uint32_t node, std::uint32_t other_node, Int restitution,
                      Impulse& total) {
  rows_.push_back({&contact, node, other_node, restitution, &total});
  if (const std::size_t needed = std::max(node, other_node) + 1; nodes_.size() < needed)
    nodes_.resize(needed);
  nodes_[node] = nodes_[other_node] = {};
}

void JointImpact::prepare(const State& state) {
  Int fastest = 1;
  for (Row& row : rows_) {
    const Contact& contact = *row.contact;
    const Int mass = state.bodies[contact.disk].mass;
    const Int other_mass = contact.other.is_disk() ? state.bodies[contact.other.index()].mass : 0;
    row.normal = to_polar(contact.axis).unit;
    row.share = other_mass == 0 ? unit_one : multiply_divide(other_mass, unit_one, mass + other_mass);
    fastest = std::max(fastest, -along(relative_velocity(state, contact), row.normal));
  }
  // Finer than a 256th of a unit of velocity would be wasted.
  scale_bits_ = std::min(speed_bits - bit_width(fastest), 12);
  for (Row& row : rows_) {
    const Wide speed =
        scaled(wide_dot(relative_velocity(state, *row.contact), row.normal), scale_bits_ - unit_bits);
    row.speed = narrow(std::min<Wide>(speed, impulse_max));
  }
}

void JointImpact::push(Row& row, Int impulse) {
  const Raw change = times(row.normal, impulse);
  const Raw own = times(change, row.share);
  nodes_[row.node].change += own;
  nodes_[row.other_node].change -= change - own;
  row.impulse += impulse;
}

Int JointImpact::speed_change(const Row& row) const {
  return along(nodes_[row.node].change - nodes_[row.other_node].change, row.normal);
}

// One pass of projected over-relaxation. Returns the largest step.
Int JointImpact::sweep(Int relaxation) {
  Int largest = 0;
  for (Row& row : rows_) {
    const Int step = std::clamp(-times(relaxation, row.speed + speed_change(row)), -row.impulse,
                                impulse_max - row.impulse);
    push(row, step);
    largest = std::max(largest, magnitude(step));
  }
  return largest;
}

JointImpact::Effort JointImpact::solve(State& state, int sweeps_max) {
  prepare(state);
  int sweeps = 0;
  bool converged = false;
  while (!converged && sweeps < sweeps_max) {
    // Long chains and large mass ratios need a factor near 2, and show it by taking many sweeps.
    constexpr int plain_sweeps = 12;
    const Int relaxation =
        ++sweeps <= plain_sweeps ? unit_one : 2 * unit_one / (sweeps + plain_sweeps) * sweeps;
    converged = sweep(relaxation) <= 16 + sweeps;
  }
  return {static_cast<Int>(rows_.size()) * (1 + sweeps / 16), converged};
}

// Adds the restitution, then shrinks all the impulses alike if they would add energy. That can happen where
// restitutions differ, or the sweeps ran out.
void JointImpact::rebound(const State& state) {
  for (Row& row : rows_) push(row, multiply_divide(row.impulse, row.restitution, grid::elastic));
  // Scaled by x, the impulses add the energy x^2 second / 2 - x first.
  Tally first;
  Tally second;
  for (const Row& row : rows_) {
    const Int mass = reduced_mass(state, *row.contact);
    first.add_product(wide_product(row.impulse, -row.speed) << 3, mass << 11);
    second.add_product(wide_product(row.impulse, speed_change(row)) << 2, mass << 11);
  }
  Wide allowed = std::max<Wide>(first.upper(), 0);
  Wide asked = second.upper();
  if (allowed >= asked) return;
  const int excess_bits = std::max(bit_width(asked) - 62, 0);
  allowed >>= excess_bits;
  asked >>= excess_bits;
  for (Row& row : rows_) row.impulse = multiply_divide(row.impulse, narrow(allowed), narrow(asked));
}

// Each contact takes only its share of a disk's slip, so that together they cannot overshoot.
void JointImpact::rub(State& state) {
  const auto is_rough = [](const Row& row) { return row.impulse > 0 && row.contact->material.friction > 0; };
  for (const Row& row : rows_) {
    if (!is_rough(row)) continue;
    ++nodes_[row.node].rough_rows;
    nodes_[row.other_node].rough_rows += row.other_node == fixed ? 0 : 1;
  }
  for (Row& row : rows_) {
    if (!is_rough(row)) continue;
    const Int sharers = std::max(nodes_[row.node].rough_rows, nodes_[row.other_node].rough_rows);
    const Wide impulse = std::min<Wide>(scaled(row.impulse, -scale_bits_) * sharers, impulse_max);
    row.rub = times_ratio(measure_rub(state, *row.contact, row.normal, narrow(impulse)), 1, sharers);
  }
  for (const Row& row : rows_) {
    if (is_rough(row)) *row.total += apply_rub(state, *row.contact, row.normal, row.rub);
  }
}

void JointImpact::apply(State& state) {
  rebound(state);
  for (const Row& row : rows_) {
    const Contact& contact = *row.contact;
    const Impulse fine = grid::momentum_of(times(row.normal, row.impulse), reduced_mass(state, contact));
    // A disk that is sent this fast is about to be taken out of play in any case.
    const Wide limit = wide_product(reduced_mass(state, contact), Int{1} << 58);
    const Impulse impulse{std::clamp(scaled(fine.x, -scale_bits_), -limit, limit),
                          std::clamp(scaled(fine.y, -scale_bits_), -limit, limit)};
    *row.total += impulse;
    state.give(contact.disk, impulse);
    if (contact.other.is_disk()) {
      state.give(contact.other.index(), -impulse);
    } else {
      book_part_impulse(state, contact.other, impulse, contact.surface);
    }
  }
  rub(state);
}

}  // namespace carom
