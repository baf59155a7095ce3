// The game interface, the self-check and the stock games.
#include "carom/check.hpp"
#include "carom/games/eight_ball.hpp"
#include "carom/games/football.hpp"
#include "carom/match/steering.hpp"
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

struct Everything {
  std::int16_t small = 0;
  std::uint64_t large = 0;
  std::string text;
  std::vector<std::optional<Vec>> places;
  Command command;

  bool operator==(const Everything&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(small), CAROM_FIELD(large), CAROM_FIELD(text), CAROM_FIELD(places), CAROM_FIELD(command);
  }
};

TEST(Packing, GivesBackWhatWentInAndRefusesAnythingElse) {
  const Everything value{
      INT16_MIN, UINT64_MAX, "caf\xC3\xA9", {{}, Vec{-Fixed::max(), 0.5_fx}}, SetMask{{PartKind::arc, 3}, 7}};
  Bytes bytes = pack(value);
  EXPECT_EQ(unpack<Everything>(bytes), value);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(unpack<Everything>(std::span{bytes}.first(size)));
  bytes.emplace_back();
  EXPECT_FALSE(unpack<Everything>(bytes));
  EXPECT_FALSE(unpack<std::uint8_t>(pack(256)));
  EXPECT_FALSE(unpack<bool>(pack(2)));
  EXPECT_FALSE(unpack<std::vector<int>>(pack(std::uint64_t{1} << 40)));
  EXPECT_FALSE(unpack<Command>(pack(99)));
  EXPECT_EQ(pack(std::array{-1, 300}), (Bytes{std::byte{0x01}, std::byte{0xD8}, std::byte{0x04}}));
  EXPECT_THAT(Input::from_bytes(Bytes(64)).error().text(), HasSubstr("at most 63 bytes"));
}

TEST(SelfCheck, NamesTheFirstStateThatDependsOnAForgottenMember) {
  struct Forgetful : Game {
    int streak = 0;  // Not in fields().
    int score = 0;
    void before_step(Controls& controls) override { score += controls.world().tick() >= 40 ? ++streak : 0; }
    void fields(Fields& visit) override { visit("score", score); }
  };
  const GameType type = game_type<Forgetful>("forgetful", "1", box_scene());
  EXPECT_THAT(problem(self_check(type, setup_for(type, 2), 100)),
              HasSubstr("tick 40: game.score is 1, but 2 after a rollback"));
  EXPECT_EQ(problem(self_check(churn(), setup_for(churn(), 3), 300)), "");
}

TEST(SelfCheck, NamesTheDiskThatAForgottenMemberMoves) {
  struct Impatient : Game {
    bool served = false;  // Not in fields().
    void before_step(Controls& controls) override {
      if (!std::exchange(served, true))
        controls.apply(ChangeDisk{.disk = 3, .impulse = Vec{1_fx, 0_fx}}).value();
    }
  };
  const GameType type = game_type<Impatient>("impatient", "1", box_scene());
  EXPECT_THAT(problem(self_check(type, setup_for(type, 1), 100)),
              testing::ContainsRegex("tick 0: .* of disk 3 is"));
}

TEST(StockGames, PassTheSelfCheck) {
  GameSetup steering = setup_for(steering_game(), 2);
  steering.scene = box_scene();
  EXPECT_EQ(problem(self_check(steering_game(), steering, 60)), "");
  EXPECT_EQ(problem(self_check(EightBall::type(), setup_for(EightBall::type(), 2), 1500)), "");
  EXPECT_EQ(problem(self_check(Football::type(), setup_for(Football::type(), 6), 400)), "");
}

TEST(Steering, PlaysTheScenesCommandsAndPushesTheSeatsDisk) {
  GameSetup setup = setup_for(steering_game(), 2);
  setup.scene = R"({"tick_rate": 10, "commands": [{"tick": 2, "disk": 0, "velocity": [0, 4]}],
                    "disks": [{"position": [0, 0], "radius": 1}, {"position": [9, 0], "radius": 2, "mass": 5}]})";
  Simulation simulation = start_simulation(steering_game(), setup).value();
  const std::array inputs{SeatInput{true}, SeatInput{true, steering_input(500, INT32_MIN)}};
  for (int tick = 0; tick < 10; ++tick) simulation.step(inputs);
  EXPECT_EQ(simulation.world().disk(0)->velocity, (Vec{0_fx, 4_fx}));
  EXPECT_EQ(simulation.world().disk(1)->velocity, (Vec{30_fx, -60_fx}));
}

class Table : public testing::Test {
 protected:
  using Foul = EightBall::Foul;
  static constexpr Vec up{0_fx, 1_fx};
  static constexpr Vec before_side_pocket{1.27_fx, 1.1_fx};

  // Leaves just these balls on the table, with seat 0 to play from below the side pocket.
  void arrange(std::optional<Seat> solids, const std::map<DiskId, Vec>& balls) {
    World world = simulation.world();
    for (DiskId ball = 1; ball < 16; ++ball) {
      const Vec pocket = world.layout().pockets[0].position;
      world.apply(ChangeDisk{.disk = ball, .position = balls.contains(ball) ? balls.at(ball) : pocket})
          .value();
      world.step();
    }
    world.apply(ChangeDisk{.disk = 0, .position = Vec{1.27_fx, 0.8_fx}}).value();
    Bytes state = pack(EightBall::State{.breaking = false, .ball_in_hand = false, .solids = solids});
    state.resize(state.size() + 4);  // An empty tally.
    simulation.restore(world, state).value();
  }

  // Returns the rejection, if there is one.
  std::string shoot(Seat seat, const EightBall::Shot& shot) {
    std::array inputs{SeatInput{true}, SeatInput{true}};
    inputs.at(seat).action = Input::of(shot);
    simulation.step(inputs);
    if (!simulation.rejections().empty()) return simulation.rejections()[0].reason;
    inputs.at(seat).action = {};
    while (state().rolling) simulation.step(inputs);
    simulation.step(inputs);
    return "";
  }

  void pot() { ASSERT_EQ(shoot(0, {up, 1.5_fx, {0_fx, -0.5_fx}}), ""); }
  const EightBall::State& state() { return dynamic_cast<const EightBall&>(simulation.game()).state(); }

  Simulation simulation = start_simulation(EightBall::type(), setup_for(EightBall::type(), 2)).value();
};

TEST_F(Table, RejectsAShotThatIsNotAllowed) {
  EXPECT_EQ(shoot(1, {up, 1_fx}), "it is not your turn");
  EXPECT_THAT(shoot(0, {up, 13_fx}), HasSubstr("speed"));
  EXPECT_THAT(shoot(0, {{}, 1_fx}), HasSubstr("direction"));
  EXPECT_THAT(shoot(0, {up, 1_fx, {0.7_fx, 0_fx}}), HasSubstr("tip"));
  EXPECT_THAT(shoot(0, {up, 1_fx, {}, Vec{1_fx, 0.5_fx}}), HasSubstr("head string"));
  EXPECT_THAT(shoot(0, {up, 1_fx, {}, Vec{0.5_fx, 5_fx}}), HasSubstr("on the table"));
  EXPECT_EQ(state().shots, 0);
  EXPECT_TRUE(simulation.waiting());
}

TEST_F(Table, APotOnAnOpenTableGivesTheGroupAndAnotherShot) {
  arrange({}, {{9, before_side_pocket}, {1, {0.3_fx, 0.3_fx}}, {8, {2_fx, 0.3_fx}}});
  pot();
  EXPECT_EQ(state().foul, Foul::none);
  EXPECT_EQ(state().solids, 1);
  EXPECT_EQ(state().turn, 0);
  EXPECT_THAT(shoot(0, {up, 1_fx, {}, Vec{1_fx, 0.5_fx}}), HasSubstr("do not have ball in hand"));
}

TEST_F(Table, EachFoulGivesTheOpponentBallInHand) {
  const std::map<DiskId, Vec> balls{{1, {1.47_fx, 0.8_fx}}, {9, {1.07_fx, 0.8_fx}}, {8, {2_fx, 0.3_fx}}};
  const std::vector<std::pair<EightBall::Shot, Foul>> shots{{{up, 1_fx}, Foul::scratch},
                                                            {{-up, 0.1_fx}, Foul::no_contact},
                                                            {{{-1_fx, 0_fx}, 1_fx}, Foul::wrong_ball_first},
                                                            {{{1_fx, 0_fx}, 0.35_fx}, Foul::no_cushion}};
  for (const auto& [shot, foul] : shots) {
    arrange(0, balls);
    ASSERT_EQ(shoot(0, shot), "");
    EXPECT_STREQ(to_string(state().foul), to_string(foul));
    EXPECT_EQ(state().turn, 1);
    EXPECT_TRUE(state().ball_in_hand);
    EXPECT_TRUE(simulation.world().disk(0)->in_play);
  }
}

TEST_F(Table, TheBlackWinsAfterTheGroup) {
  arrange(0, {{8, before_side_pocket}, {9, {0.3_fx, 0.3_fx}}});
  pot();
  EXPECT_EQ(simulation.game().result(), R"({"winner":0,"shots":1})");
}

TEST_F(Table, TheBlackLosesBeforeIt) {
  arrange(0, {{8, before_side_pocket}, {1, {0.3_fx, 0.3_fx}}});
  pot();
  EXPECT_EQ(state().winner, 1);
}

TEST(EightBall, ScriptedPlayersFinishAGameOverALossyNetwork) {
  const GameType game = EightBall::type();
  auto match = SimulatedMatch::create({"pool", setup_for(game, 2, 3)}, {game}, 1).value();
  for (int i = 0; i < 2; ++i)
    join(match, lossy, {.games = {game}, .prediction_ticks_max = 0}).frame_period = 100ms;
  match.run_to_end(1200s);
  EXPECT_EQ(problem(match.check_agreement(game)), "");
  EXPECT_THAT(match.server()->outcome()->text, HasSubstr("winner"));
}

TEST(Football, APlayerWhoDribblesAtGoalScoresAndOneWhoLeavesIsRemoved) {
  Simulation simulation = start_simulation(Football::type(), setup_for(Football::type(), 2)).value();
  const auto& game = dynamic_cast<const Football&>(simulation.game());
  std::array inputs{SeatInput{true}, SeatInput{true}};
  simulation.step(inputs);
  EXPECT_EQ(simulation.world().disk_count(), 3);
  inputs[1] = {};
  for (Random random{1}; !game.result();) {
    game.play(simulation.world(), 0, random, inputs[0]);
    simulation.step(inputs);
  }
  EXPECT_EQ(simulation.world().disk_count(), 2);
  EXPECT_EQ(game.score()[0], 5);
  EXPECT_THAT(*game.result(), HasSubstr(R"({"score":[5,)"));
}

TEST(Football, TwentyTwoPlayOverALossyNetwork) {
  const GameType game = Football::type();
  GameSetup setup = setup_for(game, 22);
  setup.options = "3";
  auto match = SimulatedMatch::create({"football", setup}, {game}, 1).value();
  for (std::uint32_t i = 0; i < 22; ++i)
    join(match, lossy, {.games = {game}, .prediction_ticks_max = i < 2 ? 8U : 0U});
  EXPECT_EQ(finish(match, game), "");
  EXPECT_EQ(match.server()->tick(), 180);
  EXPECT_EQ(match.server()->simulation()->world().disk_count(), 23);
  EXPECT_THAT(start_simulation(game, setup_for(game, 23)).error().text(),
              HasSubstr("is for 1 to 22, not 23"));
}

TEST(StockGames, KeepTheirOwnPropertiesAndThePhysics) {
  for (const GameType& game : {EightBall::type(), Football::type()}) {
    const CheckReport report = check_game(game, setup_for(game, 2), {.runs = 1, .max_ticks = 1200}).value();
    EXPECT_EQ(report.failure ? report.failure->violation.text() : "", "");
  }
}

}  // namespace
}  // namespace carom::fixtures
