// The meetings that are forecast for this tick, taken in order of time, then of slot and target.
#pragma once

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "state/disk.hpp"
#include "state/target.hpp"

namespace carom {

struct Meeting {
  Instant instant = 0;
  Slot disk = 0;
  Target target;  // Nothing, for the end of the disk's own piece.
  std::uint32_t disk_stamp = 0;
  std::uint32_t target_stamp = 0;
};

// Meetings wait unsorted in buckets by time, and only the present bucket is kept as a heap.
class Agenda {
 public:
  void reset(std::size_t expected) {
    const int bits = std::min(static_cast<int>(std::bit_width(expected / 8)), 20);
    shift_ = instant_bits - bits;
    heads_.assign((std::size_t{1} << bits) + 1, none);
    waiting_.clear();
    waiting_.reserve(expected + 256);
    due_.reserve(256);
    bucket_ = 0;
  }

  void add(const Meeting& meeting) {
    const auto bucket = static_cast<std::size_t>(meeting.instant >> shift_);
    if (bucket < bucket_) {
      due_.push_back(meeting);
      std::push_heap(due_.begin(), due_.end(), later);
      return;
    }
    waiting_.push_back({meeting, heads_[bucket]});
    heads_[bucket] = static_cast<std::uint32_t>(waiting_.size() - 1);
  }

  // Calls meet() for each that is_current(), including those that it adds.
  void run(const auto& is_current, const auto& meet) {
    while (bucket_ < heads_.size()) {
      for (std::uint32_t at = heads_[bucket_++]; at != none; at = waiting_[at].next) {
        if (is_current(waiting_[at].meeting)) due_.push_back(waiting_[at].meeting);
      }
      std::make_heap(due_.begin(), due_.end(), later);
      while (!due_.empty()) {
        std::pop_heap(due_.begin(), due_.end(), later);
        const Meeting meeting = due_.back();
        due_.pop_back();
        if (is_current(meeting)) meet(meeting);
      }
    }
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr auto later = [](const Meeting& a, const Meeting& b) {
    if (a.instant != b.instant) return a.instant > b.instant;
    return std::tie(a.disk, a.target) > std::tie(b.disk, b.target);
  };

  struct Waiting {
    Meeting meeting;
    std::uint32_t next;
  };

  int shift_ = 0;
  std::size_t bucket_ = 0;  // The first that has not been opened.
  std::vector<std::uint32_t> heads_;
  std::vector<Waiting> waiting_;
  std::vector<Meeting> due_;
};

}  // namespace carom
