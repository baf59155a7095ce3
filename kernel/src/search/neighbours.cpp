#include "search/neighbours.hpp"

#include <numeric>

#include "motion/flight.hpp"
#include "motion/paddle.hpp"

namespace carom {
namespace {

constexpr double to_time(Instant instant) { return static_cast<double>(instant) * 0x1p-40; }

// Covers the touch tolerance, the blur of instants, and the rounding of doubles at the largest coordinates.
double padded(double radius, double speed) { return radius * (1 + 0x1p-14) + speed * 0x1p-30 + 4096; }
double padded(Int radius, Raw velocity) {
  return padded(static_cast<double>(radius), static_cast<double>(taxicab(velocity)));
}

double size_of(Point vector) { return std::sqrt(dot(vector, vector)); }

// At most the distance from a point to an obstacle.
double distance_to(const Obstacle& obstacle, Point point) {
  if (obstacle.shape == Obstacle::Shape::sensor) return 0;
  const Point offset = point - to_point(obstacle.line.start);
  const auto radius = static_cast<double>(obstacle.radius);
  if (obstacle.shape == Obstacle::Shape::ring) return std::abs(size_of(offset) - radius);
  const Point axis = to_point(obstacle.line.axis) * 0x1p-60;
  return size_of(offset -
                 axis * std::clamp(dot(offset, axis), 0.0, static_cast<double>(obstacle.line.length))) -
         radius;
}

}  // namespace

inline Trace Neighbours::path_of(Slot slot) const {
  const Motion& motion = state_.motions[slot];
  Trace trace{to_point(motion.position), to_point(motion.velocity),
              padded(motion.hard_radius(), motion.velocity)};
  if (motion.is(flag::curved)) {
    // A parabola strays from its chord by a quarter of its bend.
    const Raw bend = state_.extras[slot].bend;
    const double duration = to_time(piece_end(state_, slot) - motion.since);
    trace.velocity += to_point(bend) * duration;
    trace.radius += static_cast<double>(taxicab(bend)) * (duration * duration / 4 + 0x1p-30);
  }
  trace.origin -= trace.velocity * to_time(motion.since);
  return trace;
}

inline Trace Neighbours::place_of(Slot slot) const {
  const Motion& motion = state_.motions[slot];
  return {to_point(motion.position), {}, padded(motion.radius + resting_margin(state_, slot), Raw{})};
}

Trace Neighbours::paddle_trace(std::uint32_t index) const {
  const PaddleSweep paddle{state_, index};
  return {to_point(paddle.pivot_at(0)), to_point(paddle.velocity()),
          padded(paddle.arm() + paddle.radius(), paddle.velocity())};
}

void Neighbours::file_paths(Instant now) {
  active_.build(state_.active, state_.ids.size(), to_time(now), [this](Slot slot) { return path_of(slot); });
  by_path_ = true;
  file_the_rest();
}

void Neighbours::file_places() {
  active_.build(state_.active, state_.ids.size(), 0, [this](Slot slot) { return place_of(slot); });
  by_path_ = false;
  file_the_rest();
}

void Neighbours::file_the_rest() {
  filed_count_ = state_.active.size();
  if (!state_.paddles.empty() || !paddles_.empty()) {
    scratch_.resize(state_.paddles.size());
    std::iota(scratch_.begin(), scratch_.end(), 0);
    paddles_.build(scratch_, scratch_.size(), 0, [this](std::uint32_t index) { return paddle_trace(index); });
  }
  if (parked_filed_) return;
  parked_filed_ = true;
  scratch_.clear();
  for (Slot slot = 0; filed_count_ < state_.ids.size() && slot < state_.ids.size(); ++slot) {
    if (state_.motions[slot].is(flag::parked) && !state_.motions[slot].is(flag::out))
      scratch_.push_back(slot);
  }
  parked_.build(scratch_, scratch_.empty() ? 0 : state_.ids.size(), 0,
                [this](Slot slot) { return place_of(slot); });
}

void Neighbours::file_roused() {
  for (; filed_count_ < state_.active.size(); ++filed_count_)
    active_.add(state_.active[filed_count_], path_of(state_.active[filed_count_]));
}

void Neighbours::refile(Slot slot, Instant now) {
  file_roused();
  if (active_.is_cluttered()) return file_paths(now);
  active_.update(slot, path_of(slot), to_time(now));
}

// A disk that was roused keeps its entry among the parked until they are next filed.
void Neighbours::add_parked_near(const Trace& trace, double from, double until) {
  if (parked_.empty()) return;
  const auto known = static_cast<std::ptrdiff_t>(disks_.size());
  parked_.near(trace, from, until, disks_);
  const auto roused = [this](Slot slot) { return !state_.motions[slot].is(flag::parked); };
  disks_.erase(std::remove_if(disks_.begin() + known, disks_.end(), roused), disks_.end());
}

std::span<const ItemPair> Neighbours::pairs() {
  pairs_.clear();
  pairs_.reserve(state_.active.size() / 2 + 256);
  if (all_pairs) {
    for (Slot second = 0; second < state_.ids.size(); ++second) {
      for (Slot first = 0; first < second; ++first) pairs_.push_back({first, second});
    }
    return pairs_;
  }
  active_.pairs(pairs_, scratch_, 0, 1);
  if (parked_.empty()) return pairs_;
  for (const Slot slot : state_.active) {
    if (state_.motions[slot].is(flag::idle)) continue;
    disks_.clear();
    add_parked_near(by_path_ ? path_of(slot) : place_of(slot), 0, 1);
    for (const Slot sleeper : disks_) pairs_.push_back({slot, sleeper});
  }
  return pairs_;
}

std::span<const Slot> Neighbours::disks_near(Slot slot, Instant now, Instant until) {
  file_roused();
  if (active_.is_cluttered()) file_paths(now);
  return disks_near(path_of(slot), to_time(now), to_time(until));
}

std::span<const Slot> Neighbours::disks_near(const Trace& trace, double from, double until) {
  disks_.clear();
  if (all_pairs) {
    for (Slot slot = 0; slot < state_.ids.size(); ++slot) disks_.push_back(slot);
    return disks_;
  }
  active_.near(trace, from, until, disks_);
  add_parked_near(trace, from, until);
  return disks_;
}

double Neighbours::add_obstacles_near(const Swath& swath, double horizon) {
  const std::vector<Obstacle>& obstacles = state_.scenery->obstacles;
  if (all_pairs) {
    for (std::uint32_t index = 0; index < obstacles.size(); ++index)
      parts_.push_back(Target::obstacle(index));
    return 0;
  }
  return state_.scenery->tree.search(swath, horizon, [&](std::uint32_t index) {
    const double distance = distance_to(obstacles[index], swath.from);
    if (distance <= swath.radius + size_of(swath.travel)) parts_.push_back(Target::obstacle(index));
    return distance;
  });
}

void Neighbours::add_paddles_near(const Swath& swath) {
  if (state_.paddles.empty()) return;
  scratch_.clear();
  if (all_pairs) {
    for (std::uint32_t index = 0; index < state_.paddles.size(); ++index) scratch_.push_back(index);
  } else {
    paddles_.near({swath.from + swath.travel * 0.5, {}, swath.radius + size_of(swath.travel) / 2}, 0, 1,
                  scratch_);
  }
  for (const std::uint32_t index : scratch_) parts_.push_back(Target::paddle(index));
}

std::span<const Target> Neighbours::parts_near(Slot slot, Raw travel, Int margin) {
  Motion& motion = state_.motions[slot];
  // A lip stands out from its wall by less than this.
  const Int radius = motion.radius + motion.radius / 64;
  const Swath swath{to_point(motion.position), to_point(travel), padded(radius + margin, travel)};
  parts_.clear();
  if (motion.clearance <= taxicab(travel) + margin || all_pairs) {
    const double horizon = 256 * (swath.radius + static_cast<double>(taxicab(travel)));
    const double nearest = add_obstacles_near(swath, std::min(horizon, 0x1p61));
    motion.clearance = static_cast<Int>(nearest * (1 - 0x1p-30) - padded(radius, travel));
  }
  add_paddles_near(swath);
  std::erase_if(parts_, [&](Target part) { return !state_.acts_on(part, slot); });
  if (parts_.size() > 1) std::sort(parts_.begin(), parts_.end());
  return parts_;
}

std::span<const Target> Neighbours::parts_near(const Swath& swath) {
  parts_.clear();
  add_obstacles_near(swath, 0);
  add_paddles_near(swath);
  return parts_;
}

}  // namespace carom
