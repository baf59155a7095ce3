// Finds what a disk may touch. It may report too much but never too little, so no result depends on it.
#pragma once

#include <span>
#include <vector>

#include "motion/flight.hpp"
#include "search/trace_grid.hpp"

namespace carom {

// How far around itself a disk looks for resting contacts.
inline Int resting_margin(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  const Int field = motion.is(flag::forced) ? taxicab(state.extras[slot].field) : 0;
  const Int speed = std::max(magnitude(motion.velocity.x), magnitude(motion.velocity.y));
  return std::min(motion.radius / 2,
                  (motion.radius >> (motion.is(flag::overlapped) ? 2 : 6)) + speed + 2 * field);
}

constexpr double to_time(Instant instant) { return static_cast<double>(instant) * 0x1p-40; }

// Each result is valid until the next call that gives one of its kind.
class Neighbours {
 public:
  Neighbours(State& state, Crew& crew) : state_(state), crew_(crew) {}

  bool all_pairs = false;  // Report everything.

  // After the state was replaced, or slots or parking changed.
  void forget() { parked_filed_ = false; }
  // These file the disks, and what follows is about the last filing.
  void file_paths();   // Along their pieces.
  void file_places();  // Where they are between ticks, with their resting margins.
  // After a disk's piece changed.
  void refile(Slot slot, Instant now) {
    keep_filed();
    active_->update(slot, path_of(slot), to_time(now));
  }
  void prefetch(Slot slot) const { active_->prefetch(slot); }

  // The pairs of disks that may touch, at least one of them not parked, in one list for each thread that
  // found some. Only just after filing.
  std::span<const PairList> pairs();
  // The disks, idle ones too, that a disk may touch from `now` to `until`, but for itself and its `partner`.
  std::span<const Slot> disks_near(Slot slot, Instant now, Instant until, Slot partner = no_slot) {
    disks_.size = 0;
    add_disks_near(slot, now, until, partner, disks_);
    return disks_.items();
  }
  void add_disks_near(Slot slot, Instant now, Instant until, Slot partner, ItemList& found) {
    keep_filed();
    add_near(path_of(slot), to_time(now), to_time(until), {slot, partner}, found);
  }
  std::span<const Slot> disks_near(const Trace& trace, double from = 0, double until = 1);

  // Whether there may be any part within `margin` of where a disk's piece begins.
  [[nodiscard]] bool has_parts_near(Slot slot, Int margin) const {
    return state_.motions[slot].clearance <= margin || always_look_;
  }
  // The same for a whole tick of its piece. Ask at the start of each tick.
  [[nodiscard]] bool has_parts_ahead(Slot slot) {
    Motion& motion = state_.motions[slot];
    const bool quiet = motion.quiet_ticks > 0;
    if (quiet) --motion.quiet_ticks;
    return (!quiet && motion.clearance <= travel_bound(state_, slot)) || always_look_;
  }
  // The obstacles and paddles that act on a disk and may come within `margin` of it as it moves by `travel`,
  // in order. If it will go on like that for more ticks, it can note how many of them are clear.
  std::span<const Target> parts_near(Slot slot, Raw travel, Int margin, bool goes_on = false);
  // Those along a swath, on any layer and in any order.
  std::span<const Target> parts_near(const Swath& swath);

  // A length of path that costs about as much to search as a point does.
  [[nodiscard]] double search_length() const {
    return 2 * std::min(active_->cell_size(), parked_.cell_size());
  }
  [[nodiscard]] Trace paddle_trace(std::uint32_t index) const;

 private:
  [[nodiscard, gnu::always_inline]] Trace path_of(Slot slot) const {
    const Motion& motion = state_.motions[slot];
    Point velocity = to_point(motion.velocity);
    auto radius = static_cast<double>(motion.hard_radius());
    if (motion.is(flag::curved)) {
      // A parabola strays from its chord by a quarter of its bend.
      const Raw bend = state_.extras[slot].bend;
      const double duration = to_time(piece_end(state_, slot) - motion.since);
      velocity += to_point(bend) * duration;
      radius += static_cast<double>(taxicab(bend)) * (duration * duration / 4 + 0x1p-30);
    }
    return {to_point(motion.position) + velocity * (0.5 - to_time(motion.since)), velocity, radius};
  }
  [[nodiscard]] Trace place_of(Slot slot) const;

  void keep_filed() {
    if (filed_count_ < state_.active.size() || active_->is_cluttered()) [[unlikely]]
      catch_up();
  }
  void add_near(const Trace& trace, double from, double until, std::array<Slot, 2> skipped, ItemList& found) {
    if (all_pairs) [[unlikely]]
      return add_all(skipped, found);
    active_->near(trace, from, until, skipped, found);
    if (!parked_.empty()) add_parked_near(trace, from, until, found);
  }
  void catch_up();
  void file_the_rest();
  void add_all(std::array<Slot, 2> skipped, ItemList& found) const;
  void add_parked_near(const Trace& trace, double from, double until, ItemList& found);
  void add_paddles_near(const Swath& swath);

  struct Outlook {
    double clearance;
    double ticks;  // Before the first obstacle.
  };
  Outlook add_obstacles_near(const Swath& swath, double ticks, double horizon);

  State& state_;
  Crew& crew_;
  TraceGrid paths_;  // These two hold the same disks, in cells of the size that suits each.
  TraceGrid places_;
  TraceGrid* active_ = &paths_;  // The one that was filed last.
  TraceGrid parked_;
  TraceGrid paddles_;
  bool parked_filed_ = false;

  bool always_look_ = false;            // Clearance says nothing about paddles.
  std::size_t filed_count_ = 0;         // Disks that are roused later come after these in State::active.
  std::vector<PairList> pairs_;         // By share,
  std::vector<ItemList> pair_scratch_;  // like these.
  ItemList disks_;
  ItemList scratch_;
  std::vector<Target> parts_;
};

}  // namespace carom
