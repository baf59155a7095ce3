// Casts, regions and overlap.
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "bench_scenes.hpp"
#include "carom/testing/generators.hpp"
#include "carom/trig.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

World world_of(const WorldDef& scene) { return World::create(scene).value(); }

TEST(Casts, MeetEachSolidKindOfPart) {
  using enum PartKind;
  const std::pair<PartKind, WorldDef> targets[] = {
      {disk, {.disks = {ball({5, 0}, {}, 1)}}},
      {wall, {.walls = {line({4, -1}, {4, 1})}}},
      {arc, {.arcs = {{vec(1, 0), 3_fx, -1_fx, 1_fx}}}},
      {bumper, {.bumpers = {{vec(6, 0), 2_fx}}}},
      {paddle, {.paddles = {{vec(4.5, -2), 0.5_fx, vec(0, 0), vec(4, 0), pi / 2}}}},
  };
  for (const auto& [kind, scene] : targets) {
    for (const double radius : {0.0, 0.5}) {
      const auto hit = world_of(scene).cast({vec(0, 0), vec(10, 0), fixed(radius)}).value();
      ASSERT_TRUE(hit) << to_string(kind);
      EXPECT_EQ(hit->part, (Part{kind, 0}));
      EXPECT_NEAR(hit->fraction.to_double(), (4 - radius) / 10, 1e-6);
      EXPECT_THAT(point(hit->position), IsNear({4 - radius, 0}));
      EXPECT_THAT(point(hit->normal), IsNear({-1, 0}));
    }
    EXPECT_FALSE(world_of(scene).cast({vec(0, 0), vec(3.9, 0)}).value()) << to_string(kind);
  }
}

TEST(Casts, PassPocketsSensorsOtherLayersAndWhatTheyStartIn) {
  WorldDef scene{.disks = {ball({0, 0}), ball({2, 0}), ball({4, 0}), ball({8, 0})},
                 .walls = {{.points = {vec(5, -1), vec(5, 1)}, .mask = 2}},
                 .pockets = {{vec(6, 0), 0.5_fx}},
                 .sensors = {{{vec(6, 0)}, 0.5_fx}}};
  scene.disks[2].layers = 2;
  const auto hit =
      world_of(scene).cast({.from = vec(0, 0), .to = vec(20, 0), .layers = 1, .ignore = 1}).value();
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->part, (Part{PartKind::disk, 3}));
}

TEST(Casts, OfNoLengthOrAcrossTheWholeRangeAreAnswered) {
  const World world = world_of({.disks = {ball({0, 0}, {}, 0.001)}});
  EXPECT_FALSE(world.cast({vec(1, 1), vec(1, 1)}).value());
  const auto hit = world.cast({vec(-2e6, -2e6), vec(2e6, 2e6)}).value();
  ASSERT_TRUE(hit);
  EXPECT_THAT(point(hit->position), IsNear({0, 0}, 0.01));
}

TEST(Casts, AnAimLineShowsWhereTheShotWillStrike) {
  Trial run{{.disks = {ball({0, 0}), ball({7, 2.6}), ball({12, 4})}}};
  const auto aim =
      run.world().cast({.from = vec(0, 0), .to = vec(30, 10), .radius = 0.5_fx, .ignore = 0}).value();
  ASSERT_TRUE(aim);
  const Event impact = run.apply(ChangeDisk{.velocity = vec(9, 3)}).run(1).events(EventKind::impact).at(0);
  EXPECT_EQ(impact.other, aim->part);
  EXPECT_THAT(point(impact.position), IsNear(point(aim->position)));
  EXPECT_THAT(point(impact.normal), IsNear(point(aim->normal)));
}

TEST(Regions, ListTheDisksThatOverlapThemById) {
  WorldDef scene{.disks = {ball({2.4, 0}), ball({2.4, 2.4}), ball({0, 0}), ball({0, 2.6}), ball({-1, -1})}};
  scene.disks[4].layers = 2;
  const World world = world_of(scene);
  EXPECT_THAT(world.disks_in_circle(vec(0, 0), 2_fx).value(), ElementsAre(0, 2, 4));
  EXPECT_THAT(world.disks_in_box(vec(-2, -2), vec(2, 2)).value(), ElementsAre(0, 2, 4));
  EXPECT_THAT(world.disks_in_box(vec(-2, -2), vec(2.1, 2.05), 1).value(), ElementsAre(0, 1, 2));
  EXPECT_THAT(world.disks_in_circle(vec(0.1, 0), 0_fx).value(), ElementsAre(2));
  EXPECT_THAT(world.disks_in_circle(vec(0, 0), limits::coordinate_max, 2).value(), ElementsAre(4));
}

TEST(Regions, SeeCommandsAtOnce) {
  World world = world_of({.disks = {ball({0, 0}), ball({1.5, 0})}});
  EXPECT_THAT(world.disks_in_circle(vec(0, 0), 2_fx).value(), ElementsAre(0, 1));
  world.apply(ChangeDisk{.position = vec(50, 0)}).value();
  world.remove_disk(1).value();
  world.add_disk(ball({0, 1})).value();
  EXPECT_THAT(world.disks_in_circle(vec(0, 0), 2_fx).value(), ElementsAre(2));
  EXPECT_EQ(world.cast({vec(40, 0), vec(60, 0)}).value().value().part, (Part{PartKind::disk, 0}));
}

TEST(Overlap, IsTheDeepestAmongBodiesThatMeet) {
  WorldDef scene{.disks = {ball({0, 3}), ball({0.9, 3}), ball({5, 0.3})}};
  EXPECT_NEAR(world_of(scene).worst_overlap().to_double(), 0.1, 1e-8);
  scene.walls = {floor_wall()};
  EXPECT_NEAR(world_of(scene).worst_overlap().to_double(), 0.2, 1e-8);
  scene.walls[0].mask = scene.disks[0].mask = 0;
  EXPECT_EQ(world_of(scene).worst_overlap(), 0_fx);
}

// How far along a cast first touches a disk, in floating point. Above 1 for a miss.
double fraction_to(const DiskState& disk, const Cast& cast) {
  const Point from = point(cast.from - disk.position);
  const Point path = point(cast.to - cast.from);
  const double reach = (disk.radius + cast.radius).to_double();
  const double spare = std::pow(reach * norm(path), 2) - std::pow(cross(from, path), 2);
  if (spare <= 0 || dot(from, path) >= 0 || norm(from) < disk.radius.to_double()) return 2;
  return std::max(0.0, (-dot(from, path) - std::sqrt(spare)) / dot(path, path));
}

RC_GTEST_PROP(Queries, AgreeWithTryingEveryDisk, ()) {
  static const World world = [] {
    WorldDef scene = scenes::mixed(900);
    scene.walls.clear();
    return Trial{scene}.run(0.5).world();
  }();
  const Cast cast{vec(24, 24) + *any_vec(40_fx), vec(20, 20) + *any_vec(400_fx), *any_fixed(0_fx, 3_fx)};

  double nearest = 2;
  std::vector<DiskId> touched;
  for (const DiskState& disk : world.disks()) {
    nearest = std::min(nearest, fraction_to(disk, cast));
    if (norm(point(disk.position - cast.from)) < (disk.radius + cast.radius).to_double())
      touched.push_back(disk.id);
  }
  RC_ASSERT(world.disks_in_circle(cast.from, cast.radius).value() == touched);
  const std::optional<CastHit> hit = world.cast(cast).value();
  RC_ASSERT(hit.has_value() == (nearest <= 1));
  if (hit) RC_ASSERT(std::abs(hit->fraction.to_double() - nearest) < 1e-6);
}

}  // namespace
}  // namespace carom::testing
