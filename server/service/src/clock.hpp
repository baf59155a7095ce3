// The real clocks, in the types that the state machines and the catalog take.
#pragma once

#include "carom/service/loop.hpp"
#include "carom/service/rooms.hpp"

namespace carom::service {

using net::Clock;

inline Time time_now() { return std::chrono::floor<Time>(Clock::now().time_since_epoch()); }
inline Date date_now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

}  // namespace carom::service
