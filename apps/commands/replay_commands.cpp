#include "shared.hpp"

namespace carom::cli {

void add_replay_commands(Program& program, std::span<const GameType> /*games*/) { add_run(program); }

}  // namespace carom::cli
