// The inside of a Match. Its work is split among the files named below.
#pragma once

#include "host/peer.hpp"
#include "host/referee.hpp"

namespace carom {
namespace netcode {

// Tick periods on a grid that starts at `origin`, free of rounding drift.
class TickClock {
 public:
  TickClock(Time origin, std::uint32_t rate) : origin_(origin), rate_(rate) {}

  [[nodiscard]] Time due() const { return origin_ + Time{(period_ * 1'000'000 + rate_ - 1) / rate_}; }
  void advance() { ++period_; }
  // Skips the periods that end before `now`.
  void slip_to(Time now) {
    period_ = std::max(period_, (now - origin_).count() * rate_ / 1'000'000);
    if (due() < now) advance();
  }

 private:
  Time origin_;
  std::int64_t rate_;
  std::int64_t period_ = 0;
};

}  // namespace netcode

class Match::Machine {
 public:
  // A null type means that the game is relayed.
  static Result<std::unique_ptr<Machine>> start(Time now, MatchSpec spec, const GameType* type,
                                                const MatchLimits& limits);
  Machine(Time now, MatchSpec spec, const MatchLimits& limits, std::uint32_t tick_rate);

 private:
  friend class Match;
  using Peer = netcode::Peer;

  // match.cpp
  void handle_timeout(Time now);
  void step(Time now);
  void abandon_tick(Time now, const std::string& cause);
  // Ends every call: starts or stops the clock, and brings each peer up to date.
  void settle(Time now);
  void update_phase(Time now);
  [[nodiscard]] bool wants_ticks() const;
  void add_checkpoint(netcode::SavedState state);
  bool end_if_over(Time now, const netcode::Vote& state);
  void cut_short(Time now, Ending ending, const std::string& reason);
  void end(Time now, Outcome outcome);
  [[nodiscard]] std::uint64_t horizon(const Peer& peer) const;
  [[nodiscard]] Time silence_ends(const Peer& peer) const;
  [[nodiscard]] std::optional<Time> next_deadline() const;

  // messages.cpp
  Peer* find_peer(PeerId id);
  void handle_message(Time now, Peer& peer, protocol::ClientMessage::Reader message);
  Result<> handle_hello(Peer& peer, protocol::Hello::Reader hello);
  [[nodiscard]] Result<> check_versions(protocol::Hello::Reader hello) const;
  Result<> admit(Peer& peer, protocol::Hello::Reader hello);
  void handle_report(Peer& peer, protocol::Report::Reader report, ActionKind way);
  void refuse(Peer& peer, const Error& error);
  void close(Peer& peer);
  void forget(Peer& peer);
  void send(const Peer& peer, auto&& fill) {
    outbox_.push(ActionKind::send, peer.id, outbox_.encode<protocol::ServerMessage>(fill));
  }

  // desyncs.cpp
  void handle_vote(Time now, Peer& peer, netcode::Vote vote);
  void run_ballot(Time now);
  void send_verdict(const Peer& peer, bool upload);
  void handle_upload(Time now, netcode::SavedState state);
  void handle_desync(Peer& peer, netcode::SavedState state);
  void mend(Peer& peer);
  [[nodiscard]] Result<netcode::SavedState> state_at(std::uint64_t tick) const;
  [[nodiscard]] Result<Simulation> simulation_at(std::uint64_t tick) const;

  // records.cpp
  void record_opening();
  void record_tick(const netcode::Vote& after);
  void record_checkpoint();
  void record_claim(Seat seat);
  void restore(protocol::Record::Reader record);
  Result<> finish_resuming(Time now);
  void record(ActionKind kind, auto&& fill) { outbox_.push(kind, 0, outbox_.encode<protocol::Record>(fill)); }

  MatchSpec spec_;
  MatchLimits limits_;
  std::uint32_t tick_rate_;
  std::optional<GameType> type_;  // Absent when relaying, like the simulation.
  std::optional<Simulation> simulation_;
  netcode::Timeline timeline_;
  netcode::Roster roster_;
  netcode::Referee referee_;
  netcode::TickClock clock_;
  netcode::Outbox outbox_;
  std::vector<Peer> peers_;

  MatchPhase phase_ = MatchPhase::gathering;
  std::optional<Outcome> outcome_;
  MatchCounters counters_;
  std::uint64_t quiet_since_ = 0;     // No input has changed and nothing has moved from this tick on.
  Time attended_at_;                  // When a player was last connected or, once ended, when that was.
  Time patient_until_;                // After resuming, the players have this long to come back unnoticed.
  std::optional<Time> ask_again_at_;  // For the agreed state of a relayed match.
  std::uint32_t bundles_saved_ = 0;
  bool spectator_may_return_ = false;
  bool over_ = false;

  std::uint64_t epoch_ = 0;
  std::uint64_t previous_epoch_ = 0;
  std::uint64_t resumed_at_ = 0;
  std::uint64_t logged_checkpoint_ = 0;

  // Kept between ticks for their memory.
  std::vector<netcode::Change> changes_;
  Bytes packed_commands_;
};

}  // namespace carom
