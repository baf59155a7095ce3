// The lines that disks' centres trace as a world is stepped.
#pragma once

#include <unordered_map>
#include <vector>

#include "drawing/picture.hpp"

namespace carom::viewer {

struct Path {
  DiskId disk = 0;
  std::vector<Point> points;
};

// Has a corner at the exact place of each impact, and no points along a straight run.
class PathTracer {
 public:
  explicit PathTracer(const World& start) { follow_disks(start); }

  // Call after each step.
  void follow(const World& world);
  // The paths of the disks that moved. One that left play and came back has several.
  [[nodiscard]] std::vector<Path> paths() const;

 private:
  struct Trail {
    Path path;
    Point heading;  // Of the last straight run as it began; a unit vector.
    double radius = 0;
  };

  void follow_disks(const World& world);
  static void extend(Trail& trail, Point point);

  std::vector<Trail> trails_;
  std::unordered_map<DiskId, std::size_t> open_;  // Into trails_.
  std::vector<DiskState> disks_;
};

}  // namespace carom::viewer
