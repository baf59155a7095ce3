// A whole state as bytes: "CRMS", then words in base 128, then the XXH3 of all that, lowest byte first. The
// words are the snapshot and rules versions, the scenery's definition, the masks, the dormant loads, the
// accounts, State's fields, and the disks' records.
#pragma once

#include <span>

#include "carom/world.hpp"
#include "state/state.hpp"

namespace carom {

Snapshot write_snapshot(const State& state);
// Trusts nothing in the bytes: whatever it accepts is safe to step.
Result<State> read_snapshot(std::span<const std::byte> bytes);

}  // namespace carom
