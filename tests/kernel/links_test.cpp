// Rods and ropes.
#include <cmath>

#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

WorldDef hanging(const DiskDef& bob, std::optional<Fixed> length, bool rope) {
  return {.gravity = vec(0, -10), .disks = {bob}, .links = {{.length = length, .rope = rope}}};
}

TEST_P(InAnyFrame, APendulumKeepsItsLengthPeriodAndSwing) {
  for (const bool rope : {false, true}) {
    Trial run = trial(hanging(ball({-3, -4}), {}, rope));
    const double period = 4.5607;  // For a length of 5 and this amplitude.
    EXPECT_THAT(run.run(period / 2).position(0), IsNear({3, -4}, 0.1));
    EXPECT_THAT(run.run(period * 2.5).position(0), IsNear({-3, -4}, 0.25));
    EXPECT_NEAR(norm(run.position(0)), 5, 0.01);
  }
}

TEST_P(InAnyFrame, ASlackRopeDoesNothingUntilItIsTaut) {
  WorldDef scene = hanging(ball({0, 1}), 3_fx, true);
  scene.restitution = 0_fx;
  Trial run = trial(scene);
  EXPECT_THAT(run.run(0.5).position(0), IsAbout({0, -0.25}));
  EXPECT_THAT(run.run(4).position(0), IsNear({0, -3}, 0.02));
}

TEST_P(InUprightFrames, ARodAlsoPushes) {
  EXPECT_THAT(trial(hanging(ball({0, 2}), {}, false)).run(2).position(0), IsNear({0, 2}, 0.01));
}

TEST_P(InAnyFrame, ARodOfAnotherLengthPullsItsDisksThereByInverseMass) {
  const Trial run =
      trial({.disks = {ball({0, 0}), ball({6, 0}, {}, 0.5, 3)}, .links = {{.other = 1, .length = 2_fx}}})
          .run(3);
  EXPECT_THAT(run.position(0), IsNear({3, 0}, 0.02));
  EXPECT_THAT(run.position(1), IsNear({5, 0}, 0.02));
}

TEST_P(InAnyFrame, ADumbbellKeepsItsMomentumAndGoesOnTurning) {
  Trial run = trial({.disks = {ball({-1, 0}, {1, -2}), ball({1, 0}, {1, 2})}, .links = {{.other = 1}}});
  const World start = run.world();
  EXPECT_THAT(run.run(5).world(), ConservesMomentumOf(start));
  EXPECT_NEAR(norm(run.position(0) - run.position(1)), 2, 0.02);
  EXPECT_NEAR(norm(run.velocity(0) - run.velocity(1)), 4, 0.2);
}

TEST_P(InAnyFrame, AChainHoldsAHeavyWeight) {
  WorldDef scene{.gravity = vec(0, -10), .restitution = 0_fx, .links = {LinkDef{}}};
  for (DiskId i = 0; i < 5; ++i) {
    scene.disks.push_back(ball({0, -1.0 - i}, {}, 0.2, i == 4 ? 100 : 1));
    if (i > 0) scene.links.push_back({.disk = i - 1, .other = i});
  }
  EXPECT_THAT(trial(scene).run(3).position(4), IsNear({0, -5}, 0.05));
}

TEST(Links, ALongRopeThatIsDroppedKeepsItsLength) {
  constexpr DiskId count = 30;
  WorldDef scene{.tick_rate = 60, .gravity = vec(0, -10), .restitution = 0_fx, .links = {LinkDef{}}};
  for (DiskId i = 0; i < count; ++i) {
    scene.disks.push_back(ball({0.1 * (i + 1), 0}, {}, 0.02));
    if (i > 0) scene.links.push_back({.disk = i - 1, .other = i, .rope = true});
  }
  Trial run{scene};
  for (int second = 0; second < 20; ++second) EXPECT_LT(norm(run.run(1).position(count - 1)), 3.1) << second;
}

TEST(Links, AWhirledDiskKeepsItsSpeed) {
  Trial run{{.tick_rate = 60, .disks = {ball({1, 0}, {0, 12}, 0.1)}, .links = {LinkDef{}}}};
  const double speed = norm(run.run(0.1).velocity(0));
  EXPECT_NEAR(speed, 12, 0.3);
  EXPECT_NEAR(norm(run.run(10).velocity(0)), speed, 0.05);
}

TEST_P(InAnyFrame, AHitOnALinkedDiskMovesBoth) {
  const WorldDef scene{.restitution = 0_fx,
                       .disks = {ball({0, 0}), ball({2, 0}), ball({-10, 0}, {6, 0})},
                       .links = {{.other = 1}}};
  const Trial run = trial(scene).run(2);
  EXPECT_THAT(run.velocity(1), IsNear({2, 0}, 0.01));
  EXPECT_NEAR(norm(run.position(0) - run.position(1)), 2, 0.01);
}

TEST_P(InAnyFrame, ALinkCannotPullADiskThroughAWall) {
  const WorldDef scene{
      .disks = {ball({0, 2})}, .walls = {floor_wall()}, .links = {{.anchor = vec(0, -5), .length = 1_fx}}};
  EXPECT_GT(trial(scene).run(2).position(0).y, 0);
}

TEST(Links, AreNumberedListedAndRemoved) {
  Trial run{{.disks = {ball({0, 0}), ball({3, 4}), ball({9, 0})}, .links = {{.other = 1}}}};
  run.apply(AddLink{{.disk = 1, .other = 2}}).apply(AddLink{{.disk = 2, .anchor = vec(9, 2), .rope = true}});
  ASSERT_THAT(run.world().links(), SizeIs(3));
  EXPECT_EQ(run.world().links()[0].definition.length, 5_fx);

  run.apply(RemoveLink{0}).apply(RemoveDisk{1});
  ASSERT_THAT(run.world().links(), SizeIs(1));
  EXPECT_EQ(run.world().links()[0].id, 2U);
  EXPECT_EQ(run.world().next_link_id(), 3U);
}

TEST(Links, CuttingOneDropsWhatSleptOnIt) {
  Trial run{hanging(ball({0, -2}), {}, true)};
  EXPECT_THAT(run.run(3).world(), IsAtRest());
  EXPECT_NEAR(run.apply(RemoveLink{0}).run(1).position(0).y, -7, 0.02);
}

TEST(Links, APocketedDiskPullsOnNothing) {
  Trial run{{.disks = {ball({0, 0}, {4, 0}), ball({-3, 0}, {4, 0})},
             .pockets = {{vec(2, 0), 1_fx, 2}},
             .links = {{.other = 1}}}};
  run.apply(ChangeDisk{.layers = 2}).run(3);
  EXPECT_FALSE(run.disk(0).in_play);
  EXPECT_THAT(run.position(1), IsNear({9, 0}, 0.01));
}

}  // namespace
}  // namespace carom::testing
