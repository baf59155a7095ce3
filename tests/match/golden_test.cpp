// Stored conversations and logs. Peers must share the newest rules, but a log of any rules gives its replay.
// With CAROM_UPDATE_GOLDEN set, the test records those of the newest afresh.
#include <cstdlib>
#include <fstream>

#include "carom/match/log.hpp"
#include "carom/match/steering.hpp"
#include "carom/replay_tools.hpp"
#include "carom/replay_writer.hpp"
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

enum class Way : std::uint8_t { from_player, to_spectator, datagram_to_spectator, to_log };

struct Frame {
  std::vector<Way> ways;
  std::vector<Bytes> messages;

  void add(Way way, std::span<const std::byte> bytes) {
    ways.push_back(way);
    messages.emplace_back(bytes.begin(), bytes.end());
  }
  [[nodiscard]] std::vector<Bytes> going(Way way) const {
    std::vector<Bytes> found;
    for (std::size_t index = 0; index < ways.size(); ++index) {
      if (ways[index] == way) found.push_back(messages[index]);
    }
    return found;
  }
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(ways), CAROM_FIELD(messages); }
};

struct Transcript {
  std::vector<Frame> frames;
  std::uint64_t world_hash = 0;

  static void fields(auto& self, auto&& visit) { CAROM_FIELD(frames), CAROM_FIELD(world_hash); }
};

constexpr Time frame_time = 100ms;
constexpr PeerId player_peer = 1;
constexpr PeerId spectator_peer = 2;

class Golden : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
    if (std::getenv("CAROM_UPDATE_GOLDEN") != nullptr) {
      const Bytes bytes = pack(record());
      std::ofstream{path_for(rules_version), std::ios::binary}.write(
          reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    }
    load(rules_version);
  }

  static std::string path_for(std::uint32_t rules) {
    return CAROM_SOURCE_DIR "/tests/golden/rules-" + std::to_string(rules) + "/" + GetParam() + ".transcript";
  }
  void load(std::uint32_t rules) {
    const std::string stored = read_file(path_for(rules), 1 << 20).value();
    transcript = unpack<Transcript>(std::as_bytes(std::span{stored})).value();
  }
  [[nodiscard]] std::vector<Bytes> stored_log() const {
    std::vector<Bytes> log;
    for (const Frame& frame : transcript.frames)
      std::ranges::move(frame.going(Way::to_log), std::back_inserter(log));
    return log;
  }

  [[nodiscard]] std::span<const GameType> server_games() const {
    return std::span{games}.first(GetParam() == std::string_view{"hosted"} ? 1 : 0);
  }

  [[nodiscard]] Match open_match() const {
    MatchSpec spec{.id = "golden", .setup = setup_for(games[0], 1), .ticks_max = 110};
    spec.setup.scene = box_scene(10);
    Match match = Match::create(0s, spec, server_games()).value();
    match.connect(0s, player_peer);
    return match;
  }

  [[nodiscard]] Transcript record() const {
    Match match = open_match();
    match.connect(0s, spectator_peer);
    std::array clients{Client{{.games = games, .datagrams = false}},
                       Client{{.games = games, .spectate = true}}};
    for (Client& client : clients) client.connected(0s);
    Transcript made;
    Random random{1};
    for (Time now = 0s; match.next_deadline(); now += frame_time) {
      Frame& frame = made.frames.emplace_back();
      if (now == 3s) clients[0].act(Input::of(Vec{5_fx, 3_fx})).value();
      clients[0].play_scripted(random);
      for (const PeerId peer : {player_peer, spectator_peer})
        speak(now, peer, clients.at(peer - 1), match, frame);
      match.handle_timeout(now);
      while (const auto action = match.poll_action()) deliver(now, *action, clients, frame);
    }
    made.world_hash = match.outcome()->world_hash;
    return made;
  }

  static void speak(Time now, PeerId peer, Client& client, Match& match, Frame& frame) {
    client.update(now);
    while (const auto action = client.poll_action()) {
      if (action->kind == ActionKind::send_datagram) match.handle_datagram(now, action->bytes);
      if (action->kind != ActionKind::send) continue;
      match.handle_message(now, peer, action->bytes);
      if (peer == player_peer) frame.add(Way::from_player, action->bytes);
    }
  }

  static void deliver(Time now, const Action& action, std::span<Client> clients, Frame& frame) {
    if (action.kind == ActionKind::close) return;
    if (action.kind >= ActionKind::record) return frame.add(Way::to_log, action.bytes);
    const bool streamed = action.kind == ActionKind::send;
    Client& client = clients[action.peer - 1];
    streamed ? client.handle_message(now, action.bytes) : client.handle_datagram(now, action.bytes);
    if (action.peer == spectator_peer)
      frame.add(streamed ? Way::to_spectator : Way::datagram_to_spectator, action.bytes);
  }

  std::vector<GameType> games{steering_game()};
  Transcript transcript;
};
INSTANTIATE_TEST_SUITE_P(, Golden, testing::Values("hosted", "relayed"),
                         [](const auto& server) { return std::string{server.param}; });

TEST_P(Golden, AServerUnderstandsAStoredPlayer) {
  Match match = open_match();
  for (Time now = 0s; const Frame& frame : transcript.frames) {
    for (const Bytes& message : frame.going(Way::from_player))
      match.handle_message(now, player_peer, message);
    match.handle_timeout(std::exchange(now, now + frame_time));
  }
  ASSERT_TRUE(match.outcome());
  EXPECT_EQ(match.outcome()->world_hash, transcript.world_hash);
}

TEST_P(Golden, AClientUnderstandsAStoredServer) {
  Client client{{.games = games, .spectate = true}};
  client.connected(0s);
  for (Time now = 0s; const Frame& frame : transcript.frames) {
    client.update(now);
    for (const Bytes& message : frame.going(Way::to_spectator)) client.handle_message(now, message);
    for (const Bytes& datagram : frame.going(Way::datagram_to_spectator))
      client.handle_datagram(now, datagram);
    now += frame_time;
  }
  ASSERT_EQ(client.phase(), ClientPhase::ended);
  EXPECT_EQ(client.confirmed()->world().hash(), transcript.world_hash);
}

TEST_P(Golden, AStoredLogResumes) {
  const std::vector<Bytes> log = stored_log();
  EXPECT_GT(Match::resume(0s, std::span{log}.first(106), server_games())->tick(), 100);
  EXPECT_EQ(Match::resume(0s, log, server_games())->outcome()->world_hash, transcript.world_hash);
}

TEST_P(Golden, AStoredLogOfAnyRulesGivesAReplayThatVerifies) {
  for (std::uint32_t rules = 1; rules <= rules_version; ++rules) {
    load(rules);
    Bytes replay;
    LogToReplay converter{sink_into(replay)};
    for (const Bytes& record : stored_log()) converter.add(record).value();
    converter.finish().value();
    const Verdict verdict = verify(Replay::from_bytes(replay).value(), {.games = games}).value();
    EXPECT_FALSE(verdict.problem);
    EXPECT_EQ(verdict.hashes.world, transcript.world_hash);
  }
}

}  // namespace
}  // namespace carom::fixtures
