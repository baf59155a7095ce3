// A player's or spectator's side of a match. It is handed bytes and the time, and never blocks.
#pragma once

#include "carom/match/match.hpp"

namespace carom {

struct ClientOptions {
  std::vector<GameType> games;  // The match must play one of these.
  bool spectate = false;
  std::optional<Seat> seat;  // Any free one, if absent.
  bool datagrams = true;     // Used only while they get through.
  // How far to run ahead of the confirmed ticks, rolling back after a wrong guess. Zero is plain lockstep.
  // What this does not hide of the round trip becomes input delay.
  std::uint32_t prediction_ticks_max = 8;
  std::uint32_t input_delay_ticks_min = 0;
  std::uint32_t catch_up_ticks_max = 32;  // Confirmed ticks stepped in one update().
  // Whether to keep what drawn_disks() and events() need. A bot can do without.
  bool presenting = true;
  // From Client::ticket(), to take a seat back from a new process.
  std::optional<std::array<std::byte, 16>> ticket;
};

enum class ClientPhase : std::uint8_t {
  connecting,  // At first, and again after losing the stream.
  gathering,   // Waiting for the other players.
  playing,
  ended,   // See outcome(). Like `failed`, this is final.
  failed,  // See error().
};

enum class Certainty : std::uint8_t { predicted, confirmed, cancelled };

// The enumerator's name.
const char* to_string(ClientPhase phase);
const char* to_string(Certainty certainty);

// A predicted event comes once more, as confirmed or as cancelled.
struct TickEvent {
  std::uint64_t tick = 0;  // The one that was stepped.
  Event event;
  Certainty certainty = Certainty::confirmed;
  bool first_report = true;  // False if it was predicted before: its sound has been played.
};

struct ActionReceipt {
  std::uint32_t id = 0;  // From act().
  std::uint64_t tick = 0;
  std::optional<std::string> rejection;
};

// For drawing alone.
struct DrawnDisk {
  DiskId id = 0;
  double x = 0;
  double y = 0;
  double angle = 0;
  double radius = 0;
  std::uint64_t tag = 0;
};

struct ClientStats {
  Time round_trip{};
  Time jitter{};
  double loss = 0;         // The share of the server's datagrams that did not arrive.
  bool datagrams = false;  // Whether they are in use now.
  std::uint32_t input_delay_ticks = 0;
  std::uint64_t received_tick = 0;  // The server's word has come for all ticks before this.
  std::uint64_t rollbacks = 0;
  std::uint64_t rolled_back_ticks = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
};

// Each frame: hand it what has arrived, set the inputs, call update(), send its actions, and draw.
class Client {
 public:
  explicit Client(ClientOptions options);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  // The transport's side. After a stream closes, open another while the phase is `connecting`.
  void connected(Time now);
  void disconnected(Time now);
  void handle_message(Time now, std::span<const std::byte> message);
  void handle_datagram(Time now, std::span<const std::byte> datagram);
  [[nodiscard]] std::optional<Action> poll_action();
  // When update() next has work, for callers without a frame loop. Absent when only the transport can
  // make any.
  [[nodiscard]] std::optional<Time> next_deadline() const;

  // The game loop's side.
  void hold(const Input& input);
  // Returns the id that its receipt will bear. Refused without a seat, or with 64 inputs unconfirmed.
  Result<std::uint32_t> act(const Input& action);
  // Takes the inputs from Game::play(), at most once a tick.
  void play_scripted(Random& random);
  // Takes effect gradually, and drops or repeats no input.
  void set_timing(std::uint32_t prediction_ticks_max, std::uint32_t input_delay_ticks_min);
  void update(Time now);
  // Gives up the seat for good.
  void leave(Time now);

  // What the last update() brought.
  [[nodiscard]] std::span<const TickEvent> events() const;
  [[nodiscard]] std::span<const ActionReceipt> receipts() const;
  // The shown disks, between the last two ticks. Reuses the vector's memory.
  void drawn_disks(std::vector<DrawnDisk>& disks) const;

  // Null until the server has welcomed this client. `shown` is the predicted state, or in plain lockstep the
  // confirmed one.
  [[nodiscard]] const Simulation* shown() const;
  [[nodiscard]] const Simulation* confirmed() const;
  [[nodiscard]] const MatchSpec* spec() const;
  [[nodiscard]] std::span<const SeatInput> confirmed_inputs() const;  // Of the last confirmed tick.

  [[nodiscard]] ClientPhase phase() const;
  [[nodiscard]] std::optional<Seat> seat() const;
  [[nodiscard]] const std::array<std::byte, 16>& ticket() const;  // A secret.
  [[nodiscard]] const std::optional<Outcome>& outcome() const;
  [[nodiscard]] const std::optional<Error>& error() const;
  [[nodiscard]] ClientStats stats() const;

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace carom
