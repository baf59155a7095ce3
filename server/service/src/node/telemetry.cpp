#include "node/telemetry.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <mutex>
#include <set>

#include "carom/json.hpp"

namespace carom::service {
namespace {

struct CountName {
  const char* name;
  const char* help;
};

// In the order of Count.
constexpr std::array<CountName, 11> count_names{{
    {"carom_matches_created_total", "Matches created"},
    {"carom_matches_resumed_total", "Matches resumed after a restart, a takeover or a storage fault"},
    {"carom_matches_finished_total", "Matches whose replay was stored"},
    {"carom_ticks_total", "Ticks confirmed"},
    {"carom_client_ticks_total", "Ticks confirmed, times the clients connected to their rooms"},
    {"carom_late_inputs_total", "Inputs that came after their tick"},
    {"carom_desyncs_total", "Clients whose hash differed"},
    {"carom_refusals_total", "Requests and peers refused"},
    {"carom_dropped_datagrams_total", "Datagrams that were forged, repeated or too many"},
    {"carom_storage_errors_total", "Failures of the disk or of NATS"},
    {"carom_delivery_failures_total", "Attempts to deliver a result that failed"},
}};

prometheus::MetricFamily single_value(const char* name, const char* help, prometheus::MetricType type,
                                      auto value) {
  prometheus::ClientMetric metric;
  metric.counter.value = metric.gauge.value = static_cast<double>(value);
  return {name, help, type, {metric}};
}

std::uint64_t resident_bytes() {
  std::uint64_t total_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

const char* to_string(Level level) {
  return std::array{"info", "warning", "error", "off"}[static_cast<std::size_t>(level)];
}

Result<Level> parse_level(std::string_view text) {
  for (const Level level : {Level::info, Level::warning, Level::error, Level::off}) {
    if (text == to_string(level)) return level;
  }
  return Error{"the log level must be info, warning, error or off"};
}

struct Telemetry::Parts {
  // Whether the cause is news. A fault that lasts, or a flood of bad requests, must not flood the log too.
  bool is_news(const std::string& cause) {
    const std::scoped_lock lock(mutex);
    if (const auto now = std::chrono::steady_clock::now(); now >= forget_at) {
      recent_causes.clear();
      forget_at = now + std::chrono::seconds(5);
    }
    return recent_causes.size() < 50 && recent_causes.insert(cause).second;
  }

  std::mutex mutex;
  std::set<std::string> recent_causes;
  std::chrono::steady_clock::time_point forget_at;
  Level lowest = Level::info;
  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(2048, 1);
  std::shared_ptr<spdlog::logger> logger =
      std::make_shared<spdlog::async_logger>("carom", std::make_shared<spdlog::sinks::stderr_sink_mt>(),
                                             writer, spdlog::async_overflow_policy::overrun_oldest);
  prometheus::Registry registry;
  std::array<prometheus::Counter*, count_names.size()> counters{};
  prometheus::Histogram* lateness = nullptr;
};

Telemetry::Telemetry(Level lowest) : parts_(std::make_unique<Parts>()) {
  parts_->lowest = lowest;
  parts_->logger->set_pattern(R"({"time": "%Y-%m-%dT%H:%M:%S.%eZ", %v)", spdlog::pattern_time_type::utc);
  for (std::size_t index = 0; index < count_names.size(); ++index) {
    const auto [name, help] = count_names[index];
    parts_->counters[index] =
        &prometheus::BuildCounter().Name(name).Help(help).Register(parts_->registry).Add({});
  }
  parts_->lateness = &prometheus::BuildHistogram()
                          .Name("carom_tick_lateness_seconds")
                          .Help("From when a tick was due until it was stored and sent")
                          .Register(parts_->registry)
                          .Add({}, std::vector{0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.05, 0.25, 1.0});
}

Telemetry::~Telemetry() = default;

void Telemetry::log(Level level, std::string_view event, Fields fields) {
  if (level < parts_->lowest) return;
  JsonWriter json;
  json.begin_object().field("level", to_string(level)).field("event", event);
  for (const auto& [name, value] : fields) {
    if (!value.empty()) json.field(name, value);
  }
  // The logger's pattern opens the object.
  const std::string line = json.end_object().take().substr(1);
  parts_->logger->log(spdlog::level::info, spdlog::string_view_t(line));
}

void Telemetry::storage_failed(const Error& error, std::string_view match) {
  count(Count::storage_errors);
  if (!parts_->is_news(error.text())) return;
  log(Level::error, "storage_failed", {{"match", match}, {"cause", error.text()}});
}

void Telemetry::refused(unsigned status, const std::string& cause) {
  count(Count::refusals);
  if (!parts_->is_news(std::to_string(status))) return;
  log(Level::info, "refused", {{"status", std::to_string(status)}, {"cause", cause}});
}

void Telemetry::count(Count what, std::uint64_t amount) {
  if (amount != 0) parts_->counters[static_cast<std::size_t>(what)]->Increment(static_cast<double>(amount));
}

void Telemetry::observe_tick_lateness(Time lateness) {
  parts_->lateness->Observe(std::chrono::duration<double>(lateness).count());
}

std::string Telemetry::metrics(const Gauges& gauges) const {
  using enum prometheus::MetricType;
  std::vector<prometheus::MetricFamily> families = parts_->registry.Collect();
  families.insert(
      families.end(),
      {
          single_value("carom_connections", "Open connections", Gauge, gauges.connections),
          single_value("carom_rooms", "Rooms hosted here", Gauge, gauges.rooms),
          single_value("carom_stored_bytes", "Size of the store", Gauge, gauges.stored_bytes),
          single_value("process_resident_memory_bytes", "Resident memory", Gauge, resident_bytes()),
          single_value("process_cpu_seconds_total", "User and system time", Counter,
                       static_cast<double>(std::clock()) / CLOCKS_PER_SEC),
      });
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace carom::service
