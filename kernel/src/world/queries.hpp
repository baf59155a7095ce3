// Questions about where things are between ticks.
#pragma once

#include "tick/stage.hpp"

namespace carom {

// These need the disks filed by their places.
std::optional<CastHit> cast_through(Stage& stage, const Cast& cast);
std::vector<DiskId> disks_overlapping(Stage& stage, Vec low, Vec high, Fixed margin, Layers layers);
Fixed deepest_overlap(Stage& stage);

}  // namespace carom
