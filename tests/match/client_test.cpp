// What a game loop sees of a Client.
#include "carom/match/steering.hpp"
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

TEST(Client, PlainLockstepShowsOnlyConfirmedTicksAndDelaysInputByTheRoundTrip) {
  auto match = hosted(churn_spec(2, 0));
  SimulatedPlayer& player = join(match, {.round_trip = 100ms}, {.prediction_ticks_max = 0});
  join(match);
  player.after_update = [](const Client& client) { EXPECT_EQ(client.shown(), client.confirmed()); };
  match.run_for(4s);
  EXPECT_EQ(player.client.stats().rollbacks, 0);
  EXPECT_NEAR(player.client.stats().input_delay_ticks, 8, 2);
  EXPECT_NEAR(static_cast<double>(player.client.stats().round_trip / 1ms), 108, 10);

  player.link.round_trip = 300ms;
  match.run_for(15s);
  EXPECT_NEAR(player.client.stats().input_delay_ticks, 21, 3);
}

TEST(Client, PredictionShowsAnInputInTheNextTicks) {
  auto match = hosted(churn_spec(2, 0));
  SimulatedPlayer& player = join(match, {.round_trip = 80ms});
  join(match);
  player.scripted = false;
  match.run_for(3s);
  EXPECT_EQ(player.client.stats().input_delay_ticks, 0);
  EXPECT_LE(match.server()->counters().late_inputs, 5);
  player.client.hold(Input::of(777));
  match.run_for(35ms);
  EXPECT_EQ(player.client.shown()->game_values()[*player.client.seat()].value, "777");
  EXPECT_EQ(player.client.confirmed()->game_values()[*player.client.seat()].value, "0");
}

TEST(Client, EachPredictedEventIsConfirmedOrCancelledAndTheConfirmedAreTheReplays) {
  auto match = hosted(churn_spec(3, 600));
  SimulatedPlayer& player = join(match, lossy);
  join(match, lossy), join(match, lossy);
  std::multiset<std::tuple<std::uint64_t, DiskId, Part>> open;
  std::vector<Event> confirmed;
  std::array<int, 3> counts{};
  player.after_update = [&](const Client& client) {
    for (const TickEvent& seen : client.events()) {
      const std::tuple key{seen.tick, seen.event.disk, seen.event.other};
      ++counts.at(static_cast<std::size_t>(seen.certainty));
      if (seen.certainty == Certainty::predicted) open.insert(key);
      if (seen.certainty == Certainty::confirmed) confirmed.push_back(seen.event);
      if (!seen.first_report) {
        EXPECT_FALSE(open.extract(key).empty());
      }
    }
  };
  ASSERT_EQ(finish(match), "");
  EXPECT_TRUE(open.empty());
  EXPECT_THAT(counts, testing::Each(testing::Gt(10)));

  std::vector<Event> recorded;
  for (Player replay = Player::create(match.replay().value()).value(); !replay.at_end();) {
    replay.step().value();
    recorded.insert(recorded.end(), replay.world().events().begin(), replay.world().events().end());
  }
  EXPECT_TRUE(confirmed == recorded);
}

TEST(Client, DrawsEvenMotionAtAnyFrameRateThroughJitter) {
  MatchSpec spec{"drift", setup_for(steering_game(), 1)};
  spec.setup.scene = R"({"tick_rate": 20, "disks": [{"position": [0, 0], "velocity": [1, 0], "radius": 1}]})";
  for (const std::uint32_t prediction : {0U, 8U}) {
    auto match = SimulatedMatch::create(spec, {steering_game()}, 1).value();
    SimulatedPlayer& player = join(match, {.round_trip = 100ms, .jitter = 10ms},
                                   {.games = {steering_game()}, .prediction_ticks_max = prediction});
    player.scripted = false;
    player.frame_period = 7ms;
    match.run_for(4s);
    std::vector<DrawnDisk> disks;
    player.client.drawn_disks(disks);
    player.after_update = [&](const Client& client) {
      const double before = disks.at(0).x;
      client.drawn_disks(disks);
      EXPECT_NEAR(disks.at(0).x - before, 0.007, 0.001);
    };
    match.run_for(3s);
  }
}

TEST(Client, ActionsHappenOnceEachThroughLossReconnectsAndAKilledServer) {
  auto match = hosted(churn_spec(1, 700));
  Link heavy = lossy;
  heavy.loss = 0.2_fx;
  SimulatedPlayer& player = join(match, heavy);
  player.scripted = false;
  std::vector<int> made;
  std::map<std::uint32_t, int> by_id;
  std::vector<std::pair<int, ActionReceipt>> receipts;
  int frame = 0;
  player.after_update = [&](Client& client) {
    for (const ActionReceipt& receipt : client.receipts())
      receipts.emplace_back(by_id.at(receipt.id), receipt);
    client.hold(Input::of(1 + frame / 20));
    if (!client.seat() || ++frame % 10 > 1 || client.confirmed()->tick() > 500) return;
    const int value = frame % 30 == 0 ? -frame : frame;
    if (const auto id = client.act(Input::of(value))) made.push_back(by_id[*id] = value);
  };
  match.run_for(3s);
  match.cut_stream(player);
  match.run_for(3s);
  match.crash_server();
  match.run_for(500ms);
  match.restart_server().value();
  ASSERT_EQ(finish(match), "");

  const auto inputs = recorded_inputs(match, 0);
  EXPECT_EQ(std::ranges::count_if(inputs, [](const SeatInput& input) { return !input.action.empty(); }),
            made.size());
  ASSERT_EQ(receipts.size(), made.size());
  for (std::size_t index = 0; const auto& [value, receipt] : receipts) {
    EXPECT_EQ(value, made[index++]);
    EXPECT_EQ(inputs.at(receipt.tick).action.as<int>(), value);
    EXPECT_EQ(receipt.rejection.value_or(""), value < 0 ? "negative" : "");
  }
}

TEST(Client, ALatePlayersHeldInputIsRepeated) {
  auto match = hosted(churn_spec(2, 200));
  SimulatedPlayer& player = join(match, clean, {.seat = 0});
  join(match, clean, {.seat = 1});
  player.scripted = false;
  player.client.hold(Input::of(5));
  match.run_for(1s);
  player.link.partitioned = true;
  player.client.hold(Input::of(6));
  match.run_for(1s);
  player.link.partitioned = false;
  ASSERT_EQ(finish(match), "");
  const auto inputs = recorded_inputs(match, 0);
  EXPECT_EQ(inputs[100].held.as<int>(), 5);
  EXPECT_EQ(inputs[190].held.as<int>(), 6);
}

TEST(Client, UsesDatagramsWhileTheyGetThroughAndTheStreamOtherwise) {
  auto match = hosted(churn_spec(2, 900));
  SimulatedPlayer& player = join(match, lossy);
  join(match);
  for (const bool blocked : {false, true, false}) {
    player.link.blocks_datagrams = blocked;
    player.link.loss = blocked ? 0_fx : lossy.loss;
    match.run_for(4s);
    EXPECT_EQ(player.client.stats().datagrams, !blocked);
    EXPECT_GT(player.client.stats().received_tick + 10, match.server()->tick());
  }
  EXPECT_NEAR(player.client.stats().loss, 0.07, 0.05);
  EXPECT_EQ(finish(match), "");
}

TEST(Client, IsSilentOnTicksWhenItHasNothingNew) {
  auto match = hosted(churn_spec(2, 0));
  SimulatedPlayer& quiet = join(match);
  join(match);
  quiet.scripted = false;
  match.run_for(2s);
  const std::uint64_t before = quiet.client.stats().bytes_sent;
  match.run_for(5s);
  EXPECT_LT(quiet.client.stats().bytes_sent - before, 12 * 70);
}

}  // namespace
}  // namespace carom::fixtures
