#include "resting/load_memory.hpp"

#include <algorithm>
#include <iterator>

#include "storage/digest.hpp"

namespace carom {

void LoadMemory::merge_moved_into(std::vector<Load>& loads) {
  if (moved_.empty()) return;
  merged_.clear();
  std::set_union(moved_.begin(), moved_.end(), loads.begin(), loads.end(), std::back_inserter(merged_),
                 [](const Load& a, const Load& b) { return a.key() < b.key(); });
  loads = merged_;
  moved_.clear();
  state_.dormant_digest = digest_of(state_.dormant_loads);
}

void LoadMemory::reclaim() {
  if (!std::exchange(state_.heap_woke, false)) return;
  std::erase_if(state_.dormant_loads, [this](const Load& load) {
    const std::optional<Slot> slot = state_.slot_of(load.disk);
    const bool woke = !slot || !state_.motions[*slot].is(flag::asleep);
    if (woke) moved_.push_back(load);
    return woke;
  });
  merge_moved_into(state_.loads);
}

void LoadMemory::keep(std::span<const Row> rows) {
  std::vector<Load>& loads = state_.loads;
  loads.resize(rows.size());
  std::size_t count = 0;
  for (const Row& row : rows) {
    const Motion& motion = state_.motions[row.disk];
    if (!motion.is(flag::asleep)) [[likely]] {
      loads[count] = load_of(row);
      count += row.load != 0 ? 1 : 0;
    } else if (motion.is(flag::heap) && row.load != 0) {
      moved_.push_back(load_of(row));
    }
  }
  loads.resize(count);
  merge_moved_into(state_.dormant_loads);
}

}  // namespace carom
