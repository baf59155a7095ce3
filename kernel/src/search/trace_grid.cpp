#include "search/trace_grid.hpp"

#include <numeric>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t loose_max = 48;  // Scanning this many costs less than finding cells.

}  // namespace

bool TraceGrid::needs_plan(std::size_t count) {
  if (count <= loose_max) {
    levels_.clear();
    loose_bucket_ = 0;
    planned_count_ = 0;
    return false;
  }
  const bool count_drifted = count > planned_count_ + planned_count_ / 4 || count < planned_count_ / 2;
  return count_drifted || builds_until_plan_-- == 0 || size_ - starts_[loose_bucket_] > 2 * loose_max;
}

// Each level starts at the smallest common size that is left, and takes those up to four times as large.
void TraceGrid::plan(const Sizes& sizes, std::size_t count) {
  constexpr std::size_t classes_per_level = 16;
  planned_count_ = count;
  builds_until_plan_ = 16;
  levels_.clear();
  levels_.reserve(sizes.size() / classes_per_level);
  loose_bucket_ = 0;
  for (std::size_t next = 0, left = count; left > loose_max;) {
    std::size_t taken = 0;
    while (taken < std::max(loose_max / 2, left / 8)) taken += sizes[next++];
    const std::size_t common = next;
    while (next < std::min(common + classes_per_level, sizes.size())) taken += sizes[next++];
    // A few large ones are better left to the next level than allowed to widen every cell.
    for (std::size_t outliers = 0; next > common && outliers + sizes[next - 1] <= 4; taken -= sizes[next])
      outliers += sizes[--next];
    left -= taken;

    const double size =
        __builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, 1.0) + (std::uint64_t{next} << 49));
    const auto buckets =
        static_cast<std::uint32_t>(std::bit_ceil(std::max<std::size_t>(taken + taken / 4, 64)));
    // The golden ratio spreads the rows of a region of any shape evenly over the buckets.
    const auto stride = static_cast<std::uint32_t>(buckets * 0.6180339887) | 1;
    levels_.push_back({overhang / size, loose_bucket_, buckets - 1, stride});
    loose_bucket_ += buckets;
  }
}

void TraceGrid::begin_build(std::size_t count, std::size_t item_limit) {
  columns_.make_room(count + loose_max);
  if (filings_.size() < item_limit) filings_.resize(item_limit);
  if (buckets_.size() < count) buckets_.resize(count);
  starts_.assign(loose_bucket_ + 1, 0);
  size_ = strays_ = 0;
  clutter_ = 0;
}

// Leaves each bucket's end, from which build() counts down to its start.
void TraceGrid::sum_counts() {
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  size_ = starts_.back();
}

void TraceGrid::add(std::uint32_t item, const Trace& trace) {
  columns_.make_room(size_ + 1);
  append(item, trace);
  ++strays_;
}

bool TraceGrid::still_fits(const Filing& filing, const Trace& trace, double now) const {
  const Level& level = levels_[filing.level];
  const Box box = Box::around(trace.at(now), trace.at(1)).grown(trace.radius);
  const Cell highest = cell_of(box.low, level, overhang);
  const Cell lowest = cell_of(box.high, level, -overhang);
  const auto holds = [](Int low, std::uint16_t filed, Int high) {
    return static_cast<std::uint16_t>(filed - low) <= high - low;
  };
  return holds(lowest.column, filing.column, highest.column) && holds(lowest.row, filing.row, highest.row);
}

void TraceGrid::update(std::uint32_t item, const Trace& trace, double now) {
  const Filing filing = filings_[item];
  if (filing.level == loose || still_fits(filing, trace, now)) return columns_.set(filing.entry, trace);
  constexpr double nowhere = 1e100;
  columns_.set(filing.entry, {{nowhere, nowhere}});
  add(item, trace);
}

void TraceGrid::search(std::size_t level_count, EntryRange also, const Trace& trace, double from,
                       double until, std::vector<std::uint32_t>& found) const {
  std::array<EntryRange, 32> ranges;  // NOLINT(*-member-init): only what is written is read.
  std::size_t count = 0;
  const auto scan = [&](EntryRange range) {
    ranges[count++] = range;
    if (count == ranges.size())
      sift(columns_, {ranges.data(), std::exchange(count, 0)}, trace, from, until, found);
  };
  if (also.begin != also.end) scan(also);
  const Box box = Box::around(trace.at(from), trace.at(until)).grown(trace.radius);
  for (const Level& level : std::span{levels_}.first(level_count)) {
    const Cell low = cell_of(box.low, level, -0.5);
    const Cell high = cell_of(box.high, level, 0.5);
    const Int columns = high.column - low.column + 1;
    const Int rows = high.row - low.row + 1;
    // Beyond this, two rows could share a bucket.
    if (rows > level.mask || columns > level.mask || columns * rows * 4 > level.mask) {
      scan(entries_of(level));
      continue;
    }
    const CellTable table = table_of(level);
    for (Int row = low.row; row <= high.row; ++row)
      table.for_each_range(bucket_of({low.column, row}, level), static_cast<std::uint32_t>(columns), scan);
  }
  sift(columns_, {ranges.data(), count}, trace, from, until, found);
}

void TraceGrid::near(const Trace& trace, double from, double until, std::vector<std::uint32_t>& found) {
  if (empty()) return;
  clutter_ += strays_;
  search(levels_.size(), {starts_[loose_bucket_], size_}, trace, from, until, found);
}

void TraceGrid::pairs(std::vector<ItemPair>& found, std::vector<std::uint32_t>& scratch, unsigned share,
                      unsigned shares) const {
  const auto share_of = [&](EntryRange all) {
    const std::size_t count = all.end - all.begin;
    return EntryRange{all.begin + static_cast<std::uint32_t>(count * share / shares),
                      all.begin + static_cast<std::uint32_t>(count * (share + 1) / shares)};
  };
  const auto pair_with_smaller = [&](EntryRange entries, std::size_t level_count) {
    for (std::uint32_t entry = entries.begin; level_count > 0 && entry < entries.end; ++entry) {
      scratch.clear();
      search(level_count, {}, columns_.get(entry), 0, 1, scratch);
      for (const std::uint32_t item : scratch) found.push_back({columns_.item[entry], item});
    }
  };
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    const EntryRange entries = share_of(entries_of(levels_[index]));
    sift_cells(columns_, entries, table_of(levels_[index]), buckets_.data(), found);
    pair_with_smaller(entries, index);
  }
  const EntryRange loose_entries{starts_[loose_bucket_], size_};
  if (share == 0) sift_all(columns_, loose_entries, found);
  pair_with_smaller(share_of(loose_entries), levels_.size());
}

}  // namespace carom
