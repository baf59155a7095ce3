#include "tick/forecaster.hpp"

#include "motion/paddle.hpp"

namespace carom {

void Forecaster::note_overlap(Slot slot, Target target) {
  for (const Slot either : {slot, target.is_disk() ? target.index() : slot}) {
    if (!state_.motions[either].is(flag::asleep)) state_.motions[either].set(flag::overlapped);
  }
}

Forecast Forecaster::forecast_with_care(Slot first, Slot second) const {
  const Motion& a = state_.motions[first];
  const Motion& b = state_.motions[second];
  const Flags both = a.flags & b.flags;
  if (a.is(flag::out) || b.is(flag::out) || (both & flag::asleep) != 0 || !state_.disks_meet(first, second))
    return {};
  const bool on_cores = (both & flag::heap) != 0 ||
                        ((both & flag::solved) != 0 && resting_.has_row(first, Target::disk(second)));
  return forecast_disks(state_, first, second,
                        on_cores ? a.core() + b.core() : a.hard_radius() + b.hard_radius());
}

void Forecaster::forecast_part(Slot slot, Target part) {
  const Motion& motion = state_.motions[slot];
  if (part.is_paddle() ? motion.is(flag::crushed)
                       : state_.scenery->obstacles[part.index()].shape == Obstacle::Shape::sensor)
    return;
  const bool on_core = motion.is(flag::heap) || (motion.is(flag::solved) && resting_.has_row(slot, part));
  schedule(slot, part, carom::forecast_part(state_, slot, part, on_core ? motion.core() : motion.radius));
}

void Forecaster::forecast_near_parts(Slot slot) {
  if (state_.motions[slot].is(flag::frozen)) return;
  for (const Target part : stage_.neighbours.parts_ahead(slot)) forecast_part(slot, part);
}

// Does all that needs no shared list.
[[gnu::flatten]] void Forecaster::forecast_share(const PairList& pairs, Share share) {
  constexpr std::size_t lead = 8;
  ShareOfForecasts& own = shares_[share.index];
  own.pairs.clear();
  own.pairs.reserve(pairs.first.room.size());
  for (std::size_t index = 0; index < pairs.first.size; ++index) {
    if (index + lead < pairs.first.size) {
      prefetch(&state_.motions[pairs.first.room[index + lead]]);
      prefetch(&state_.motions[pairs.second.room[index + lead]]);
    }
    const auto [first, second] = std::minmax(pairs.first.room[index], pairs.second.room[index]);
    const Forecast forecast = forecast_of(first, second);
    if (forecast.instant != never || forecast.overlapped) own.pairs.push_back({first, second, forecast});
  }

  stage_.neighbours.find_busy(share.of(std::span<const Slot>{state_.active}), own.busy);
}

void Forecaster::forecast_all() {
  Neighbours& neighbours = stage_.neighbours;
  const std::span<const PairList> pairs = neighbours.path_pairs();
  if (shares_.size() < pairs.size()) shares_.resize(pairs.size());
  stage_.crew.run(static_cast<unsigned>(pairs.size()),
                  [&](Share share) { forecast_share(pairs[share.index], share); });

  agenda.reset(shares_[0].pairs.size() * pairs.size(), state_.active.size());
  for (const ShareOfForecasts& share : std::span{shares_}.first(pairs.size())) {
    for (const auto& [first, second, forecast] : share.pairs) schedule(first, Target::disk(second), forecast);
    for (const Slot slot : share.busy.items()) {
      schedule_piece_end(slot);
      forecast_near_parts(slot);
    }
  }
  for (std::uint32_t index = 0; index < state_.paddles.size(); ++index) {
    if (!PaddleSweep{state_, index}.moves()) continue;
    const Target paddle = Target::paddle(index);
    for (const Slot slot : neighbours.disks_near(neighbours.paddle_trace(index))) {
      if (state_.motions[slot].is(flag::asleep) && state_.acts_on(paddle, slot)) forecast_part(slot, paddle);
    }
  }
}

void Forecaster::restart(std::span<const Slot> slots, Instant now) {
  for (const Slot slot : slots) {
    if (stage_.take_out_if_beyond_limits(slot, now)) continue;
    drop_forecasts(slot);
    state_.motions[slot].clear(flag::digested | flag::solved);
    state_.motions[slot].set(flag::pending);
    if (state_.motions[slot].is(flag::lively)) plan_piece(state_, slot);
    stage_.neighbours.refile(slot, now);
  }
  for (const Slot slot : slots) {
    if (!state_.motions[slot].is(flag::pending)) continue;
    for (const Slot other : stage_.neighbours.disks_ahead(slot, now)) {
      if (!state_.motions[other].is(flag::pending)) forecast_pair(slot, other);
    }
    state_.motions[slot].clear(flag::pending);
    forecast_parts(slot);
  }
}

}  // namespace carom
