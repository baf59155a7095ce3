// The pairs of disks that may touch in the later ticks of a window.
#pragma once

#include <span>
#include <vector>

#include "search/trace_grid.hpp"
#include "search/window.hpp"
#include "state/disk.hpp"

namespace carom {

class KeptPairs {
 public:
  void clear(std::size_t room) {
    pairs_.clear();
    pairs_.reserve(room);
  }
  // If so it may have missed some, and the window must close.
  [[nodiscard]] bool is_full() const { return pairs_.size() == pairs_.capacity(); }

  // Keeps a pair for the later ticks in which their traces touch. Returns whether they may touch in this one.
  bool keep(const Window& window, std::span<const Motion> motions, std::array<Slot, 2> slots, const Trace& a,
            const Trace& b);
  // Gives those that may touch in this tick, but for any with a path that has changed.
  void recall(const Window& window, std::span<const Motion> motions, PairList& due);

 private:
  struct Pair {
    std::array<Slot, 2> slots;
    std::uint32_t stamps;
    std::int16_t from;  // The first and last age of the window at which they may touch.
    std::int16_t until;
  };

  std::vector<Pair> pairs_;
};

}  // namespace carom
