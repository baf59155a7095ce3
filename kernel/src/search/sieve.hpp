// Tests moving circles against one another, a vector at a time. It works in 32 bits: coordinates wrap, which
// can only add false matches, and radii are padded to cover the rounding.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "state/memory.hpp"

namespace carom {

inline constexpr std::uint32_t no_item = UINT32_MAX;
inline constexpr std::uint32_t sieve_lanes_max = 16;
inline constexpr std::uint32_t row_lanes =
    8;  // A search reads few entries of a row, so more would only span more cache lines.

// A circle in straight motion, in a grid's own unit of length.
struct Blip {
  std::int32_t x;  // In the middle of the tick.
  std::int32_t y;
  float velocity_x;
  float velocity_y;
  float radius;
};

struct EntryRange {
  std::uint32_t begin;
  std::uint32_t end;
};

// Blips by column, in order of bucket. Whole vectors are read past both ends, so there is padding at each.
struct BlipColumns {
  static constexpr std::uint32_t first_entry = sieve_lanes_max;
  static constexpr std::uint32_t end_padding = 2 * sieve_lanes_max;

  Array<std::int32_t> x, y, bucket;
  Array<float> velocity_x, velocity_y, radius;
  Array<std::uint32_t> item;  // no_item for an entry that was given up.

  void make_room(std::size_t end) {
    if (item.size() >= end + end_padding) return;
    const std::size_t size = end + end / 16 + 2 * std::size_t{end_padding};
    for (auto* column : {&x, &y, &bucket}) column->resize(size, INT32_MIN);
    for (auto* column : {&velocity_x, &velocity_y, &radius}) column->resize(size);
    item.resize(size);
  }
  void set(std::uint32_t entry, const Blip& blip) {
    x[entry] = blip.x;
    y[entry] = blip.y;
    velocity_x[entry] = blip.velocity_x;
    velocity_y[entry] = blip.velocity_y;
    radius[entry] = blip.radius;
  }
  void fetch(std::uint32_t entry) const {
    for (const auto* column : {&x, &y}) prefetch(&(*column)[entry]);
    for (const auto* column : {&velocity_x, &velocity_y, &radius}) prefetch(&(*column)[entry]);
    prefetch(&item[entry]);
  }
  [[nodiscard]] Blip get(std::uint32_t entry) const {
    return {x[entry], y[entry], velocity_x[entry], velocity_y[entry], radius[entry]};
  }
};

// Square cells of one size, hashed so that a row of cells is a run of buckets and so a run of entries. A blip
// stays within half a cell of the cell that it is filed in.
struct CellLevel {
  int cell_bits;
  std::uint32_t first_bucket;
  std::uint32_t mask;    // The number of buckets, less one.
  std::uint32_t stride;  // From a cell to the one above.

  [[nodiscard]] std::uint32_t cell_of(std::int32_t coordinate, std::int32_t offset = 0) const {
    return (static_cast<std::uint32_t>(coordinate) + static_cast<std::uint32_t>(offset)) >> cell_bits;
  }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t column, std::uint32_t row) const {
    return (row * stride + column) & mask;
  }
};

struct BlipTable {
  BlipColumns columns;
  std::vector<CellLevel> levels;  // Smallest cells first.
  Array<std::uint32_t> starts;    // The first entry of each bucket. The last bucket is for loose entries,
  std::uint32_t end = BlipColumns::first_entry;  // which run to here and which every search scans.
};

// What to look for. Times are from the middle of the tick.
struct BlipSearch {
  Blip blip;
  float from;
  float until;
  std::array<std::uint32_t, 2> skipped{no_item, no_item};
};

// A list that whole vectors can be written past the end of.
struct ItemList {
  std::vector<std::uint32_t> room;
  std::size_t size = 0;

  std::uint32_t* end_with_room(std::size_t more) {
    if (room.size() < size + more + sieve_lanes_max) [[unlikely]]
      room.resize(2 * size + more + more / 8 + 64);
    return room.data() + size;
  }
  void push_back(std::uint32_t item) {
    *end_with_room(1) = item;
    ++size;
  }
  [[nodiscard]] std::span<const std::uint32_t> items() const { return {room.data(), size}; }
};

struct PairList {
  ItemList first;
  ItemList second;

  std::size_t grow();  // Returns the room.
  void clear() { first.size = second.size = 0; }
  void add(std::uint32_t one, std::uint32_t another) {
    first.push_back(one);
    second.push_back(another);
  }
  void for_each(const auto& visit) const {
    for (std::size_t index = 0; index < first.size; ++index) visit(first.room[index], second.room[index]);
  }
};

// Appends the items that the search touches, from the first `level_count` levels and, if asked, the loose
// ones.
void sift(const BlipTable& table, std::size_t level_count, bool loose, const BlipSearch& search,
          ItemList& found);

// Appends the pairs that touch during the tick, of one of the entries and one whose bucket is from `low` to
// `high` after its own. With a `low` of 0 that is each pair once.
void sift_pairs(const BlipTable& table, EntryRange entries, std::int32_t low, std::int32_t high,
                PairList& found);

}  // namespace carom
