// What happened in a tick, kept in the world's own units until someone asks.
#pragma once

#include <span>
#include <vector>

#include "carom/observations.hpp"
#include "state/scenery.hpp"

namespace carom {

struct Happening {
  EventKind kind = EventKind::impact;
  DiskId disk = 0;
  Part other;
  Instant instant = 0;
  Raw position;
  Raw axis;
  Impulse impulse;
};

// A unit vector to nine places.
inline Vec unit_to_vec(Raw unit) { return to_vec(times(unit, Fixed::scale)); }
inline Fixed fraction_of(Instant instant) { return {over(Fixed::scale, instant)}; }
inline TotalVec total_of(Impulse impulse) {
  return {Total::decimal(impulse.x, 18), Total::decimal(impulse.y, 18)};
}

class EventLog {
 public:
  void clear(std::size_t expected = 0) {
    happenings_.clear();
    happenings_.reserve(expected);
    events_.clear();
  }
  void add(const Happening& happening) { happenings_.push_back(happening); }

  std::span<const Event> events(const Settings& settings);

 private:
  std::vector<Happening> happenings_;
  std::vector<std::uint32_t> order_;
  std::vector<Event> events_;
};

}  // namespace carom
