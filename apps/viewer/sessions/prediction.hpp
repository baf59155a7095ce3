// Where a shot would send the disks, found by playing it on a copy of the world.
#pragma once

#include "frame.hpp"
#include "request.hpp"

namespace carom::viewer {

Strike strike_of(const Aim& aim, Fixed speed_max);

class Prediction {
 public:
  // Works only when the world or the strike has changed.
  void show(const World& world, const Strike& strike, Frame& frame);

 private:
  void predict(const World& world);

  Strike strike_;
  std::uint64_t world_hash_ = 0;
  World future_;
  std::vector<Path> paths_;
  std::optional<Point> first_hit_;
};

}  // namespace carom::viewer
