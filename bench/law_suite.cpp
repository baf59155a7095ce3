#include <random>

#include "carom/collide.hpp"
#include "carom/grid_law.hpp"
#include "carom/trig.hpp"
#include "harness.hpp"

namespace carom::bench {
namespace {

// Times work(vector) over a table of random vectors. Its results are summed into the hash.
void time_calls(Bench& bench, const char* label, auto work) {
  std::mt19937_64 random{1};
  const auto component = [&] { return Fixed{static_cast<std::int64_t>(random()) >> 30}; };
  std::vector<Vec> inputs(bench.size(50'000, 100));
  for (Vec& input : inputs) input = {component(), component()};

  constexpr int rounds = 20;
  std::uint64_t sum = 0;
  const double seconds = time_thread([&] {
    for (int round = 0; round < rounds; ++round) {
      for (const Vec input : inputs) sum += static_cast<std::uint64_t>(work(input));
    }
  });
  bench.timing({label, seconds / rounds / static_cast<double>(inputs.size()), "call", sum});
}

void measure_law(Bench& bench) {
  bench.run("law", "one impact or angle, without a world", [&] {
    grid::Mover a{.velocity = {3'000'000'000, 0}, .mass = 2'000'000'000};
    grid::Mover b{.mass = 3'000'000'000};
    time_calls(bench, "the world's bounce", [&](Vec normal) {
      const grid::Raw d{normal.x.raw, normal.y.raw};
      grid::bounce(a, b, d * -sign(grid::Rounded<std::int64_t>::inner(d, a.velocity - b.velocity)),
                   grid::elastic);
      return a.velocity.x;
    });
    time_calls(bench, "collide",
               [](Vec v) { return collide({.a = {v, 2_fx}, .normal = v})->velocity_a.x.raw; });
    time_calls(bench, "velocities_after",
               [](Vec v) { return velocities_after({.a = {v, 2_fx}, .normal = v})->a.x.raw; });
    time_calls(bench, "sin", [](Vec v) { return sin(v.x).raw; });
    time_calls(bench, "atan2", [](Vec v) { return atan2(v.y, v.x).raw; });
    time_calls(bench, "length", [](Vec v) { return length(v).raw; });
  });
}

const Suite law_suite{"law", "the impact law and trigonometry", measure_law};

}  // namespace
}  // namespace carom::bench
