// The commands on scenes and replays, for `carom` and for a game's own program.
#pragma once

#include "carom/cli.hpp"
#include "carom/game.hpp"

namespace carom::cli {

// Adds run, verify, inspect, diff, recover, rerun, cut, check and shrink. They drive the replays of these
// games from the inputs. The games must outlive the program.
void add_replay_commands(Program& program, std::span<const GameType> games = {});

}  // namespace carom::cli
