#include "tick/event_log.hpp"

#include <algorithm>
#include <numeric>

namespace carom {

std::span<const Event> EventLog::events(const Settings& settings) {
  if (events_.size() == happenings_.size()) return events_;
  // Sensors are looked at only when a piece of a path is over, so their events are logged late.
  order_.reserve(happenings_.capacity());
  order_.resize(happenings_.size());
  std::iota(order_.begin(), order_.end(), 0);
  const auto earlier = [this](std::uint32_t a, std::uint32_t b) {
    return std::pair{happenings_[a].instant, a} < std::pair{happenings_[b].instant, b};
  };
  if (!std::is_sorted(order_.begin(), order_.end(), earlier))
    std::sort(order_.begin(), order_.end(), earlier);

  events_.reserve(happenings_.capacity());
  for (const std::uint32_t index : order_) {
    const Happening& happening = happenings_[index];
    events_.push_back({happening.kind, happening.disk, happening.other, fraction_of(happening.instant),
                       settings.to_vec(happening.position),
                       is_zero(happening.axis) ? Vec{} : unit_to_vec(to_polar(happening.axis).unit),
                       total_of(happening.impulse)});
  }
  return events_;
}

}  // namespace carom
