// Keeps the agenda true: it holds the next meeting of every disk with each thing in its way.
#pragma once

#include <vector>

#include "motion/forecast.hpp"
#include "resting/resting_phase.hpp"
#include "tick/agenda.hpp"

namespace carom {

class Forecaster {
 public:
  Forecaster(Stage& stage, const RestingPhase& resting)
      : stage_(stage), state_(stage.state), resting_(resting) {}

  Agenda agenda;

  // At the start of a tick.
  void forecast_all();
  // Gives disks that are at `now` new pieces and forecasts.
  void restart(std::span<const Slot> slots, Instant now);

  // The steps of restart(), for a caller that has found the neighbours itself.
  void drop_forecasts(Slot slot) {
    Motion& motion = state_.motions[slot];
    ++motion.stamp;
    motion.quiet_ticks = 0;
    motion.swerved = true;
  }
  void forecast_pair(Slot one, Slot another) {
    const Slot first = std::min(one, another);
    const Slot second = std::max(one, another);
    if (stage_.neighbours.keep_pair(first, second))
      schedule(first, Target::disk(second), forecast_of(first, second));
  }
  void forecast_parts(Slot slot) {
    schedule_piece_end(slot);
    if (stage_.neighbours.has_parts_near(slot, travel_bound(state_, slot))) forecast_near_parts(slot);
  }

 private:
  struct PairForecast {
    Slot first;
    Slot second;
    Forecast forecast;
  };
  struct alignas(64) ShareOfForecasts {
    std::vector<PairForecast> pairs;
    ItemList busy;
  };

  [[nodiscard]] Forecast forecast_of(Slot first, Slot second) const {
    const Motion& a = state_.motions[first];
    const Motion& b = state_.motions[second];
    if (((a.flags | b.flags) & (flag::idle | flag::layered | flag::heap | flag::solved)) != 0)
      return forecast_with_care(first, second);
    return forecast_disks(state_, first, second, a.radius + b.radius);
  }
  void schedule(Slot slot, Target target, Forecast forecast) {
    if (forecast.overlapped) [[unlikely]]
      note_overlap(slot, target);
    if (forecast.instant == never) return;
    const std::uint16_t target_stamp = target.is_disk() ? state_.motions[target.index()].stamp : 0;
    agenda.add({forecast.instant, slot, target, state_.motions[slot].stamp, target_stamp});
  }
  void schedule_piece_end(Slot slot) {
    if (const Instant end = piece_end(state_, slot); end < tick_end) schedule(slot, {}, {end});
  }

  [[nodiscard]] Forecast forecast_with_care(Slot first, Slot second) const;
  void forecast_share(const PairList& pairs, Share share);
  void forecast_near_parts(Slot slot);
  void forecast_part(Slot slot, Target part);
  void note_overlap(Slot slot, Target target);

  Stage& stage_;
  State& state_;
  const RestingPhase& resting_;
  std::vector<ShareOfForecasts> shares_;
};

}  // namespace carom
