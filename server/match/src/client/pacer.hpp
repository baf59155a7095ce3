// The client's clock. It follows the server's by when ticks arrive, and decides which tick to show and
// which to aim an input at. Floating point is safe here: it sets when things happen, never what.
#pragma once

#include <cstdint>

#include "carom/match/actions.hpp"

namespace carom::netcode {

class Pacer {
 public:
  void set_tick_rate(std::uint32_t tick_rate) { tick_rate_ = tick_rate; }
  void set_timing(std::uint32_t prediction_ticks_max, std::uint32_t input_delay_ticks_min);

  void note_round_trip(Time sample);
  void note_arrival(Time now);  // Of new ticks, which also shows that the server's clock runs.
  void note_stop();
  // All ticks before `received` have arrived. A spectator has no inputs to aim, so it never runs ahead.
  void advance(Time now, std::uint64_t received, bool playing);
  void rewind_to(std::uint64_t tick);

  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] std::uint64_t shown_tick() const { return static_cast<std::uint64_t>(shown_); }
  [[nodiscard]] double fraction() const { return shown_ - static_cast<double>(shown_tick()); }
  // The first that an input sent now should reach in time.
  [[nodiscard]] std::uint64_t input_tick() const { return input_tick_; }
  [[nodiscard]] std::uint32_t input_delay_ticks() const;
  [[nodiscard]] Time period() const { return Time{1'000'000 / tick_rate_}; }
  [[nodiscard]] Time next_tick_at() const;
  [[nodiscard]] Time round_trip() const { return round_trip_; }
  [[nodiscard]] Time jitter() const { return jitter_; }

 private:
  [[nodiscard]] double ticks(Time time) const { return static_cast<double>(time.count()) * tick_rate_ / 1e6; }
  void follow_arrivals(std::uint64_t received);

  std::uint32_t tick_rate_ = 60;
  double prediction_max_ = 0;
  double delay_min_ = 0;

  Time round_trip_{};
  Time jitter_{};
  unsigned round_trips_ = 0;

  bool running_ = false;
  std::optional<Time> arrived_at_;  // Since the last advance().
  std::optional<double> offset_;    // On average, ticks(t) + offset_ ticks have arrived by time t.
  double arrival_jitter_ = 0;

  Time advanced_at_{};
  double shown_ = 0;  // The fixed-step accumulator: whole ticks, and the fraction to interpolate by.
  double delay_ = 0;
  std::uint64_t input_tick_ = 0;
};

}  // namespace carom::netcode
