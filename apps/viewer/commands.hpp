// `carom view` and `carom render`.
#pragma once

#include "carom/cli.hpp"
#include "carom/game.hpp"

namespace carom::viewer {

// `games` must outlive the program.
void add_view(cli::Program& program, std::span<const GameType> games);
void add_render(cli::Program& program, std::span<const GameType> games);

}  // namespace carom::viewer
