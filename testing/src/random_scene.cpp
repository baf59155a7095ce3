#include "carom/testing/random_scene.hpp"

#include <algorithm>
#include <initializer_list>

#include "carom/game.hpp"
#include "carom/trig.hpp"

namespace carom::testing {
namespace {

// The choices that worlds and inputs share. Lengths are in `unit`, the largest radius.
//
// Calls that draw are never arguments of one call or operands of one operator, whose order C++ leaves open.
class Chooser {
 public:
  Chooser(std::uint64_t seed, Features allowed) : random_{seed} {
    const std::uint64_t subset = random_.next();
    features_ = one_in(4) ? allowed : allowed & static_cast<Features>(subset);
  }

  Fixed unit = 1_fx;

  [[nodiscard]] bool has(Features features) const { return (features_ & features) != 0; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  bool sometimes(Features features, std::uint64_t count) { return has(features) && one_in(count); }
  std::uint32_t below(std::uint64_t count) { return static_cast<std::uint32_t>(random_.below(count)); }
  Fixed between(Fixed low, Fixed high) { return random_.between(low, high); }
  template <class Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  Fixed angle() { return between(-pi, pi); }
  // Often along an axis, where impacts tie.
  Vec vector(Fixed size) {
    if (one_in(4)) return among<Vec>({{size, 0_fx}, {-size, 0_fx}, {0_fx, size}, {0_fx, -size}});
    return polar(size, angle());
  }
  Fixed speed() { return unit * among({0.05_fx, 2_fx, 10_fx, 10_fx, 30_fx, 30_fx, 200_fx}); }
  Vec velocity() { return vector(speed()); }
  Vec acceleration() { return vector(unit * among({2_fx, 20_fx, 20_fx, 300_fx})); }
  Fixed radius() { return unit * between(0.2_fx, 1_fx); }
  Fixed mass() { return one_in(12) ? among({0.01_fx, 300_fx}) : between(0.2_fx, 8_fx); }
  Fixed spin() { return between(-30_fx, 30_fx); }
  Fixed restitution() {
    return has(feature::inelastic) ? among({0_fx, 0.1_fx, 0.5_fx, 0.95_fx, 1_fx}) : 1_fx;
  }
  Fixed friction() { return has(feature::friction) ? among({0_fx, 0.05_fx, 0.4_fx, 2_fx}) : 0_fx; }
  Layers layers() { return 1 + below(3); }

 private:
  Random random_;
  Features features_ = 0;
};

// Puts each disk and part in a cell of its own in a square grid, and a wall around them.
class WorldMaker {
 public:
  WorldMaker(std::uint64_t seed, const SceneOptions& options) : choose_(seed, options.features) {
    choose_.unit = choose_.among({0.028_fx, 0.5_fx, 0.5_fx, 16_fx});
    const std::uint32_t disk_count = 1 + choose_.below(std::max(options.disks_max, 1U));
    const std::uint32_t part_count = choose_.below(8);
    lay_out_cells(disk_count + part_count);
    choose_settings();
    const bool alike = choose_.one_in(2);
    for (std::uint32_t i = 0; i < disk_count; ++i) add_disk(alike);
    for (std::uint32_t i = 0; i < part_count; ++i) add_part();
    for (std::uint32_t i = 0; i < disk_count; ++i) {
      if (choose_.sometimes(feature::links, 4)) add_link(i);
    }
  }

  WorldDef world;

 private:
  void lay_out_cells(std::uint32_t count) {
    const std::int64_t side = square_root(count) + 1 + choose_.below(2);
    const Fixed half_pitch =
        choose_.unit * choose_.among({1_fx, 1.2_fx, 2_fx});  // At 1, full-size disks touch.
    const Vec centre = choose_.one_in(5) ? choose_.vector(1'000'000_fx) : Vec{};
    for (std::int64_t i = 0; i < side * side; ++i) {
      cells_.push_back(centre +
                       Vec{half_pitch * (i % side * 2 + 1 - side), half_pitch * (i / side * 2 + 1 - side)});
    }

    const Fixed half = half_pitch * side;
    WallDef fence{.points = {{-half, -half}, {half, -half}, {half, half}, {-half, half}}, .closed = true};
    if (choose_.one_in(2)) {
      const int corners = choose_.among({3, 5, 8});
      const Fixed turn = choose_.angle();
      fence.points.clear();
      for (int i = 0; i < corners; ++i) {
        fence.points.push_back(polar(half * 1.42_fx / cos(pi / corners), turn + pi * (2 * i) / corners));
      }
    }
    for (Vec& point : fence.points) point += centre;
    choose_material(fence);
    world.walls.push_back(fence);
  }

  void choose_settings() {
    world.tick_rate = choose_.among({10U, 30U, 60U, 60U, 120U, 120U, 1'000U});
    world.restitution = choose_.restitution();
    world.friction = choose_.friction();
    if (choose_.has(feature::fields) && !choose_.one_in(4)) world.gravity = choose_.acceleration();
    if (choose_.sometimes(feature::drag, 2)) world.deceleration = choose_.speed();
    if (choose_.sometimes(feature::cloth, 2)) world.cloth = ClothDef{.g = choose_.unit * 350};
  }

  Vec take_cell() {
    std::swap(cells_[choose_.below(cells_.size())], cells_.back());
    const Vec cell = cells_.back();
    cells_.pop_back();
    return cell;
  }

  void choose_material(auto& part) {
    if (choose_.one_in(3)) part.restitution = choose_.restitution();
    if (choose_.one_in(3)) part.friction = choose_.friction();
  }

  template <class Def>
  void add(std::vector<Def>& list, Def def) {
    if constexpr (requires { def.friction; }) choose_material(def);
    if (choose_.sometimes(feature::layers, 4)) def.mask = choose_.layers();
    list.push_back(std::move(def));
  }

  void add_disk(bool alike) {
    DiskDef disk{.position = take_cell(), .radius = choose_.unit};
    if (!alike) disk.radius = choose_.radius();
    if (!alike) disk.mass = choose_.mass();
    if (!choose_.one_in(3)) disk.velocity = choose_.velocity();
    if (choose_.sometimes(feature::friction, 3)) disk.spin = choose_.spin();
    if (world.cloth && choose_.one_in(3)) disk.roll = choose_.vector(40_fx);
    if (choose_.sometimes(feature::drag, 4)) disk.damping = choose_.among({0.1_fx, 2_fx, 50_fx});
    if (choose_.sometimes(feature::fields, 6)) disk.force = choose_.acceleration() * disk.mass;
    if (choose_.sometimes(feature::layers, 3)) disk.layers = choose_.layers();
    add(world.disks, disk);
  }

  void add_part() {
    const Vec at = take_cell();
    const Fixed radius = choose_.radius();
    const Vec reach = choose_.vector(radius);
    const Features kind = choose_.among({feature::obstacles, feature::obstacles, feature::kickers,
                                         feature::pockets, feature::sensors, feature::paddles});
    if (!choose_.has(kind)) return;
    if (kind == feature::obstacles) add_obstacle(at, radius, reach);
    if (kind == feature::kickers) add(world.bumpers, {at, radius, choose_.speed()});
    if (kind == feature::pockets) add(world.pockets, {at, radius});
    if (kind == feature::paddles) add_paddle(at, radius);
    if (kind == feature::sensors) {
      SensorDef sensor{{at + reach, at - reach, at + perpendicular(reach)}, choose_.among({0_fx, radius})};
      sensor.points.resize(1 + choose_.below(3));
      add(world.sensors, sensor);
    }
  }

  void add_obstacle(Vec at, Fixed radius, Vec reach) {
    const std::uint32_t shape = choose_.below(4);
    if (shape == 0) add(world.walls, {{at - reach, at + reach}});
    if (shape == 1) add(world.walls, {{at - reach, at + perpendicular(reach), at + reach}});
    if (shape == 2) add(world.arcs, {at, radius, choose_.angle(), choose_.angle()});
    if (shape == 3) add(world.bumpers, {at, radius});
  }

  void add_paddle(Vec at, Fixed radius) {
    PaddleDef paddle{.position = at, .radius = radius / 3};
    if (choose_.one_in(2)) paddle.velocity = choose_.vector(choose_.unit * 4);
    if (choose_.one_in(2)) {
      paddle.to = choose_.vector(radius / 2);
      paddle.spin = choose_.spin();
    }
    if (choose_.one_in(2)) {
      paddle.angle_min = -1_fx;
      paddle.angle_max = 1_fx;
    }
    add(world.paddles, paddle);
  }

  void add_link(DiskId disk) {
    LinkDef link{.disk = disk, .rope = choose_.one_in(2)};
    if (disk > 0 && !choose_.one_in(3)) {
      link.other = choose_.below(disk);
    } else {
      link.anchor = world.disks[disk].position + choose_.vector(choose_.unit * 3);
    }
    world.links.push_back(link);
  }

  Chooser choose_;
  std::vector<Vec> cells_;
};

// Proposes commands for a world as it stands, which may still refuse them.
class CommandMaker {
 public:
  CommandMaker(Chooser& choose, const World& world, const WorldDef& start)
      : choose_(choose), world_(world), start_(start) {}

  Command next() {
    const std::uint32_t kind = choose_.below(10);
    if (kind == 0 && choose_.has(feature::placing))
      return AddDisk{{place(), choose_.velocity(), choose_.radius()}};
    if (kind == 1 && choose_.has(feature::placing)) return RemoveDisk{disk()};
    if (kind == 2 && choose_.has(feature::paddles) && !start_.paddles.empty()) return move_paddle();
    if (kind == 3 && choose_.has(feature::links)) return change_links();
    if (kind == 4 && choose_.has(feature::fields)) return SetGravity{choose_.acceleration()};
    if (kind == 5 && choose_.has(feature::layers)) return set_mask();
    if (kind == 6 && choose_.has(feature::friction | feature::cloth)) {
      return Strike{disk(), choose_.vector(1_fx), choose_.speed(),
                    choose_.vector(choose_.between(0_fx, 0.6_fx))};
    }
    return change_disk();
  }

 private:
  DiskId disk() { return choose_.below(world_.next_disk_id()); }
  // Where some disk began, which is known to be inside the walls.
  Vec place() { return start_.disks[choose_.below(start_.disks.size())].position; }

  Command change_disk() {
    ChangeDisk change{.disk = disk()};
    if (choose_.sometimes(feature::placing, 4)) change.position = place();
    if (choose_.sometimes(feature::placing, 6)) change.radius = choose_.radius();
    if (choose_.one_in(6)) change.mass = choose_.mass();
    (choose_.one_in(2) ? change.velocity : change.impulse) = choose_.velocity();
    if (change.impulse)
      change.impulse = *change.impulse * std::min(change.mass.value_or(mass_of(change.disk)), 1_fx);
    if (choose_.sometimes(feature::friction, 4)) change.spin = choose_.spin();
    if (choose_.sometimes(feature::friction, 8)) change.friction = choose_.friction();
    if (choose_.sometimes(feature::inelastic, 8)) change.restitution = choose_.restitution();
    if (choose_.sometimes(feature::fields, 6)) change.force = choose_.acceleration() * mass_of(change.disk);
    if (choose_.sometimes(feature::drag, 6)) change.damping = choose_.among({0_fx, 3_fx});
    if (choose_.sometimes(feature::layers, 6)) change.layers = choose_.layers();
    if (choose_.sometimes(feature::layers, 6)) change.mask = choose_.layers();
    return change;
  }

  [[nodiscard]] Fixed mass_of(DiskId id) const { return world_.disk(id).value_or(DiskState{}).mass; }

  Command move_paddle() {
    MovePaddle move{.paddle = choose_.below(start_.paddles.size())};
    if (choose_.one_in(6)) move.position = place();
    if (choose_.one_in(2)) move.velocity = choose_.velocity();
    if (choose_.one_in(2)) move.spin = choose_.spin();
    return move;
  }

  Command change_links() {
    if (world_.next_link_id() > 0 && choose_.one_in(2))
      return RemoveLink{choose_.below(world_.next_link_id())};
    return AddLink{{.disk = disk(), .other = disk(), .rope = choose_.one_in(2)}};
  }

  // Never of a wall, so that an enclosure stays shut.
  Command set_mask() {
    using enum PartKind;
    return SetMask{{choose_.among({arc, bumper, pocket, paddle, sensor}), 0}, choose_.below(4)};
  }

  Chooser& choose_;
  const World& world_;
  const WorldDef& start_;
};

}  // namespace

Scene random_scene(std::uint64_t seed, const SceneOptions& options) {
  Scene scene{.world = WorldMaker{seed, options}.world};
  scene.commands = random_inputs(seed, scene.world, options);
  return scene;
}

std::vector<TimedCommand> random_inputs(std::uint64_t seed, const WorldDef& world,
                                        const SceneOptions& options) {
  if (world.disks.empty() || options.ticks == 0) return {};
  Chooser choose{seed, options.features};
  choose.unit = std::ranges::max(world.disks, {}, &DiskDef::radius).radius;

  std::vector<std::uint32_t> ticks(choose.below(options.commands_max + 1));
  for (std::uint32_t& tick : ticks) tick = choose.below(options.ticks);
  std::ranges::sort(ticks);

  // Ids do not depend on motion, so a world that is never stepped can tell which commands make sense.
  World still = World::create(world).value();
  CommandMaker maker{choose, still, world};
  std::vector<TimedCommand> commands;
  for (const std::uint32_t tick : ticks) {
    if (const Command command = maker.next(); still.apply(command)) commands.push_back({tick, command});
  }
  return commands;
}

void step(World& world, const std::vector<TimedCommand>& commands) {
  for (const TimedCommand& timed :
       std::ranges::equal_range(commands, world.tick(), {}, &TimedCommand::tick)) {
    std::ignore = world.apply(timed.command);
  }
  world.step();
}

}  // namespace carom::testing
