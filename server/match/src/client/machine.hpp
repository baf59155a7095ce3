// The inside of a Client. Its work is split among the files named below.
#pragma once

#include <deque>

#include "client/predictor.hpp"
#include "client/uplink.hpp"
#include "wire/states.hpp"

namespace carom {

class Client::Machine {
 public:
  explicit Machine(ClientOptions options);

 private:
  friend class Client;

  enum class Sync : std::uint8_t {
    awaiting_reset,  // No state here follows from the server's ticks.
    agreed,
    strayed,  // It plays on until the server's state comes.
  };

  struct OwnVote {
    netcode::Vote vote;
    netcode::SavedState state;
  };

  // client.cpp
  void update(Time now);
  void advance();
  void confirm_tick();
  void finish();
  void fail(Error error);
  void hang_up();
  [[nodiscard]] std::uint64_t last_tick() const;  // That can be confirmed with what has arrived.
  [[nodiscard]] bool has_whole_match() const;
  [[nodiscard]] netcode::Presenter* presenter() { return options_.presenting ? &presenter_ : nullptr; }

  // hearing.cpp
  void say_hello();
  void handle_message(Time now, protocol::ServerMessage::Reader message);
  Result<> handle_welcome(protocol::Welcome::Reader welcome);
  Result<> begin_match(MatchSpec spec);
  Result<> handle_reset(protocol::Checkpoint::Reader reset);
  void handle_ticks(Time now, protocol::Ticks::Reader ticks);
  void handle_pong(Time now, std::uint64_t ping);
  void handle_stop(std::uint64_t tick);
  void send(auto&& fill) {
    if (welcomed_) outbox_.push(ActionKind::send, 0, outbox_.encode<protocol::ClientMessage>(fill));
  }

  // checking.cpp
  void check_state(std::uint32_t check);
  void cast_vote();
  void send_vote();
  void handle_verdict(netcode::Vote agreed, bool upload);
  void compare_votes();
  void report_desync(const netcode::SavedState& state);
  void send_desync();

  ClientOptions options_;
  std::array<std::byte, 16> ticket_{};
  netcode::Outbox outbox_;
  std::optional<netcode::Uplink> uplink_;  // While a stream is open.
  bool welcomed_ = false;
  netcode::Pacer pacer_;
  Time updated_at_{};
  bool heard_since_update_ = false;

  std::optional<MatchSpec> spec_;
  const GameType* type_ = nullptr;  // One of options_.games.
  bool relayed_ = false;
  std::uint64_t epoch_ = 0;
  std::optional<Seat> seat_;

  std::optional<Simulation> confirmed_;
  netcode::SeatTable seats_;
  netcode::TickLog inbox_;         // From the confirmed tick on.
  std::uint64_t newest_tick_ = 0;  // Known to exist, though some before it may be lost.
  std::uint64_t reset_tick_ = 0;
  Sync sync_ = Sync::awaiting_reset;
  netcode::SavedState strayed_state_;
  netcode::OwnInputs inputs_;
  std::optional<netcode::Predictor> predictor_;
  netcode::Presenter presenter_;
  std::vector<ActionReceipt> receipts_;
  std::vector<ActionReceipt> new_receipts_;  // For the next update() to show.
  std::optional<std::uint64_t> scripted_tick_;

  // In a relayed match.
  std::deque<OwnVote> votes_;
  std::deque<netcode::Vote> verdicts_;
  bool halted_ = false;  // It has voted that the game is over.

  std::optional<Outcome> announced_;  // By the server, perhaps before this client has stepped that far.
  std::optional<Outcome> outcome_;
  std::optional<Error> error_;
  ClientStats stats_;
};

}  // namespace carom
