// The real Match and Client on a pretend network and clock. The same seed and calls give the same run.
#pragma once

#include <deque>
#include <map>

#include "carom/match/client.hpp"
#include "carom/replay.hpp"

namespace carom {

// Between one client and the server. It may be changed at any time.
struct Link {
  Time round_trip{};
  Time jitter{};      // Each packet is up to this much early or late, so datagrams overtake one another.
  Fixed loss;         // Each way. On the stream, a loss holds up all behind it until it is sent again.
  Fixed duplication;  // Of datagrams.
  bool blocks_datagrams = false;
  bool partitioned = false;  // Datagrams are lost, and the stream waits.
};

// The process that runs one client. All but `client` may be changed at any time.
struct SimulatedPlayer {
  Client client;
  Link link;
  Grant grant;
  bool scripted = true;  // By Game::play().
  bool paused = false;   // It neither runs nor reads.
  double clock_speed = 1;
  // Zero for a client without a frame loop, which wakes for a packet or for next_deadline().
  Time frame_period = Time{16'667};
  std::function<void(Client&)> after_update;
};

class SimulatedMatch {
 public:
  // The server hosts the game if it is among `server_games`, and otherwise relays it.
  static Result<SimulatedMatch> create(const MatchSpec& spec, std::vector<GameType> server_games,
                                       std::uint64_t network_seed, const MatchLimits& limits = {});

  // The reference stays valid. The player connects at once, and again whenever it must.
  SimulatedPlayer& add_player(ClientOptions options, const Link& link = {});
  void run_for(Time duration);
  // False if the condition does not hold within the time.
  bool run_until(const std::function<bool()>& condition, Time duration_max);
  // Until the match has an outcome and each client has ended or failed.
  bool run_to_end(Time duration_max);

  // Faults.
  void cut_stream(const SimulatedPlayer& player);
  // Its process starts afresh, with nothing but its ticket.
  void restart_player(SimulatedPlayer& player);
  // A killed server keeps its whole log. A power cut also takes what was written in the last `lost` of it.
  void crash_server(Time lost = {});
  Result<> restart_server();

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Match* server() { return server_ ? &*server_ : nullptr; }  // Null while it is down.
  [[nodiscard]] std::span<const Bytes> log() const { return log_; }
  [[nodiscard]] std::span<const Bytes> desync_bundles() const { return bundles_; }
  [[nodiscard]] Result<Replay> replay() const;
  // Bytes on their way to a player, or waiting for it to read them.
  [[nodiscard]] std::size_t backlog_bytes(const SimulatedPlayer& player) const;

  // Whether the server, each client and the replay, played with the game and without, end on one hash.
  [[nodiscard]] Result<> check_agreement(const GameType& game) const;

 private:
  struct Packet {
    Time arrival{};
    std::optional<Bytes> bytes;  // Absent where the stream closes.
  };
  struct Direction {
    std::deque<Packet> stream;
    std::multimap<Time, Bytes> datagrams;
  };
  struct Connection {
    std::size_t player = 0;
    Direction up;
    Direction down;
    bool accepted = false;
    bool abandoned = false;  // By the client.
  };
  struct Process {
    SimulatedPlayer player;
    ClientOptions options;
    Random random;
    std::optional<PeerId> connection;
    Time clock{};  // Its own, as of `ran_at`.
    Time ran_at{};
    Time connect_at{};
  };

  SimulatedMatch() = default;
  void run_one_moment(Time limit);
  [[nodiscard]] Time next_wake(const Process& process) const;
  void run_server();
  void take_server_actions();
  void run_client(std::size_t index);
  void read_from_server(Process& process);
  void abandon_connection(Process& process);
  void transmit(const Link& link, const Action& action, Direction& direction);
  [[nodiscard]] std::size_t index_of(const SimulatedPlayer& player) const;

  std::vector<GameType> games_;
  MatchLimits limits_;
  Random random_;
  Time now_{};
  std::optional<Match> server_;
  std::vector<Bytes> log_;
  std::vector<Time> logged_at_;
  std::vector<Bytes> bundles_;
  std::deque<Process> processes_;
  std::map<PeerId, Connection> connections_;
  PeerId next_peer_ = 1;
};

struct StormOptions {
  Seat seats_max = 4;  // Each storm picks a number of seats that the game allows, up to this.
  std::string scene;   // If the game has none of its own.
  std::string options;
  Time faults_max = std::chrono::seconds{12};  // How long the faults may go on.
};

// Plays a whole match by Game::play(), hosted or relayed, through faults that the seed picks: loss, delay,
// reordering, duplication, partitions, skew, pauses, a desync, crashes and power cuts. Once they stop, the
// match must run to its end with no other desync, and pass check_agreement(). An error's place is the seed.
Result<> weather_storm(const GameType& game, std::uint64_t seed, const StormOptions& options = {});

}  // namespace carom
