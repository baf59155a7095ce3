// Where a shot would send the disks, found by playing it on a copy of the world.
#pragma once

#include "frame.hpp"
#include "request.hpp"

namespace carom::viewer {

Strike strike_of(const Aim& aim, Fixed speed_max);

class Prediction {
 public:
  // Works only when the world or the strike has changed. `reach` is how many seconds to look ahead.
  void show(const World& world, const Strike& strike, std::uint32_t reach, Frame& frame);

 private:
  void predict(const World& world, std::uint32_t reach);

  Strike strike_;
  std::uint64_t world_hash_ = 0;
  World future_;
  std::vector<Path> paths_;
  std::optional<Point> first_hit_;
};

}  // namespace carom::viewer
