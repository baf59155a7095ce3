// The world's hash is a wrapping sum over its disks, so that those at rest can be summed once.
#pragma once

#include "state/state.hpp"

namespace carom {

// These change only shortcuts.
std::uint64_t disk_hash(State& state, Slot slot);
std::uint64_t world_hash(State& state);

}  // namespace carom
