// What a client shows its player: events, each reported once for each certainty, and disks between ticks.
#pragma once

#include <map>

#include "carom/match/client.hpp"

namespace carom::netcode {

class Presenter {
 public:
  [[nodiscard]] std::span<const TickEvent> events() const { return events_; }
  void begin_update() { events_.clear(); }

  // Each takes the world that has just been stepped.
  void confirm(const World& world);
  void predict(const World& world);
  // Around a rollback: what is not predicted again in between is cancelled.
  void doubt_predictions();
  void cancel_doubted();
  // The events of earlier ticks have been reported, or are from before this client came.
  void report_from(std::uint64_t tick) { next_tick_ = tick; }
  [[nodiscard]] std::uint64_t next_tick() const { return next_tick_; }

  // Takes the shown world just before its last step.
  void remember(const World& world);
  void draw(const World& world, double fraction, std::vector<DrawnDisk>& disks) const;

 private:
  using Key = std::tuple<std::uint64_t, EventKind, DiskId, Part>;  // A rollback may move an event a little.
  struct Prediction {
    Event event;
    bool doubted = false;
  };
  using Predictions = std::multimap<Key, Prediction>;

  Predictions::iterator cancel(Predictions::iterator prediction);

  std::vector<TickEvent> events_;
  Predictions predictions_;
  std::uint64_t next_tick_ = 0;

  std::vector<DiskState> previous_;
  std::uint64_t previous_tick_ = 0;
  mutable std::vector<DiskState> current_;  // Kept for its memory.
};

}  // namespace carom::netcode
