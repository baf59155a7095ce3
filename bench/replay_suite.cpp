// What recording, verifying and seeking cost, and how large a replay gets.
#include <algorithm>
#include <filesystem>
#include <future>

#include "bench_scenes.hpp"
#include "carom/replay_tools.hpp"
#include "carom/scene_run.hpp"
#include "harness.hpp"

namespace carom::bench {
namespace {

class ScratchReplay {
 public:
  ScratchReplay() = default;
  ScratchReplay(const ScratchReplay&) = delete;
  ScratchReplay& operator=(const ScratchReplay&) = delete;
  ~ScratchReplay() {
    std::error_code absent;
    std::filesystem::remove(path, absent);
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("carom-bench-" + std::to_string(std::random_device{}()));
};

// Returns the final hash.
std::uint64_t run_ticks(const World& start, int ticks, const ScratchReplay* file,
                        const std::function<void()>& after_tick = {}) {
  SceneRun run{start};
  if (file != nullptr) run.record(file->path).value();
  for (int tick = 0; tick < ticks; ++tick) {
    run.step().value();
    if (after_tick) after_tick();
  }
  if (file != nullptr) run.finish_recording().value();
  return run.world().hash();
}

// Zero if it does not verify.
std::uint64_t verified_hash(const ScratchReplay& file, const OnProgress& on_ticks = {}) {
  const Verdict verdict = verify(Replay::open(file.path).value(), {}, on_ticks).value();
  return verdict.problem ? 0 : verdict.hashes.world;
}

void measure_recording(Bench& bench) {
  const World start = World::create(scenes::gas(bench.size(10'000, 100))).value();
  const int ticks = bench.size(600, 20);
  const ScratchReplay file;
  std::array<std::vector<double>, 3> seconds;
  std::array<std::uint64_t, 3> hashes{};
  for (int round = 0; round < bench.size(7, 1); ++round) {
    seconds[0].push_back(time_thread([&] { hashes[0] = run_ticks(start, ticks, nullptr); }));
    seconds[1].push_back(time_thread([&] { hashes[1] = run_ticks(start, ticks, &file); }));
    seconds[2].push_back(time_thread([&] { hashes[2] = verified_hash(file); }));
  }
  for (std::size_t index = 0; const char* label : {"running", "recording", "verifying"}) {
    bench.timing({.label = label, .seconds = median(seconds.at(index)) / ticks, .hash = hashes.at(index)});
    ++index;
  }
  bench.require(hashes[0] == hashes[1] && hashes[1] == hashes[2], "all three end on one hash");
  bench.figure("time that recording adds", 100 * (median(seconds[1]) / median(seconds[0]) - 1), "%",
               at_most(10));
  bench.figure("speed of verifying, against recording", 100 * median(seconds[1]) / median(seconds[2]), "%",
               at_least(90));
}

void measure_seeking(Bench& bench) {
  const ScratchReplay file;
  const std::uint64_t hash =
      run_ticks(World::create(scenes::arena()).value(), bench.size(36'000, 600), &file);
  std::vector<double> verifying(bench.size(5, 1));
  for (double& seconds : verifying) {
    seconds = time_thread([&] { bench.require(verified_hash(file) == hash, "the replay verifies"); });
  }
  // The tick before a keyframe is the farthest from one.
  const Replay replay = Replay::open(file.path).value();
  double slowest = 0;
  for (const KeyframePlace place : replay.keyframes().subspan(1)) {
    std::vector<double> seeking(5);
    for (double& seconds : seeking) {
      seconds =
          time_thread([&] { Player::create(Replay::open(file.path).value(), {}, place.tick - 1).value(); });
    }
    slowest = std::max(slowest, median(seeking));
  }
  bench.timing({.label = "verifying", .seconds = median(verifying), .per = "replay", .hash = hash});
  bench.timing({.label = "opening and the slowest seek", .seconds = slowest, .per = "seek"});
  bench.figure("the slowest seek, against verifying", 100 * slowest / median(verifying), "%", at_most(3));
}

void measure_replay_memory(Bench& bench) {
  const World start = World::create(scenes::arena()).value();
  const auto peak_bytes = [&](int ticks) {
    const ScratchReplay file;
    std::size_t peak = 0;
    // Asking the allocator is slow, and a prime stride meets every phase of a chunk.
    const auto sample = [&, calls = 0]() mutable {
      peak = ++calls % 61 == 0 ? std::max(peak, heap_bytes()) : peak;
    };
    const std::size_t before = heap_bytes();
    const std::uint64_t hash = run_ticks(start, ticks, &file, sample);
    const bool verified = verified_hash(file, [again = sample](std::uint64_t) mutable { again(); }) == hash;
    bench.require(verified, "the replay verifies");
    return static_cast<double>(std::max(peak, before) - before);
  };
  const int ticks = bench.size(36'000, 100);
  // A new thread has yet to make its compression contexts, so they are counted.
  const double shorter = std::async(std::launch::async, peak_bytes, ticks).get();
  const double longer = std::async(std::launch::async, peak_bytes, 10 * ticks).get();
  bench.figure("peak heap while recording and verifying", shorter / 1024, "KiB");
  bench.figure("at ten times the length", longer / 1024, "KiB", at_most(1.1 * shorter / 1024));
}

// Each player's eight bytes are a random force on their disk, and the game's state changes on every tick.
class RandomSticks : public Game {
 public:
  void before_step(Controls& controls) override {
    for (Seat seat = 0; seat < controls.inputs().size(); ++seat) {
      std::array<std::int32_t, 2> stick{};
      std::ranges::copy(controls.inputs()[seat].held.bytes(),
                        std::as_writable_bytes(std::span{stick}).begin());
      controls.apply(ChangeDisk{.disk = seat, .force = Vec{Fixed{stick[0]}, Fixed{stick[1]}}}).value();
    }
    ++clock_;
  }
  void fields(Fields& visit) override { visit("clock", clock_); }

 private:
  std::uint64_t clock_ = 0;
};

void measure_hour(Bench& bench) {
  const std::array games{game_type<RandomSticks>("sticks", "1")};
  const GameSetup setup{
      .game = "sticks", .build = "1", .seats = 4, .scene = to_json(Scene{.world = scenes::arena()})};
  Simulation match = start_simulation(games[0], setup).value();
  Bytes bytes;
  ReplayWriter writer =
      ReplayWriter::create(sink_into(bytes), {.game = setup}, Keyframe::of(match.world(), match.game_state()))
          .value();
  std::array<SeatInput, 4> inputs;
  Random random{1};
  const std::uint64_t rate = match.world().tick_rate();
  while (match.tick() < rate * bench.size(3'600, 5)) {
    for (Seat seat = 0; seat < inputs.size(); ++seat) {
      if ((match.tick() + 3UL * seat) % (rate / 5) != 0) continue;
      const std::uint64_t stick = random.next();
      inputs.at(seat) = {true, Input::from_bytes(std::as_bytes(std::span{&stick, 1})).value()};
    }
    match.step(inputs);
    writer.add_tick(inputs, match.commands(), match.world(), match.game_state()).value();
  }
  writer.finish().value();
  bench.require(!verify(Replay::from_bytes(bytes).value(), {.games = games}).value().problem,
                "the match verifies");
  bench.figure("size", static_cast<double>(bytes.size()) / 1e6, "MB", at_most(3));
}

void measure_replays(Bench& bench) {
  bench.run("record", "600 ticks of a gas of 10,000 disks, recorded to a file",
            [&] { measure_recording(bench); });
  bench.run("seek", "36,000 ticks of the arena", [&] { measure_seeking(bench); });
  bench.run("memory", "36,000 and 360,000 ticks of the arena", [&] { measure_replay_memory(bench); });
  bench.run("hour", "an hour of four players in the arena, whose 8 random bytes change five times a second",
            [&] { measure_hour(bench); });
}

const Suite replay_suite{"replay", "recording, verifying, seeking, and the size of a replay",
                         measure_replays};

}  // namespace
}  // namespace carom::bench
