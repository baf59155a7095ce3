// The run of ticks that one filing of paths serves. Where meetings are rare that is many ticks, and the only
// searches in them are around the paths that change.
#pragma once

#include <algorithm>
#include <utility>

#include "numbers/plane.hpp"

namespace carom {

constexpr double to_ticks(Instant instant) { return static_cast<double>(instant) * 0x1p-40; }

// The grid takes a whole window for one tick, so the traces of paths are in that unit of time.
class Window {
 public:
  // About as many pairs as cost what a filing does.
  static std::size_t pairs_wanted(std::size_t disks) { return disks / 4 + 16; }

  // The filing does not hold beyond the present tick.
  void close() { closed_ = true; }
  // Moves on to the next tick, if the filing holds for it.
  [[nodiscard]] bool carry_on() { return !closed_ && ++age_ < length_; }
  // Starts another, longer or shorter by how many pairs the last filing found.
  void open(std::size_t pairs, std::size_t disks) {
    constexpr int length_max = 32;
    if (std::exchange(closed_, false)) {
      length_ = 1;
    } else if (pairs * 5 <= pairs_wanted(disks) * 2) {
      length_ = std::min(2 * length_, length_max);
    } else if (pairs > pairs_wanted(disks)) {
      length_ = std::max(length_ / 2, 1);
    }
    age_ = 0;
    per_tick_ = 1.0 / length_;
  }

  [[nodiscard]] int length() const { return length_; }
  [[nodiscard]] int age() const { return age_; }  // Of the present tick, from 0.
  [[nodiscard]] double per_tick() const { return per_tick_; }
  // These go by the present tick's instants.
  [[nodiscard]] Instant end() const { return (length_ - age_) * tick_end; }
  [[nodiscard]] double ticks_to_middle(Instant from) const { return 0.5 * length_ - age_ - to_ticks(from); }
  [[nodiscard]] double time_of(Instant instant) const { return (age_ + to_ticks(instant)) * per_tick_; }

 private:
  int length_ = 1;
  int age_ = 0;
  double per_tick_ = 1;
  bool closed_ = true;
};

}  // namespace carom
