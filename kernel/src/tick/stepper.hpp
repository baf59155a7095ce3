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
  struct Census {
    std::size_t idle = 0;
    Flags flags = 0;  // Of those that are awake.
  };

  void tidy();
  void for_each_awake(Flags with, const auto& visit);
  void end_tick();
  Census end_tick_quietly(std::span<const Slot> slots);
  void end_tick_of(Slot slot);
  [[nodiscard]] bool has_stopped(Slot slot) const;

  Stage& stage_;
  State& state_;
  RestingPhase resting_;
  ImpactPhase impacts_;
  std::array<Census, Crew::threads_max> censuses_;
  std::size_t idle_visits_ = 0;  // Time spent on idle disks since they were last parked.
};

}  // namespace carom
