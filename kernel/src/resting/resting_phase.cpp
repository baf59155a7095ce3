#include "resting/resting_phase.hpp"

#include "motion/paddle.hpp"

namespace carom {
namespace {

constexpr std::size_t heap_rows_min = 8;

}  // namespace

void RestingPhase::run() {
  rows_.clear();
  loads_.reclaim();
  if ((state_.awake_flags & needs_rows) == 0 && state_.links.empty()) return state_.loads.clear();

  finder_.find(rows_, details_);
  islands_.build(state_.active, state_.ids.size(), rows_);
  for (const Slot slot : state_.active) {
    Motion& motion = state_.motions[slot];
    if (motion.is(flag::idle) || !motion.is(needs_rows) || islands_.has(slot)) continue;
    motion.clear(flag::heap | flag::overlapped | flag::crushed | flag::digested);
    state_.extras[slot].calm_ticks = 0;
  }
  for (std::size_t index = 0; index < islands_.size(); ++index) run_island(islands_[index]);
  loads_.keep(rows_);
}

bool RestingPhase::has_row(Slot disk, Target other) const {
  const auto key = [](const Row& row) { return std::pair{row.disk, row.other}; };
  const auto found = std::partition_point(rows_.begin(), rows_.end(),
                                          [&](const Row& row) { return key(row) < std::pair{disk, other}; });
  return found != rows_.end() && key(*found) == std::pair{disk, other} && found->kind != Row::Kind::apart;
}

void RestingPhase::run_island(const Island& island) {
  for (const Slot slot : island.disks) {
    state_.motions[slot].clear(flag::overlapped | flag::crushed | flag::digested);
    state_.motions[slot].quiet_ticks = 0;
  }
  bool bears = false;
  bool driven = false;
  std::size_t heap_rows = 0;
  for (const std::uint32_t index : island.rows) {
    const Row& row = rows_[index];
    bears |= row.bears;
    heap_rows += row.kind == Row::Kind::heap ? 1 : 0;
    if (!row.other.is_paddle()) continue;
    driven |= PaddleSweep{state_, row.other.index()}.moves();
    if (row.kind == Row::Kind::apart && row.gap < -state_.motions[row.disk].radius / 8)
      state_.motions[row.disk].set(flag::crushed);
  }
  const bool was_heap = heap_rows >= heap_rows_min;
  solver_.solve(island, bears, was_heap);

  const bool is_heap = bears && stays_heap(island, was_heap);
  const Int noise = solver_.heaviest_load() >> 15;  // The solver's error grows with it.
  std::uint32_t calm_ticks = UINT32_MAX;
  for (const Slot slot : island.disks) {
    state_.motions[slot].set(flag::heap, is_heap);

    std::uint32_t& own = state_.extras[slot].calm_ticks;
    const bool supported = bears || !state_.motions[slot].is(flag::forced);
    own = !driven && supported && is_calm(slot, is_heap, noise)
              ? std::min<std::uint32_t>(own + 1, limits::tick_rate_max)
              : 0;
    calm_ticks = std::min(calm_ticks, own);
  }
  if (calm_ticks > state_.settings.tick_rate / 4) put_to_sleep(island);
}

// An island becomes a heap when enough of its disks press on one another, and stays one while any do.
bool RestingPhase::stays_heap(const Island& island, bool was_heap) const {
  std::size_t pressing = 0;
  for (const std::uint32_t index : island.rows) {
    const Row& row = rows_[index];
    if (!row.other.is_disk() || row.load <= taxicab(state_.extras[row.disk].field) / 8) continue;
    if (was_heap || ++pressing == heap_rows_min) return true;
  }
  return false;
}

// A heap always creeps a little, and a rough disk rolls for ever. For them, still is a small part of the
// speed of falling half a radius.
inline bool RestingPhase::is_calm(Slot slot, bool is_heap, Int noise) const {
  const Motion& motion = state_.motions[slot];
  const Extra& extra = state_.extras[slot];
  const Int speed =
      std::max({taxicab(motion.velocity), magnitude(state_.bodies[slot].rim), taxicab(extra.roll)});
  const Int push = solver_.push_of(slot);
  const Int kick = 2 * taxicab(extra.field);
  const auto is_below = [&](Int value, Int parts) {
    return wide_product(value, value) <= wide_product(kick / parts, motion.radius / parts);
  };
  if (is_heap && kick > 0) return is_below(std::max(speed, push), 50);
  noise = std::min(noise, kick / 16);
  const bool slow = speed <= kick / 512 + noise + grid::closing_noise ||
                    (state_.bodies[slot].friction > 0 && is_below(speed, 400));
  return slow && push <= overlap_tolerance(motion.radius) + noise;
}

void RestingPhase::put_to_sleep(const Island& island) {
  Slot next = island.disks.back();
  for (const Slot slot : island.disks) {
    state_.halt(slot, Source::walls);
    state_.motions[slot].clear(flag::passing);
    state_.motions[slot].set(flag::asleep);
    // A heap wakes still wedged, or one touch would set it all shifting again.
    state_.extras[slot].calm_ticks = state_.motions[slot].is(flag::heap) ? 1 : 0;
    state_.extras[slot].next_sleeper = std::exchange(next, slot);
  }
}

}  // namespace carom
