#include "carom/games/stock.hpp"

#include "carom/games/eight_ball.hpp"
#include "carom/games/football.hpp"
#include "carom/match/steering.hpp"

namespace carom {

std::vector<GameType> stock_games() { return {steering_game(), EightBall::type(), Football::type()}; }

}  // namespace carom
