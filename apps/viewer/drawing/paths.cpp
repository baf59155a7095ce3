#include "drawing/paths.hpp"

#include <cmath>

namespace carom::viewer {

void PathTracer::follow(const World& world) {
  for (const Event& event : world.events()) {
    const auto own = open_.find(event.disk);
    if (own == open_.end()) continue;
    Trail& trail = trails_[own->second];
    extend(trail, to_point(event.position));
    if (event.kind == EventKind::pocket || event.kind == EventKind::out_of_range) {
      open_.erase(own);
    } else if (event.kind == EventKind::impact && event.other.kind == PartKind::disk &&
               open_.contains(event.other.index)) {
      Trail& other = trails_[open_.at(event.other.index)];
      extend(other, to_point(event.position) - to_point(event.normal) * (trail.radius + other.radius));
    }
  }
  follow_disks(world);
}

void PathTracer::follow_disks(const World& world) {
  world.read_disks(disks_);
  for (const DiskState& disk : disks_) {
    const Point position = to_point(disk.position);
    const auto [entry, is_new] = open_.try_emplace(disk.id, trails_.size());
    if (is_new) trails_.push_back({.path = {disk.id, {position}}});
    trails_[entry->second].radius = disk.radius.to_double();
    extend(trails_[entry->second], position);
  }
}

void PathTracer::extend(Trail& trail, Point point) {
  std::vector<Point>& points = trail.path.points;
  const Point step = point - points.back();
  const double length = std::hypot(step.x, step.y);
  const double tolerance = trail.radius / 100;
  if (length < tolerance) return;
  if (points.size() > 1 && dot(step, trail.heading) > 0 &&
      std::abs(cross(trail.heading, point - points[points.size() - 2])) < tolerance) {
    points.back() = point;
  } else {
    points.push_back(point);
    trail.heading = step / length;
  }
}

std::vector<Path> PathTracer::paths() const {
  std::vector<Path> moved;
  for (const Trail& trail : trails_) {
    if (trail.path.points.size() > 1) moved.push_back(trail.path);
  }
  return moved;
}

}  // namespace carom::viewer
