#include "search/trace_grid.hpp"

#include <bit>
#include <numeric>

namespace carom {
namespace {

constexpr std::uint32_t level_gap = 2;  // Empty buckets around a level, which a range may overhang.

double size_below_class(std::size_t size_class) {
  return __builtin_bit_cast(double,
                            __builtin_bit_cast(std::uint64_t, 1.0) + (std::uint64_t{size_class} << 49));
}

}  // namespace

bool TraceGrid::needs_plan(std::size_t count) {
  const bool count_drifted = count > planned_count_ + planned_count_ / 4 || count < planned_count_ / 2;
  // Many strays say that speeds have outgrown the cells.
  if (strays_ > loose_max) builds_until_plan_ /= 8;
  return count_drifted || builds_until_plan_-- == 0;
}

// Each level starts at the smallest common size that is left, and takes those up to four times as large.
void TraceGrid::plan(const Sizes& sizes, std::size_t count) {
  constexpr std::size_t classes_per_level = 16;
  constexpr double cell_size_min =
      0x1p24;  // Below this a unit would be finer than a double far from the origin.
  planned_count_ = count;
  builds_until_plan_ = count > loose_max ? 32 : 256;
  table_.levels.clear();
  table_.levels.reserve(cell_bits_max);
  std::uint32_t bucket_count = 0;
  for (std::size_t next = 0, left = count; left > loose_max || (next == 0 && left > 0);) {
    std::size_t taken = 0;
    while (taken < std::min(std::max(loose_max / 2, left / 8), (left + 1) / 2)) taken += sizes[next++];
    const std::size_t common = next;
    while (next < std::min(common + classes_per_level, sizes.size())) taken += sizes[next++];
    // A few large ones are better left to the next level than allowed to widen every cell.
    for (std::size_t outliers = 0; next > common && outliers + sizes[next - 1] <= count / 8192;
         taken -= sizes[next])
      outliers += sizes[--next];
    left -= taken;

    const double cell_size = std::max(2 * size_below_class(next), cell_size_min);
    if (bucket_count == 0) units_per_length_ = (1 << first_cell_bits) / cell_size;
    int cell_bits = first_cell_bits;
    while (std::ldexp(1.001, cell_bits) < cell_size * units_per_length_) ++cell_bits;
    if (count <= loose_max || cell_bits > cell_bits_max) break;
    // There can be no more buckets than cells before coordinates wrap.
    const auto buckets = static_cast<std::uint32_t>(
        std::bit_ceil(std::clamp<std::size_t>(taken, 64, std::size_t{1} << (32 - cell_bits))));
    // The golden ratio spreads the rows of a region of any shape evenly over the buckets.
    const auto stride = static_cast<std::uint32_t>(buckets * 0.6180339887) | 1;
    table_.levels.push_back({cell_bits, bucket_count + level_gap, buckets - 1, stride});
    bucket_count += buckets + 2 * level_gap;
  }
  table_.starts.resize(bucket_count + 1);
}

void TraceGrid::begin_build(std::size_t count, std::size_t item_limit) {
  table_.end = BlipColumns::first_entry + static_cast<std::uint32_t>(count);
  table_.starts.back() = BlipColumns::first_entry;
  table_.columns.make_room(table_.end);
  if (filings_.size() < item_limit) filings_.resize(item_limit);
}

void TraceGrid::sort(std::span<const std::uint32_t> items, Crew& crew) {
  Array<std::uint32_t>& starts = table_.starts;
  std::fill(starts.begin(), starts.end(), 0);
  for_each_ahead(
      items, [&](std::uint32_t item) { prefetch(&starts[filings_[item].bucket]); },
      [&](std::uint32_t item) { filings_[item].entry = starts[filings_[item].bucket]++; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), BlipColumns::first_entry);
  std::uint32_t* const order = table_.columns.item.data();
  crew.split(items.size(), [&](std::size_t begin, std::size_t end) {
    for_each_ahead(
        items.subspan(begin, end - begin),
        [&](std::uint32_t item) { prefetch(&starts[filings_[item].bucket]); },
        [&](std::uint32_t item) { filings_[item].entry += starts[filings_[item].bucket]; });
    for_each_ahead(
        items.subspan(begin, end - begin),
        [&](std::uint32_t item) { prefetch(&order[filings_[item].entry]); },
        [&](std::uint32_t item) { order[filings_[item].entry] = item; });
  });
  crew.split(items.size(), [&](std::size_t begin, std::size_t end) {
    auto entry = static_cast<std::uint32_t>(BlipColumns::first_entry + begin);
    for_each_ahead(
        std::span{order + entry, end - begin}, [&](std::uint32_t item) { prefetch(&filings_[item]); },
        [&](std::uint32_t item) {
          table_.columns.set(entry, filings_[item].blip);
          table_.columns.bucket[entry++] = static_cast<std::int32_t>(filings_[item].bucket);
        });
  });
  end_build();
}

void TraceGrid::end_build() {
  std::fill_n(&table_.columns.bucket[table_.end], BlipColumns::end_padding, INT32_MAX);

  strays_ = 0;
  clutter_ = 0;
}

void TraceGrid::add_loose(std::uint32_t item, const Blip& blip) {
  table_.columns.make_room(table_.end + 1);
  filings_[item].entry = table_.end;
  write(table_.end++, item, blip, 0);
  ++strays_;
}

// Each of three reads gives the address for the next, so each is asked for a few calls after the last.
void TraceGrid::fetch_rows(ItemPair pair) {
  if (table_.levels.empty()) return;
  const CellLevel& level = table_.levels.front();
  const auto for_each_row = [&](ItemPair earlier, const auto& visit) {
    const Blip& a = filings_[earlier[0]].blip;
    const Blip& b = filings_[earlier[1]].blip;
    const std::uint32_t column = level.cell_of(std::min(a.x, b.x)) - 1;
    const std::uint32_t bottom = level.cell_of(std::min(a.y, b.y)) - 1;
    const std::uint32_t rows = level.cell_of(a.y) == level.cell_of(b.y) ? 3 : 4;
    for (std::uint32_t row = 0; row < rows; ++row)
      visit(&table_.starts[level.first_bucket + level.place_of(column, bottom + row)]);
  };
  const std::uint32_t turn = expected_count_++;
  for_each_row(expected_[(turn + 4) % 8], [](const std::uint32_t* start) {
    prefetch(start);
    prefetch(start + level_gap);
  });
  for_each_row(std::exchange(expected_[turn % 8], pair), [this](const std::uint32_t* start) {
    table_.columns.fetch(*start);
    table_.columns.fetch(*start + row_lanes);
  });
}

void TraceGrid::pairs(PairList& found, ItemList& scratch, Share share) const {
  const auto share_of = [&](std::uint32_t begin, std::uint32_t end) {
    return EntryRange{begin + static_cast<std::uint32_t>(share.begin(end - begin)),
                      begin + static_cast<std::uint32_t>(share.end(end - begin))};
  };
  const auto pair_with_smaller = [&](EntryRange entries, std::size_t level_count) {
    for (std::uint32_t entry = entries.begin; level_count > 0 && entry < entries.end; ++entry) {
      scratch.size = 0;
      sift(table_, level_count, false, {table_.columns.get(entry), -0.5F, 0.5F}, scratch);
      for (const std::uint32_t item : scratch.items()) found.add(table_.columns.item[entry], item);
    }
  };
  for (std::size_t index = 0; index < table_.levels.size(); ++index) {
    const CellLevel& level = table_.levels[index];
    const auto size = static_cast<std::int32_t>(level.mask + 1);
    const auto up = static_cast<std::int32_t>(level.stride);
    const auto buckets = [&](std::int32_t first, std::int32_t end) {
      return share_of(table_.starts[level.first_bucket + first], table_.starts[level.first_bucket + end]);
    };
    // Its own cell and the next, then the three above; and each again where the buckets wrap.
    sift_pairs(table_, buckets(0, size), 0, 1, found);
    sift_pairs(table_, buckets(size - 1, size), 1 - size, 1 - size, found);
    sift_pairs(table_, buckets(0, size - up + 1), up - 1, up + 1, found);
    sift_pairs(table_, buckets(size - up - 1, size), up - 1 - size, up + 1 - size, found);
    pair_with_smaller(buckets(0, size), index);
  }
  const EntryRange loose = share_of(table_.starts.back(), table_.end);
  sift_pairs(table_, loose, 0, 0, found);
  pair_with_smaller(loose, table_.levels.size());
}

}  // namespace carom
