// Finds what a disk may touch. It may report too much but never too little, so no result depends on it.
#pragma once

#include <span>
#include <vector>

#include "search/trace_grid.hpp"
#include "state/state.hpp"

namespace carom {

// How far around itself a disk looks for resting contacts.
inline Int resting_margin(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  const Int field = motion.is(flag::forced) ? taxicab(state.extras[slot].field) : 0;
  const Int speed = std::max(magnitude(motion.velocity.x), magnitude(motion.velocity.y));
  return std::min(motion.radius / 2,
                  motion.radius / (motion.is(flag::overlapped) ? 4 : 64) + speed + 2 * field);
}

// Each result is valid until the next call that gives one of its kind.
class Neighbours {
 public:
  explicit Neighbours(State& state) : state_(state) {}

  bool all_pairs = false;  // Report everything.

  // After the state was replaced, or slots or parking changed.
  void forget() { parked_filed_ = false; }
  // These file the disks, and what follows is about the last filing.
  void file_paths(Instant now);  // Along their pieces, from `now`.
  void file_places();            // Where they are between ticks, with their resting margins.
  // After a disk's piece changed.
  void refile(Slot slot, Instant now);

  // The pairs of disks that may touch, at least one of them not parked. Only just after filing.
  std::span<const ItemPair> pairs();
  // The disks, idle ones and itself too, that a disk may touch from `now` to `until`.
  std::span<const Slot> disks_near(Slot slot, Instant now, Instant until);
  std::span<const Slot> disks_near(const Trace& trace, double from = 0, double until = 1);

  // Whether there may be any part within `margin` of where a disk's piece begins.
  [[nodiscard]] bool has_parts_near(Slot slot, Int margin) const {
    return state_.motions[slot].clearance <= margin || !state_.paddles.empty() || all_pairs;
  }
  // The obstacles and paddles that act on a disk and may come within `margin` of it as it moves by `travel`,
  // in order.
  std::span<const Target> parts_near(Slot slot, Raw travel, Int margin);
  // Those along a swath, on any layer and in any order.
  std::span<const Target> parts_near(const Swath& swath);

  // A length of path that costs about as much to search as a point does.
  [[nodiscard]] double search_length() const {
    return 2 * std::min(active_.cell_size(), parked_.cell_size());
  }
  [[nodiscard]] Trace paddle_trace(std::uint32_t index) const;

 private:
  [[nodiscard]] Trace path_of(Slot slot) const;
  [[nodiscard]] Trace place_of(Slot slot) const;
  void file_the_rest();
  void file_roused();
  void add_parked_near(const Trace& trace, double from, double until);
  double add_obstacles_near(const Swath& swath, double horizon);
  void add_paddles_near(const Swath& swath);

  State& state_;
  TraceGrid active_;
  TraceGrid parked_;
  TraceGrid paddles_;
  bool parked_filed_ = false;
  bool by_path_ = false;
  std::size_t filed_count_ = 0;  // Disks that are roused later come after these in State::active.
  std::vector<ItemPair> pairs_;
  std::vector<Slot> disks_;
  std::vector<Target> parts_;
  std::vector<std::uint32_t> scratch_;
};

}  // namespace carom
