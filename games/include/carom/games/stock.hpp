// The games that the `carom` program hosts and plays.
#pragma once

#include "carom/game.hpp"

namespace carom {

// "steering", "eight-ball" and "football".
std::vector<GameType> stock_games();

}  // namespace carom
