// Finds the moving circles that may touch. It is rebuilt by a counting sort, in levels by size, and patched
// as paths change.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "search/box_tree.hpp"
#include "search/sieve.hpp"
#include "tick/crew.hpp"

namespace carom {

// A circle in straight motion, which holds a disk for the rest of the tick.
struct Trace {
  Point middle;  // Where its line is half way through the tick.
  Point velocity;
  double radius = 0;
};

class TraceGrid {
 public:
  // Files trace_of(item) for each item. Items are below `item_limit`.
  template <class TraceOf>
  void build(std::span<const std::uint32_t> items, std::size_t item_limit, Crew& crew,
             const TraceOf& trace_of) {
    if (!needs_plan(items.size())) {
      file(items, item_limit, crew, trace_of);
      // What has outgrown the cells is loose, and every search would scan it all.
      if (table_.end - table_.starts.back() <= 2 * loose_max) return;
    }
    Sizes sizes{};
    for (const std::uint32_t item : items) ++sizes[size_class(trace_of(item))];
    plan(sizes, items.size());
    file(items, item_limit, crew, trace_of);
  }

  // An item that was not there at the last build.
  void add(std::uint32_t item, const Trace& trace) { add_loose(item, to_blip(trace)); }
  // `now` is in ticks, as are the times below.
  void update(std::uint32_t item, const Trace& trace, double now) {
    const Blip blip = to_blip(trace);
    const Filing& filing = filings_[item];
    if (filing.entry >= table_.starts.back() || still_fits(filing, blip, static_cast<float>(now - 0.5)))
        [[likely]]
      return table_.columns.set(filing.entry, blip);
    table_.columns.item[filing.entry] = no_item;
    add_loose(item, blip);
  }
  // Says that two items side by side will be searched around, about a dozen calls from now.
  void expect(std::uint32_t item, std::uint32_t other) {
    prefetch(&filings_[item]);
    prefetch(&filings_[other]);
    if (table_.end > cached_entries_max) fetch_rows({item, other});
  }

  // Whether patches have slowed searches by more than a build would cost.
  [[nodiscard]] bool is_cluttered() const { return clutter_ > 64 * std::size_t{table_.end} + 4096; }
  [[nodiscard]] bool empty() const { return table_.end == BlipColumns::first_entry; }
  // Of the smallest cells, or vast where every search looks at everything.
  [[nodiscard]] double cell_size() const {
    return table_.levels.empty() ? 0x1p64 : (1 << first_cell_bits) / units_per_length_;
  }

  // Appends the items that may touch the trace between two times, each once, but for two that are skipped.
  void near(const Trace& trace, double from, double until, std::array<std::uint32_t, 2> skipped,
            ItemList& found) {
    clutter_ += strays_;
    sift(table_, table_.levels.size(), true,
         {to_blip(trace), static_cast<float>(from - 0.5), static_cast<float>(until - 0.5), skipped}, found);
  }
  // Appends the pairs that may touch during the tick, each once. The work comes in shares, which may run at
  // the same time. Only just after a build.
  void pairs(PairList& found, ItemList& scratch, Share share) const;

 private:
  static constexpr std::size_t loose_max = 64;  // Scanning this many costs less than finding cells.
  static constexpr int first_cell_bits = 12;
  static constexpr int cell_bits_max = 26;
  static constexpr std::uint32_t cached_entries_max =
      1 << 14;                                   // A larger table is not all in a core's own cache.
  using Sizes = std::array<std::uint32_t, 512>;  // How many traces there are of each eighth of an octave.

  using ItemPair = std::array<std::uint32_t, 2>;

  struct alignas(32) Filing {
    Blip blip;  // As it was filed.
    std::uint32_t bucket;
    std::uint32_t entry;
  };

  void file(std::span<const std::uint32_t> items, std::size_t item_limit, Crew& crew, const auto& trace_of) {
    begin_build(items.size(), item_limit);
    if (table_.levels.empty()) {
      std::uint32_t entry = BlipColumns::first_entry;
      for (const std::uint32_t item : items) {
        filings_[item].entry = entry;
        write(entry++, item, to_blip(trace_of(item)), 0);
      }
      return end_build();
    }
    crew.split(items.size(), [&](std::size_t begin, std::size_t end) {
      for (const std::uint32_t item : items.subspan(begin, end - begin)) {
        const Blip blip = to_blip(trace_of(item));
        filings_[item] = {blip, bucket_for(blip), 0};
      }
    });
    sort(items, crew);
  }

  static std::size_t size_class(const Trace& trace) {
    // More than the half of its travel that filing needs, so that most new paths still fit.
    const double size =
        trace.radius * 1.02 + std::max(std::abs(trace.velocity.x), std::abs(trace.velocity.y)) * 0.75 + 1;
    return (__builtin_bit_cast(std::uint64_t, size) - __builtin_bit_cast(std::uint64_t, 1.0)) >> 49;
  }
  static float speed_of(const Blip& blip) {
    return std::max(std::abs(blip.velocity_x), std::abs(blip.velocity_y));
  }

  // The padding covers the touch tolerance, the blur of instants, and all rounding here. One so large that
  // wrapped coordinates could hide a match is made to match everything.
  [[nodiscard]] Blip to_blip(const Trace& trace) const {
    const Point middle = trace.middle * units_per_length_;
    const Point velocity = trace.velocity * units_per_length_;
    Blip blip{static_cast<std::int32_t>(static_cast<Int>(middle.x)),
              static_cast<std::int32_t>(static_cast<Int>(middle.y)), static_cast<float>(velocity.x),
              static_cast<float>(velocity.y), static_cast<float>(trace.radius * units_per_length_)};
    const float size = blip.radius + speed_of(blip);
    blip.radius = size < 0x1p28F ? blip.radius + size * 0x1p-14F + 4 : 1e18F;
    return blip;
  }

  [[nodiscard]] std::uint32_t bucket_for(const Blip& blip) const {
    const float width = 2 * blip.radius + speed_of(blip) + 4;
    for (const CellLevel& level : table_.levels) {
      if (width <= static_cast<float>(1 << level.cell_bits))
        return level.first_bucket + level.place_of(level.cell_of(blip.x), level.cell_of(blip.y));
    }
    return static_cast<std::uint32_t>(table_.starts.size() - 1);
  }

  [[nodiscard]] bool still_fits(const Filing& filing, const Blip& blip, float now) const {
    const CellLevel* level = table_.levels.data();
    while (filing.bucket > level->first_bucket + level->mask) ++level;
    const std::int32_t cell = 1 << level->cell_bits;
    const auto reach = [&](std::int32_t filed, std::int32_t middle, float velocity) {
      const auto centre = static_cast<std::uint32_t>((filed & -cell) + cell / 2);
      const auto offset =
          static_cast<float>(static_cast<std::int32_t>(static_cast<std::uint32_t>(middle) - centre));
      return std::max(std::abs(offset + velocity * now), std::abs(offset + velocity * 0.5F));
    };
    return std::max(reach(filing.blip.x, blip.x, blip.velocity_x),
                    reach(filing.blip.y, blip.y, blip.velocity_y)) +
               blip.radius + 2 <=
           static_cast<float>(cell);
  }

  void write(std::uint32_t entry, std::uint32_t item, const Blip& blip, std::uint32_t bucket) {
    table_.columns.set(entry, blip);
    table_.columns.item[entry] = item;
    table_.columns.bucket[entry] = static_cast<std::int32_t>(bucket);
  }
  void add_loose(std::uint32_t item, const Blip& blip);
  void fetch_rows(ItemPair pair);
  [[nodiscard]] bool needs_plan(std::size_t count);
  void plan(const Sizes& sizes, std::size_t count);
  void begin_build(std::size_t count, std::size_t item_limit);
  void sort(std::span<const std::uint32_t> items, Crew& crew);
  void end_build();

  BlipTable table_{.starts = {BlipColumns::first_entry}};
  double units_per_length_ = 0x1p-12;
  Array<Filing> filings_;     // By item.
  std::uint32_t strays_ = 0;  // Entries that became loose since the build.
  std::size_t clutter_ = 0;   // How many of those have been scanned.
  std::size_t planned_count_ = 0;
  std::uint32_t builds_until_plan_ = 0;

  std::array<ItemPair, 8> expected_{};  // A ring.
  std::uint32_t expected_count_ = 0;
};

}  // namespace carom
