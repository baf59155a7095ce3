// Recorded replays as regression tests:
//
//   const bool registered = carom::testing::register_replay_tests("Replays", REPLAY_FOLDER);
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <vector>

#include "carom/game.hpp"

namespace carom::testing {

// Whether the file is whole and simulates to its stored hashes. A match of one of `games` is driven from its
// inputs, so that a change in the game's own rules shows too.
::testing::AssertionResult ReplayVerifies(const std::filesystem::path& path,
                                          const std::vector<GameType>& games = {});

// Adds a test of ReplayVerifies() for each replay in the folder and below it. Call it before RUN_ALL_TESTS().
// If there are none it adds a test that fails, so that a wrong path cannot pass, and returns false.
bool register_replay_tests(const char* suite, const std::filesystem::path& folder,
                           const std::vector<GameType>& games = {});

}  // namespace carom::testing
