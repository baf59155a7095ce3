// Groups rows into islands: the sets of disks that can affect one another through them.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "resting/row.hpp"

namespace carom {

struct Island {
  std::span<const Slot> disks;          // In order.
  std::span<const std::uint32_t> rows;  // Likewise.
};

class Islands {
 public:
  // `active` is in order, and has every disk of a row.
  void build(std::span<const Slot> active, std::size_t slots, std::span<const Row> rows) {
    if (entries_.size() < slots) entries_.resize(slots);
    for (const Slot slot : active) entries_[slot] = {slot, none, 0};
    for (const Row& row : rows) {
      const Slot root = root_of(row.disk);
      const Slot other = row.partner == no_slot ? root : root_of(row.partner);
      entries_[std::max(root, other)].parent = std::min(root, other);
      entries_[std::min(root, other)].island = 0;
    }
    // A disk's parent comes before it, and so already knows its island.
    ends_.clear();
    for (const Slot slot : active) {
      Entry& entry = entries_[slot];
      if (entry.parent != slot) {
        entry.island = entries_[entry.parent].island;
      } else if (entry.island != none) {
        entry.island = static_cast<std::uint32_t>(ends_.size());
        ends_.emplace_back();
      }
      if (entry.island != none) entry.node = ++ends_[entry.island].disks;
    }
    for (const Row& row : rows) ++ends_[entries_[row.disk].island].rows;

    Ends total;
    for (Ends& ends : ends_)
      total = {total.disks + std::exchange(ends.disks, total.disks),
               total.rows + std::exchange(ends.rows, total.rows)};
    disks_.resize(total.disks);
    rows_.resize(total.rows);
    for (const Slot slot : active) {
      if (has(slot)) disks_[ends_[entries_[slot].island].disks++] = slot;
    }
    for (std::uint32_t index = 0; index < rows.size(); ++index)
      rows_[ends_[entries_[rows[index].disk].island].rows++] = index;
  }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] Island operator[](std::size_t index) const {
    const Ends begin = index == 0 ? Ends{} : ends_[index - 1];
    return {std::span{disks_}.subspan(begin.disks, ends_[index].disks - begin.disks),
            std::span{rows_}.subspan(begin.rows, ends_[index].rows - begin.rows)};
  }
  [[nodiscard]] bool has(Slot slot) const { return entries_[slot].island != none; }
  // A disk's place in its island, from 1. No disk at all is 0.
  [[nodiscard]] std::uint32_t node_of(Slot slot) const { return slot == no_slot ? 0 : entries_[slot].node; }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Entry {
    Slot parent;
    std::uint32_t island;
    std::uint32_t node;
  };
  struct Ends {
    std::uint32_t disks = 0;
    std::uint32_t rows = 0;
  };

  Slot root_of(Slot slot) {
    while (entries_[slot].parent != slot)
      slot = entries_[slot].parent = entries_[entries_[slot].parent].parent;
    return slot;
  }

  std::vector<Entry> entries_;  // By slot.
  std::vector<Ends> ends_;
  std::vector<Slot> disks_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace carom
