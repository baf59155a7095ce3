// A tick, from start to end.
#pragma once

#include "tick/impact_phase.hpp"

namespace carom {

class Stepper {
 public:
  explicit Stepper(Stage& stage)
      : stage_(stage), state_(stage.state), resting_(stage), impacts_(stage, resting_) {}

  void step();

 private:
  void tidy();
  void for_each_awake(Flags with, const auto& visit);
  void end_tick();
  [[nodiscard]] bool has_stopped(Slot slot) const;

  Stage& stage_;
  State& state_;
  RestingPhase resting_;
  ImpactPhase impacts_;
  std::size_t idle_visits_ = 0;  // Time spent on idle disks since they were last parked.
};

}  // namespace carom
