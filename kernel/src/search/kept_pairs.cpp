#include "search/kept_pairs.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

std::uint32_t stamps_of(std::span<const Motion> motions, std::array<Slot, 2> slots) {
  return std::uint32_t{motions[slots[0]].stamp} << 16 | motions[slots[1]].stamp;
}

double size_of(const Trace& trace) {
  return trace.radius + std::abs(trace.velocity.x) + std::abs(trace.velocity.y);
}

}  // namespace

bool KeptPairs::keep(const Window& window, std::span<const Motion> motions, std::array<Slot, 2> slots,
                     const Trace& a, const Trace& b) {
  const Point apart = a.middle - b.middle;
  const Point velocity = (a.velocity - b.velocity) * window.per_tick();
  // The padding is as the grid's. It also covers the unit of speed that spares a division by zero.
  const double reach = a.radius + b.radius + (size_of(a) + size_of(b)) * 0x1p-14 + 4096;
  const double per_speed_squared = 1 / (dot(velocity, velocity) + 1);
  const double nearest = -dot(apart, velocity) * per_speed_squared;
  const Point miss = apart + velocity * nearest;
  const double half = std::sqrt(std::max(reach * reach - dot(miss, miss), 0.0) * per_speed_squared);
  const double length = window.length();
  const auto age_at = [length](double ticks_from_middle) {
    return static_cast<std::int16_t>(std::clamp(length / 2 + ticks_from_middle, 0.0, length));
  };
  const Pair pair{slots, stamps_of(motions, slots), age_at(nearest - half), age_at(nearest + half)};
  if (pair.until > window.age() && !is_full()) pairs_.push_back(pair);
  return pair.from <= window.age();
}

void KeptPairs::recall(const Window& window, std::span<const Motion> motions, PairList& due) {
  due.clear();
  std::uint32_t* const firsts = due.first.end_with_room(pairs_.capacity());
  std::uint32_t* const seconds = due.second.end_with_room(pairs_.capacity());
  const int age = window.age();
  std::size_t count = 0;
  Pair* end = pairs_.data();
  const auto expect = [&](const Pair& pair) {
    for (const Slot slot : pair.slots) prefetch(&motions[slot]);
  };
  // Without branches, as none could be predicted.
  for_each_ahead(std::span<const Pair>{pairs_}, expect, [&](const Pair pair) {
    const bool holds = pair.stamps == stamps_of(motions, pair.slots);
    firsts[count] = pair.slots[0];
    seconds[count] = pair.slots[1];
    count += std::size_t{holds} & std::size_t{pair.from <= age};
    *end = pair;
    end += std::size_t{holds} & std::size_t{pair.until > age};
  });
  pairs_.resize(static_cast<std::size_t>(end - pairs_.data()));
  due.first.size = due.second.size = count;
}

}  // namespace carom
