// Plays many candidate shots from one state, in parallel.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "carom/scene_run.hpp"

namespace carom::python {

struct ShotOutcome {
  // Per disk that was in play before the shot, in the order of their ids.
  struct Disk {
    Vec position;
    std::int64_t pocket = -1;
  };

  std::int64_t first_hit = -1;  // The first disk that the struck one touched.
  std::int64_t ticks = 0;
  std::int64_t at_rest = 0;
  std::uint64_t hash = 0;
};

struct Shots {
  std::vector<Strike> strikes;
  std::uint64_t ticks_max = 0;
  std::span<ShotOutcome> outcomes;     // One per strike.
  std::span<ShotOutcome::Disk> disks;  // A row per strike.
  std::atomic<bool> cancelled = false;
};

// Calls `keep_going` on this thread every few milliseconds. The outcomes do not depend on the threads.
Result<> play_shots(const SceneRun& start, Shots& shots, unsigned threads,
                    const std::function<bool()>& keep_going);

}  // namespace carom::python
