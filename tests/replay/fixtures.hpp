// Scenes, a small game and recordings that the replay tests share.
#pragma once

#include <gmock/gmock.h>

#include "carom/replay_tools.hpp"
#include "carom/replay_writer.hpp"

namespace carom::replay_test {

using ::testing::HasSubstr;

std::filesystem::path source_path(std::string_view relative);
Scene everything();
// Three disks that bounce about a box for ever.
Scene small_gas();

// Short chunks and close keyframes, so that a short replay has several of each.
inline constexpr WriterOptions fine_grained{.chunk_ticks = 10, .keyframe_ticks = 30};
Bytes record_scene(const Scene& scene, std::uint64_t ticks, const WriterOptions& options = fine_grained);
inline Replay opened(Bytes bytes) { return Replay::from_bytes(std::move(bytes)).value(); }
World world_after(const Scene& scene, std::uint64_t ticks);

// Each seat pushes its disk with its held input, and scores the number in its action. Build "buggy" loses
// the score when seat 1 plays a 7 while seat 0 is pushing.
GameType tally_game(const std::string& build = "1");
GameSetup tally_setup(const std::string& build = "1");
// A match between the game's scripted players. With `inputs_only`, as a server without the game stores it.
Bytes record_match(std::uint64_t ticks, std::uint64_t seed, bool inputs_only = false);

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error().text();
}

// What is wrong with a replay, or "none".
std::string problem_of(const Bytes& bytes, const PlayOptions& options = {});

}  // namespace carom::replay_test
