// The server's side of one match. It is handed bytes and the time, and answers with actions.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "carom/game.hpp"
#include "carom/match/actions.hpp"

namespace carom {

struct MatchSpec {
  std::string id;               // Lasting, and never used for another match.
  GameSetup setup;              // For a hosted game, an empty build or scene means the game's own.
  Seat players_to_start = 0;    // Zero for all the seats. The others may join late.
  std::uint64_t ticks_max = 0;  // The match ends at this tick, unless that is zero.
  std::uint32_t spectator_delay_ticks = 0;
};

struct MatchLimits {
  std::uint32_t disks_max = 20'000;  // A scene with more is refused, and a match that grows past it ends.
  std::uint32_t spectators_max = 256;
  std::uint32_t spectator_delay_seconds_max = 600;
  std::size_t state_bytes_max = 8 << 20;  // Of a state that a client sends. No message is much longer.
  // A peer may send this many messages a second on top of two a tick, and silence_max's worth at once.
  // Past that its datagrams are dropped, and a message on its stream closes it.
  std::uint32_t messages_per_second_max = 60;
  std::uint32_t desync_bundles_max = 4;
  Time silence_max = std::chrono::seconds{5};    // Then a peer is dropped. Six times this while idle.
  Time absence_max = std::chrono::seconds{120};  // A match without a player for this long is abandoned.
  Time lingering = std::chrono::seconds{10};     // How long an ended match waits for absent peers.
};

// What a peer has been allowed, by a token or by the lack of need for one.
struct Grant {
  bool may_play = true;      // Any peer may watch.
  std::optional<Seat> seat;  // The only one that it may take.
  std::string player;        // With `seat`, lets it take that seat back from a new process.
  bool datagrams = true;     // Whether the server can exchange datagrams with it.
};

enum class MatchPhase : std::uint8_t { gathering, running, idle, ended };

enum class Ending : std::uint8_t {
  result,      // The game gave one.
  tick_limit,  // MatchSpec::ticks_max.
  abandoned,
  aborted,
};

// The enumerator's name.
const char* to_string(MatchPhase phase);
const char* to_string(Ending ending);

struct Outcome {
  Ending ending = Ending::result;
  std::uint64_t tick = 0;
  std::uint64_t world_hash = 0;  // Both zero if a relayed match was cut short.
  std::uint64_t game_hash = 0;
  std::string text;  // Game::result(), or why the match was cut short.

  bool operator==(const Outcome&) const = default;
};

struct SeatStatus {
  bool taken = false;
  bool connected = false;
  std::string player;  // The grant's, of whoever sat here last.
};

// Since this Match was created or resumed.
struct MatchCounters {
  std::uint64_t ticks = 0;
  std::uint64_t late_inputs = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t refused_peers = 0;
  std::uint64_t dropped_datagrams = 0;  // Forged, repeated or too many.
};

// One thread at a time may use a Match. After each call, take actions until there are none.
class Match {
 public:
  // Hosts the setup's game if one of `games` has its id, and otherwise relays it. Ticks fall due at `now`
  // plus whole periods, so that rooms given the same phase can be served together.
  static Result<Match> create(Time now, MatchSpec spec, std::span<const GameType> games,
                              const MatchLimits& limits = {});
  // Goes on from a log: its first record, then all from any checkpoint on. The whole log will do. Refuses
  // another build of the game by name.
  static Result<Match> resume(Time now, std::span<const Bytes> records, std::span<const GameType> games,
                              const MatchLimits& limits = {});

  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  ~Match();

  // A stream has opened or closed. Calls about a peer that the match does not know are ignored.
  void connect(Time now, PeerId peer, Grant grant = {});
  void disconnect(Time now, PeerId peer);
  void handle_message(Time now, PeerId peer, std::span<const std::byte> message);
  // True if it is authentic and the newest from datagram_peer(), whose address is then the sender's.
  bool handle_datagram(Time now, std::span<const std::byte> datagram);
  // Steps the ticks that are due. After a long stall the clock slips, rather than bursts.
  void handle_timeout(Time now);
  void abort(Time now, const std::string& reason);

  [[nodiscard]] std::optional<Action> poll_action();
  // When handle_timeout() is next needed. Absent once the match is over and may be destroyed.
  [[nodiscard]] std::optional<Time> next_deadline() const;

  [[nodiscard]] const MatchSpec& spec() const;
  [[nodiscard]] MatchPhase phase() const;
  [[nodiscard]] std::uint64_t tick() const;
  [[nodiscard]] std::uint32_t tick_rate() const;
  [[nodiscard]] std::vector<SeatStatus> seats() const;
  [[nodiscard]] const std::optional<Outcome>& outcome() const;
  [[nodiscard]] const Simulation* simulation() const;  // Null when relaying.
  [[nodiscard]] const MatchCounters& counters() const;

 private:
  class Machine;
  explicit Match(std::unique_ptr<Machine> machine);
  std::unique_ptr<Machine> machine_;
};

}  // namespace carom
