// The life of a match: joining, waiting, ending, crashing and straying.
#include "carom/match/log.hpp"
#include "carom/replay_tools.hpp"
#include "carom/replay_writer.hpp"
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

// Each runs with the game on the server, and with a server that only relays it.
class EitherServer : public testing::TestWithParam<bool> {
 protected:
  static SimulatedMatch open(const MatchSpec& spec) { return GetParam() ? relayed(spec) : hosted(spec); }
};
INSTANTIATE_TEST_SUITE_P(, EitherServer, testing::Bool(),
                         [](const auto& server) { return server.param ? "Relaying" : "Hosting"; });

TEST_P(EitherServer, StartsWhenFullAndEndsWithTheGamesResult) {
  MatchSpec spec = churn_spec(2, 0);
  spec.setup.options = "6";
  auto match = open(spec);
  const SimulatedPlayer& first = join(match);
  match.run_for(40s);
  EXPECT_EQ(first.client.phase(), ClientPhase::gathering);
  EXPECT_EQ(match.server()->tick(), 0);
  join(match);
  EXPECT_EQ(finish(match), "");
  EXPECT_EQ(first.client.outcome()->ending, Ending::result);
  EXPECT_EQ(first.client.outcome()->text, "done");
  EXPECT_EQ(match.replay()->result(), "done");
  match.run_for(100ms);
  EXPECT_FALSE(match.server()->next_deadline());
}

TEST_P(EitherServer, ALatePlayerStartsFromASnapshotAndARestartedOneKeepsItsSeat) {
  MatchSpec spec = churn_spec(3, 700);
  spec.players_to_start = 2;
  auto match = open(spec);
  join(match);
  SimulatedPlayer& restarted = join(match);
  match.run_for(7s);
  const auto seat = restarted.client.seat();
  match.restart_player(restarted);
  SimulatedPlayer& late = join(match, clean, {.seat = 2});
  late.after_update = [](const Client& client) {
    if (client.phase() == ClientPhase::playing) {
      EXPECT_GE(client.confirmed()->tick(), 360);
    }
  };
  EXPECT_EQ(finish(match), "");
  EXPECT_EQ(restarted.client.seat(), seat);
  EXPECT_FALSE(recorded_inputs(match, 2)[400].present);
  EXPECT_TRUE(recorded_inputs(match, 2)[450].present);
}

TEST_P(EitherServer, ASpectatorIsSentNothingSoonerThanItsDelay) {
  MatchSpec spec = churn_spec(1, 1100);
  spec.spectator_delay_ticks = 600;
  auto match = open(spec);
  join(match);
  for (int i = 0; i < 2; ++i) {
    SimulatedPlayer& spectator = join(match, clean, {.spectate = true});
    spectator.after_update = [&](const Client& client) {
      const std::uint64_t received = client.stats().received_tick;
      if (received > 0 && !match.server()->outcome()) {
        EXPECT_LE(received + 600, match.server()->tick());
      }
    };
    match.run_for(i == 0 ? 15s : 2s);
    EXPECT_GT(spectator.client.confirmed()->tick() + 610, match.server()->tick());
  }
  EXPECT_EQ(finish(match), "");
}

TEST_P(EitherServer, TheClockStopsWhileEveryoneWaitsAndAnInputStartsIt) {
  auto match = open(churn_spec(2, 0));
  SimulatedPlayer& player = join(match);
  SimulatedPlayer& other = join(match);
  player.scripted = other.scripted = false;
  player.frame_period = other.frame_period = 0ms;
  match.run_for(3s);
  ASSERT_EQ(match.server()->phase(), MatchPhase::idle);
  const std::size_t records = match.log().size();
  const std::uint64_t bytes = other.client.stats().bytes_received;
  match.run_for(600s);
  EXPECT_EQ(match.log().size(), records);
  EXPECT_LT(other.client.stats().bytes_received - bytes, 600 * 5);

  player.client.act(Input::of(1)).value();
  match.run_for(150ms);
  EXPECT_EQ(other.client.confirmed()->world().disk_count(), 5);
  match.run_for(4s);
  EXPECT_EQ(match.server()->phase(), MatchPhase::idle);
  EXPECT_TRUE(player.client.shown()->world().at_rest());
}

TEST_P(EitherServer, ResumesAfterAKillOrAPowerCut) {
  for (const Time lost : {0s, 1s}) {
    auto match = open(churn_spec(2, 900));
    const SimulatedPlayer& player = join(match);
    join(match);
    match.run_for(12s);
    match.crash_server(lost);
    match.run_for(1s);
    const std::uint64_t seen = player.client.confirmed()->tick();
    match.restart_server().value();
    EXPECT_EQ(match.server()->tick() < seen, lost > 0s);
    EXPECT_EQ(finish(match), "");
    EXPECT_EQ(player.client.stats().desyncs, 0);
    EXPECT_TRUE(std::ranges::all_of(recorded_inputs(match, 0), &SeatInput::present));
  }
}

// On one machine, disk 0 gets a nudge at tick 100.
GameType glitching_churn() {
  struct Glitching : Churn {
    using Churn::Churn;
    void before_step(Controls& controls) override {
      Churn::before_step(controls);
      if (controls.world().tick() == 100)
        controls.apply(ChangeDisk{.disk = 0, .impulse = Vec{3_fx, 1_fx}}).value();
    }
  };
  return game_type<Glitching>("churn", "1", box_scene());
}

TEST_P(EitherServer, ADesyncIsSavedAsABundleAndMendedWhileTheOthersPlayOn) {
  auto match = open(churn_spec(3, 400));
  const SimulatedPlayer& strayed = join(match, lossy, {.games = {glitching_churn()}});
  const SimulatedPlayer& sound = join(match, lossy);
  join(match, lossy);
  EXPECT_EQ(finish(match), "");
  EXPECT_LT(match.now(), 9s);
  EXPECT_EQ(strayed.client.stats().desyncs, 1);
  EXPECT_EQ(sound.client.stats().desyncs, 0);

  ASSERT_EQ(match.desync_bundles().size(), 1);
  const auto [agreed, own] = split_bundle(Replay::from_bytes(match.desync_bundles()[0]).value()).value();
  const auto difference = diff(agreed, own).value();
  ASSERT_TRUE(difference);
  EXPECT_EQ(difference->tick, GetParam() ? 120 : 101);
  EXPECT_EQ(difference->what.disk, 0);
  EXPECT_EQ(difference->what.field, "position");
}

TEST_P(EitherServer, ADesyncOnTheLastTickIsMendedToo) {
  auto match = open(churn_spec(3, 101));
  join(match, clean, {.games = {glitching_churn()}}), join(match), join(match);
  EXPECT_EQ(finish(match), "");
  EXPECT_EQ(match.desync_bundles().size(), 1);
}

TEST_P(EitherServer, ALogGivesAReplayOfAnyStretch) {
  auto match = open(churn_spec(1, 1500));
  join(match);
  ASSERT_EQ(finish(match), "");
  Bytes bytes;
  LogToReplay converter{sink_into(bytes), 700, 1300};
  for (const Bytes& record : match.log()) converter.add(record).value();
  converter.finish().value();
  const GameType game = churn();
  const Verdict verdict = verify(Replay::from_bytes(bytes).value(), {.games = {&game, 1}}).value();
  EXPECT_FALSE(verdict.problem);
  EXPECT_EQ(verdict.first_tick, 600);
  EXPECT_EQ(verdict.tick, 1300);
  EXPECT_TRUE(verify(match.replay().value(), {.games = {&game, 1}}).value().game_checked);
  EXPECT_EQ(logged_spec(match.log().front())->id, "test");
}

TEST(Match, RefusesAnotherGameOrBuildByName) {
  auto match = hosted(churn_spec(2, 0));
  const SimulatedPlayer& player = join(match, clean, {.games = {game_type<Churn>("churn", "2")}});
  match.run_for(1s);
  EXPECT_THAT(refusal(player),
              HasSubstr(R"(plays "churn" build "1", but this program has "churn" build "2")"));

  const std::vector newer{game_type<Churn>("churn", "2")};
  EXPECT_THAT(Match::resume(0s, match.log(), newer).error().text(), HasSubstr(R"(plays "churn" build "1")"));
  EXPECT_THAT(Match::resume(0s, match.log(), {}).error().text(), HasSubstr("has no game"));
}

TEST(Match, DoesNotResumeAGameThatChangedUnderTheSameBuild) {
  auto match = hosted(churn_spec(1, 0));
  join(match);
  match.run_for(3s);
  const std::vector changed{glitching_churn()};
  EXPECT_THAT(Match::resume(0s, match.log(), changed).error().text(),
              HasSubstr("tick 100 does not give the hash"));
}

TEST(Match, ResumesFromItsFirstRecordAndAnyCheckpointOnButNotOverAGap) {
  auto match = hosted(churn_spec(1, 0));
  join(match);
  match.run_for(11s);
  const std::vector games{churn()};
  std::vector<Bytes> records{match.log().begin(), match.log().end()};
  records.erase(records.begin() + 1, records.begin() + 590);
  EXPECT_EQ(Match::resume(0s, records, games)->simulation()->world().hash(),
            match.server()->simulation()->world().hash());
  records.erase(records.end() - 5);
  EXPECT_THAT(Match::resume(0s, records, games).error().text(), HasSubstr("a tick is missing"));
}

TEST(Match, KeepsTicketsOutOfItsLog) {
  auto match = hosted(churn_spec(1, 0));
  const SimulatedPlayer& player = join(
      match, clean,
      {.ticket = {{std::byte{7}, std::byte{9}, std::byte{11}, std::byte{13}, std::byte{15}, std::byte{17}}}});
  match.run_for(1s);
  ASSERT_EQ(player.client.seat(), 0);
  const auto secret = std::span{player.client.ticket()}.first(6);
  for (const Bytes& record : match.log()) EXPECT_TRUE(std::ranges::search(record, secret).empty());
}

TEST(Match, AGrantBoundsWhatAPeerMayDo) {
  auto match = hosted(churn_spec(2, 0), {.spectators_max = 1});
  const auto enter = [&](Grant grant, ClientOptions options) -> SimulatedPlayer& {
    SimulatedPlayer& player = join(match, clean, std::move(options));
    player.grant = std::move(grant);
    match.run_for(300ms);
    return player;
  };
  const SimulatedPlayer& ann = enter({.seat = 1, .player = "ann"}, {});
  EXPECT_EQ(ann.client.seat(), 1);
  EXPECT_THAT(refusal(enter({.may_play = false}, {})), HasSubstr("may watch, but not play"));
  EXPECT_THAT(refusal(enter({.seat = 0}, {.seat = 1})), HasSubstr("may take seat 0 alone"));
  EXPECT_THAT(refusal(enter({.seat = 1, .player = "bob"}, {})), HasSubstr("seat 1 is taken"));
  EXPECT_THAT(refusal(enter({.player = "ann"}, {.seat = 1})), HasSubstr("seat 1 is taken"));
  EXPECT_THAT(refusal(enter({}, {.seat = 2})), HasSubstr("there is no seat 2"));
  EXPECT_EQ(refusal(enter({.may_play = false}, {.spectate = true})), "");
  EXPECT_THAT(refusal(enter({}, {.spectate = true})), HasSubstr("limit of 1 spectators"));

  EXPECT_EQ(enter({.seat = 1, .player = "ann"}, {}).client.seat(), 1);
  EXPECT_THAT(refusal(ann), HasSubstr("has taken this seat back"));
  EXPECT_EQ(match.server()->seats()[1].player, "ann");
}

TEST(Match, EndsWhenItsPlayersAreGoneOrItsWorldOutgrowsTheLimit) {
  auto deserted = hosted(churn_spec(1, 0), {.absence_max = 20s});
  SimulatedPlayer& player = join(deserted);
  deserted.run_for(1s);
  player.paused = true;
  ASSERT_TRUE(deserted.run_until([&] { return !deserted.server()->seats()[0].connected; }, 31s));
  deserted.run_for(19s);
  EXPECT_EQ(deserted.server()->phase(), MatchPhase::idle);
  deserted.run_for(2s);
  EXPECT_EQ(deserted.server()->outcome().value().ending, Ending::abandoned);

  auto crowded = hosted(churn_spec(1, 0), {.disks_max = 4});
  join(crowded);
  EXPECT_EQ(finish(crowded), "");
  EXPECT_EQ(crowded.server()->outcome()->text, "the world has more than 4 disks");
}

TEST(Match, AGameThatThrowsEndsItsMatchOnTheLastWholeTick) {
  struct Throwing : Churn {
    using Churn::Churn;
    void after_step(const World& world) override {
      Churn::after_step(world);
      if (world.tick() == 151) throw std::runtime_error("out of chalk");
    }
  };
  auto match = SimulatedMatch::create(churn_spec(1, 0), {game_type<Throwing>("churn", "1")}, 1).value();
  join(match);
  EXPECT_EQ(finish(match), "");
  EXPECT_EQ(match.server()->outcome().value().text, "the game failed on tick 150: out of chalk");
}

TEST(Match, RefusesABadSpecByName) {
  const std::vector games{churn()};
  const auto error_of = [&](auto change, const MatchLimits& limits = {}) {
    MatchSpec spec = churn_spec(2, 0);
    change(spec);
    return Match::create(0s, spec, games, limits).error().text();
  };
  EXPECT_EQ(error_of([](MatchSpec& spec) { spec.setup.seats = 65; }), "seats: must be from 1 to 64, not 65");
  EXPECT_THAT(error_of([](MatchSpec& spec) { spec.players_to_start = 3; }), HasSubstr("players_to_start"));
  EXPECT_THAT(error_of([](MatchSpec& spec) { spec.setup.scene = "{}"; }), HasSubstr("its own scene alone"));
  EXPECT_THAT(error_of([](MatchSpec& spec) { spec.spectator_delay_ticks = 99'999; }), HasSubstr("to 36000"));
  EXPECT_THAT(error_of([](MatchSpec&) {}, {.disks_max = 3}), HasSubstr("from 0 to 3, not 4"));
}

}  // namespace
}  // namespace carom::fixtures
