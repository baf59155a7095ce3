#include "bench_scenes.hpp"

#include <algorithm>
#include <utility>

namespace carom::scenes {
namespace {

Fixed root_of(Fixed value) { return {square_root(wide_product(value.raw, Fixed::scale))}; }

// Games do not create their bodies in spatial order.
void shuffle(std::vector<DiskDef>& disks, Dice& dice) {
  for (std::size_t left = disks.size(); left > 1; --left) std::swap(disks[left - 1], disks[dice.below(left)]);
}

Vec cell_centre(int index, int columns, Fixed pitch) {
  return {pitch * (index % columns) + pitch / 2, pitch * (index / columns) + pitch / 2};
}

bool is_clear_of(const std::vector<DiskDef>& others, Vec point, Fixed distance) {
  return std::ranges::all_of(others, [&](const DiskDef& other) {
    const Vec apart = other.position - point;
    return abs(apart.x) > distance || dot(apart, apart) > distance * distance;
  });
}

}  // namespace

Fixed Dice::between(Fixed low, Fixed high) {
  return low + Fixed{static_cast<std::int64_t>(below((high - low).raw + 1))};
}

Vec Dice::heading(Fixed length) {
  while (true) {
    const Vec point{between(-1_fx, 1_fx), between(-1_fx, 1_fx)};
    const Fixed squared = dot(point, point);
    if (squared > 0.01_fx && squared <= 1_fx) return point * (length / root_of(squared));
  }
}

WallDef box(Fixed width, Fixed height) {
  return {.points = {{0_fx, 0_fx}, {width, 0_fx}, {width, height}, {0_fx, height}}, .closed = true};
}

WorldDef lattice(int count, Fixed packing, Fixed speed, std::uint64_t seed) {
  constexpr Fixed disk_area = 0.785398163_fx;
  const int columns = static_cast<int>(square_root(count - 1)) + 1;
  const Fixed pitch = root_of(disk_area * count / packing) / columns;
  Dice dice{seed};
  WorldDef scene{.tick_rate = 60, .walls = {box(pitch * columns, pitch * columns)}};
  scene.disks.reserve(count);
  for (int i = 0; i < count; ++i) {
    scene.disks.push_back(
        {.position = cell_centre(i, columns, pitch), .velocity = dice.heading(speed), .radius = 0.5_fx});
  }
  shuffle(scene.disks, dice);
  return scene;
}

WorldDef mixed(int count, std::uint64_t seed) {
  WorldDef scene = gas(count, seed);
  const std::vector<DiskDef> places = std::exchange(scene.disks, {});
  const Fixed side = scene.walls[0].points[2].x;

  std::vector<DiskDef> giants;
  for (std::size_t i = 0; i < places.size(); i += 400) {
    const auto [x, y] = places[i].position;
    if (std::min({x, y, side - x, side - y}) <= 5.1_fx || !is_clear_of(giants, {x, y}, 10.2_fx)) continue;
    giants.push_back({.position = {x, y}, .velocity = places[i].velocity, .radius = 5_fx, .mass = 2500_fx});
  }

  Dice dice{~seed};
  scene.disks = giants;
  for (DiskDef disk : places) {
    if (!is_clear_of(giants, disk.position, 5.6_fx)) continue;
    const std::uint64_t tenths = 1 + dice.below(5);
    disk.radius = 0.1_fx * tenths;
    disk.mass = 1_fx * (tenths * tenths);
    scene.disks.push_back(disk);
  }
  return scene;
}

WorldDef pile(int count, std::uint64_t seed, int rows) {
  constexpr Fixed pitch = 1.2_fx;
  const int columns = std::max(1, count / rows);
  Dice dice{seed};
  WorldDef scene{.tick_rate = 60,
                 .gravity = {0_fx, -10_fx},
                 .restitution = 0.1_fx,
                 .friction = 0.4_fx,
                 .walls = {box(pitch * columns, pitch * rows * 2)}};
  for (int i = 0; i < count; ++i) {
    const Fixed radius = 0.4_fx + 0.05_fx * dice.below(3);
    const Vec jitter{dice.between(-0.09_fx, 0.09_fx), 0_fx};
    scene.disks.push_back(
        {.position = cell_centre(i, columns, pitch) + jitter, .radius = radius, .mass = radius * radius * 4});
  }
  shuffle(scene.disks, dice);
  return scene;
}

WorldDef pool_break() {
  constexpr Fixed radius = 0.028575_fx;
  constexpr Fixed row_pitch = 0.049493352_fx;  // The radius times the square root of 3.
  WorldDef scene{
      .restitution = 0.95_fx, .friction = 0.05_fx, .cloth = ClothDef{}, .walls = {box(2.54_fx, 1.27_fx)}};
  scene.walls[0].restitution = 0.85_fx;
  scene.walls[0].friction = 0.2_fx;
  const auto add_ball = [&](Vec position, Vec velocity) {
    scene.disks.push_back({.position = position, .velocity = velocity, .radius = radius, .mass = 0.17_fx});
  };
  add_ball({0.635_fx, 0.735_fx}, {8_fx, -0.64_fx});
  for (int row = 0; row < 5; ++row) {
    for (int across = -row; across <= row; across += 2) {
      add_ball({1.905_fx + row_pitch * row, 0.635_fx + radius * across}, {});
    }
  }
  return scene;
}

}  // namespace carom::scenes
