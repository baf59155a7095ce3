#include "client/machine.hpp"

namespace carom {

using namespace netcode;

const char* to_string(ClientPhase phase) {
  return std::array{"connecting", "gathering", "playing", "ended", "failed"}.at(
      static_cast<std::size_t>(phase));
}

const char* to_string(Certainty certainty) {
  return std::array{"predicted", "confirmed", "cancelled"}.at(static_cast<std::size_t>(certainty));
}

Client::Machine::Machine(ClientOptions options) : options_(std::move(options)) {
  fill_randomly(ticket_);
  ticket_ = options_.ticket.value_or(ticket_);
  options_.catch_up_ticks_max = std::max(options_.catch_up_ticks_max, 1U);
  pacer_.set_timing(options_.prediction_ticks_max, options_.input_delay_ticks_min);
  if (options_.seat >= seats_max) fail({"must be below " + std::to_string(seats_max), "seat"});
}

void Client::Machine::update(Time now) {
  presenter_.begin_update();
  receipts_.clear();
  if (outcome_ || error_) return;
  if (uplink_ && now >= uplink_->silence_ends(pacer_)) hang_up();
  updated_at_ = now;
  heard_since_update_ = false;

  if (sync_ != Sync::awaiting_reset) {
    pacer_.advance(now, inbox_.end(), seat_.has_value());
    if (seat_ && inputs_.schedule(pacer_.input_tick()) && uplink_) uplink_->note_new_inputs();
    advance();
    if (has_whole_match() && confirmed_->tick() >= last_tick()) finish();
  }
  std::swap(receipts_, new_receipts_);
  if (!welcomed_) return;
  const bool synced = sync_ != Sync::awaiting_reset;
  uplink_->report(now,
                  {.received = inbox_.end(),
                   .confirmed = confirmed_->tick(),
                   .gap = synced && newest_tick_ > inbox_.end(),
                   .waiting = relayed_ && synced && confirmed_->waiting(),
                   .inputs = inputs_.unacknowledged()},
                  pacer_, outbox_);
}

void Client::Machine::advance() {
  const std::uint64_t shown = pacer_.shown_tick();
  const std::uint64_t due = std::min(shown, last_tick());
  const std::uint64_t stop = std::min(due, confirmed_->tick() + options_.catch_up_ticks_max);
  while (confirmed_->tick() < stop && !halted_) {
    if (options_.presenting && confirmed_->tick() + 1 == shown) presenter_.remember(confirmed_->world());
    confirm_tick();
  }
  if (confirmed_->tick() >= inbox_.begin() + 16) inbox_.forget_before(confirmed_->tick());

  std::uint64_t ahead = confirmed_->tick() < due || announced_ || !seat_ ? 0 : shown;
  if (spec_->ticks_max != 0) ahead = std::min(ahead, spec_->ticks_max);
  ahead = std::min(ahead, confirmed_->tick() + options_.prediction_ticks_max);
  if (!predictor_ && ahead > confirmed_->tick()) {
    auto simulation = simulation_of(*type_, spec_->setup, {});
    if (!simulation) return fail(simulation.error());
    predictor_.emplace(std::move(*simulation), *seat_);
  }
  if (predictor_) predictor_->run_to(ahead, *confirmed_, seats_, inputs_, presenter());
}

void Client::Machine::confirm_tick() {
  const std::uint64_t tick = confirmed_->tick();
  const auto changes = inbox_.changes(tick);
  seats_.advance(changes);
  confirmed_->step(seats_.inputs);
  if (options_.presenting) presenter_.confirm(confirmed_->world());
  if (predictor_) predictor_->check(changes, seats_);
  if (seat_ && !changes.empty()) {
    const auto rejections = confirmed_->rejections();
    const auto own = std::ranges::find(rejections, *seat_, &Rejection::seat);
    inputs_.confirm(seats_.sequences[*seat_], tick,
                    own == rejections.end() ? std::nullopt : std::optional{own->reason}, new_receipts_);
  }
  check_state(inbox_.check(tick));
}

std::uint64_t Client::Machine::last_tick() const {
  return announced_ ? std::min(inbox_.end(), announced_->tick) : inbox_.end();
}

bool Client::Machine::has_whole_match() const {
  return announced_ && sync_ == Sync::agreed && inbox_.end() >= announced_->tick;
}

void Client::Machine::finish() {
  const Vote own = vote_of(*confirmed_);
  const bool unchecked = announced_->world_hash == 0 && announced_->game_hash == 0;
  if (!unchecked && (own.tick != announced_->tick || own.world_hash != announced_->world_hash ||
                     own.game_hash != announced_->game_hash)) {
    return report_desync(save(*confirmed_));
  }
  outcome_ = announced_;
  inputs_.schedule(own.tick);
  inputs_.confirm(UINT64_MAX, own.tick, "the match ended first", new_receipts_);
  send([](auto root) { root.setLeave(); });
  hang_up();
}

void Client::Machine::fail(Error error) {
  error_ = std::move(error);
  hang_up();
}

void Client::Machine::hang_up() {
  if (uplink_) outbox_.push(ActionKind::close, 0, {});
  uplink_.reset();
  welcomed_ = false;
  pacer_.note_stop();
}

Client::Client(ClientOptions options) : machine_(std::make_unique<Machine>(std::move(options))) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

std::optional<Action> Client::poll_action() {
  const auto action = machine_->outbox_.poll();
  if (action) machine_->stats_.bytes_sent += action->bytes.size();
  return action;
}

std::optional<Time> Client::next_deadline() const {
  const Machine& client = *machine_;
  if (client.outcome_ || client.error_) return std::nullopt;
  std::optional<Time> deadline;
  const auto consider = [&](Time time) { deadline = std::min(time, deadline.value_or(time)); };
  if (client.uplink_) consider(client.uplink_->silence_ends(client.pacer_));
  if (client.welcomed_) consider(client.uplink_->next_report_at(client.pacer_));
  if (client.sync_ == Machine::Sync::awaiting_reset) return deadline;

  const std::uint64_t confirmed = client.halted_ ? UINT64_MAX : client.confirmed_->tick();
  if (confirmed < std::min(client.pacer_.shown_tick(), client.last_tick())) consider(client.updated_at_);
  if (client.pacer_.running() || confirmed < client.last_tick() || client.has_whole_match() ||
      client.heard_since_update_ || (client.welcomed_ && client.inputs_.has_unscheduled())) {
    consider(client.pacer_.next_tick_at());
  }
  return deadline;
}

void Client::hold(const Input& input) { machine_->inputs_.hold(input); }

Result<std::uint32_t> Client::act(const Input& action) {
  if (!machine_->seat_ || outcome() || error()) return Error{"this client has no seat in a running match"};
  return machine_->inputs_.act(action);
}

void Client::play_scripted(Random& random) {
  Machine& client = *machine_;
  if (!client.seat_ || phase() != ClientPhase::playing || client.sync_ == Machine::Sync::awaiting_reset)
    return;
  const std::uint64_t tick = shown()->tick();
  if (std::exchange(client.scripted_tick_, tick) == tick && client.pacer_.running()) return;
  SeatInput input{true, client.inputs_.held()};
  shown()->game().play(shown()->world(), *client.seat_, random, input);
  hold(input.held);
  // The script cannot see its last action until that is confirmed. A full queue just skips this one.
  if (!input.action.empty() && !client.inputs_.action_pending()) (void)act(input.action);
}

void Client::set_timing(std::uint32_t prediction_ticks_max, std::uint32_t input_delay_ticks_min) {
  machine_->options_.prediction_ticks_max = prediction_ticks_max;
  machine_->pacer_.set_timing(prediction_ticks_max, input_delay_ticks_min);
}

void Client::update(Time now) {
  machine_->outbox_.recycle();
  machine_->update(now);
}

void Client::leave(Time /*now*/) {
  if (outcome() || error()) return;
  machine_->outbox_.recycle();
  machine_->send([](auto root) { root.setLeave(); });
  machine_->fail({"this client has left the match"});
}

std::span<const TickEvent> Client::events() const { return machine_->presenter_.events(); }
std::span<const ActionReceipt> Client::receipts() const { return machine_->receipts_; }

void Client::drawn_disks(std::vector<DrawnDisk>& disks) const {
  if (shown() == nullptr) return disks.clear();
  const Pacer& pacer = machine_->pacer_;
  const bool between_ticks = !outcome() && shown()->tick() == pacer.shown_tick();
  machine_->presenter_.draw(shown()->world(), between_ticks ? pacer.fraction() : 1, disks);
}

const Simulation* Client::shown() const {
  const Simulation* ahead = machine_->predictor_ ? machine_->predictor_->ahead() : nullptr;
  return ahead != nullptr ? ahead : confirmed();
}

const Simulation* Client::confirmed() const {
  return machine_->confirmed_ ? &*machine_->confirmed_ : nullptr;
}
const MatchSpec* Client::spec() const { return machine_->spec_ ? &*machine_->spec_ : nullptr; }
std::span<const SeatInput> Client::confirmed_inputs() const { return machine_->seats_.inputs; }

ClientPhase Client::phase() const {
  const Machine& client = *machine_;
  if (client.error_) return ClientPhase::failed;
  if (client.outcome_) return ClientPhase::ended;
  if (client.has_whole_match()) return ClientPhase::playing;
  if (!client.welcomed_) return ClientPhase::connecting;
  return client.inbox_.end() == 0 ? ClientPhase::gathering : ClientPhase::playing;
}

std::optional<Seat> Client::seat() const { return machine_->seat_; }
const std::array<std::byte, 16>& Client::ticket() const { return machine_->ticket_; }
const std::optional<Outcome>& Client::outcome() const { return machine_->outcome_; }
const std::optional<Error>& Client::error() const { return machine_->error_; }

ClientStats Client::stats() const {
  const Machine& client = *machine_;
  ClientStats stats = client.stats_;
  stats.round_trip = client.pacer_.round_trip();
  stats.jitter = client.pacer_.jitter();
  stats.datagrams = client.uplink_ && client.uplink_->datagrams();
  stats.input_delay_ticks = client.pacer_.input_delay_ticks();
  stats.received_tick = client.inbox_.end();
  if (client.predictor_) {
    stats.rollbacks = client.predictor_->rollbacks();
    stats.rolled_back_ticks = client.predictor_->rolled_back_ticks();
  }
  return stats;
}

}  // namespace carom
