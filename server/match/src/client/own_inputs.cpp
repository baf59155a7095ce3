#include "client/own_inputs.hpp"

namespace carom::netcode {

Result<std::uint32_t> OwnInputs::act(const Input& action) {
  if (action.empty()) return Error{"an action must not be empty"};
  if (pending_.size() + unscheduled_.size() >= pending_inputs_max) {
    return Error{std::to_string(pending_inputs_max) + " inputs are already waiting for the server"};
  }
  unscheduled_.push_back({0, ++last_sequence_, action, ChangeKind::ACTION});
  return static_cast<std::uint32_t>(last_sequence_);
}

bool OwnInputs::action_pending() const {
  return !unscheduled_.empty() || std::ranges::contains(pending_, ChangeKind::ACTION, &Change::kind);
}

bool OwnInputs::has_unscheduled() const { return !unscheduled_.empty() || held_ != scheduled_held_; }

bool OwnInputs::schedule(std::uint64_t tick) {
  const std::size_t before = pending_.size();
  for (Change& action : unscheduled_) action.tick = tick;
  pending_.insert(pending_.end(), unscheduled_.begin(), unscheduled_.end());
  unscheduled_.clear();

  // Each held input gets a tick of its own, even where two frames fall within one.
  const bool has_room = pending_.size() < pending_inputs_max && next_held_tick_ <= tick + 1;
  if (has_room && (repeat_held_ || held_ != scheduled_held_)) {
    pending_.push_back({std::max(tick, next_held_tick_), ++last_sequence_, held_, ChangeKind::HELD});
    next_held_tick_ = pending_.back().tick + 1;
    scheduled_held_ = held_;
    repeat_held_ = false;
  }
  return pending_.size() > before;
}

std::span<const Change> OwnInputs::after(std::uint64_t sequence) const {
  return {std::ranges::upper_bound(pending_, sequence, {}, &Change::sequence), pending_.end()};
}

void OwnInputs::confirm(std::uint64_t sequence, std::uint64_t tick,
                        const std::optional<std::string>& rejection, std::vector<ActionReceipt>& receipts) {
  const auto rest = pending_.end() - static_cast<std::ptrdiff_t>(after(sequence).size());
  for (auto change = pending_.begin(); change != rest; ++change) {
    if (change->kind != ChangeKind::ACTION) continue;
    receipts.push_back({static_cast<std::uint32_t>(change->sequence), tick, rejection});
  }
  pending_.erase(pending_.begin(), rest);
}

void OwnInputs::rejoin(std::uint64_t sequence) {
  // The server may have cleared the held input, or still have one from another process.
  repeat_held_ = !held_.empty() || sequence > 0;
  last_sequence_ = std::max(last_sequence_, sequence);
  next_held_tick_ = 0;
  for (Change& change : pending_) change.tick = 0;
}

}  // namespace carom::netcode
