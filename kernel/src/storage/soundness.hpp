// What every state keeps to between ticks, and a tick's arithmetic relies on. A snapshot is checked against
// it.
#pragma once

#include "storage/disk_record.hpp"

namespace carom {

// Whether a disk may come next in the state.
bool is_sound(const State& state, const DiskRecord& record);
// Names the first list that does not agree with the rest, or is null.
const char* first_unsound_part(const State& state);

}  // namespace carom
