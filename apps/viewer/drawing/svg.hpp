// A world as a standalone SVG picture.
#pragma once

#include <span>
#include <string>

#include "carom/scene.hpp"
#include "drawing/paths.hpp"

namespace carom::viewer {

struct SvgOptions {
  unsigned size_pixels = 1000;  // Of the longer side.
  bool y_down = false;
  bool velocities = false;
};

std::string to_svg(const World& world, const DiskNames& names, std::span<const Path> paths,
                   const SvgOptions& options);

}  // namespace carom::viewer
