// Bounds a tick's work. Busy disks that strike one another form a group, which has an allowance by its size.
#pragma once

#include <cstdint>
#include <vector>

#include "state/disk.hpp"

namespace carom {

// In impacts, or what takes as long.
inline Int work_allowance(std::size_t disks) { return 40'000 + 256 * static_cast<Int>(disks); }

class WorkBudget {
 public:
  static constexpr std::uint8_t free_impacts =
      32;  // Each disk takes this many in a tick before it is charged.

  enum class Verdict : std::uint8_t { within, just_spent, spent };

  void reset() {
    for (const Group& group : groups_) group_of_[group.founder] = none;
    groups_.clear();
  }

  // Joins the groups of two disks, which may be the same disk, and charges them.
  Verdict charge(Slot first, Slot second, Int work) {
    const std::uint32_t root = root_of(first);
    const std::uint32_t other = root_of(second);
    Group& group = groups_[root];
    if (other != root) {
      groups_[other].parent = root;
      group.disks += groups_[other].disks;
      group.work += groups_[other].work;
      group.spent |= groups_[other].spent;
    }
    if (group.spent) return Verdict::spent;
    group.work += work;
    group.spent = group.work > work_allowance(group.disks);
    return group.spent ? Verdict::just_spent : Verdict::within;
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Group {
    Slot founder;
    std::uint32_t parent;
    std::size_t disks = 1;
    Int work = 0;
    bool spent = false;
  };

  std::uint32_t root_of(Slot slot) {
    if (slot >= group_of_.size()) group_of_.resize(slot + 1, none);
    if (group_of_[slot] == none) {
      group_of_[slot] = static_cast<std::uint32_t>(groups_.size());
      groups_.push_back({slot, group_of_[slot]});
    }
    std::uint32_t at = group_of_[slot];
    while (groups_[at].parent != at) at = groups_[at].parent = groups_[groups_[at].parent].parent;
    return at;
  }

  std::vector<std::uint32_t> group_of_;  // By slot.
  std::vector<Group> groups_;
};

}  // namespace carom
