// Impacts that involve more than two bodies at once, and groups that would go on colliding for ever.
#include <algorithm>

#include "carom/game.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

// Touching disks at x = 0, 1, 2 and so on, after the given ones.
WorldDef row_after(std::vector<DiskDef> strikers, int count) {
  WorldDef scene{.disks = std::move(strikers)};
  for (int i = 0; i < count; ++i) scene.disks.push_back(ball({1.0 * i, 0}));
  return scene;
}

TEST_P(InAnyFrame, NewtonsCradleSendsOutOneDisk) {
  const Trial run = trial(row_after({ball({-2, 0}, {1, 0})}, 5)).run(3);
  for (DiskId i = 0; i < 5; ++i) EXPECT_THAT(run.position(i), IsAbout({i - 1.0, 0}, 1e-5)) << i;
  EXPECT_THAT(run.position(5), IsAbout({6, 0}, 1e-5));
}

TEST_P(InAnyFrame, NewtonsCradleSendsOutAsManyAsCameIn) {
  const Trial run = trial(row_after({ball({-3, 0}, {1, 0}), ball({-2, 0}, {1, 0})}, 3)).run(3);
  for (DiskId i = 0; i < 5; ++i) EXPECT_THAT(run.velocity(i), IsAbout({i < 3 ? 0.0 : 1.0, 0}, 1e-5)) << i;
}

TEST(Simultaneous, AnImpulseCrossesALongRowAtOnce) {
  Trial run{row_after({ball({-1, 0}, {1, 0})}, 200)};
  EXPECT_EQ(run.step().disk(200).velocity, vec(1, 0));
  EXPECT_EQ(run.energy(), 0.5);
}

TEST_P(InAnyFrame, ARowStruckFromBothEndsReturnsBothStrikers) {
  const Trial run = trial(row_after({ball({-2, 0}, {2, 0}), ball({4, 0}, {-2, 0})}, 3)).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({-2, 0}, 1e-5));
  EXPECT_THAT(run.velocity(1), IsAbout({2, 0}, 1e-5));
}

TEST_P(InAnyFrame, AnInelasticRowMovesOffAsOne) {
  WorldDef scene = row_after({ball({-2, 0}, {6, 0})}, 5);
  scene.restitution = 0_fx;
  const Trial run = trial(scene).run(0.5);
  for (DiskId i = 0; i < 6; ++i) EXPECT_THAT(run.velocity(i), IsAbout({1, 0}, 1e-5)) << i;
}

TEST_P(InAnyFrame, TwoTouchingDisksShareAHit) {
  struct Row {
    double restitution, back, on, aside;
  };
  for (const Row& row : {Row{1, -1, 3, root3}, Row{0, 2, 1.5, root3 / 2}}) {
    const Trial run = trial({.restitution = fixed(row.restitution),
                             .disks = {ball({0, 0.5}), ball({-3.03, 0}, {5, 0}), ball({0, -0.5})}})
                          .run(1);
    EXPECT_THAT(run.velocity(0), IsAbout({row.on, row.aside}, 1e-5));
    EXPECT_THAT(run.velocity(1), IsAbout({row.back, 0}, 1e-5));
    EXPECT_THAT(run.velocity(2), IsAbout({row.on, -row.aside}, 1e-5));
  }
}

// Breaks a shuffled rack dead centre, and compares each disk with its mirror image.
void expect_symmetric_break(const Frame& frame, Fixed restitution, Fixed friction) {
  std::vector<Point> rack;
  for (int row = 0; row < 5; ++row) {
    for (int across = -row; across <= row; across += 2) rack.push_back({row * root3 / 2, across / 2.0});
  }
  Random random{frame.tick_rate};
  for (std::size_t left = rack.size(); left > 1; --left) std::swap(rack[left - 1], rack[random.below(left)]);
  WorldDef scene{.restitution = restitution, .friction = friction};
  for (const Point& place : rack) scene.disks.push_back(ball(place));
  scene.disks.push_back(ball({-2, 0}, {10, 0}));

  const Trial run = Trial{scene, frame}.run(0.2);
  for (DiskId i = 0; i < rack.size(); ++i) {
    const auto twin =
        static_cast<DiskId>(std::ranges::find(rack, Point{rack[i].x, -rack[i].y}) - rack.begin());
    EXPECT_THAT(run.velocity(twin), IsNear({run.velocity(i).x, -run.velocity(i).y}, 1e-4)) << rack[i];
  }
  EXPECT_GT(run.world().impacts().disk, 8U);
  if (restitution == 1_fx && friction == 0_fx) {
    EXPECT_NEAR(run.energy(), 50, 1e-6);
  }
}

TEST_P(InAnyFrame, ACentredBreakIsSymmetric) { expect_symmetric_break(GetParam(), 1_fx, 0_fx); }
TEST_P(InAnyFrame, ACentredBreakIsSymmetricWithLoss) { expect_symmetric_break(GetParam(), 0.9_fx, 0_fx); }
TEST_P(InAnyFrame, ACentredBreakIsSymmetricWithFriction) {
  expect_symmetric_break(GetParam(), 0.95_fx, 0.05_fx);
}

TEST_P(InAnyFrame, ABallFrozenOnACushionUsesTheCushionsRestitution) {
  WorldDef scene{.disks = {ball({0, 3}, {0, -4}), ball({0, 0.5})}, .walls = {floor_wall()}};
  scene.walls[0].restitution = 0.5_fx;
  const Trial run = trial(scene).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({0, 2}, 1e-5));
  EXPECT_THAT(run.velocity(1), IsAbout({0, 0}, 1e-5));
}

TEST_P(InAnyFrame, EachContactOfACornerKeepsItsOwnRestitution) {
  WorldDef scene{.disks = {ball({3, 3}, {-4, -4})}, .walls = {floor_wall(), line({0, 0}, {0, 9})}};
  scene.walls[0].restitution = 0.25_fx;
  EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({4, 1}, 1e-5));
}

TEST_P(InAnyFrame, InelasticCollapseEndsAtRest) {
  const Trial run =
      trial({.restitution = 0.05_fx, .disks = {ball({-1.5, 0}, {1, 0}), ball({0, 0}), ball({2, 0}, {-1, 0})}})
          .run(2);
  for (DiskId i = 0; i < 3; ++i) EXPECT_THAT(run.position(i), IsNear({i - 5.0 / 6, 0}, 0.01)) << i;
}

TEST_P(InAnyFrame, ADiskSlidesFreelyAlongAChannelOfItsOwnWidth) {
  const Trial run =
      trial({.disks = {ball({0, 0.5}, {3, 0})}, .walls = {floor_wall(), line({-50, 1}, {50, 1})}}).run(2);
  EXPECT_THAT(run.position(0), IsNear({6, 0.5}, 1e-4));
}

TEST_P(InAnyFrame, AJammedRowNeitherEscapesNorGainsEnergy) {
  WorldDef scene{.walls = {pen(3, 1)}};
  for (int i = 0; i < 3; ++i)
    scene.disks.push_back(ball({i + 0.5, 0.5}, {i == 0 ? 7.0 : 0.0, i == 2 ? 3.0 : 0.0}));
  const Trial run = trial(scene).step(10);
  for (DiskId i = 0; i < 3; ++i) EXPECT_THAT(run.position(i), IsNear({i + 0.5, 0.5}, 0.01)) << i;
  EXPECT_LE(run.energy(), 29 + 1e-5);
}

TEST_P(InAnyFrame, ANarrowWedgeTurnsAnElasticDiskBack) {
  const WallDef wedge{.points = {vec(0, 1), vec(40, 0), vec(0, -1)}};
  const Trial run = trial({.disks = {ball({0, 0.1}, {30, 0})}, .walls = {wedge}}).run(2);
  EXPECT_LT(run.velocity(0).x, -29);
  EXPECT_NEAR(run.energy(), 450, 1e-4);
}

TEST(Simultaneous, RunningOutOfImpactsIsReportedAndHarmless) {
  // A gap of 0.001 at this speed would take ten million bounces a tick.
  Trial run{{.tick_rate = 10, .disks = {ball({0.5005, 5}, {100'000, 0})}, .walls = {pen(1.001, 10)}}};
  const World start = run.world();
  ASSERT_THAT(run.step().events(EventKind::jam), Not(IsEmpty()));
  EXPECT_EQ(run.events(EventKind::jam)[0].disk, 0U);
  EXPECT_THAT(run.position(0), IsNear({0.5, 5}, 0.01));
  EXPECT_LE(run.world().energy(), start.energy() + start.energy_tolerance());
}

TEST(Simultaneous, AJamLeavesOtherGroupsExact) {
  Trial run{{.tick_rate = 10,
             .disks = {ball({0.5005, 5}, {100'000, 0}), ball({10, 0}, {20, 0}), ball({12.5, 0})},
             .walls = {pen(1.001, 10)}}};
  EXPECT_EQ(run.step().disk(2).velocity, vec(20, 0));
  EXPECT_THAT(run.position(2), IsNear({13, 0}));
}

TEST(Simultaneous, TooManyDisksForTheirBoxStayInsideIt) {
  WorldDef scene{.walls = {pen(3, 3)}};
  for (int i = 0; i < 16; ++i)
    scene.disks.push_back(ball({0.6 + 0.6 * (i % 4), 0.6 + 0.6 * (i >> 2)}, {i - 8.0, 1}));
  Trial run{scene};
  const double energy = run.energy();
  EXPECT_THAT(run.step(6).world(), StaysInside(scene.walls[0].points));
  EXPECT_LE(run.energy(), energy + 1e-5);
}

}  // namespace
}  // namespace carom::testing
