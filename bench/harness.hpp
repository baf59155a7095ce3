// What a benchmark suite is written with. A suite is one file, listed in CMakeLists.txt:
//
//   void measure_saving(Bench& bench) {
//     bench.run("snapshot", "saving a gas of 10,000 disks", [&] {
//       World world = World::create(scenes::gas(bench.size(10'000, 100))).value();
//       const double seconds = time_thread([&] { saved = world.snapshot(); });
//       bench.timing({.label = "Carom", .seconds = seconds, .per = "save", .hash = world.hash()});
//       bench.figure("size per disk", bytes_per_disk, "bytes", at_most(100));
//     });
//   }
//   const Suite saving_suite{"saving", "snapshots and their size", measure_saving};
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace carom::bench {

// Seconds that the work takes: in CPU time of this thread, in CPU time of all threads, and by the clock.
double time_thread(const std::function<void()>& work);
double time_process(const std::function<void()>& work);
double time_wall(const std::function<void()>& work);

// Of two in the middle, the lower: a disturbance only ever adds time.
double median(std::vector<double> values);
// Such as "41.2 us".
std::string format_seconds(double seconds);
// Bytes that this process has taken from the heap and not given back.
std::size_t heap_bytes();

struct Target {
  double bound = 0;
  bool is_ceiling = false;
};
constexpr Target at_least(double bound) { return {bound, false}; }
constexpr Target at_most(double bound) { return {bound, true}; }

struct Timing {
  std::string label;
  double seconds = 0;
  std::string per = "tick";
  std::optional<std::uint64_t> hash;  // Of the state that the work ended in.
  std::string note;
};

// Does some work once, and returns the seconds that it took.
using Measurement = std::function<double()>;

struct Options {
  bool tiny = false;
  bool peers = true;
  std::set<std::string> cases;  // All of them if empty.
};

class Bench {
 public:
  explicit Bench(Options options) : options_(std::move(options)) {}

  // The tests run every case at a tiny size, which shows that it works and nothing about its speed.
  [[nodiscard]] bool tiny() const { return options_.tiny; }
  [[nodiscard]] int size(int full, int tiny_size) const { return tiny() ? tiny_size : full; }
  [[nodiscard]] bool peers() const { return options_.peers; }

  // Runs one case, unless the command line picked others. The calls below belong inside `body`.
  void run(const std::string& name, const std::string& description, const std::function<void()>& body);

  // Repeats each for a few seconds, and gives its median. They take turns, so that a machine whose speed
  // drifts treats them alike.
  std::vector<double> medians_in_turns(const std::vector<Measurement>& measurements) const;

  void timing(const Timing& timing) const;
  void note(const std::string& text) const;
  // A result for the closing table. A missed target is marked there, and does not fail the run.
  void figure(const std::string& what, double value, const std::string& unit,
              std::optional<Target> target = {});
  // A wrong answer, such as two hashes that differ, fails the run. So does an exception.
  void require(bool holds, const std::string& claim);

  // Prints the closing table and returns the program's exit code.
  [[nodiscard]] int finish() const;

 private:
  Options options_;
  std::string case_name_;
  std::set<std::string> cases_run_;
  std::vector<std::string> table_rows_;
  int failures_ = 0;
};

// Defining one at namespace scope adds it to the program.
struct Suite {
  Suite(const char* suite_name, const char* suite_description, void (*suite_body)(Bench&)) noexcept;

  static std::vector<const Suite*>& all();

  const char* name;
  const char* description;
  void (*body)(Bench&);
};

}  // namespace carom::bench
