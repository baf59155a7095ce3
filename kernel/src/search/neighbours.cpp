#include "search/neighbours.hpp"

#include "motion/paddle.hpp"

namespace carom {
namespace {

// Covers the touch tolerance, the blur of instants, and the rounding of doubles at the largest coordinates.
double padded(Int radius, Raw travel) {
  return static_cast<double>(radius) * (1 + 0x1p-14) + static_cast<double>(taxicab(travel)) * 0x1p-20 + 4096;
}

double size_of(Point vector) { return std::sqrt(dot(vector, vector)); }

struct Approach {
  double distance;  // At most the true one,
  double speed;     // and at least the fastest that it can shrink.
};

Approach approach_to(const Obstacle& obstacle, Point point, Point velocity) {
  if (obstacle.shape == Obstacle::Shape::sensor) return {0, size_of(velocity)};
  const Point offset = point - to_point(obstacle.line.start);
  const auto radius = static_cast<double>(obstacle.radius);
  if (obstacle.shape == Obstacle::Shape::ring) return {std::abs(size_of(offset) - radius), size_of(velocity)};
  const Point axis = to_point(obstacle.line.axis) * 0x1p-60;
  const Point away =
      offset - axis * std::clamp(dot(offset, axis), 0.0, static_cast<double>(obstacle.line.length));
  const double distance = size_of(away);
  const double unsure = (std::abs(velocity.x) + std::abs(velocity.y)) * (distance * 0x1p-20 + 4096);
  return {distance - radius, (unsure - dot(velocity, away)) / (distance + 1)};
}

}  // namespace

inline Trace Neighbours::place_of(Slot slot) const {
  const Motion& motion = state_.motions[slot];
  return {to_point(motion.position), {}, static_cast<double>(motion.radius + resting_margin(state_, slot))};
}

Trace Neighbours::paddle_trace(std::uint32_t index) const {
  const PaddleSweep paddle{state_, index};
  return {to_point(paddle.pivot_at(tick_end / 2)), to_point(paddle.velocity()),
          static_cast<double>(paddle.arm() + paddle.radius())};
}

void Neighbours::file_paths() {
  active_ = &paths_;
  paths_.build(state_.active, state_.ids.size(), crew_,
               [this](Slot slot) __attribute__((always_inline)) { return path_of(slot); });

  file_the_rest();
}

void Neighbours::file_places() {
  active_ = &places_;
  places_.build(state_.active, state_.ids.size(), crew_, [this](Slot slot) { return place_of(slot); });

  file_the_rest();
}

void Neighbours::file_the_rest() {
  filed_count_ = state_.active.size();
  always_look_ = all_pairs || !state_.paddles.empty();
  scratch_.size = 0;
  if (!state_.paddles.empty()) {
    for (std::uint32_t index = 0; index < state_.paddles.size(); ++index) scratch_.push_back(index);
    paddles_.build(scratch_.items(), scratch_.size, crew_,
                   [this](std::uint32_t index) { return paddle_trace(index); });
  }
  if (parked_filed_) return;
  parked_filed_ = true;
  scratch_.size = 0;
  for (Slot slot = 0; filed_count_ < state_.ids.size() && slot < state_.ids.size(); ++slot) {
    if (state_.motions[slot].is(flag::parked) && !state_.motions[slot].is(flag::out))
      scratch_.push_back(slot);
  }
  if (scratch_.size == 0 && parked_.empty()) return;
  parked_.build(scratch_.items(), state_.ids.size(), crew_, [this](Slot slot) { return place_of(slot); });
}

void Neighbours::catch_up() {
  if (active_->is_cluttered()) return file_paths();
  for (; filed_count_ < state_.active.size(); ++filed_count_)
    active_->add(state_.active[filed_count_], path_of(state_.active[filed_count_]));
}

void Neighbours::add_all(std::array<Slot, 2> skipped, ItemList& found) const {
  for (Slot slot = 0; slot < state_.ids.size(); ++slot) {
    if (slot != skipped[0] && slot != skipped[1]) found.push_back(slot);
  }
}

// A disk that was roused keeps its entry among the parked until they are next filed.
void Neighbours::add_parked_near(const Trace& trace, double from, double until, ItemList& found) {
  const std::size_t known = found.size;
  parked_.near(trace, from, until, {no_item, no_item}, found);
  const auto roused = [this](Slot slot) { return !state_.motions[slot].is(flag::parked); };
  Slot* const first = found.room.data();
  found.size = static_cast<std::size_t>(std::remove_if(first + known, first + found.size, roused) - first);
}

std::span<const PairList> Neighbours::pairs() {
  const unsigned shares = all_pairs ? 1 : crew_.shares_for(state_.active.size());
  if (pairs_.size() < shares) {
    pairs_.resize(shares);
    pair_scratch_.resize(shares);
  }
  for (PairList& list : pairs_) list.clear();
  if (all_pairs) {
    for (Slot second = 0; second < state_.ids.size(); ++second) {
      for (Slot first = 0; first < second; ++first) pairs_[0].add(first, second);
    }
    return {pairs_.data(), 1};
  }
  crew_.run(shares,
            [this](Share share) { active_->pairs(pairs_[share.index], pair_scratch_[share.index], share); });
  for (std::size_t index = 0; !parked_.empty() && index < state_.active.size(); ++index) {
    const Slot slot = state_.active[index];
    if (state_.motions[slot].is(flag::idle)) continue;
    disks_.size = 0;
    add_parked_near(active_ == &paths_ ? path_of(slot) : place_of(slot), 0, 1, disks_);
    for (const Slot sleeper : disks_.items()) pairs_[0].add(slot, sleeper);
  }
  return {pairs_.data(), shares};
}

std::span<const Slot> Neighbours::disks_near(const Trace& trace, double from, double until) {
  disks_.size = 0;
  add_near(trace, from, until, {no_slot, no_slot}, disks_);
  return disks_.items();
}

// Looks along the swath as if it went on for that many ticks, and adds the obstacles that are met in the
// first.
Neighbours::Outlook Neighbours::add_obstacles_near(const Swath& swath, double ticks, double horizon) {
  const std::vector<Obstacle>& obstacles = state_.scenery->obstacles;
  if (all_pairs) {
    for (std::uint32_t index = 0; index < obstacles.size(); ++index)
      parts_.push_back(Target::obstacle(index));
    return {0, 0};
  }
  Outlook outlook{0, ticks};
  outlook.clearance = state_.scenery->tree.search(
      {swath.from, swath.travel * ticks, swath.radius}, horizon, [&](std::uint32_t index) {
        const auto [distance, speed] = approach_to(obstacles[index], swath.from, swath.travel);
        const double room = distance - swath.radius;
        if (room <= std::max(speed, 0.0)) parts_.push_back(Target::obstacle(index));
        if (room <= std::max(speed, 0.0) * outlook.ticks) outlook.ticks = room > 0 ? room / speed : 0;
        return distance;
      });
  return outlook;
}

void Neighbours::add_paddles_near(const Swath& swath) {
  if (state_.paddles.empty()) return;
  scratch_.size = 0;
  if (all_pairs) {
    for (std::uint32_t index = 0; index < state_.paddles.size(); ++index) scratch_.push_back(index);
  } else {
    paddles_.near({swath.from + swath.travel * 0.5, {}, swath.radius + size_of(swath.travel) / 2}, 0, 1,
                  {no_item, no_item}, scratch_);
  }
  for (const std::uint32_t index : scratch_.items()) parts_.push_back(Target::paddle(index));
}

std::span<const Target> Neighbours::parts_near(Slot slot, Raw travel, Int margin, bool goes_on) {
  constexpr double ticks_ahead = 48;
  Motion& motion = state_.motions[slot];
  // A lip stands out from its wall by less than this.
  const Int radius = motion.radius + motion.radius / 64;
  const Swath swath{to_point(motion.position), to_point(travel), padded(radius + margin, travel)};
  parts_.clear();
  if (motion.clearance <= taxicab(travel) + margin || all_pairs) {
    const double horizon = std::min(256 * (swath.radius + static_cast<double>(taxicab(travel))), 0x1p61);
    const Outlook outlook = add_obstacles_near(swath, goes_on ? ticks_ahead : 1, horizon);
    motion.clearance = static_cast<Int>(outlook.clearance * (1 - 0x1p-30) - padded(radius, travel));
    if (goes_on) motion.quiet_ticks = static_cast<std::uint8_t>(std::max(outlook.ticks - 1.001, 0.0));
  }
  add_paddles_near(swath);
  if (parts_.empty()) return {};
  std::erase_if(parts_, [&](Target part) { return !state_.acts_on(part, slot); });
  if (parts_.size() > 1) std::sort(parts_.begin(), parts_.end());
  return parts_;
}

std::span<const Target> Neighbours::parts_near(const Swath& swath) {
  parts_.clear();
  add_obstacles_near(swath, 1, 0);
  add_paddles_near(swath);
  return parts_;
}

}  // namespace carom
