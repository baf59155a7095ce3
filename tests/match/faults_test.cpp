// Faults that the users of other netcode have reported.
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

// How many ticks the server makes in that time.
std::uint64_t ticks_in(SimulatedMatch& match, Time duration) {
  const std::uint64_t before = match.server()->tick();
  match.run_for(duration);
  return match.server()->tick() - before;
}

TEST(ReportedFaults, RollbackAcrossSpawnsAndRemovalsRaisesNoDesync) {
  auto match = hosted(churn_spec(2, 400));
  SimulatedPlayer& player = join(match, lossy);
  join(match, lossy);
  int undone_spawns = 0;
  std::map<std::uint64_t, std::size_t> predicted_counts;
  player.after_update = [&](const Client& client) {
    if (client.shown() == nullptr) return;
    const auto guess = predicted_counts.find(client.confirmed()->tick());
    if (guess != predicted_counts.end() && guess->second != client.confirmed()->world().disk_count())
      ++undone_spawns;
    predicted_counts[client.shown()->tick()] = client.shown()->world().disk_count();
  };
  EXPECT_EQ(finish(match), "");
  EXPECT_GT(undone_spawns, 0);
  EXPECT_EQ(match.server()->counters().desyncs, 0);
}

TEST(ReportedFaults, APredictedTickIsNeverVotedOn) {
  auto match = relayed(churn_spec(2, 400));
  const SimulatedPlayer& player = join(match, lossy);
  join(match, lossy);
  EXPECT_EQ(finish(match), "");
  EXPECT_GT(player.client.stats().rollbacks, 10);
  EXPECT_EQ(match.server()->counters().desyncs, 0);
}

TEST(ReportedFaults, ManyPlayersAgreeUnderLossAndOnTheTickOfADrop) {
  auto match = hosted(churn_spec(4, 600));
  Link heavy = lossy;
  heavy.loss = 0.25_fx;
  std::array<std::optional<std::uint64_t>, 3> seen_drop;
  for (Seat seat = 0; seat < 3; ++seat) {
    SimulatedPlayer& player = join(match, heavy, {.seat = seat, .catch_up_ticks_max = 1});
    player.frame_period = 8ms;
    player.after_update = [&drop = seen_drop[seat]](const Client& client) {
      if (drop || client.confirmed() == nullptr || client.confirmed()->tick() == 0) return;
      if (!client.confirmed_inputs()[3].present) drop = client.confirmed()->tick();
    };
  }
  SimulatedPlayer& dropper = join(match, heavy, {.seat = 3});
  match.run_until([&] { return match.server()->tick() > 30; }, 10s);
  dropper.link.partitioned = true;
  match.run_for(7s);
  dropper.link.partitioned = false;
  EXPECT_EQ(finish(match), "");
  ASSERT_TRUE(seen_drop[0]);
  EXPECT_THAT(seen_drop, testing::Each(seen_drop[0]));
}

TEST(ReportedFaults, ASpectatorWhoLeavesOrStopsReadingHarmsNobody) {
  auto match = hosted(churn_spec(2, 0), {.silence_max = 60s});
  const SimulatedPlayer& player = join(match);
  join(match);
  SimulatedPlayer& leaver = join(match, clean, {.spectate = true});
  SimulatedPlayer& sleeper = join(match, clean, {.spectate = true, .datagrams = false});
  match.run_for(1s);
  leaver.client.leave(match.now());
  sleeper.paused = true;
  EXPECT_EQ(ticks_in(match, 15s), 900);
  const std::size_t backlog = match.backlog_bytes(sleeper);
  EXPECT_EQ(ticks_in(match, 10s), 600);
  EXPECT_EQ(match.backlog_bytes(sleeper), backlog);
  EXPECT_LT(backlog, 16'000);
  EXPECT_GT(player.client.confirmed()->tick() + 8, match.server()->tick());

  sleeper.paused = false;
  match.run_for(2s);
  EXPECT_GT(sleeper.client.confirmed()->tick() + 8, match.server()->tick());
}

TEST(ReportedFaults, ChangingTheInputDelayDropsAndDoublesNothing) {
  auto match = hosted(churn_spec(1, 600));
  SimulatedPlayer& player = join(match);
  player.scripted = false;
  std::vector<int> made;
  int frame = 0;
  player.after_update = [&](Client& client) {
    if (client.phase() != ClientPhase::playing || client.confirmed()->tick() > 550) return;
    if (++frame % 25 == 0) client.set_timing(frame % 3 * 4, frame % 7 * 2);
    if (frame % 2 != 0) return;
    made.push_back(frame);
    client.hold(Input::of(frame));
    client.act(Input::of(frame)).value();
  };
  EXPECT_EQ(finish(match), "");
  std::vector<int> held;
  std::vector<int> actions;
  for (const SeatInput& input : recorded_inputs(match, 0)) {
    if (const auto value = input.held.as<int>(); value && (held.empty() || held.back() != value))
      held.push_back(*value);
    if (const auto value = input.action.as<int>()) actions.push_back(*value);
  }
  EXPECT_GT(made.size(), 250);
  EXPECT_EQ(held, made);
  EXPECT_EQ(actions, made);
}

TEST(ReportedFaults, APausedClientStallsNobodyAndCatchesUpInBoundedSteps) {
  for (const Time pause : {3s, 9s}) {
    auto match = hosted(churn_spec(2, 720));
    join(match);
    SimulatedPlayer& paused = join(match, clean, {.catch_up_ticks_max = 10});
    match.run_for(1s);
    paused.paused = true;
    EXPECT_EQ(ticks_in(match, pause), pause * 60 / 1s);
    const std::uint64_t before = paused.client.confirmed()->tick();
    paused.paused = false;
    match.run_for(10ms);
    EXPECT_LE(paused.client.confirmed()->tick(), before + 10);
    EXPECT_EQ(finish(match), "");
  }
}

TEST(ReportedFaults, AClockThatRunsFastOrSlowStaysWithTheServer) {
  for (const double speed : {0.9, 1.05, 2.0}) {
    auto match = hosted(churn_spec(2, 500));
    join(match);
    SimulatedPlayer& skewed = join(match);
    skewed.clock_speed = speed;
    match.run_for(1s);
    EXPECT_EQ(ticks_in(match, 6s), 360);
    EXPECT_NEAR(static_cast<double>(skewed.client.shown()->tick()),
                static_cast<double>(match.server()->tick()), 16);
    EXPECT_EQ(finish(match), "");
    EXPECT_EQ(match.server()->counters().refused_peers, 0);
  }
}

TEST(ReportedFaults, ABurstOfInputsIsNotFannedOut) {
  auto match = hosted(churn_spec(2, 400));
  const SimulatedPlayer& bystander = join(match);
  SimulatedPlayer& flooder = join(match);
  flooder.frame_period = 1ms;
  int refused = 0;
  flooder.after_update = [&](Client& client) {
    client.hold(Input::of(1 + refused % 50));
    for (int i = 0; i < 5; ++i) refused += client.act(Input::of(i)) ? 0 : 1;
  };
  EXPECT_EQ(finish(match), "");
  EXPECT_GT(refused, 20'000);
  EXPECT_LT(bystander.client.stats().bytes_received / 400, 200);
  EXPECT_EQ(match.server()->counters().refused_peers, 0);
}

TEST(ReportedFaults, AReconnectWithAStaleIdentityIsRefusedByName) {
  auto old_match = hosted(churn_spec(1, 0));
  SimulatedPlayer& veteran = join(old_match);
  old_match.run_for(1s);

  MatchSpec spec = churn_spec(1, 120);
  spec.id = "newer";
  auto match = hosted(spec);
  const SimulatedPlayer& holder = join(match);
  match.run_for(500ms);
  const SimulatedPlayer& with_old_ticket = join(match, clean, {.ticket = veteran.client.ticket()});
  SimulatedPlayer& from_old_match = join(match);
  from_old_match.client = std::move(veteran.client);
  from_old_match.client.disconnected(match.now());
  match.server()->disconnect(match.now(), 999);
  match.server()->handle_message(match.now(), 999, Bytes(16));
  ASSERT_TRUE(match.run_to_end(10s));
  EXPECT_THAT(refusal(with_old_ticket), HasSubstr("all 1 seats are taken"));
  EXPECT_THAT(refusal(from_old_match), HasSubstr("is over; the room now holds newer"));
  EXPECT_EQ(holder.client.phase(), ClientPhase::ended);
}

}  // namespace
}  // namespace carom::fixtures
