// Finds what a disk may touch. It may report too much but never too little, so no result depends on it.
#pragma once

#include <span>
#include <vector>

#include "motion/flight.hpp"
#include "search/kept_pairs.hpp"

namespace carom {

// How far around itself a disk looks for resting contacts.
inline Int resting_margin(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  const Int field = motion.is(flag::forced) ? taxicab(state.extras[slot].field) : 0;
  const Int speed = std::max(magnitude(motion.velocity.x), magnitude(motion.velocity.y));
  return std::min(motion.radius / 2,
                  (motion.radius >> (motion.is(flag::overlapped) ? 2 : 6)) + speed + 2 * field);
}

// Each result is valid until the next call that gives one of its kind.
class Neighbours {
 public:
  Neighbours(State& state, Crew& crew) : state_(state), crew_(crew) {}

  bool all_pairs = false;  // Report everything.

  // After the state was replaced, or slots or parking changed.
  void forget() {
    parked_filed_ = false;
    forget_paths();
  }
  // After a path changed without refile().
  void forget_paths() { window_.close(); }

  // These file the disks, and what follows is about the last filing. Each gives the pairs that may touch, at
  // least one of them not parked, in one list for each thread that found some.
  std::span<const PairList> path_pairs();   // Along their pieces, in the tick that begins.
  std::span<const PairList> place_pairs();  // Where they are between ticks, with their resting margins.
  void file_places();                       // The same, without the pairs.

  // After a disk's piece changed. Then pass each disk that is ahead of it to keep_pair().
  void refile(Slot slot, Instant now) {
    keep_filed();
    active_->update(slot, path_of(slot), window_.time_of(now));
  }
  // Returns whether they may touch in this tick.
  bool keep_pair(Slot one, Slot another) {
    return window_.length() == 1 || keep_in_window(0, {one, another});
  }
  void expect(Slot slot, Slot other) { active_->expect(slot, other); }

  // The disks, idle ones too, that a disk may touch at `now`,
  std::span<const Slot> disks_at(Slot slot, Instant now) {
    disks_.size = 0;
    keep_filed();
    add_near(path_of(slot), window_.time_of(now), window_.time_of(now), {slot, no_slot}, disks_);
    return disks_.items();
  }
  // and from then on, but for its `partner`.
  void add_disks_ahead(Slot slot, Instant now, Slot partner, ItemList& found) {
    keep_filed();
    add_near(path_of(slot), window_.time_of(now), 1, {slot, partner}, found);
  }
  std::span<const Slot> disks_ahead(Slot slot, Instant now) {
    disks_.size = 0;
    add_disks_ahead(slot, now, no_slot, disks_);
    return disks_.items();
  }
  // During a tick, only in a world with paddles, whose window is one tick.
  std::span<const Slot> disks_near(const Trace& trace, double from = 0, double until = 1);

  // Whether there may be any part within `margin` of where a disk's piece begins.
  [[nodiscard]] bool has_parts_near(Slot slot, Int margin) const {
    return state_.motions[slot].clearance <= margin || always_look_;
  }
  // Gives those of the awake disks that may meet a part, or the end of their piece, in the tick that begins.
  // Ask once in each tick.
  void find_busy(std::span<const Slot> slots, ItemList& busy);
  // The obstacles and paddles that act on a disk and may come within `margin` of it as it moves by `travel`,
  // in order.
  std::span<const Target> parts_near(Slot slot, Raw travel, Int margin);
  // Those along the rest of its piece.
  std::span<const Target> parts_ahead(Slot slot);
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
      const Extra& extra = state_.extras[slot];
      const double duration = to_ticks(std::min(extra.until, window_.end()) - motion.since);
      velocity += to_point(extra.bend) * duration;
      radius += static_cast<double>(taxicab(extra.bend)) * (duration * duration / 4 + 0x1p-30);
    }
    return {to_point(motion.position) + velocity * window_.ticks_to_middle(motion.since),
            velocity * static_cast<double>(window_.length()), radius};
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
  void file_paths();
  void find_pairs();
  void add_parked_pairs(PairList& pairs);
  bool keep_in_window(unsigned share, std::array<Slot, 2> slots);
  void keep_found(unsigned share);
  void file_the_rest();
  void add_all(std::array<Slot, 2> skipped, ItemList& found) const;
  void add_parked_near(const Trace& trace, double from, double until, ItemList& found);
  void add_paddles_near(const Swath& swath);

  struct Outlook {
    double clearance;
    double ticks;  // Before the first obstacle.
  };
  Outlook add_obstacles_near(const Swath& swath, double soon, double ahead, double horizon);
  std::span<const Target> parts_along(Slot slot, Raw velocity, Instant duration, Int margin, bool goes_on);

  State& state_;
  Crew& crew_;
  TraceGrid paths_;  // These two hold the same disks, in cells of the size that suits each.
  TraceGrid places_;
  TraceGrid* active_ = &paths_;  // The one that was filed last.
  TraceGrid parked_;
  TraceGrid paddles_;
  bool parked_filed_ = false;
  std::size_t parked_count_ = 0;  // When they were filed,
  std::vector<Slot> sleepers_;    // and those of them that are in play.
  Window window_;

  bool always_look_ = false;            // Clearance says nothing about paddles.
  std::size_t filed_count_ = 0;         // Disks that are roused later come after these in State::active.
  std::vector<PairList> pairs_;         // By share,
  std::vector<ItemList> pair_scratch_;  // like these
  std::vector<KeptPairs> kept_;         // and these.
  unsigned pair_shares_ = 0;
  std::size_t pairs_found_ = 0;  // By the last filing of paths.
  ItemList disks_;
  ItemList scratch_;
  std::vector<Target> parts_;
};

}  // namespace carom
