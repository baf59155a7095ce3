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
  window_.close();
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
  // Entries of disks that were roused slow each search, as when a heap has woken.
  const std::size_t parked_count = state_.ids.size() - filed_count_;
  if (parked_filed_ && 2 * parked_count >= parked_count_) return;
  parked_filed_ = true;
  parked_count_ = parked_count;
  sleepers_.clear();
  for (Slot slot = 0; parked_count > 0 && slot < state_.ids.size(); ++slot) {
    if (state_.motions[slot].is(flag::parked) && !state_.motions[slot].is(flag::out))
      sleepers_.push_back(slot);
  }
  if (sleepers_.empty() && parked_.empty()) return;
  parked_.build(sleepers_, state_.ids.size(), crew_, [this](Slot slot) { return place_of(slot); });
}

void Neighbours::catch_up() {
  window_.close();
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

std::span<const PairList> Neighbours::path_pairs() {
  const bool missed_some =
      window_.length() > 1 && std::any_of(kept_.begin(), kept_.begin() + pair_shares_,
                                          [](const KeptPairs& kept) { return kept.is_full(); });
  if (missed_some || always_look_ || filed_count_ != state_.active.size()) window_.close();
  if (window_.carry_on()) {
    crew_.run(pair_shares_, [this](Share share) {
      kept_[share.index].recall(window_, state_.motions, pairs_[share.index]);
    });
    return {pairs_.data(), pair_shares_};
  }
  window_.open(pairs_found_, state_.active.size());
  file_paths();
  find_pairs();
  pairs_found_ = 0;
  for (const PairList& list : pairs_) pairs_found_ += list.first.size;
  crew_.run(pair_shares_, [this](Share share) { keep_found(share.index); });
  return {pairs_.data(), pair_shares_};
}

// Leaves only the pairs of the present tick in the list.
void Neighbours::keep_found(unsigned share) {
  constexpr std::size_t lead = 12;
  if (window_.length() == 1) return;
  kept_[share].clear(Window::pairs_wanted(state_.active.size()) / pair_shares_ + 48);
  PairList& list = pairs_[share];
  std::size_t due = 0;
  for (std::size_t index = 0; index < list.first.size; ++index) {
    for (const ItemList* side : {&list.first, &list.second})
      prefetch(&state_.motions[side->room[std::min(index + lead, list.first.size - 1)]]);
    const std::array slots{list.first.room[index], list.second.room[index]};
    list.first.room[due] = slots[0];
    list.second.room[due] = slots[1];
    due += keep_in_window(share, slots) ? 1 : 0;
  }
  list.first.size = list.second.size = due;
}

bool Neighbours::keep_in_window(unsigned share, std::array<Slot, 2> slots) {
  return kept_[share].keep(window_, state_.motions, slots, path_of(slots[0]), path_of(slots[1]));
}

std::span<const PairList> Neighbours::place_pairs() {
  file_places();
  find_pairs();
  return {pairs_.data(), pair_shares_};
}

void Neighbours::find_pairs() {
  const unsigned shares = pair_shares_ = all_pairs ? 1 : crew_.shares_for(state_.active.size());
  if (pairs_.size() < shares) {
    pairs_.resize(shares);
    pair_scratch_.resize(shares);
    kept_.resize(shares);
  }
  for (PairList& list : pairs_) list.clear();
  if (all_pairs) {
    for (Slot second = 0; second < state_.ids.size(); ++second) {
      for (Slot first = 0; first < second; ++first) pairs_[0].add(first, second);
    }
    return;
  }
  crew_.run(shares,
            [this](Share share) { active_->pairs(pairs_[share.index], pair_scratch_[share.index], share); });
  if (!parked_.empty()) add_parked_pairs(pairs_[0]);
}

// Searches around whichever are fewer.
void Neighbours::add_parked_pairs(PairList& pairs) {
  const bool around_parked = sleepers_.size() < state_.active.size();
  for (const Slot slot : around_parked ? sleepers_ : state_.active) {
    const Motion& motion = state_.motions[slot];
    if (around_parked ? !motion.is(flag::parked) : motion.is(flag::idle)) continue;
    disks_.size = 0;
    if (around_parked) {
      active_->near(place_of(slot), 0, 1, {no_item, no_item}, disks_);
    } else {
      add_parked_near(active_ == &paths_ ? path_of(slot) : place_of(slot), 0, 1, disks_);
    }
    for (const Slot other : disks_.items()) {
      if (!around_parked || !state_.motions[other].is(flag::idle)) pairs.add(slot, other);
    }
  }
}

std::span<const Slot> Neighbours::disks_near(const Trace& trace, double from, double until) {
  disks_.size = 0;
  add_near(trace, from, until, {no_slot, no_slot}, disks_);
  return disks_.items();
}

// The swath's travel is that of one tick. Adds the obstacles that are met `soon`, and looks on as far as
// `ahead`; both are in ticks.
Neighbours::Outlook Neighbours::add_obstacles_near(const Swath& swath, double soon, double ahead,
                                                   double horizon) {
  const std::vector<Obstacle>& obstacles = state_.scenery->obstacles;
  if (all_pairs) {
    for (std::uint32_t index = 0; index < obstacles.size(); ++index)
      parts_.push_back(Target::obstacle(index));
    return {0, 0};
  }
  Outlook outlook{0, ahead};
  outlook.clearance = state_.scenery->tree.search(
      {swath.from, swath.travel * ahead, swath.radius}, horizon, [&](std::uint32_t index) {
        const auto [distance, speed] = approach_to(obstacles[index], swath.from, swath.travel);
        const double room = distance - swath.radius;
        if (room <= std::max(speed, 0.0) * soon) parts_.push_back(Target::obstacle(index));
        // One that it is leaving is convex, and so is never met again.
        if (room <= speed * (speed > 0 ? outlook.ticks : soon)) outlook.ticks = room > 0 ? room / speed : 0;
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

void Neighbours::find_busy(std::span<const Slot> slots, ItemList& busy) {
  busy.size = 0;
  Slot* const found = busy.end_with_room(slots.size());
  Motion* const motions = state_.motions.data();
  const Extra* const extras = state_.extras.data();
  const Int look_anyway = always_look_ ? 1 : 0;
  Int count = 0;
  for (const Slot slot : slots) {
    Motion& motion = motions[slot];
    Int travel = taxicab(motion.velocity);
    Int look = look_anyway;
    if (motion.is(flag::idle | flag::curved | flag::heap)) {
      if (motion.is(flag::idle)) continue;
      travel -= motion.radius - motion.hard_radius();
      if (motion.is(flag::curved)) {
        travel += taxicab(extras[slot].bend);
        look |= Int{extras[slot].until < tick_end};
      }
    }
    const Int quiet = Int{motion.quiet_ticks > 0};
    motion.quiet_ticks = static_cast<std::uint8_t>(motion.quiet_ticks - quiet);
    found[count] = slot;
    count += look | Int{Int{motion.clearance <= travel} > quiet};
  }
  busy.size = static_cast<std::size_t>(count);
}

std::span<const Target> Neighbours::parts_near(Slot slot, Raw travel, Int margin) {
  return parts_along(slot, travel, tick_end, margin, false);
}

std::span<const Target> Neighbours::parts_ahead(Slot slot) {
  const Motion& motion = state_.motions[slot];
  const Int stray = motion.is(flag::curved) ? taxicab(state_.extras[slot].bend) : 0;
  return parts_along(slot, motion.velocity, tick_end - motion.since, stray,
                     !motion.is(flag::lively | flag::held));
}

// If the disk `goes_on` like this in later ticks, notes how many of them are clear.
inline std::span<const Target> Neighbours::parts_along(Slot slot, Raw velocity, Instant duration, Int margin,
                                                       bool goes_on) {
  constexpr double ticks_max = 250;  // Motion::quiet_ticks holds little more.
  Motion& motion = state_.motions[slot];
  // A lip stands out from its wall by less than this.
  const Int radius = motion.radius + motion.radius / 64;
  const Swath swath{to_point(motion.position), to_point(velocity), padded(radius + margin, velocity)};
  const double soon = to_ticks(duration);
  parts_.clear();
  if (motion.clearance <= taxicab(velocity) + margin || all_pairs) {
    // Looking past more than a few obstacles costs more than looking again later.
    const double spacing = state_.scenery->tree.spacing_near(swath.from);
    const double speed = static_cast<double>(taxicab(velocity)) + 1;
    const double ahead = goes_on ? std::clamp(2 * spacing / speed, soon, ticks_max) : soon;
    const Outlook outlook =
        add_obstacles_near(swath, soon, ahead, std::min(swath.radius + speed + spacing, 0x1p61));
    motion.clearance = static_cast<Int>(outlook.clearance * (1 - 0x1p-30) - padded(radius, velocity));
    if (goes_on) motion.quiet_ticks = static_cast<std::uint8_t>(std::max(outlook.ticks - soon - 0.001, 0.0));
  }
  add_paddles_near({swath.from, swath.travel * soon, swath.radius});
  if (parts_.empty()) return {};
  std::erase_if(parts_, [&](Target part) { return !state_.acts_on(part, slot); });
  if (parts_.size() > 1) std::sort(parts_.begin(), parts_.end());
  return parts_;
}

std::span<const Target> Neighbours::parts_near(const Swath& swath) {
  parts_.clear();
  add_obstacles_near(swath, 1, 1, 0);
  add_paddles_near(swath);
  return parts_;
}

}  // namespace carom
