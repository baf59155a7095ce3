// The built-in game, playable on any scene: each player steers the disk whose index is their seat.
#pragma once

#include "carom/game.hpp"

namespace carom {

// The held input: 8 bytes. Each part is from -1,000 to 1,000 thousandths of the full push, which adds 30
// of the disk's radii a second to its speed every second.
Input steering_input(std::int32_t x, std::int32_t y);

// Its id is "steering". It also plays the scene's commands. The action is a Vec, the disk's new velocity.
GameType steering_game();

}  // namespace carom
