#include "search/sieve.hpp"

#include <bit>

#include "numbers/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/sieve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// One trace, spread over every lane.
class Probe {
 public:
  HWY_INLINE Probe(const TraceColumns& columns, const Trace& trace, double from, double until)
      : columns_(columns),
        x_(hn::Set(tag, trace.origin.x)),
        y_(hn::Set(tag, trace.origin.y)),
        velocity_x_(hn::Set(tag, trace.velocity.x)),
        velocity_y_(hn::Set(tag, trace.velocity.y)),
        radius_(hn::Set(tag, trace.radius)),
        from_(hn::Set(tag, from)),
        until_(hn::Set(tag, until)) {}

  // Calls found(item) for each entry whose closest approach is within reach.
  template <class Found>
  HWY_INLINE void scan(EntryRange range, const Found& found) const {
    const auto lanes = static_cast<std::uint32_t>(hn::Lanes(tag));
    std::uint32_t entry = range.begin;
    do {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(tag, hn::And(touching(entry), hn::FirstN(tag, std::min(range.end - entry, lanes))),
                        bits);
      for (unsigned left = bits[0]; left != 0; left &= left - 1)
        found(columns_.item[entry + std::countr_zero(left)]);
      entry += lanes;
    } while (entry < range.end);
  }

 private:
  using Tag = hn::CappedTag<double, TraceColumns::padding>;
  using Lanes = hn::Vec<Tag>;
  static constexpr Tag tag{};

  [[nodiscard]] HWY_INLINE hn::Mask<Tag> touching(std::uint32_t entry) const {
    const Lanes dx = hn::LoadU(tag, &columns_.x[entry]) - x_;
    const Lanes dy = hn::LoadU(tag, &columns_.y[entry]) - y_;
    const Lanes ux = hn::LoadU(tag, &columns_.velocity_x[entry]) - velocity_x_;
    const Lanes uy = hn::LoadU(tag, &columns_.velocity_y[entry]) - velocity_y_;
    const Lanes reach = hn::LoadU(tag, &columns_.radius[entry]) + radius_;
    const Lanes speed_squared = hn::MulAdd(ux, ux, hn::MulAdd(uy, uy, hn::Set(tag, 0x1p-20)));
    const Lanes closest = hn::NegMulAdd(dx, ux, hn::Neg(dy) * uy) / speed_squared;
    const Lanes time = hn::Min(hn::Max(closest, from_), until_);
    const Lanes x = hn::MulAdd(ux, time, dx);
    const Lanes y = hn::MulAdd(uy, time, dy);
    return hn::Le(hn::MulAdd(x, x, y * y), reach * reach);
  }

  const TraceColumns& columns_;
  Lanes x_, y_, velocity_x_, velocity_y_, radius_, from_, until_;
};

void sift_lanes(const TraceColumns& columns, std::span<const EntryRange> ranges, const Trace& trace,
                double from, double until, std::vector<std::uint32_t>& found) {
  const Probe probe{columns, trace, from, until};
  for (const EntryRange range : ranges) probe.scan(range, [&](std::uint32_t item) { found.push_back(item); });
}

void sift_all_lanes(const TraceColumns& columns, EntryRange entries, std::vector<ItemPair>& found) {
  for (std::uint32_t entry = entries.begin; entry + 1 < entries.end; ++entry) {
    Probe{columns, columns.get(entry), 0, 1}.scan(
        {entry + 1, entries.end}, [&](std::uint32_t item) { found.push_back({columns.item[entry], item}); });
  }
}

void sift_cells_lanes(const TraceColumns& columns, EntryRange entries, const CellTable& table,
                      const std::uint32_t* buckets, std::vector<ItemPair>& found) {
  for (std::uint32_t entry = entries.begin; entry < entries.end; ++entry) {
    const Probe probe{columns, columns.get(entry), 0, 1};
    const auto pair_with = [&](std::uint32_t item) { found.push_back({columns.item[entry], item}); };
    const auto scan = [&](EntryRange range) HWY_ATTR { probe.scan(range, pair_with); };
    const std::uint32_t bucket = buckets[entry];
    if (bucket == table.mask) table.for_each_range(0, 1, scan);
    scan({entry + 1, table.starts[std::min(bucket + 2, table.mask + 1)]});
    const std::uint32_t above = (bucket + table.stride - 1) & table.mask;
    if (above + 2 <= table.mask) {
      scan({table.starts[above], table.starts[above + 3]});
    } else {
      table.for_each_range(above, 3, scan);
    }
  }
}

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(sift_lanes);
HWY_EXPORT(sift_all_lanes);
HWY_EXPORT(sift_cells_lanes);

void sift(const TraceColumns& columns, std::span<const EntryRange> ranges, const Trace& trace, double from,
          double until, std::vector<std::uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(sift_lanes)(columns, ranges, trace, from, until, found);
}

void sift_all(const TraceColumns& columns, EntryRange entries, std::vector<ItemPair>& found) {
  HWY_DYNAMIC_DISPATCH(sift_all_lanes)(columns, entries, found);
}

void sift_cells(const TraceColumns& columns, EntryRange entries, const CellTable& table,
                const std::uint32_t* buckets, std::vector<ItemPair>& found) {
  HWY_DYNAMIC_DISPATCH(sift_cells_lanes)(columns, entries, table, buckets, found);
}

}  // namespace carom
#endif
