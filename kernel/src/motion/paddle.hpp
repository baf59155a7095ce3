// How a paddle moves in a tick: at a steady velocity and rate of turn, until it comes to a stop.
#pragma once

#include <algorithm>

#include "carom/trig.hpp"
#include "state/state.hpp"

namespace carom {

class PaddleSweep {
 public:
  PaddleSweep(const State& state, std::uint32_t index)
      : settings_(state.settings),
        shape_(state.scenery->definition.paddles[index]),
        start_(state.paddles[index]) {
    const Raw end = start_.position + start_.velocity;
    const Int limit = settings_.coordinate_max;
    velocity_ = Raw{std::clamp(end.x, -limit, limit), std::clamp(end.y, -limit, limit)} - start_.position;
    Int angle = start_.angle + start_.spin;
    if (shape_.angle_min) angle = std::max(angle, settings_.length(*shape_.angle_min));
    if (shape_.angle_max) angle = std::min(angle, settings_.length(*shape_.angle_max));
    if (shape_.angle_min || shape_.angle_max)
      angle = std::clamp(angle, -settings_.length(angle_limit), settings_.length(angle_limit));
    turn_ = angle - start_.angle;
    if (turn_ != start_.spin) stop_ = multiply_divide(magnitude(turn_), tick_end, magnitude(start_.spin));
  }

  [[nodiscard]] bool moves() const { return turn_ != 0 || !is_zero(velocity_); }
  // The instant at which it stops turning, or `never`.
  [[nodiscard]] Instant stop() const { return stop_; }
  [[nodiscard]] Raw velocity() const { return velocity_; }
  [[nodiscard]] Raw pivot_at(Instant now) const { return start_.position + over(velocity_, now); }
  [[nodiscard]] Int radius() const { return settings_.length(shape_.radius); }
  // No less than the distance from the pivot to either end of its line.
  [[nodiscard]] Int arm() const {
    return std::max(taxicab(settings_.place(shape_.from)), taxicab(settings_.place(shape_.to)));
  }

  // The speed that turning gives to a point at this distance from the pivot.
  [[nodiscard]] Wide turning_speed(Int distance, Instant now) const {
    return wide_product(now < stop_ ? start_.spin : 0, distance) /
           wide_product(Fixed::scale, settings_.tick_rate);
  }

  [[nodiscard]] Segment line_at(Instant now) const {
    const Raw pivot = pivot_at(now);
    if (arm() == 0) return Segment::between(pivot, pivot);
    const Int angle = start_.angle + (now < stop_ ? over(start_.spin, now) : turn_);
    const Raw facing = grid::direction(settings_.to_fixed(angle));
    const auto turned = [&](Vec offset) {
      const Raw local = settings_.place(offset);
      return pivot + times(facing, local.x) + times(perpendicular(facing), local.y);
    };
    return Segment::between(turned(shape_.from), turned(shape_.to));
  }

  [[nodiscard]] Paddle at_end() const {
    Paddle end = start_;
    end.position += velocity_;
    end.angle += turn_;
    if (!shape_.angle_min && !shape_.angle_max) end.angle %= 2 * settings_.length(pi);
    return end;
  }

 private:
  static constexpr Fixed angle_limit = 1'000'000_fx;  // Stands in for a missing stop.

  const Settings& settings_;
  const PaddleDef& shape_;
  Paddle start_;
  Raw velocity_;
  Int turn_;
  Instant stop_ = never;
};

}  // namespace carom
