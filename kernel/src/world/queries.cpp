#include "world/queries.hpp"

#include <algorithm>

#include "contacts/touching.hpp"
#include "motion/paddle.hpp"

namespace carom {
namespace {

constexpr double search_margin = 8192;  // Covers the rounding of doubles at the largest coordinates.

// A cast is a disk that covers its whole path in one tick, while all else stands still.
class Caster {
 public:
  Caster(Stage& stage, const Cast& cast)
      : stage_(stage),
        state_(stage.state),
        cast_(cast),
        from_(state_.settings.place(cast.from)),
        travel_(state_.settings.place(cast.to) - from_),
        radius_(state_.settings.length(cast.radius)) {}

  // Searches ever longer stretches of the path, so that a near hit costs little.
  std::optional<CastHit> run() {
    const Point travel = to_point(travel_);
    const double length = std::abs(travel.x) + std::abs(travel.y) + 1;
    const double radius = static_cast<double>(radius_) + length * 0x1p-30 + search_margin;
    double stretch = std::max(stage_.neighbours.search_length(), radius) / length;
    for (double begin = 0; begin < 1 && static_cast<double>(instant_) * 0x1p-40 >= begin; stretch *= 1.5) {
      const double end = std::min(begin + stretch, 1.0);
      for (const Slot slot : stage_.neighbours.disks_near(
               {to_point(from_) + travel * ((begin + end) / 2), travel * (end - begin), radius})) {
        const bool ignored = cast_.ignore && *cast_.ignore == state_.ids[slot];
        if (!ignored && !state_.motions[slot].is(flag::out) && (state_.layers_of(slot) & cast_.layers) != 0)
          consider(Target::disk(slot), soonest_for(slot));
      }
      begin = end;
    }
    const double reached = std::min(static_cast<double>(instant_) * 0x1p-40, 1.0);
    for (const Target part : stage_.neighbours.parts_near({to_point(from_), travel * reached, radius})) {
      const bool solid = part.is_paddle() || state_.scenery->obstacles[part.index()].is_solid();
      if (solid && (state_.mask_of(part) & cast_.layers) != 0) consider(part);
    }
    if (!target_) return std::nullopt;
    return CastHit{state_.part_of(target_), fraction_of(instant_),
                   state_.settings.to_vec(from_ + over(travel_, instant_)), unit_to_vec(normal_)};
  }

 private:
  [[nodiscard]] Gap measure(Target target, Instant now) const {
    const Pose pose{from_ + over(travel_, now), travel_, {}};
    if (target.is_obstacle()) return gap_to_part(state_, target, pose, radius_, 0, 0);
    if (target.is_paddle()) {
      const PaddleSweep paddle{state_, target.index()};
      return gap_to_capsule(paddle.line_at(0), paddle.radius() + radius_, pose, 0);
    }
    const Motion& disk = state_.motions[target.index()];
    return gap_between(pose, {disk.position, {}, {}}, disk.radius + radius_);
  }

  // A time no later than that at which it meets a disk, which is nearly always that very time.
  [[nodiscard]] Instant soonest_for(Slot slot) const {
    constexpr int spare_bits = 6;  // Brings the longest cast within first_root's range.
    const Motion& disk = state_.motions[slot];
    const Raw away = from_ - disk.position;
    const Int reach = disk.radius + radius_;
    const Wide excess = wide_dot(away, away) - wide_product(reach, reach);
    if (excess <= 0) return 0;
    return first_root(wide_dot(travel_, travel_) >> spare_bits, wide_dot(away, travel_) >> spare_bits,
                      excess >> spare_bits, tick_end);
  }

  void consider(Target target, Instant now = 0) {
    Gap gap;
    Instant measured = never;
    const auto measure_at = [&](Instant instant) { return gap = measure(target, measured = instant); };
    const auto may_be_first = [&] {
      return now != never && std::pair{now, target} < std::pair{instant_, target_};
    };
    while (may_be_first()) {
      now = first_closing(measure_at, now, tick_end, Until::contact);
      if (measured != now || !may_be_first()) continue;
      const Int depth_of_from = -gap.distance - radius_;
      if (now == 0 && depth_of_from > state_.settings.length(Fixed{2}) + gap.blur) return;
      instant_ = now;
      target_ = target;
      normal_ = gap.normal;
    }
  }

  Stage& stage_;
  const State& state_;
  const Cast& cast_;
  Raw from_;
  Raw travel_;
  Int radius_;
  Instant instant_ = never;
  Target target_;
  Raw normal_;
};

}  // namespace

[[gnu::flatten]] std::optional<CastHit> cast_through(Stage& stage, const Cast& cast) {
  return Caster{stage, cast}.run();
}

std::vector<DiskId> disks_overlapping(Stage& stage, Vec low, Vec high, Fixed margin, Layers layers) {
  const State& state = stage.state;
  const Raw from = state.settings.place(low);
  const Raw to = state.settings.place(high);
  const Int reach = state.settings.length(margin);
  // A box is within a circle that sweeps along its longer side.
  const Point size = to_point(to - from);
  const Point across = size.x < size.y ? Point{size.x, 0} : Point{0, size.y};
  const Trace trace{to_point(from) + size * 0.5, size - across,
                    (across.x + across.y) / 2 + static_cast<double>(reach) + search_margin};
  std::vector<DiskId> found;
  for (const Slot slot : stage.neighbours.disks_near(trace)) {
    const Motion& motion = state.motions[slot];
    if (motion.is(flag::out) || (state.extras[slot].layers & layers) == 0) continue;
    const Raw away = motion.position - Raw{std::clamp(motion.position.x, from.x, to.x),
                                           std::clamp(motion.position.y, from.y, to.y)};
    if (wide_dot(away, away) <= wide_product(motion.radius + reach, motion.radius + reach))
      found.push_back(state.ids[slot]);
  }
  std::sort(found.begin(), found.end());
  return found;
}

Fixed deepest_overlap(Stage& stage) {
  const State& state = stage.state;
  Int deepest = 0;
  for (Slot slot = 0; slot < state.ids.size(); ++slot) {
    const Motion& motion = state.motions[slot];
    if (motion.is(flag::out)) continue;
    for (const Slot other :
         stage.neighbours.disks_near({to_point(motion.position), {}, static_cast<double>(motion.radius)})) {
      const Motion& second = state.motions[other];
      if (other <= slot || second.is(flag::out) || !state.disks_meet(slot, other)) continue;
      deepest = std::max(deepest,
                         motion.radius + second.radius - to_polar(motion.position - second.position).length);
    }
    if (!stage.neighbours.has_parts_near(slot, 0)) continue;
    for (const Target part : stage.neighbours.parts_near(slot, {}, 0)) {
      if (!part.is_paddle() && !is_solid_to(state, slot, part)) continue;
      deepest = std::max(deepest,
                         -gap_to_part(state, part, {motion.position, {}, {}}, motion.radius, 0, 0).distance);
    }
  }
  return state.settings.to_fixed(deepest);
}

}  // namespace carom
