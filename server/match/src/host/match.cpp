#include "host/machine.hpp"

namespace carom {

using namespace netcode;

namespace {

// Ticks that are later than this are not made up for.
constexpr Time lateness_max = std::chrono::milliseconds{250};
// A relayed match keeps every tick since the last state that a player supplied.
constexpr std::uint64_t unchecked_seconds_max = 60;

Error out_of_range(const char* place, std::uint64_t value, std::uint64_t low, std::uint64_t high) {
  return {"must be from " + std::to_string(low) + " to " + std::to_string(high) + ", not " +
              std::to_string(value),
          place};
}

Result<> check_spec(const MatchSpec& spec, const World& world, const MatchLimits& limits) {
  const Seat seats = spec.setup.seats;
  const std::uint64_t delay_max = std::uint64_t{limits.spectator_delay_seconds_max} * world.tick_rate();
  if (spec.setup.game.empty()) return Error{"must be given", "game"};
  if (seats < 1 || seats > seats_max) return out_of_range("seats", seats, 1, seats_max);
  if (spec.players_to_start > seats) return out_of_range("players_to_start", spec.players_to_start, 0, seats);
  if (spec.spectator_delay_ticks > delay_max) {
    return out_of_range("spectator_delay_ticks", spec.spectator_delay_ticks, 0, delay_max);
  }
  if (world.disk_count() > limits.disks_max) {
    return out_of_range("scene: the number of disks", world.disk_count(), 0, limits.disks_max);
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Match::Machine>> Match::Machine::start(Time now, MatchSpec spec, const GameType* type,
                                                              const MatchLimits& limits) {
  auto world = first_world(spec.setup);
  CAROM_TRY(world);
  CAROM_TRY(check_spec(spec, *world, limits));
  auto machine = std::make_unique<Machine>(now, std::move(spec), limits, world->tick_rate());
  if (type != nullptr) {
    auto simulation = Simulation::create(*type, machine->spec_.setup, std::move(*world));
    CAROM_TRY(simulation);
    machine->simulation_ = std::move(*simulation);
    machine->type_ = *type;
    std::string{}.swap(machine->type_->scene);  // The spec has it.
  }
  return machine;
}

Match::Machine::Machine(Time now, MatchSpec spec, const MatchLimits& limits, std::uint32_t tick_rate)
    : spec_(std::move(spec)),
      limits_(limits),
      tick_rate_(tick_rate),
      timeline_({{}, SeatTable{spec_.setup.seats}}, tick_rate, spec_.spectator_delay_ticks),
      roster_(spec_.setup.seats),
      clock_(now, tick_rate),
      attended_at_(now),
      patient_until_(now) {}

void Match::Machine::handle_timeout(Time now) {
  // The peers were not heard while this process stood still, through no fault of theirs.
  if (const auto deadline = next_deadline(); deadline && now - *deadline > lateness_max) {
    for (Peer& peer : peers_) peer.heard_at = std::min(now, peer.heard_at + (now - *deadline));
    clock_.slip_to(now);
  }
  if (!outcome_ && roster_.connected() > 0) attended_at_ = now;
  const bool lingered = outcome_ && now >= attended_at_ + limits_.lingering;
  for (Peer& peer : peers_) {
    if (lingered || now >= silence_ends(peer)) close(peer);
  }
  over_ = over_ || lingered;
  if (!outcome_ && roster_.connected() == 0 && now >= attended_at_ + limits_.absence_max) {
    cut_short(now, Ending::abandoned, "no player was connected");
  }
  // A room that is behind catches up over several calls, so that the others get their turn.
  for (std::uint32_t left = 2 + tick_rate_ / 30; left > 0; --left) {
    if (phase_ != MatchPhase::running || clock_.due() > now || !wants_ticks()) break;
    step(now);
  }
  settle(now);
}

void Match::Machine::step(Time now) {
  clock_.advance();
  ++counters_.ticks;
  changes_.clear();
  roster_.take_changes(timeline_.seats(), timeline_.tick(), now < patient_until_, changes_);
  const auto inputs = timeline_.begin_tick(changes_);
  if (!changes_.empty()) quiet_since_ = timeline_.tick() + 1;

  if (!simulation_) {
    timeline_.end_tick(changes_, 0);
    record_tick({});
    if (timeline_.tick() - timeline_.newest().state.tick > unchecked_seconds_max * tick_rate_) {
      cut_short(now, Ending::aborted, "the players supplied no agreed state");
    }
    return;
  }

  try {
    simulation_->step(inputs);
  } catch (const std::exception& exception) {
    return abandon_tick(now, exception.what());
  }
  const Vote state = vote_of(*simulation_);
  timeline_.end_tick(changes_, check_of(state.world_hash, state.game_hash));
  record_tick(state);
  if (!simulation_->waiting()) quiet_since_ = state.tick;
  if (end_if_over(now, state)) return;
  if (simulation_->world().disk_count() > limits_.disks_max) {
    cut_short(now, Ending::aborted,
              "the world has more than " + std::to_string(limits_.disks_max) + " disks");
  } else if (state.tick % checkpoint_interval(tick_rate_) == 0) {
    add_checkpoint(save(*simulation_));
  }
}

// A fault in one game must not take the other rooms down. The match ends on its last whole tick.
void Match::Machine::abandon_tick(Time now, const std::string& cause) {
  if (auto whole = simulation_at(timeline_.tick())) {
    simulation_ = std::move(*whole);
  } else {
    simulation_.reset();
  }
  cut_short(now, Ending::aborted,
            "the game failed on tick " + std::to_string(timeline_.tick()) + ": " + cause);
}

void Match::Machine::settle(Time now) {
  if (!simulation_ && !outcome_) run_ballot(now);
  update_phase(now);
  std::erase_if(peers_, [](const Peer& peer) { return peer.stage == Peer::Stage::gone; });
  for (Peer& peer : peers_) {
    if (peer.desync) mend(peer);
  }
  TickMessages messages{timeline_.ticks(), outbox_};
  const Feed::Source source{timeline_, outbox_, messages, phase_, outcome_};
  for (Peer& peer : peers_) {
    if (peer.stage == Peer::Stage::welcomed) peer.feed.serve(source, horizon(peer), peer.channel);
  }
  if (outcome_ && peers_.empty() && !roster_.any_taken() && !spectator_may_return_) over_ = true;
}

void Match::Machine::update_phase(Time now) {
  if (outcome_) return;
  const Seat connected = roster_.connected();
  if (connected > 0) attended_at_ = now;
  if (phase_ == MatchPhase::gathering) {
    if (connected < (spec_.players_to_start == 0 ? spec_.setup.seats : spec_.players_to_start)) return;
  } else if (!roster_.any_taken()) {
    return cut_short(now, Ending::abandoned, "all the players left");
  }
  const MatchPhase next = wants_ticks() ? MatchPhase::running : MatchPhase::idle;
  if (next == MatchPhase::running && phase_ != next) {
    clock_.slip_to(now);
    for (Peer& peer : peers_) {
      if (peer.stage == Peer::Stage::welcomed) peer.heard_at = now;  // They spoke less often while idle.
    }
  }
  phase_ = next;
}

bool Match::Machine::wants_ticks() const {
  const std::uint64_t tick = timeline_.tick();
  const bool at_limit = spec_.ticks_max != 0 && tick >= spec_.ticks_max;
  if (roster_.connected() == 0 || at_limit) return false;
  // The clock runs on a little, and for as long as spectators need to see everything come to rest.
  if (tick < quiet_since_ + tick_rate_ / 4 + spec_.spectator_delay_ticks || roster_.any_pending())
    return true;
  for (Seat seat = 0; seat < spec_.setup.seats; ++seat) {
    if (roster_.places()[seat].peer.has_value() != timeline_.seats().inputs[seat].present) return true;
  }
  return !simulation_ && std::ranges::any_of(peers_, [&](const Peer& peer) {
    return peer.seat && !peer.feed.waiting_since(quiet_since_);
  });
}

void Match::Machine::add_checkpoint(SavedState state) {
  if (state.tick <= timeline_.newest().state.tick) return;
  timeline_.add_checkpoint(std::move(state));
  if (timeline_.newest().state.tick >= logged_checkpoint_ + 5 * checkpoint_interval(tick_rate_)) {
    record_checkpoint();
  }
}

bool Match::Machine::end_if_over(Time now, const Vote& state) {
  if (!state.result && state.tick != spec_.ticks_max) return false;
  end(now, {state.result ? Ending::result : Ending::tick_limit, state.tick, state.world_hash, state.game_hash,
            state.result.value_or("")});
  return true;
}

void Match::Machine::cut_short(Time now, Ending ending, const std::string& reason) {
  const Vote state = simulation_ ? vote_of(*simulation_) : Vote{};
  end(now, {ending, timeline_.tick(), state.world_hash, state.game_hash, reason});
}

void Match::Machine::end(Time now, Outcome outcome) {
  if (simulation_) add_checkpoint(save(*simulation_));
  if (timeline_.newest().state.tick > logged_checkpoint_) record_checkpoint();
  record(ActionKind::record, [&](auto root) { write(root.initEnd(), outcome); });
  outcome_ = std::move(outcome);
  phase_ = MatchPhase::ended;
  attended_at_ = now;
  ask_again_at_.reset();
}

std::uint64_t Match::Machine::horizon(const Peer& peer) const {
  const std::uint64_t tick = timeline_.tick();
  return peer.seat || outcome_ ? tick : tick - std::min<std::uint64_t>(tick, spec_.spectator_delay_ticks);
}

Time Match::Machine::silence_ends(const Peer& peer) const {
  const bool may_doze = phase_ != MatchPhase::running && peer.stage == Peer::Stage::welcomed;
  return peer.heard_at + limits_.silence_max * (may_doze ? 6 : 1);
}

std::optional<Time> Match::Machine::next_deadline() const {
  if (over_) return std::nullopt;
  if (phase_ == MatchPhase::running) return clock_.due();
  Time deadline = attended_at_ + (outcome_ ? limits_.lingering : limits_.absence_max);
  if (!outcome_ && roster_.connected() > 0) deadline = Time::max();
  for (const Peer& peer : peers_) deadline = std::min(deadline, silence_ends(peer));
  if (outcome_) return deadline;
  return std::min({deadline, referee_.next_deadline().value_or(deadline), ask_again_at_.value_or(deadline)});
}

Result<Match> Match::create(Time now, MatchSpec spec, std::span<const GameType> games,
                            const MatchLimits& limits) {
  GameSetup& setup = spec.setup;
  const GameType* type = nullptr;
  if (const auto named = std::ranges::find(games, setup.game, &GameType::id); named != games.end()) {
    if (setup.build.empty()) setup.build = named->build;
    const auto found = find_game(games, setup);
    CAROM_TRY(found);
    type = *found;
    if (setup.scene.empty()) setup.scene = type->scene;
    if (!type->scene.empty() && setup.scene != type->scene) {
      return Error{'"' + type->id + "\" is played on its own scene alone", "scene"};
    }
  }
  if (setup.scene.empty()) return Error{"must be given for \"" + setup.game + '"', "scene"};
  auto machine = Machine::start(now, std::move(spec), type, limits);
  CAROM_TRY(machine);
  (*machine)->record_opening();
  return Match{std::move(*machine)};
}

Match::Match(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}
Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

void Match::handle_timeout(Time now) {
  machine_->outbox_.recycle();
  machine_->handle_timeout(now);
}

void Match::abort(Time now, const std::string& reason) {
  machine_->outbox_.recycle();
  if (!machine_->outcome_) machine_->cut_short(now, Ending::aborted, reason);
  machine_->settle(now);
}

std::optional<Action> Match::poll_action() { return machine_->outbox_.poll(); }
std::optional<Time> Match::next_deadline() const { return machine_->next_deadline(); }
const MatchSpec& Match::spec() const { return machine_->spec_; }
MatchPhase Match::phase() const { return machine_->phase_; }
std::uint64_t Match::tick() const { return outcome() ? outcome()->tick : machine_->timeline_.tick(); }
std::uint32_t Match::tick_rate() const { return machine_->tick_rate_; }
const std::optional<Outcome>& Match::outcome() const { return machine_->outcome_; }
const Simulation* Match::simulation() const {
  return machine_->simulation_ ? &*machine_->simulation_ : nullptr;
}
const MatchCounters& Match::counters() const { return machine_->counters_; }

std::vector<SeatStatus> Match::seats() const {
  std::vector<SeatStatus> seats;
  for (const Roster::Place& place : machine_->roster_.places()) {
    seats.push_back({place.taken(), place.peer.has_value(), place.player});
  }
  return seats;
}

}  // namespace carom
