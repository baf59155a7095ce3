// carom_golden_record ROOT stores each small run of the corpus as a replay.
#include <iostream>

#include "carom/scene_run.hpp"
#include "corpus.hpp"

int main(int argc, char** argv) try {
  using namespace carom;
  if (argc != 2) return std::cerr << "Usage: carom_golden_record ROOT\n", 2;
  const std::filesystem::path folder = golden::folder_in(argv[1]);
  std::filesystem::create_directories(folder);
  for (const golden::Run& run : golden::corpus()) {
    if (run.is_large()) continue;
    SceneRun recorded{World::create(run.world).value()};
    recorded.record(folder / (run.name + ".carom")).value();
    for (std::uint64_t tick = 0; tick < run.ticks; ++tick) {
      for (const Command& command : run.commands(tick)) recorded.apply(command).value();
      recorded.step().value();
    }
    recorded.finish_recording().value();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
