#pragma once

#include "carom/cli.hpp"

namespace carom::cli {

void add_collide(Program& program);

}  // namespace carom::cli
