// A player's inputs, from when they are made until a confirmed tick holds them.
//
// Each is numbered and sent until it is seen in a tick, and the server takes each number once. So neither
// loss, nor a new input delay, nor a new connection drops or doubles one.
#pragma once

#include "carom/match/client.hpp"
#include "wire/ticks.hpp"

namespace carom::netcode {

class OwnInputs {
 public:
  [[nodiscard]] const Input& held() const { return held_; }
  void hold(const Input& input) { held_ = input; }
  Result<std::uint32_t> act(const Input& action);
  [[nodiscard]] bool action_pending() const;

  // Gives what is new its tick. Returns whether there was anything.
  bool schedule(std::uint64_t tick);
  [[nodiscard]] bool has_unscheduled() const;
  // Those after a sequence, oldest first.
  [[nodiscard]] std::span<const Change> after(std::uint64_t sequence) const;
  // Those that no received tick holds.
  [[nodiscard]] std::span<const Change> unacknowledged() const { return after(acknowledged_); }

  void acknowledge(std::uint64_t sequence) { acknowledged_ = std::max(acknowledged_, sequence); }
  // Drops those up to a sequence, which happened by `tick`.
  void confirm(std::uint64_t sequence, std::uint64_t tick, const std::optional<std::string>& rejection,
               std::vector<ActionReceipt>& receipts);
  // On a new connection, whose server has applied the seat's inputs up to a sequence.
  void rejoin(std::uint64_t sequence);
  // The ticks that were received are being replaced.
  void unacknowledge() { acknowledged_ = 0; }

 private:
  std::vector<Change> pending_;
  std::vector<Change> unscheduled_;  // Actions.
  std::uint64_t last_sequence_ = 0;
  std::uint64_t acknowledged_ = 0;
  Input held_;
  Input scheduled_held_;
  bool repeat_held_ = false;
  std::uint64_t next_held_tick_ = 0;
};

}  // namespace carom::netcode
