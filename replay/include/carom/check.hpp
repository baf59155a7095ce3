// Properties that a run must keep, and a search through random play for a run that does not.
#pragma once

#include "carom/replay_tools.hpp"

namespace carom {

struct Violation {
  std::string property;
  std::uint64_t tick = 0;  // Of the state that breaks it.
  std::optional<DiskId> disk;
  std::string detail;

  [[nodiscard]] std::string text() const;
};

struct PropertyStatus {
  std::string name;
  std::optional<std::string> skipped;  // Why it does not apply.
};

// Watches a run for the built-in properties and the declared ones. docs/replays.md defines each.
class Monitor {
 public:
  explicit Monitor(const World& start, const CheckDef& check = {}, const DiskNames& names = {});
  Monitor(Monitor&&) noexcept;
  Monitor& operator=(Monitor&&) noexcept;
  ~Monitor();

  // Call it after every step, with the commands applied before that step and the game, if there is one.
  [[nodiscard]] std::optional<Violation> after_step(const World& world, std::span<const Command> commands,
                                                    const Game* game = nullptr);
  // As they stood at the start.
  [[nodiscard]] std::span<const PropertyStatus> properties() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Plays a scene's own commands, or a replay's whatever its hashes say, and gives the first violation.
Result<std::optional<Violation>> first_violation(const Scene& scene, std::uint64_t ticks);
Result<std::optional<Violation>> first_violation(const Replay& replay, std::span<const GameType> games = {});

struct CheckOptions {
  std::uint64_t seed = 1;  // Of the first run. Each further run takes the next.
  std::uint64_t runs = 100;
  std::uint64_t max_ticks = 3'600;  // Of each run.
  unsigned threads = 1;             // The report is the same for any number.
  OnProgress on_runs;
};

struct CheckFailure {
  std::uint64_t seed = 0;  // The lowest that fails.
  Violation violation;
  Bytes replay;  // The whole run up to the violation, ready for shrink().
};

struct CheckReport {
  std::vector<PropertyStatus> properties;
  std::uint64_t runs = 0;
  std::uint64_t ticks = 0;
  std::optional<CheckFailure> failure;
};

// Each run plays the scene's commands together with random shots.
Result<CheckReport> check_scene(const Scene& scene, const CheckOptions& options = {});
// Each run is a match between Game::play() on every seat, with the run's seed in its setup.
Result<CheckReport> check_game(const GameType& type, const GameSetup& setup,
                               const CheckOptions& options = {});

// JUnit XML, with a test case per property.
std::string to_junit(const CheckReport& report, std::string_view suite);

}  // namespace carom
