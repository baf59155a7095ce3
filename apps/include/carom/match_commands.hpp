// The commands on servers and matches: serve, token, bot, pull, rooms, matches and load. With these, a few
// lines of main() make a server that hosts your own games.
#pragma once

#include "carom/cli.hpp"
#include "carom/game.hpp"

namespace carom::cli {

// The games must outlive the program.
void add_match_commands(Program& program, const std::vector<GameType>& games);

}  // namespace carom::cli
