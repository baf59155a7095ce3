#include "resting/row_finder.hpp"

#include <algorithm>
#include <numeric>

#include "contacts/touching.hpp"

namespace carom {
namespace {

Vector<std::int32_t> to_lanes(Raw unit) {
  return {static_cast<std::int32_t>(shift_rounded(unit.x, unit_bits - lane_bits)),
          static_cast<std::int32_t>(shift_rounded(unit.y, unit_bits - lane_bits))};
}

// Rounded down, for components up to 2^31. As in square_root(), floating point gives only the first guess.
Int short_length(Raw vector) {
  const auto square = [](Int value) { return static_cast<std::uint64_t>(value * value); };
  const std::uint64_t squared = square(vector.x) + square(vector.y);
  auto length = static_cast<Int>(std::sqrt(dot(to_point(vector), to_point(vector))));
  const auto above = [&](std::uint64_t root) { return root * root > squared; };
  while (above(length)) --length;
  while (!above(length + 1)) ++length;
  return length;
}

// The length and direction of a vector to 30 bits, which is all that a row holds.
Int set_normal(Row& row, Raw axis) {
  const int excess = bit_width(magnitude(axis.x) | magnitude(axis.y)) - 31;
  const Raw small = excess > 0 ? Raw{shift_rounded(axis.x, excess), shift_rounded(axis.y, excess)}
                               : Raw{axis.x << -excess, axis.y << -excess};
  const Int length = short_length(small);
  const Int inverse = (Int{1} << 62) / length;
  row.normal = {static_cast<std::int32_t>(shift_rounded(small.x * inverse, 62 - lane_bits)),
                static_cast<std::int32_t>(shift_rounded(small.y * inverse, 62 - lane_bits))};
  return excess > 0 ? length << excess : length >> -excess;
}

// To follow a circle, a disk must leave each tick's start as steeply as it arrived. Giving it no more than
// that adds no energy.
Int lift_for(Wide curl, Int opening_speed) {
  return narrow(std::min<Wide>(curl, std::max<Int>(-opening_speed, 0)));
}

}  // namespace

// Keeps the order of equals. A counting sort, unless most slots have no part in it.
void RowFinder::sort_candidates_by(const auto& slot_of) {
  if (candidates_.size() * 16 < state_.ids.size()) {
    return std::sort(candidates_.begin(), candidates_.end(), [&](Candidate a, Candidate b) {
      return std::pair{slot_of(a), a.other} < std::pair{slot_of(b), b.other};
    });
  }
  starts_.assign(state_.ids.size(), 0);
  for (const Candidate candidate : candidates_) ++starts_[slot_of(candidate)];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  sorted_.resize(candidates_.size());
  for (const Candidate candidate : candidates_) sorted_[starts_[slot_of(candidate)]++] = candidate;
  std::swap(candidates_, sorted_);
}

void RowFinder::gather() {
  const auto starts_rows = [this](Slot slot) {
    return state_.motions[slot].is(needs_rows) && !state_.motions[slot].is(flag::idle);
  };
  Neighbours& neighbours = stage_.neighbours;
  state_.sort_active();
  margins_.resize(state_.ids.size());
  candidates_.clear();
  for (const PairList& pairs : neighbours.place_pairs()) {
    pairs.for_each([&](Slot one, Slot another) {
      if (starts_rows(one) || starts_rows(another))
        candidates_.push_back({std::min(one, another), Target::disk(std::max(one, another))});
    });
  }
  sort_candidates_by([](Candidate candidate) { return candidate.other.index(); });
  for (const Slot slot : state_.active) {
    const Int margin = margins_[slot] = resting_margin(state_, slot);
    if (!starts_rows(slot) || !neighbours.has_parts_near(slot, margin)) continue;
    for (const Target part : neighbours.parts_near(slot, {}, margin)) candidates_.push_back({slot, part});
  }
  for (std::uint32_t index = 0; index < state_.links.size(); ++index) {
    const LinkDef& link = state_.links[index].definition;
    const Slot slot = *state_.slot_of(link.disk);
    const Flags own = state_.motions[slot].flags;
    const Flags other = link.other ? state_.motions[*state_.slot_of(*link.other)].flags : flag::asleep;
    if (((own | other) & flag::out) == 0 && (own & other & flag::asleep) == 0)
      candidates_.push_back({slot, Target::link(index)});
  }
  sort_candidates_by([](Candidate candidate) { return candidate.disk; });
}

// Decides what a contact within the margins is, if anything. `flags` are those of both disks.
bool RowFinder::classify(Row& row, Flags flags, Raw velocity, Int reach, Int curl) const {
  if ((flags & flag::heap) != 0) {
    row.kind = Row::Kind::heap;
    row.bears = true;
    return true;
  }
  // A disk follows a hollow surface in hops, and must be caught in any part of one.
  const bool touching = row.gap <= touch_tolerance(reach) + curl / 4;
  if ((flags & flag::forced) != 0 && (touching || row.load != 0)) {
    const Raw field = state_.extras[row.disk].field;
    const Raw other_field = row.other.is_disk() ? state_.extras[row.other.index()].field : Raw{};
    const Int kick = 2 * std::max(taxicab(field), taxicab(other_field));
    if (magnitude(row.part_along(velocity)) <= (row.load != 0 ? 2 * kick : kick / 16) + 2 * curl) {
      row.kind = Row::Kind::resting;
      row.bears = row.load != 0 || row.part_along(field - other_field) < -grid::closing_noise;
      return true;
    }
  }
  row.load = row.tangent_load = 0;
  return (flags & flag::overlapped) != 0;
}

bool RowFinder::measure_disks(Row& row) {
  const Slot second = row.other.index();
  const Motion& a = state_.motions[row.disk];
  const Motion& b = state_.motions[second];
  if (a.is(flag::out) || b.is(flag::out) || !state_.disks_meet(row.disk, second)) return false;
  const Raw axis = axis_between(a.position, b.position);
  const Int reach = a.radius + b.radius;
  const Int range = reach + margin_of(row.disk) + margin_of(second);
  if (wide_dot(axis, axis) > wide_product(range, range)) return false;
  row.gap = set_normal(row, axis) - reach;
  return classify(row, a.flags | b.flags, a.velocity - b.velocity, reach, 0);
}

bool RowFinder::measure_part(Row& row, RowDetail& detail) {
  const Motion& motion = state_.motions[row.disk];
  if (!row.other.is_paddle() && !is_solid_to(state_, row.disk, row.other)) return false;
  const Gap gap = gap_to_part(state_, row.other, {motion.position, motion.velocity, {}}, motion.radius,
                              lip_of(motion), 0);
  if (!gap.solid || gap.distance > resting_margin(state_, row.disk)) return false;
  row.normal = to_lanes(gap.normal);
  row.gap = gap.distance;
  detail.surface = motion.velocity - gap.velocity;

  // A paddle cannot be leant on once it is well inside a disk, nor a bumper that would throw it off.
  const bool crushing =
      row.other.is_paddle() &&
      gap.distance < (motion.is(flag::crushed) ? -overlap_tolerance(motion.radius) : -motion.radius / 8);
  if (crushing || state_.material_of(row.other).kick > 2 * taxicab(state_.extras[row.disk].field)) {
    row.load = row.tangent_load = 0;
    return crushing || motion.is(flag::overlapped);
  }
  const Wide curl = row.other.is_paddle() ? 0 : gap.curl;
  detail.lift = lift_for(curl, gap.opening_speed());
  return classify(row, motion.flags, gap.velocity, motion.radius,
                  narrow(std::min<Wide>(curl, motion.radius / 8)));
}

void RowFinder::measure_link(Row& row, RowDetail& detail) {
  const LinkDef& link = state_.links[row.other.index()].definition;
  const Motion& own = state_.motions[row.disk];
  const Motion anchor{.position = state_.settings.place(link.anchor)};
  if (link.other) row.partner = *state_.slot_of(*link.other);
  const Motion& other = link.other ? state_.motions[row.partner] : anchor;
  const Polar toward = to_polar(other.position - own.position);
  row.normal = to_lanes(toward.unit);
  row.gap = state_.settings.length(*link.length) - toward.length;
  row.kind = link.rope ? Row::Kind::rope : Row::Kind::rod;
  const Raw velocity = own.velocity - other.velocity;
  const Int across = row.part_across(velocity);
  // The chord that it follows is as long as its whole speed, of which the lift itself is a part.
  for (int refinement = 0; refinement < 3; ++refinement) {
    const Raw chord{across, detail.lift};
    detail.lift = lift_for(wide_dot(chord, chord) / (2 * Wide{toward.length} + 1), row.part_along(velocity));
  }
  // A slack rope leaves its disks in free flight.
  const Int fields =
      taxicab(state_.extras[row.disk].field) + (link.other ? taxicab(state_.extras[row.partner].field) : 0);
  row.bears = !link.rope || row.gap <= taxicab(velocity) + 2 * fields;
}

[[gnu::noinline]] bool RowFinder::measure_other(Row& row, std::vector<RowDetail>& details) {
  RowDetail detail;
  row.partner = no_slot;
  if (row.other.is_link()) {
    measure_link(row, detail);
  } else if (!measure_part(row, detail)) {
    return false;
  }
  if (detail.lift != 0 || !is_zero(detail.surface)) {
    row.detail = static_cast<std::uint32_t>(details.size());
    details.push_back(detail);
  }
  return true;
}

// Returns whether any of the rows has a sleeping disk.
[[gnu::flatten]] bool RowFinder::measure(std::vector<Row>& rows, std::vector<RowDetail>& details) {
  rows.clear();
  details.assign(1, {});
  loads_.rewind();
  Flags flags = 0;
  for (const Candidate candidate : candidates_) {
    // Filled in where it will stay, as a copy would wait for each of these stores.
    Row& row = rows.emplace_back();
    row.disk = candidate.disk;
    row.other = candidate.other;
    row.partner = candidate.other.index();
    loads_.recall(row);
    if (!(row.other.is_disk() ? measure_disks(row) : measure_other(row, details))) {
      rows.pop_back();
      continue;
    }
    flags |= state_.motions[row.disk].flags;
    if (row.partner != no_slot) flags |= state_.motions[row.partner].flags;
  }
  return (flags & flag::asleep) != 0;
}

void RowFinder::find(std::vector<Row>& rows, std::vector<RowDetail>& details) {
  for (gather(); measure(rows, details); gather()) {
    for (const Row& row : rows) {
      state_.rouse(row.disk);
      if (row.partner != no_slot) state_.rouse(row.partner);
    }
  }
}

}  // namespace carom
