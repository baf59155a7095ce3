// Judges a room by how long its runs take: whether it may share a thread, and whether it may go on at all.
#pragma once

#include <algorithm>

#include "carom/match/actions.hpp"

namespace carom::service {

class Workload {
 public:
  Workload(std::uint32_t cpu_percent_max, bool heavy)
      : percent_max_(cpu_percent_max), doubt_(heavy ? doubt_max : 0) {}

  // A heavy room runs on a worker, where it makes no other room late.
  [[nodiscard]] bool heavy() const { return doubt_ >= doubt_heavy; }
  [[nodiscard]] bool over_budget() const { return debt_ > debt_max; }

  // A light room is timed by the clock, which is cheap to read but also counts the time that the thread was
  // not running. So a slow run only raises a doubt, which the next tick's processor time settles.
  void note_light_run(Time elapsed) {
    if (elapsed > light_run_max) doubt_ = doubt_heavy;
  }

  void note_heavy_run(Time now, Time cpu_time, bool stepped) {
    if (cpu_time > light_run_max) {
      doubt_ = std::min(doubt_ + doubt_max / 4, doubt_max);
    } else if (stepped) {
      --doubt_;
    }
    const Time earned = std::min(now - last_run_, 100 * debt_max) * percent_max_ / 100;
    debt_ = std::max(debt_ - earned, Time{}) + cpu_time;
    last_run_ = now;
  }

 private:
  static constexpr Time light_run_max{500};
  static constexpr Time debt_max = std::chrono::seconds(2);
  static constexpr int doubt_heavy = 1;
  static constexpr int doubt_max = 240;  // Quick ticks that a heavy room needs to be light again.

  std::uint32_t percent_max_;
  int doubt_;
  Time debt_{};  // Processor time used beyond the share.
  Time last_run_{};
};

}  // namespace carom::service
