// Finds the moving circles that may touch. It is rebuilt by a counting sort, in levels by size, and patched
// as paths change.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "search/sieve.hpp"

namespace carom {

class TraceGrid {
 public:
  // Files trace_of(item) for each item, from the time `now` to the end of the tick. Items are below
  // `item_limit`.
  template <class TraceOf>
  void build(std::span<const std::uint32_t> items, std::size_t item_limit, double now,
             const TraceOf& trace_of) {
    if (needs_plan(items.size())) {
      Sizes sizes{};
      for (const std::uint32_t item : items) ++sizes[size_class(trace_of(item))];
      plan(sizes, items.size());
    }
    begin_build(items.size(), item_limit);
    if (levels_.empty()) {
      for (const std::uint32_t item : items) append(item, trace_of(item));
      return;
    }
    for (const std::uint32_t item : items) ++starts_[file(filings_[item], trace_of(item), now)];
    sum_counts();
    for (const std::uint32_t item : items) {
      Filing& filing = filings_[item];
      const std::uint32_t bucket = filing.entry;
      filing.entry = --starts_[bucket];
      columns_.set(filing.entry, trace_of(item));
      columns_.item[filing.entry] = item;
      buckets_[filing.entry] = filing.level == loose ? 0 : bucket - levels_[filing.level].first_bucket;
    }
  }

  // An item that was not there at the last build.
  void add(std::uint32_t item, const Trace& trace);
  void update(std::uint32_t item, const Trace& trace, double now);
  // Whether patches have slowed searches by more than a build would cost.
  [[nodiscard]] bool is_cluttered() const { return clutter_ > 32 * std::size_t{size_} + 4096; }
  // Of the smallest cells, or infinite where every search looks at everything.
  [[nodiscard]] double cell_size() const {
    return levels_.empty() ? 0x1p64 : 1 / levels_[0].cells_per_length;
  }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // Appends the items that may touch the trace between two times, each once.
  void near(const Trace& trace, double from, double until, std::vector<std::uint32_t>& found);
  // Appends the pairs that may touch during the tick, each once. The work comes in `shares`, which may run at
  // the same time. Only just after a build.
  void pairs(std::vector<ItemPair>& found, std::vector<std::uint32_t>& scratch, unsigned share,
             unsigned shares) const;

 private:
  static constexpr std::uint32_t loose = UINT32_MAX;  // The level of entries that every search scans.
  using Sizes = std::array<std::uint32_t, 512>;  // How many traces there are of each eighth of an octave.

  // A trace stays within half a cell of the cell that it is filed in.
  struct Level {
    double cells_per_length;
    std::uint32_t first_bucket;
    std::uint32_t mask;
    std::uint32_t stride;
  };
  struct Filing {
    std::uint32_t entry;
    std::uint32_t level;
    std::uint16_t column;
    std::uint16_t row;
  };
  struct Cell {
    Int column;
    Int row;
  };

  // The offset makes truncation round down. Coordinates reach 2^38 cells, which leaves 12 bits within a cell.
  static Cell cell_of(Point point, const Level& level, double shift) {
    return {static_cast<Int>(point.x * level.cells_per_length + (0x1p40 + shift)),
            static_cast<Int>(point.y * level.cells_per_length + (0x1p40 + shift))};
  }
  static constexpr double overhang = 0.498;  // Half a cell, less the error of cell_of().

  static double speed_of(const Trace& trace) {
    return std::max(std::abs(trace.velocity.x), std::abs(trace.velocity.y));
  }
  static std::size_t size_class(const Trace& trace) {
    // More than the half of its travel that filing needs, so that most new paths still fit.
    const double size = trace.radius + speed_of(trace) * 0.75 + 1;
    return (__builtin_bit_cast(std::uint64_t, size) - __builtin_bit_cast(std::uint64_t, 1.0)) >> 49;
  }

  // Returns the bucket, which also waits in filing.entry.
  std::uint32_t file(Filing& filing, const Trace& trace, double now) const {
    const double size = trace.radius + speed_of(trace) * (1 - now) * 0.5;
    for (std::uint32_t index = 0; index < levels_.size(); ++index) {
      const Level& level = levels_[index];
      if (size * level.cells_per_length > overhang) continue;
      const Cell cell = cell_of(trace.at((1 + now) * 0.5), level, 0);
      filing = {level.first_bucket + (bucket_of(cell, level) & level.mask), index,
                static_cast<std::uint16_t>(cell.column), static_cast<std::uint16_t>(cell.row)};
      return filing.entry;
    }
    filing = {loose_bucket_, loose, 0, 0};
    return filing.entry;
  }
  static std::uint32_t bucket_of(Cell cell, const Level& level) {
    return static_cast<std::uint32_t>(cell.row) * level.stride + static_cast<std::uint32_t>(cell.column);
  }
  void append(std::uint32_t item, const Trace& trace) {
    filings_[item] = {size_, loose, 0, 0};
    columns_.set(size_, trace);
    columns_.item[size_++] = item;
  }

  [[nodiscard]] bool needs_plan(std::size_t count);
  void plan(const Sizes& sizes, std::size_t count);
  void begin_build(std::size_t count, std::size_t item_limit);
  void sum_counts();
  [[nodiscard]] CellTable table_of(const Level& level) const {
    return {&starts_[level.first_bucket], level.mask, level.stride};
  }
  [[nodiscard]] EntryRange entries_of(const Level& level) const {
    return {starts_[level.first_bucket], starts_[level.first_bucket + level.mask + 1]};
  }
  [[nodiscard]] bool still_fits(const Filing& filing, const Trace& trace, double now) const;
  // Searches the first `level_count` levels, and the entries of `also`.
  void search(std::size_t level_count, EntryRange also, const Trace& trace, double from, double until,
              std::vector<std::uint32_t>& found) const;

  std::vector<Level> levels_;  // Smallest cells first.
  std::vector<std::uint32_t>
      starts_;  // The first entry of each bucket of each level, then of the loose ones.
  std::uint32_t loose_bucket_ = 0;
  TraceColumns columns_;
  std::vector<std::uint32_t> buckets_;  // By entry.
  std::vector<Filing> filings_;         // By item.
  std::uint32_t size_ = 0;
  std::uint32_t strays_ = 0;  // Entries that became loose since the build.
  std::size_t clutter_ = 0;   // How many of those have been scanned.
  std::size_t planned_count_ = 0;
  std::uint32_t builds_until_plan_ = 0;
};

}  // namespace carom
