#include "motion/forecast.hpp"

#include "motion/paddle.hpp"

namespace carom {
namespace {

template <class Measure>
Forecast forecast_by(const Measure& measure, Int reach, Instant from, Instant limit, Until until) {
  Forecast forecast;
  const auto noting_overlap = [&](Instant now) {
    const Gap gap = measure(now);
    if (now == from)
      forecast.overlapped = until == Until::contact && gap.distance < -overlap_tolerance(reach);
    return gap;
  };
  forecast.instant = first_closing(noting_overlap, from, limit, until);
  return forecast;
}

}  // namespace

Forecast forecast_curved(const State& state, Slot first, Slot second, Int reach, Instant from,
                         Instant limit) {
  const auto measure = [&](Instant now) {
    return gap_between(pose_at(state, first, now), pose_at(state, second, now), reach);
  };
  return forecast_by(measure, reach, from, limit, Until::contact);
}

Forecast forecast_part(const State& state, Slot slot, Target part, Int radius) {
  const Motion& motion = state.motions[slot];
  const auto measure = [&](Instant now) {
    return gap_to_part(state, part, pose_at(state, slot, now), radius, lip_of(motion), now);
  };
  const Instant limit = piece_end(state, slot);
  if (!part.is_paddle()) {
    const bool solid = state.scenery->obstacles[part.index()].is_solid();
    return forecast_by(measure, radius, motion.since, limit, solid ? Until::contact : Until::arrival);
  }
  // A gap measured while a paddle turns says nothing of the time after it stops.
  const Instant stop = PaddleSweep{state, part.index()}.stop();
  const Instant first_limit = stop > motion.since ? std::min(stop, limit) : limit;
  Forecast forecast = forecast_by(measure, radius, motion.since, first_limit, Until::contact);
  if (forecast.instant == never && first_limit < limit)
    forecast.instant = first_closing(measure, stop, limit, Until::contact);
  return forecast;
}

}  // namespace carom
