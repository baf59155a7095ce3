// The part of a tick in which disks move, and meet at their own instants.
#pragma once

#include <span>
#include <vector>

#include "contacts/cluster.hpp"
#include "tick/forecaster.hpp"
#include "tick/work_budget.hpp"

namespace carom {

class ImpactPhase {
 public:
  ImpactPhase(Stage& stage, const RestingPhase& resting)
      : stage_(stage), state_(stage.state), forecaster_(stage, resting), cluster_(stage) {}

  // Leaves each disk on its last piece of the tick.
  void run();

 private:
  [[nodiscard]] bool meet_plainly(Slot first, Slot second, Instant now);

  void meet(const Meeting& meeting);
  void meet_part(Slot slot, Target part, Instant now);
  void meet_disk(Slot first, Slot second, Instant now);
  void bring(std::span<const Slot> slots, Instant now);
  [[nodiscard]] bool within_budget(std::span<const Slot> slots, Instant now);
  void report_jam(Slot slot, Instant now);
  void freeze(std::span<const Slot> slots, Instant now);
  void thaw();
  [[nodiscard]] bool touches_others(Slot slot, Target partner, Instant now);
  void collide(const Contact& contact, std::span<const Slot> slots, Instant now);
  void settle(const Contact& contact, std::span<const Slot> slots, Instant now);
  void resolve_cluster(const Contact& seed, Instant now, Int hush);

  void record(const Contact& contact, Impulse impulse, std::uint32_t impacts, Instant now) {
    stage_.log.add({EventKind::impact, state_.ids[contact.disk], state_.part_of(contact.other), now,
                    state_.motions[contact.disk].position, contact.axis, impulse});
    (contact.other.is_disk() ? state_.disk_impacts : state_.wall_impacts) += impacts;
    if (contact.other.is_disk() && contact.material.restitution < grid::elastic) note_loss(contact);
  }
  void note_loss(const Contact& contact);

  struct Frozen {
    Slot slot;
    Raw velocity;
  };

  Stage& stage_;
  State& state_;
  Forecaster forecaster_;
  Cluster cluster_;
  WorkBudget budget_;
  std::vector<Frozen> frozen_;
  ItemList nearby_;
};

}  // namespace carom
