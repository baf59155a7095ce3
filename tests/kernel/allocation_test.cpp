// Counts every allocation in the program that it is linked into, so it stays out of the sanitizers' run.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "bench_scenes.hpp"
#include "carom/world.hpp"

namespace {
std::atomic<std::size_t> allocation_count;
}

// The array and nothrow forms call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocation_count;
  const auto unit = static_cast<std::size_t>(alignment);
  void* memory = std::aligned_alloc(unit, (size / unit + 1) * unit);
  return memory != nullptr ? memory : throw std::bad_alloc{};
}
void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace carom {
namespace {

std::size_t allocations_in(const auto& work) {
  const std::size_t before = allocation_count;
  work();
  return allocation_count - before;
}

TEST(Allocation, IsCounted) {
  EXPECT_GT(allocations_in([] { World::create(scenes::arena()).value(); }), 0U);
}

// A world is warm once it has been through ticks as busy as those to come.
TEST(Allocation, AWarmTickHasNone) {
  for (const WorldDef& scene : {scenes::gas(2'000), scenes::dense(500), scenes::mixed(900), scenes::arena(),
                                scenes::pile(300, 1, 10), scenes::pool_break()}) {
    const World start = World::create(scene).value();
    World world = start;
    const auto play = [&] {
      for (int tick = 0; tick < 300; ++tick) {
        world.step();
        std::ignore = world.hash();
      }
    };
    play();
    world = start;
    EXPECT_EQ(allocations_in(play), 0U) << scene.disks.size() << " disks";
  }
}

TEST(Allocation, AWarmSaveAndRestoreByAssignmentHaveNone) {
  World world = World::create(scenes::arena()).value();
  World saved;
  const auto roll_back = [&] {
    saved = world;
    for (int tick = 0; tick < 8; ++tick) world.step();
    world = saved;
  };
  roll_back();
  roll_back();
  EXPECT_EQ(allocations_in(roll_back), 0U);
}

}  // namespace
}  // namespace carom
