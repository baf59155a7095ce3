// The space between a disk and something else, and when it next closes.
#pragma once

#include <algorithm>

#include "state/state.hpp"

namespace carom {

// After t ticks the distance is at least distance + (normal . velocity) t + (normal . bend - curl) t^2.
struct Gap {
  Int distance = 0;  // Negative for an overlap.
  Raw normal;        // The unit vector toward the disk.
  Raw axis;          // Along the normal; between two disks it is not rounded.
  Raw velocity;      // The disk's, relative to the other at the nearest point; likewise bend.
  Raw bend;
  Wide curl = 0;      // How fast a hollow or turning surface may come round to meet a straight path.
  Int lift = 0;       // A disk that leaves such a surface slower than this would only meet it again at once.
  Int blur = 0;       // The distance that the rounding of instants and angles can hide.
  bool solid = true;  // If not, this is only a bound on the distance, and there is no contact here.

  [[nodiscard]] Int opening_speed() const { return along(velocity, normal); }
  [[nodiscard]] bool is_closing() const { return grid::approaching(axis, velocity); }
  // Whether a force would close it again within an eighth of a tick.
  [[nodiscard]] bool is_pressed() const {
    const Int pressure = -along(bend, normal);
    return pressure > grid::closing_noise && opening_speed() * 8 <= pressure;
  }
  [[nodiscard]] bool is_hugged() const { return lift > 0 && opening_speed() < lift; }
};

inline Int blur_of(Raw velocity) { return 4 + (taxicab(velocity) >> (instant_bits - 2)); }

// From the second centre to the first. Coincident centres part along x, the lower slot to the left.
inline Raw axis_between(Raw first, Raw second) { return first == second ? Raw{-1, 0} : first - second; }

// `first` has the lower slot, and they touch when their centres are `reach` apart.
Gap gap_between(const Pose& first, const Pose& second, Int reach);

Gap gap_to_capsule(const Segment& line, Int reach, const Pose& pose, Int lip);

// From a disk of this radius to an obstacle or paddle. A wall counts as flat for `lip` beyond its ends, so
// that a disk which has sunk in a little does not trip on the next one.
Gap gap_to_part(const State& state, Target part, const Pose& pose, Int radius, Int lip, Instant now);

inline Int lip_of(const Motion& motion) { return motion.radius / (motion.is(flag::heap) ? 8 : 128); }

enum class Until : std::uint8_t {
  contact,  // It is closed and needs an impulse.
  arrival,  // It is closed.
};

// Advances from `from` by steps that cannot pass through anything. measure(instant) gives the Gap. After many
// steps it gives up and returns how far it got, so the caller must look again at the instant returned.
template <class Measure>
Instant first_closing(const Measure& measure, Instant from, Instant limit, Until until) {
  constexpr int steps_max = 48;
  Instant now = from;
  for (int step = 0; step < steps_max; ++step) {
    const Gap gap = measure(now);
    Int speed = gap.opening_speed();
    Wide bend = along(gap.bend, gap.normal) - gap.curl;
    if (gap.solid && gap.distance <= gap.blur) {
      if (until == Until::arrival || gap.is_closing() || gap.is_pressed() || gap.is_hugged()) return now;
      // What is left is rounding, which would stall the advance.
      speed = std::max<Int>(speed, 0);
      if (bend >= Wide{-2} * grid::closing_noise || speed == 0) return never;
    }
    const Instant wait = first_root(bend * 2, speed, Wide{std::max<Int>(gap.distance, 0)} * 2, limit - now);
    if (wait == never || now == limit) return never;
    now += std::max<Instant>(wait, 1);
  }
  return now;
}

}  // namespace carom
