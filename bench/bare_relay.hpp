// The least that a lockstep server can do, to measure Carom's against: plain Asio on TCP, with a timer for
// each room. It has no protocol, no simulation, no log and no encryption.
#pragma once

#include <chrono>
#include <cstddef>

namespace carom::bench {

struct RelayTraffic {
  std::size_t rooms = 0;
  std::size_t players = 4;
  unsigned tick_rate = 60;
  std::size_t tick_bytes = 0;  // To each client, on each tick.
  std::size_t input_bytes = 0;
  unsigned ticks_per_input = 1;
  std::chrono::milliseconds duration{};
};

// Runs the relay on one thread and its clients on another. Returns the relay's CPU seconds per client per
// tick.
double measure_bare_relay(const RelayTraffic& traffic);

}  // namespace carom::bench
