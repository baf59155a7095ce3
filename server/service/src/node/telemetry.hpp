// A server's log and metrics. Any thread may call it, and no call waits for the output.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "carom/match/actions.hpp"
#include "carom/result.hpp"

namespace carom::service {

enum class Level : std::uint8_t { info, warning, error, off };
const char* to_string(Level level);
Result<Level> parse_level(std::string_view text);

enum class Count : std::uint8_t {
  matches_created,
  matches_resumed,
  matches_finished,
  ticks,
  player_ticks,
  late_inputs,
  desyncs,
  refusals,
  dropped_datagrams,
  storage_errors,
  delivery_failures,
};

// What is measured only when the metrics are asked for.
struct Gauges {
  std::size_t connections = 0;
  std::size_t rooms = 0;
  std::uint64_t stored_bytes = 0;
};

class Telemetry {
 public:
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  explicit Telemetry(Level lowest);
  ~Telemetry();

  void log(Level level, std::string_view event, Fields fields = {});
  // These count each call, and log the same kind of thing only now and then.
  void storage_failed(const Error& error, std::string_view match = {});
  void refused(unsigned status, const std::string& cause);
  void count(Count what, std::uint64_t amount = 1);
  void observe_tick_lateness(Time lateness);

  // In Prometheus's text format.
  [[nodiscard]] std::string metrics(const Gauges& gauges) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace carom::service
