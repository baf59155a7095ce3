#pragma once

#include "carom/cli.hpp"
#include "carom/game.hpp"

namespace carom::cli {

// The games must include eight-ball, and outlive the program.
void add_demo(Program& program, const std::vector<GameType>& games);

}  // namespace carom::cli
