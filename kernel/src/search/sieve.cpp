#include "search/sieve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numbers/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/sieve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// For each choice among eight lanes, the numbers of those chosen, four bits each.
constexpr auto chosen_lanes = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t choice = 1; choice < table.size(); ++choice)
    table[choice] = table[choice & (choice - 1)] << 4 | std::countr_zero(choice);
  return table;
}();

template <std::size_t lanes_max>
struct Sieve {
  static constexpr hn::CappedTag<float, lanes_max> reals{};
  static constexpr hn::RebindToSigned<hn::CappedTag<float, lanes_max>> integers{};
  static constexpr hn::RebindToUnsigned<hn::CappedTag<float, lanes_max>> naturals{};
  static constexpr auto lane_count = static_cast<std::uint32_t>(hn::MaxLanes(reals));
  using Reals = decltype(hn::Zero(reals));
  using Naturals = decltype(hn::Zero(naturals));
  using Choice = decltype(hn::FirstN(naturals, 0));

  struct BlipLanes {
    Naturals x, y;
    Reals velocity_x, velocity_y, radius;
  };

  // The columns as pointers that no store can change.
  struct ColumnReader {
    HWY_INLINE explicit ColumnReader(const BlipColumns& columns)
        : x(columns.x.data()),
          y(columns.y.data()),
          bucket(columns.bucket.data()),
          velocity_x(columns.velocity_x.data()),
          velocity_y(columns.velocity_y.data()),
          radius(columns.radius.data()),
          item(columns.item.data()) {}

    [[nodiscard]] HWY_INLINE BlipLanes at(std::uint32_t entry) const {
      return {hn::BitCast(naturals, hn::LoadU(integers, x + entry)),
              hn::BitCast(naturals, hn::LoadU(integers, y + entry)), hn::LoadU(reals, velocity_x + entry),
              hn::LoadU(reals, velocity_y + entry), hn::LoadU(reals, radius + entry)};
    }

    const std::int32_t *x, *y, *bucket;
    const float *velocity_x, *velocity_y, *radius;
    const std::uint32_t* item;
  };

  // Whether their closest approach between two times is within reach.
  static HWY_INLINE Choice touching(const BlipLanes& a, const BlipLanes& b, Reals from, Reals until) {
    const Reals dx = hn::ConvertTo(reals, hn::BitCast(integers, b.x - a.x));
    const Reals dy = hn::ConvertTo(reals, hn::BitCast(integers, b.y - a.y));
    const Reals ux = a.velocity_x - b.velocity_x;
    const Reals uy = a.velocity_y - b.velocity_y;
    const Reals speed_squared = hn::MulAdd(ux, ux, hn::MulAdd(uy, uy, hn::Set(reals, 0x1p-20F)));
    const Reals time = hn::Min(hn::Max(hn::MulAdd(dx, ux, dy * uy) / speed_squared, from), until);
    const Reals x = hn::NegMulAdd(ux, time, dx);
    const Reals y = hn::NegMulAdd(uy, time, dy);
    const Reals reach = a.radius + b.radius;
    return hn::RebindMask(naturals, hn::Le(hn::MulAdd(x, x, y * y), reach * reach));
  }

  // Matches are rare and come at random, so they are written without a branch.
  static HWY_INLINE std::uint32_t* append(Naturals items, Choice chosen, std::uint32_t* to) {
    if constexpr (HWY_TARGET == HWY_AVX2) {
      // Highway 1.0 has such a table too, but GCC copies it to the stack for each call.
      std::array<std::uint8_t, 8> choice{};
      hn::StoreMaskBits(naturals, chosen, choice.data());
      const Naturals lanes =
          hn::Set(naturals, chosen_lanes[choice[0]]) >> hn::ShiftLeft<2>(hn::Iota(naturals, 0));
      items = hn::TableLookupLanes(items, hn::IndicesFromVec(naturals, lanes & hn::Set(naturals, 7)));
    } else {
      items = hn::Compress(items, chosen);
    }
    hn::StoreU(items, naturals, to);
    return to + hn::CountTrue(naturals, chosen);
  }

  class Searcher {
   public:
    HWY_INLINE Searcher(const BlipTable& table, const BlipSearch& search, std::uint32_t* found)
        : probe_{hn::Set(naturals, search.blip.x), hn::Set(naturals, search.blip.y),
                 hn::Set(reals, search.blip.velocity_x), hn::Set(reals, search.blip.velocity_y),
                 hn::Set(reals, search.blip.radius)},
          from_(hn::Set(reals, search.from)),
          until_(hn::Set(reals, search.until)),
          first_skipped_(hn::Set(naturals, search.skipped[0])),
          second_skipped_(hn::Set(naturals, search.skipped[1])),
          columns_(table.columns),
          found_(found) {}

    HWY_INLINE void scan(std::uint32_t entry, std::uint32_t end) {
      do {
        const Naturals items = hn::LoadU(naturals, columns_.item + entry);
        const Choice unwanted = hn::Or(hn::Eq(items, hn::Set(naturals, no_item)),
                                       hn::Or(hn::Eq(items, first_skipped_), hn::Eq(items, second_skipped_)));
        const Choice wanted = hn::AndNot(unwanted, hn::FirstN(naturals, std::min(end - entry, lane_count)));
        found_ = append(items, hn::And(wanted, touching(probe_, columns_.at(entry), from_, until_)), found_);
        entry += lane_count;
      } while (entry < end);
    }
    [[nodiscard]] HWY_INLINE std::uint32_t* end() const { return found_; }

   private:
    BlipLanes probe_;
    Reals from_, until_;
    Naturals first_skipped_, second_skipped_;
    ColumnReader columns_;
    std::uint32_t* found_;
  };

  // A vector of entries slides along the table, past all those in range of any of them.
  static HWY_INLINE void sift_pairs(const BlipTable& table, EntryRange entries, std::int32_t low,
                                    std::int32_t high, PairList& found) {
    const ColumnReader columns{table.columns};
    const Reals from = hn::Set(reals, -0.5F);
    const Reals until = hn::Set(reals, 0.5F);
    std::uint32_t* firsts = found.first.room.data();
    std::uint32_t* seconds = found.second.room.data();
    std::size_t count = found.first.size;
    std::size_t room = std::min(found.first.room.size(), found.second.room.size());
    for (std::uint32_t entry = entries.begin; entry < entries.end; entry += lane_count) {
      const auto valid = hn::FirstN(integers, std::min(entries.end - entry, lane_count));
      const auto buckets = hn::IfThenElseZero(valid, hn::LoadU(integers, columns.bucket + entry));
      const auto below =
          hn::IfThenElse(valid, buckets + hn::Set(integers, low - 1), hn::Set(integers, INT32_MAX));
      const auto above =
          hn::IfThenElse(valid, buckets + hn::Set(integers, high + 1), hn::Set(integers, INT32_MIN));
      std::uint32_t other = entry + 1;
      if (low != 0) {
        other = table.starts[columns.bucket[entry] + low];
        while (!hn::AllFalse(integers, hn::Gt(hn::LoadU(integers, columns.bucket + other - 1), below)))
          --other;
      }
      const BlipLanes own = columns.at(entry);
      const Naturals items = hn::LoadU(naturals, columns.item + entry);
      for (;; ++other) {
        const auto other_buckets = hn::LoadU(integers, columns.bucket + other);
        const auto not_past = hn::Lt(other_buckets, above);
        if (hn::AllFalse(integers, not_past)) break;
        const Choice in_range = hn::RebindMask(naturals, hn::And(not_past, hn::Gt(other_buckets, below)));
        const Choice chosen = hn::And(in_range, touching(own, columns.at(other), from, until));
        if (hn::AllFalse(naturals, chosen)) continue;
        if (count + lane_count > room) [[unlikely]] {
          room = found.grow();
          firsts = found.first.room.data();
          seconds = found.second.room.data();
        }
        append(items, chosen, firsts + count);
        count = append(hn::LoadU(naturals, columns.item + other), chosen, seconds + count) - seconds;
      }
    }
    found.first.size = found.second.size = count;
  }
};

// The cells along one axis that can hold a blip which touches the search.
struct CellSpan {
  std::uint32_t first;
  std::uint32_t count;
};

HWY_INLINE CellSpan span_of(const CellLevel& level, const BlipSearch& search, std::int32_t middle,
                            float velocity) {
  const std::int32_t half_cell = 1 << (level.cell_bits - 1);
  const auto low = static_cast<std::int32_t>(std::min(velocity * search.from, velocity * search.until) -
                                             search.blip.radius);
  const auto high = static_cast<std::int32_t>(std::max(velocity * search.from, velocity * search.until) +
                                              search.blip.radius);
  const std::uint32_t first = level.cell_of(middle, low - half_cell);
  return {first, ((level.cell_of(middle, high + half_cell) - first) & (UINT32_MAX >> level.cell_bits)) + 1};
}

void sift_lanes(const BlipTable& table, std::size_t level_count, bool loose, const BlipSearch& search,
                ItemList& found) {
  Sieve<row_lanes>::Searcher searcher{table, search, found.end_with_room(table.end)};
  const bool vast = search.blip.radius > 0x1p29F;
  for (const CellLevel& level : std::span{table.levels.data(), level_count}) {
    const std::uint32_t* starts = &table.starts[level.first_bucket];
    const CellSpan columns =
        vast ? CellSpan{0, level.mask} : span_of(level, search, search.blip.x, search.blip.velocity_x);
    const CellSpan rows =
        vast ? CellSpan{0, level.mask} : span_of(level, search, search.blip.y, search.blip.velocity_y);
    // Beyond this, two rows could share a bucket.
    if (std::uint64_t{columns.count} * rows.count * 4 > level.mask) [[unlikely]] {
      searcher.scan(starts[0], starts[level.mask + 1]);
      continue;
    }
    for (std::uint32_t row = 0; row < rows.count; ++row) {
      const std::uint32_t first = level.place_of(columns.first, rows.first + row);
      const std::uint32_t end = first + columns.count;
      if (end > level.mask + 1) [[unlikely]]
        searcher.scan(starts[0], starts[end & level.mask]);
      searcher.scan(starts[first], starts[std::min(end, level.mask + 1)]);
    }
  }
  if (loose && table.starts.back() != table.end) searcher.scan(table.starts.back(), table.end);
  found.size = static_cast<std::size_t>(searcher.end() - found.room.data());
}

void sift_pairs_lanes(const BlipTable& table, EntryRange entries, std::int32_t low, std::int32_t high,
                      PairList& found) {
  Sieve<sieve_lanes_max>::sift_pairs(table, entries, low, high, found);
}

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(sift_lanes);
HWY_EXPORT(sift_pairs_lanes);

std::size_t PairList::grow() {
  const std::size_t size = 2 * first.room.size() + 64;
  first.room.resize(size);
  second.room.resize(size);
  return size;
}

void sift(const BlipTable& table, std::size_t level_count, bool loose, const BlipSearch& search,
          ItemList& found) {
  HWY_DYNAMIC_DISPATCH(sift_lanes)(table, level_count, loose, search, found);
}

void sift_pairs(const BlipTable& table, EntryRange entries, std::int32_t low, std::int32_t high,
                PairList& found) {
  HWY_DYNAMIC_DISPATCH(sift_pairs_lanes)(table, entries, low, high, found);
}

}  // namespace carom
#endif
