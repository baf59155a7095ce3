// The meetings that are forecast for this tick, taken in order of time, then of slot and target.
#pragma once

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "state/disk.hpp"
#include "state/memory.hpp"
#include "state/target.hpp"

namespace carom {

struct Meeting {
  Instant instant = 0;
  Slot disk = 0;
  Target target;  // Nothing, for the end of the disk's own piece.
  std::uint16_t disk_stamp = 0;
  std::uint16_t target_stamp = 0;
  std::uint32_t next = 0;  // In its bucket.
};

// Meetings wait unsorted in buckets by time, and only the present bucket is kept in order.
class Agenda {
 public:
  void reset(std::size_t meetings, std::size_t disks) {
    const int bits = std::min(static_cast<int>(std::bit_width(meetings / 4)), 20);
    shift_ = instant_bits - bits;
    heads_.reserve(disks / 4 + 64);
    heads_.assign((std::size_t{1} << bits) + 1 + 2 * lead, none);
    waiting_.clear();
    waiting_.reserve(disks / 4 + 64);
    due_.reserve(2 * sorted_max);
    bucket_ = 0;
  }

  void add(const Meeting& meeting) {
    const auto bucket = static_cast<std::size_t>(meeting.instant >> shift_);
    if (bucket < bucket_) return make_due(meeting);
    const std::uint32_t next = std::exchange(heads_[bucket], static_cast<std::uint32_t>(waiting_.size()));
    waiting_.emplace_back(meeting).next = next;
  }

  // Calls meet() for each, including those that it adds, and expect() for most of them a little earlier.
  void run(const auto& expect, const auto& meet) {
    while (bucket_ + 2 * lead < heads_.size()) {
      for (std::uint32_t at = heads_[bucket_]; at != none; at = waiting_[at].next) make_due(waiting_[at]);
      for (std::uint32_t at = heads_[bucket_ + lead]; at != none; at = waiting_[at].next)
        expect(waiting_[at]);
      if (const std::uint32_t at = heads_[bucket_ + 2 * lead]; at != none) prefetch(&waiting_[at]);
      ++bucket_;
      while (!due_.empty()) meet(take_first());
    }
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::size_t sorted_max = 32;
  static constexpr std::size_t lead = 8;  // In buckets, which hold about three meetings each.
  static constexpr auto earlier = [](const Meeting& a, const Meeting& b) {
    return a.instant != b.instant ? a.instant < b.instant
                                  : std::tie(a.disk, a.target) < std::tie(b.disk, b.target);
  };
  static constexpr auto later = [](const Meeting& a, const Meeting& b) { return earlier(b, a); };

  // A few are kept sorted, latest first. Many become a heap until they are all gone.
  void make_due(const Meeting& meeting) {
    std::size_t place = due_.size();
    due_.push_back(meeting);
    if (place < sorted_max && !is_heap_) [[likely]] {
      for (; place > 0 && earlier(due_[place - 1], meeting); --place) due_[place] = due_[place - 1];
      due_[place] = meeting;
    } else if (std::exchange(is_heap_, true)) {
      std::push_heap(due_.begin(), due_.end(), later);
    } else {
      std::make_heap(due_.begin(), due_.end(), later);
    }
  }

  Meeting take_first() {
    if (is_heap_) [[unlikely]] {
      std::pop_heap(due_.begin(), due_.end(), later);
      is_heap_ = due_.size() > 1;
    }
    const Meeting meeting = due_.back();
    due_.pop_back();
    return meeting;
  }

  int shift_ = 0;
  std::size_t bucket_ = 0;  // The first that has not been opened.
  bool is_heap_ = false;
  std::vector<std::uint32_t> heads_;
  std::vector<Meeting> waiting_;
  std::vector<Meeting> due_;
};

}  // namespace carom
