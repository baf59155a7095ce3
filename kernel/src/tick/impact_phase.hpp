// The part of a tick in which disks move, and meet at their own instants.
#pragma once

#include <span>
#include <vector>

#include "contacts/cluster.hpp"
#include "motion/forecast.hpp"
#include "resting/resting_phase.hpp"
#include "tick/agenda.hpp"
#include "tick/work_budget.hpp"

namespace carom {

class ImpactPhase {
 public:
  ImpactPhase(Stage& stage, const RestingPhase& resting)
      : stage_(stage), state_(stage.state), resting_(resting), cluster_(stage) {}

  // Leaves each disk on its last piece of the tick.
  void run();
  // Once they have all been advanced to the end of it.
  void thaw();

 private:
  // Forecasting.
  void forecast_all();
  void forecast_pair(Slot one, Slot another);
  void forecast_parts(Slot slot);
  void forecast_part(Slot slot, Target part);
  void schedule(Slot slot, Target target, Forecast forecast);
  // Gives disks that are at `now` new pieces and forecasts.
  void restart(std::span<const Slot> slots, Instant now);

  // Meeting.
  void meet(const Meeting& meeting);
  void meet_part(Slot slot, Target part, Instant now);
  void meet_disk(Slot first, Slot second, Instant now);
  [[nodiscard]] bool within_budget(std::span<const Slot> slots, Instant now);
  void freeze(std::span<const Slot> slots, Instant now);
  void bring(std::span<const Slot> slots, Instant now);
  [[nodiscard]] bool touches_others(Slot slot, Target partner, Instant now);
  void collide(const Contact& contact, std::span<const Slot> slots, Instant now);
  void settle(const Contact& contact, std::span<const Slot> slots, Instant now);
  void resolve_cluster(const Contact& seed, Instant now, Int hush);
  void record(const Contact& contact, Impulse impulse, std::uint32_t impacts, Instant now);

  struct Frozen {
    Slot slot;
    Raw velocity;
  };

  Stage& stage_;
  State& state_;
  const RestingPhase& resting_;
  Agenda agenda_;
  Cluster cluster_;
  WorkBudget budget_;
  std::vector<Frozen> frozen_;
};

}  // namespace carom
