// Carries each row's load from one tick to the next, as its first guess.
#pragma once

#include <span>
#include <vector>

#include "resting/row.hpp"
#include "state/state.hpp"

namespace carom {

class LoadMemory {
 public:
  explicit LoadMemory(State& state) : state_(state) {}

  // Takes back the dormant loads of heaps that have woken.
  void reclaim();

  // After this, recall() takes rows in their order.
  void rewind() {
    reclaim();
    next_ = 0;
  }
  void recall(Row& row) {
    const std::vector<Load>& loads = state_.loads;
    const auto key = load_of(row).key();
    while (next_ < loads.size() && loads[next_].key() < key) ++next_;
    if (next_ == loads.size() || loads[next_].key() != key) return;
    row.load = loads[next_].normal;
    row.tangent_load = loads[next_++].tangent;
  }

  // Remembers these loads in place of the last tick's.
  void keep(std::span<const Row> rows);

 private:
  [[nodiscard]] Load load_of(const Row& row) const {
    std::uint32_t number = row.other.index();
    if (row.other.is_disk()) number = state_.ids[number];
    if (row.other.is_link()) number = state_.links[number].id;
    return {state_.ids[row.disk], static_cast<std::uint64_t>(row.other.kind()) << 32 | number, row.load,
            row.tangent_load};
  }
  void merge_moved_into(std::vector<Load>& loads);

  State& state_;
  std::size_t next_ = 0;
  std::vector<Load> moved_;
  std::vector<Load> merged_;
};

}  // namespace carom
