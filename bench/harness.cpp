#include "harness.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>

namespace carom::bench {
namespace {

double time_on(clockid_t clock, const std::function<void()>& work) {
  timespec start{};
  timespec end{};
  clock_gettime(clock, &start);
  work();
  clock_gettime(clock, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) +
         static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

std::string format_amount(double value, const std::string& unit) {
  const std::string number =
      std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  return number + (unit.empty() || unit == "x" || unit.starts_with('%') ? "" : " ") + unit;
}

void print_line(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

}  // namespace

double time_thread(const std::function<void()>& work) { return time_on(CLOCK_THREAD_CPUTIME_ID, work); }
double time_process(const std::function<void()>& work) { return time_on(CLOCK_PROCESS_CPUTIME_ID, work); }
double time_wall(const std::function<void()>& work) { return time_on(CLOCK_MONOTONIC, work); }

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at((values.size() - 1) / 2);
}

std::string format_seconds(double seconds) {
  if (seconds < 1e-6) return format_amount(seconds * 1e9, "ns");
  if (seconds < 1e-3) return format_amount(seconds * 1e6, "us");
  return seconds < 1 ? format_amount(seconds * 1e3, "ms") : format_amount(seconds, "s");
}

std::size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void Bench::run(const std::string& name, const std::string& description, const std::function<void()>& body) {
  if (!options_.cases.empty() && !options_.cases.contains(name)) return;
  case_name_ = name;
  cases_run_.insert(name);
  print_line(fmt::format("\n{}: {}", name, description));
  try {
    body();
  } catch (const std::exception& error) {
    require(false, error.what());
  }
}

std::vector<double> Bench::medians_in_turns(const std::vector<Measurement>& measurements) const {
  constexpr double seconds_each_max = 5;
  std::vector<std::vector<double>> samples(measurements.size());
  std::vector<double> spent(measurements.size());
  for (int round = 0; round < size(51, 1) && (round < 5 || std::ranges::max(spent) < 1); ++round) {
    for (std::size_t i = 0; i < measurements.size(); ++i) {
      if (spent[i] < seconds_each_max) spent[i] += samples[i].emplace_back(measurements[i]());
    }
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

void Bench::timing(const Timing& timing) const {
  const std::string hash = timing.hash ? fmt::format("{:016x}", *timing.hash) : "";
  note(fmt::format("{:<20} {:>8} per {:<6} {:<16}  {}", timing.label, format_seconds(timing.seconds),
                   timing.per, hash, timing.note));
}

void Bench::note(const std::string& text) const {
  print_line("  " + text.substr(0, text.find_last_not_of(' ') + 1));
}

void Bench::figure(const std::string& what, double value, const std::string& unit,
                   std::optional<Target> target) {
  const std::string amount = format_amount(value, unit);
  std::string goal;
  if (target && !tiny()) {
    const bool met = target->is_ceiling ? value <= target->bound : value >= target->bound;
    goal = fmt::format("{} {}: {}", target->is_ceiling ? "at most" : "at least",
                       format_amount(target->bound, unit), met ? "met" : "MISSED");
  }
  note(fmt::format("=> {}: {}{}", what, amount, goal.empty() ? "" : " (" + goal + ")"));
  table_rows_.push_back(fmt::format("| {} | {} | {} | {} |", case_name_, what, amount, goal));
}

void Bench::require(bool holds, const std::string& claim) {
  if (holds) return;
  ++failures_;
  fmt::print(stderr, "{} FAILED: {}\n", case_name_, claim);
}

int Bench::finish() const {
  if (!table_rows_.empty()) print_line("\n| case | figure | measured | target |\n| --- | --- | --- | --- |");
  for (const std::string& row : table_rows_) print_line(row);
  for (const std::string& name : options_.cases) {
    if (cases_run_.contains(name)) continue;
    fmt::print(stderr, "There is no case \"{}\" in these suites. A run with --tiny shows them all.\n", name);
    return 2;
  }
  return failures_ == 0 ? 0 : 1;
}

Suite::Suite(const char* suite_name, const char* suite_description, void (*suite_body)(Bench&)) noexcept
    : name(suite_name), description(suite_description), body(suite_body) {
  all().push_back(this);
}

std::vector<const Suite*>& Suite::all() {
  static std::vector<const Suite*> suites;
  return suites;
}

}  // namespace carom::bench
