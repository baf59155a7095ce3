// What the commands on scenes and replays have in common.
#pragma once

#include "carom/replay_commands.hpp"
#include "carom/replay_tools.hpp"

namespace carom::cli {

using Games = std::span<const GameType>;

void add_run(Program& program);
void add_verify(Program& program, Games games);
void add_inspect(Program& program, Games games);
void add_diff(Program& program, Games games);
void add_recover(Program& program);
void add_rerun(Program& program, Games games);
void add_cut(Program& program, Games games);
void add_check(Program& program, Games games);
void add_shrink(Program& program, Games games);

// The games that may drive a replay, and the option that sets them aside.
struct GameChoice {
  Games games;
  bool physics_only = false;

  void add_to(Command& command, Games linked);
  [[nodiscard]] PlayOptions options() const { return {.games = physics_only ? Games{} : games}; }
};

// With every checksum checked.
Result<Replay> open_replay(const std::filesystem::path& path);

// Says what is wrong with a replay. That is a failed check, not bad usage.
Exit report_fault(const std::filesystem::path& path, const Error& fault);

// Refuses a replay that needs another program, or a tick that it does not have.
Result<> check_usable(const std::filesystem::path& path, const Replay& replay, const PlayOptions& options,
                      std::optional<std::uint64_t> tick = {});

// Gives `write` a sink, and keeps the file only if it succeeds. Its own error is a fault of `source`.
Outcome write_output(const std::filesystem::path& output, const std::filesystem::path& source,
                     const std::function<Result<>(const Sink&)>& write);

// Refuses an output that would replace a file of another kind that the command reads.
Result<> check_distinct(const std::filesystem::path& input, const std::filesystem::path& output);

// The state, for a person: the totals, and the first few disks.
void print_state(const World& world, const DiskNames& names);

// Such as `3 "cue"`.
std::string disk_label(DiskId disk, const DiskNames& names);

unsigned processor_count();
Result<> check_threads(unsigned threads);

inline OnProgress updates_of(Progress& progress) {
  return [&progress](std::uint64_t done) { progress.update(done); };
}

}  // namespace carom::cli
