// Tests many moving circles against one, a vector at a time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/box_tree.hpp"

namespace carom {

// A circle in straight motion, large enough to hold a disk for the rest of the tick.
struct Trace {
  Point origin;  // Where its line is at the start of the tick.
  Point velocity;
  double radius = 0;

  [[nodiscard]] Point at(double time) const { return origin + velocity * time; }
};

struct ItemPair {
  std::uint32_t first;
  std::uint32_t second;
};

struct EntryRange {
  std::uint32_t begin;
  std::uint32_t end;
};

// Traces by column. Each can be read a whole vector past the last entry.
struct TraceColumns {
  static constexpr std::size_t padding = 8;

  std::vector<double> x, y, velocity_x, velocity_y, radius;
  std::vector<std::uint32_t> item;

  void make_room(std::size_t count) {
    if (item.size() >= count + padding) return;
    const std::size_t size = count + count / 16 + padding;
    for (auto* column : {&x, &y, &velocity_x, &velocity_y, &radius}) column->resize(size);
    item.resize(size);
  }
  void set(std::uint32_t entry, const Trace& trace) {
    x[entry] = trace.origin.x;
    y[entry] = trace.origin.y;
    velocity_x[entry] = trace.velocity.x;
    velocity_y[entry] = trace.velocity.y;
    radius[entry] = trace.radius;
  }
  [[nodiscard]] Trace get(std::uint32_t entry) const {
    return {{x[entry], y[entry]}, {velocity_x[entry], velocity_y[entry]}, radius[entry]};
  }
};

// Cells of one size, hashed so that a row of cells is a run of buckets and so a run of entries.
struct CellTable {
  const std::uint32_t* starts;  // Each bucket's first entry, and one more.
  std::uint32_t mask;           // The number of buckets, less one.
  std::uint32_t stride;         // From a cell to the one above.

  // Visits the entries of `count` buckets from `first`, which may wrap.
  void for_each_range(std::uint32_t first, std::uint32_t count, auto&& visit) const {
    first &= mask;
    if (first + count > mask + 1) [[unlikely]] {
      visit(EntryRange{starts[0], starts[(first + count) & mask]});
      count = mask + 1 - first;
    }
    visit(EntryRange{starts[first], starts[first + count]});
  }
};

// Appends the items in the ranges that touch the trace between two times, in ticks.
void sift(const TraceColumns& columns, std::span<const EntryRange> ranges, const Trace& trace, double from,
          double until, std::vector<std::uint32_t>& found);

// Appends each pair within the range that touches during the tick.
void sift_all(const TraceColumns& columns, EntryRange entries, std::vector<ItemPair>& found);

// The same for each of the entries and those in its own and the next cells. `buckets` has each entry's.
void sift_cells(const TraceColumns& columns, EntryRange entries, const CellTable& table,
                const std::uint32_t* buckets, std::vector<ItemPair>& found);

}  // namespace carom
