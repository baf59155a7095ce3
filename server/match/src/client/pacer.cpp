#include "client/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace carom::netcode {
namespace {

using namespace std::chrono_literals;

// A smaller error of the clock is smoothed away over about this long, and a larger one is jumped.
constexpr Time smoothing_time = 250ms;
constexpr Time round_trip_max = 2s;

}  // namespace

void Pacer::set_timing(std::uint32_t prediction_ticks_max, std::uint32_t input_delay_ticks_min) {
  prediction_max_ = prediction_ticks_max;
  delay_min_ = input_delay_ticks_min;
}

// The averages of RFC 6298. A sample that sat out a pause of this process counts for little.
void Pacer::note_round_trip(Time sample) {
  sample = std::clamp(sample, Time{0}, round_trip_max);
  if (round_trips_++ == 0) round_trip_ = sample;
  sample = std::min(sample, 2 * round_trip_ + 50ms);
  const int weight = static_cast<int>(std::min(round_trips_, 8U));
  jitter_ += (std::chrono::abs(sample - round_trip_) - jitter_) / std::min(weight, 4);
  round_trip_ += (sample - round_trip_) / weight;
}

void Pacer::note_arrival(Time now) {
  arrived_at_ = now;
  running_ = true;
}

void Pacer::note_stop() {
  arrived_at_.reset();
  offset_.reset();
  running_ = false;
}

void Pacer::rewind_to(std::uint64_t tick) {
  shown_ = static_cast<double>(tick);
  input_tick_ = tick;
}

void Pacer::follow_arrivals(std::uint64_t received) {
  if (!arrived_at_) return;
  const double sample = static_cast<double>(received) - ticks(*arrived_at_);
  arrived_at_.reset();
  if (!offset_ || std::abs(sample - *offset_) > ticks(smoothing_time)) offset_ = sample;
  arrival_jitter_ += (std::abs(sample - *offset_) - arrival_jitter_) / 16;
  *offset_ += (sample - *offset_) / 16;
}

void Pacer::advance(Time now, std::uint64_t received, bool playing) {
  follow_arrivals(received);
  const double elapsed = ticks(std::max(now - advanced_at_, Time{0}));
  advanced_at_ = now;
  const auto newest = static_cast<double>(received);
  const double prediction = playing && offset_ ? prediction_max_ : 0;
  double target = newest + 1;

  if (offset_) {
    // While nothing arrives, this clock runs on only a little.
    const double arriving = std::min(ticks(now) + *offset_, newest + ticks(smoothing_time));
    const double lead = playing ? ticks(round_trip_ + 2 * jitter_) + 0.5 : 0;
    const double cushion = 2 * arrival_jitter_ + 0.25;
    delay_ = std::max(playing ? std::min(delay_min_, ticks(round_trip_max)) : 0, lead + cushion - prediction);
    target = arriving + lead - delay_;
    input_tick_ = std::max(received, static_cast<std::uint64_t>(std::max(arriving + lead, 0.0)));
  } else {
    input_tick_ = received;
  }

  // It never runs backward, nor past the last tick that may be shown.
  const double error = target - (shown_ + elapsed);
  const double smoothing = ticks(smoothing_time);
  const double correction = std::abs(error) > smoothing ? error : error * std::min(1.0, elapsed / smoothing);
  shown_ = std::max(shown_, std::min(shown_ + elapsed + correction, newest + prediction + 0.999));
  if (offset_) input_tick_ = std::max(input_tick_, shown_tick());
}

std::uint32_t Pacer::input_delay_ticks() const { return static_cast<std::uint32_t>(std::lround(delay_)); }

// A little past the moment, so that a small correction does not cost a second call.
Time Pacer::next_tick_at() const {
  const double left = fraction() > 0.99 ? 1 : 1.05 - fraction();
  return advanced_at_ + Time{static_cast<std::int64_t>(left * 1e6 / tick_rate_)};
}

}  // namespace carom::netcode
