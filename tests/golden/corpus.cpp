#include "corpus.hpp"

#include <map>

#include "carom/trig.hpp"

namespace carom::golden {
namespace {

WallDef box(Fixed width, Fixed height) {
  return {.points = {{}, {width, 0_fx}, {width, height}, {0_fx, height}}, .closed = true};
}

// Disks on a square lattice in a box that fits it. `vary` finishes each one.
WorldDef lattice(int columns, int rows, Fixed spacing, const std::function<void(DiskDef&, Dice&)>& vary) {
  WorldDef world{.walls = {box(spacing * columns, spacing * rows)}};
  Dice dice;
  for (int i = 0; i < columns * rows; ++i) {
    DiskDef disk{.position = {spacing * (2 * (i % columns) + 1) / 2, spacing * (2 * (i / columns) + 1) / 2},
                 .radius = 0.5_fx};
    vary(disk, dice);
    world.disks.push_back(disk);
  }
  return world;
}

auto script(std::multimap<std::uint64_t, Command> timed) {
  return [timed = std::move(timed)](std::uint64_t tick) {
    std::vector<Command> commands;
    for (const auto& [when, command] : timed) {
      if (when == tick) commands.push_back(command);
    }
    return commands;
  };
}

void shake(DiskDef& disk, Dice& dice) { disk.velocity = dice.vector(8_fx); }

void vary_everything(DiskDef& disk, Dice& dice) {
  shake(disk, dice);
  disk.radius = dice.between(0.2_fx, 0.6_fx);
  disk.mass = dice.between(0.1_fx, 9_fx);
  disk.restitution = dice.between(0.5_fx, 1_fx);
  disk.friction = dice.between(0_fx, 0.5_fx);
  disk.spin = dice.between(-9_fx, 9_fx);
}

Run unequal_gas() {
  const auto vary = [](DiskDef& disk, Dice& dice) {
    shake(disk, dice);
    disk.mass = dice.between(0.1_fx, 9_fx);
  };
  return {"unequal_gas", lattice(7, 6, 1.3_fx, vary), 160};
}

Run large_gas() {
  Run run{"large_gas", lattice(100, 84, 1.6_fx, shake), 12};
  run.world.tick_rate = 60;
  return run;
}

Run large_heap() {
  Run run{"large_heap",
          lattice(100, 24, 1_fx,
                  [](DiskDef& disk, Dice& dice) { disk.radius = dice.between(0.49_fx, 0.505_fx); }),
          10};
  run.world.gravity = {0.5_fx, -10_fx};
  run.world.restitution = 0_fx;
  run.world.friction = 0.3_fx;
  return run;
}

// It settles, sleeps, and is woken by a blow and by a change of gravity.
Run heap() {
  Run run{"heap",
          lattice(5, 5, 1.05_fx,
                  [](DiskDef& disk, Dice& dice) {
                    disk.position += dice.vector(0.02_fx);
                    disk.mass = dice.between(1_fx, 20_fx);
                  }),
          400,
          script({{340, ChangeDisk{.disk = 22, .impulse = Vec{7_fx, -30_fx}}},
                  {370, SetGravity{{6_fx, -3_fx}}}})};
  run.world.tick_rate = 60;
  run.world.gravity = {0_fx, -10_fx};
  run.world.restitution = 0.1_fx;
  run.world.friction = 0.5_fx;
  run.world.solver_iterations = 12;
  return run;
}

void add_rack(WorldDef& world, Vec apex, Fixed radius, Fixed mass) {
  for (int row = 0; row < 5; ++row) {
    for (int k = 0; k <= row; ++k) {
      const Vec offset{radius * sqrt(3_fx) * row, radius * (2 * k - row)};
      world.disks.push_back({.position = apex + offset, .radius = radius, .mass = mass});
    }
  }
}

Run cloth() {
  WorldDef world{.restitution = 0.95_fx, .friction = 0.05_fx, .cloth = ClothDef{.rolling = 0.1_fx}};
  world.walls = {box(2.54_fx, 1.27_fx)};
  world.walls[0].restitution = 0.8_fx;
  world.walls[0].friction = 0.2_fx;
  for (const Vec corner : world.walls[0].points)
    world.pockets.push_back({.position = corner, .radius = 0.15_fx});
  world.disks = {{.position = {0.6_fx, 0.64_fx}, .radius = 0.028575_fx, .mass = 0.17_fx}};
  add_rack(world, {1.9_fx, 0.635_fx}, 0.028575_fx, 0.17_fx);
  return {"cloth", world, 300,
          script({{0, Strike{0, {1_fx, 0.001_fx}, 9_fx, {0.2_fx, -0.3_fx}}},
                  {200,
                   ChangeDisk{.position = Vec{0.3_fx, 0.3_fx}, .spin = 40_fx, .roll = Vec{90_fx, -90_fx}}}})};
}

// Simultaneous impacts and exact ties: a centred break, a cradle, and disks that meet at a point.
Run ties() {
  WorldDef world{.deceleration = 6_fx};
  world.disks = {{.position = {-3_fx, 0_fx}, .velocity = {30_fx, 0_fx}, .radius = 0.5_fx}};
  add_rack(world, {}, 0.5_fx, 1_fx);
  for (int i = 0; i < 5; ++i) world.disks.push_back({.position = {1_fx * i, 40_fx}, .radius = 0.5_fx});
  world.disks.push_back({.position = {-2_fx, 40_fx}, .velocity = {9_fx, 0_fx}, .radius = 0.5_fx});
  Vec spoke{2_fx, 0_fx};
  for (int i = 0; i < 4; ++i, spoke = perpendicular(spoke)) {
    world.disks.push_back(
        {.position = Vec{0_fx, -40_fx} + spoke, .velocity = -spoke * 4_fx, .radius = 0.5_fx});
  }
  return {"ties", world, 200};
}

Run pinball() {
  WorldDef world = lattice(4, 4, 3_fx, vary_everything);
  world.gravity = {0_fx, -9_fx};
  world.walls.push_back({.points = {{0_fx, 9_fx}, {2_fx, 8.7_fx}, {3_fx, 9_fx}}, .restitution = 0.6_fx});
  world.arcs = {{.position = {6_fx, 6_fx}, .radius = 5.9_fx, .start_angle = 0.9_fx, .end_angle = 2.2_fx},
                {.position = {9_fx, 3_fx}, .radius = 0.8_fx}};
  world.bumpers = {{.position = {6_fx, 6_fx}, .radius = 0.9_fx, .kick_speed = 14_fx},
                   {.position = {9_fx, 6_fx}, .radius = 0.7_fx, .friction = 0.4_fx}};
  world.pockets = {{.position = {11.5_fx, 0.5_fx}, .radius = 0.6_fx}};
  world.paddles = {{.position = {1_fx, 0.5_fx},
                    .radius = 0.2_fx,
                    .to = {4_fx, 0_fx},
                    .angle_min = 0_fx,
                    .angle_max = 0.8_fx},
                   {.position = {3_fx, 6_fx}, .radius = 0.6_fx, .velocity = {0.5_fx, -1_fx}}};
  world.sensors = {{.points = {{6_fx, 3_fx}}, .radius = 2_fx},
                   {.points = {{0_fx, 5_fx}, {12_fx, 5_fx}}},
                   {.points = {{7_fx, 0_fx}, {11_fx, 1_fx}, {9_fx, 4_fx}}, .radius = 0.1_fx}};
  return {"pinball", world, 300,
          script({{60, MovePaddle{.spin = 9_fx}},
                  {100, MovePaddle{.spin = -9_fx}},
                  {140,
                   MovePaddle{
                       .paddle = 1, .position = Vec{7_fx, 1_fx}, .angle = 1_fx, .velocity = Vec{0_fx, 2_fx}}},
                  {180, SetMask{{PartKind::bumper, 0}, 0}}})};
}

Run links() {
  WorldDef world = lattice(6, 2, 1.5_fx, vary_everything);
  world.gravity = {0_fx, -10_fx};
  world.walls = {{.points = {{-9_fx, -3_fx}, {20_fx, -3_fx}}}};
  world.links = {{.disk = 6, .anchor = {0_fx, 4_fx}}};
  for (DiskId disk = 7; disk < 12; ++disk)
    world.links.push_back({.disk = disk, .other = disk - 1, .rope = disk % 2 == 0});
  return {"links", world, 200,
          script({{50, AddLink{{.disk = 0, .other = 1, .length = 2_fx}}},
                  {120, RemoveLink{3}},
                  {150, RemoveDisk{10}}})};
}

// Disks come, go and change, with forces, damping, layers and overlaps.
Run churn() {
  const Vec middle{4_fx, 4_fx};
  WorldDef world = lattice(5, 5, 1.6_fx, [](DiskDef& disk, Dice& dice) {
    vary_everything(disk, dice);
    disk.damping = dice.between(0_fx, 1_fx);
    disk.force = dice.vector(3_fx);
    disk.layers = 1U << dice.next() % 2;
    disk.mask = dice.next() % 4 == 0 ? 1 : all_layers;
    disk.tag = dice.next();
  });
  return {"churn", world, 160,
          script({{10, AddDisk{{.position = middle, .radius = 1_fx, .mass = 5_fx}}},
                  {10, AddDisk{{.position = middle, .radius = 0.3_fx, .angle = 2_fx}}},
                  {30, RemoveDisk{3}},
                  {50, ChangeDisk{.disk = 4, .radius = 1.2_fx, .mass = 0.37_fx, .impulse = Vec{1_fx, 2_fx}}},
                  {90, ChangeDisk{.disk = 5, .velocity = Vec{50_fx, 3_fx}, .force = Vec{}, .damping = 0_fx}},
                  {100,
                   ChangeDisk{
                       .disk = 6, .restitution = 0_fx, .friction = 2_fx, .layers = 2, .mask = 2, .tag = 7}},
                  {110, AddDisk{{.position = middle, .velocity = {-9_fx, 4_fx}, .radius = 0.4_fx}}},
                  {130, RemoveDisk{25}}})};
}

// The ends of the ranges: a disk that leaves them, the fastest and smallest, the heaviest, and a jam.
Run extremes() {
  const Fixed far = 1'000'000_fx;
  WorldDef world{.tick_rate = 10};
  world.disks = {
      {.position = {far, -far}, .velocity = {100'000_fx, 0_fx}, .radius = 1_fx},
      {.position = {-far, far}, .velocity = {100'000_fx, 0_fx}, .radius = 0.001_fx, .mass = 0.001_fx},
      {.position = {-900'000_fx, 1'003'000_fx}, .radius = 10'000_fx, .mass = 1'000'000_fx},
      {.position = {2_fx, 0_fx}, .radius = 0.5_fx, .mass = 0.001_fx},
      {.position = {9_fx, 0_fx}, .velocity = {-1_fx, 0_fx}, .radius = 0.5_fx, .mass = 1'000'000_fx}};
  world.walls = {{.points = {{0_fx, -5_fx}, {0_fx, 5_fx}}}};
  return {"extremes", world, 110};
}

}  // namespace

std::vector<Run> corpus() {
  return {unequal_gas(), ties(),  cloth(),    heap(),      pinball(),
          links(),       churn(), extremes(), large_gas(), large_heap()};
}

}  // namespace carom::golden
