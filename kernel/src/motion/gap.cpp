#include "motion/gap.hpp"

#include "motion/paddle.hpp"

namespace carom {
namespace {

Int beside(Raw unit, Raw offset) { return shift_rounded(wide_cross(unit, offset), unit_bits); }

// The way from the segment's nearest point to `point`.
Polar away_from(const Segment& segment, Raw point, Int lip) {
  const Raw offset = point - segment.start;
  const Int lengthwise = along(offset, segment.axis);
  if (segment.length == 0 || lengthwise < -lip) return to_polar(offset);
  if (lengthwise - lip > segment.length) return to_polar(point - segment.end);
  const Int side = beside(segment.axis, offset);
  return {magnitude(side), side < 0 ? -perpendicular(segment.axis) : perpendicular(segment.axis)};
}

Gap gap_along(Polar away, Int reach, const Pose& pose) {
  return {.distance = away.length - reach,
          .normal = away.unit,
          .axis = away.unit,
          .velocity = pose.velocity,
          .bend = pose.bend,
          .blur = blur_of(pose.velocity)};
}

Gap bound_along(Polar away, const Pose& pose) {
  Gap gap = gap_along(away, 0, pose);
  gap.solid = false;
  return gap;
}

void set_curl(Gap& gap, Wide curl, Int speed) {
  gap.curl = curl;
  gap.lift = narrow(std::min<Wide>(curl / 8, speed / 32));
  if (gap.lift < 2 * grid::closing_noise) gap.lift = 0;
}

Gap gap_to_ring(const Obstacle& ring, const Pose& pose, Int radius, Int lip) {
  const Raw offset = pose.position - ring.line.start;
  // Outside the ring's wedge, the centre must first cross one of the wedge's sides.
  const Int margin = lip + 64;
  for (const Raw outward : {-perpendicular(ring.from), perpendicular(ring.to), -ring.from}) {
    const Int outside = along(offset, outward);
    if (outside > margin) return bound_along({outside - margin / 2, outward}, pose);
  }
  const Polar polar = to_polar(offset);
  if (polar.length > ring.radius) return gap_along(polar, ring.radius + radius, pose);

  const Int room = std::max(ring.radius - radius, overlap_tolerance(ring.radius));
  if (polar.length * 2 < room) {
    Gap gap = bound_along({room - polar.length, -to_polar(pose.velocity).unit}, pose);
    gap.curl = 2 * Wide{taxicab(pose.bend)};
    return gap;
  }
  Gap gap = gap_along({room - polar.length, -polar.unit}, 0, pose);
  const Int speed = to_polar(pose.velocity).length + taxicab(pose.bend);
  set_curl(gap, wide_product(speed, speed) / (2 * Wide{polar.length}), speed);
  return gap;
}

Gap gap_to_sensor(const Scenery& scenery, const Obstacle& sensor, const Pose& pose, Int radius) {
  Polar nearest{INT64_MAX, {}};
  bool inside = sensor.edge_count > 1;
  for (const Segment& edge : std::span{scenery.edges}.subspan(sensor.first_edge, sensor.edge_count)) {
    const Polar away = away_from(edge, pose.position, 0);
    if (away.length < nearest.length) nearest = away;
    inside = inside && wide_cross(edge.axis, pose.position - edge.start) > 0;
  }
  if (inside) nearest.length = 0;
  return gap_along(nearest, sensor.radius + radius, pose);
}

Gap gap_to_paddle(const PaddleSweep& paddle, const Pose& pose, Int radius, Int lip, Instant now) {
  const Polar away = away_from(paddle.line_at(now), pose.position, lip);
  const Raw nearest = pose.position - times(away.unit, away.length - paddle.radius()) - paddle.pivot_at(now);
  const auto turning_speed = [&](Int distance) { return paddle.turning_speed(distance, now); };
  const Raw turning = perpendicular(Raw{narrow(turning_speed(nearest.x)), narrow(turning_speed(nearest.y))});
  Gap gap =
      gap_along(away, paddle.radius() + radius, {{}, pose.velocity - paddle.velocity() - turning, pose.bend});

  const Int tip_speed = narrow(magnitude(turning_speed(paddle.arm())));
  if (tip_speed == 0) return gap;
  // Seen from the paddle, the disk's path bends by the Coriolis and centrifugal terms.
  const Int travel = taxicab(pose.velocity - paddle.velocity()) + 3 * taxicab(pose.bend);
  const Int reach = std::min(taxicab(pose.position - paddle.pivot_at(now)) + travel,
                             2 * (paddle.arm() + paddle.radius() + radius));
  const Wide swing = std::min<Wide>(magnitude(turning_speed(reach)) / 2, Wide{1} << 60);
  set_curl(gap, magnitude(turning_speed(travel + narrow(swing))), taxicab(gap.velocity) + taxicab(turning));
  gap.blur += (paddle.arm() >> 28) + (tip_speed >> (instant_bits - 2));
  return gap;
}

}  // namespace

Gap gap_between(const Pose& first, const Pose& second, Int reach) {
  const Raw axis = axis_between(first.position, second.position);
  Gap gap =
      gap_along(to_polar(axis), reach, {{}, first.velocity - second.velocity, first.bend - second.bend});
  gap.axis = axis;
  return gap;
}

Gap gap_to_capsule(const Segment& line, Int reach, const Pose& pose, Int lip) {
  return gap_along(away_from(line, pose.position, lip), reach, pose);
}

Gap gap_to_part(const State& state, Target part, const Pose& pose, Int radius, Int lip, Instant now) {
  if (part.is_paddle()) return gap_to_paddle({state, part.index()}, pose, radius, lip, now);
  const Obstacle& obstacle = state.scenery->obstacles[part.index()];
  switch (obstacle.shape) {
    case Obstacle::Shape::capsule:
      return gap_to_capsule(obstacle.line, obstacle.radius + radius, pose, lip);
    case Obstacle::Shape::ring:
      return gap_to_ring(obstacle, pose, radius, lip);
    case Obstacle::Shape::post:
      // Set back by as much as a lip stands out.
      return gap_to_capsule(obstacle.line, radius - (lip == 0 ? 0 : multiply_divide(lip, lip, 2 * radius)),
                            pose, lip);
    case Obstacle::Shape::pocket:
      return gap_to_capsule(obstacle.line, obstacle.radius, pose, lip);
    case Obstacle::Shape::sensor:
      break;
  }
  return gap_to_sensor(*state.scenery, obstacle, pose, radius);
}

}  // namespace carom
