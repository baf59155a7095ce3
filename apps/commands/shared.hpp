// What the commands on scenes and replays have in common.
#pragma once

#include "carom/replay_commands.hpp"

namespace carom::cli {

void add_run(Program& program);

}  // namespace carom::cli
