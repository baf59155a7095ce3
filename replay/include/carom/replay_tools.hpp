// What the `carom` commands do to replays, as calls. check.hpp and shrink.hpp have the rest.
#pragma once

#include <functional>

#include "carom/files.hpp"
#include "carom/json.hpp"
#include "carom/player.hpp"

namespace carom {

// Told how many ticks, runs or files are done, now and then.
using OnProgress = std::function<void(std::uint64_t done)>;

struct Verdict {
  std::optional<Error> problem;  // A mismatch, damage or a cut. Absent if it verified.
  std::uint64_t first_tick = 0;
  std::uint64_t tick = 0;  // The last that verified.
  Hashes hashes;           // Of that tick, unless the problem is a mismatch.
  bool game_checked = false;
};

// Checks every stored byte, and simulates again against every stored hash and keyframe. An error means that
// the replay could not be tried at all, such as one of inputs alone without its game.
Result<Verdict> verify(Replay replay, const PlayOptions& options = {}, const OnProgress& on_ticks = {});
// Several at once, on up to `threads` threads. Each error's place is the path.
std::vector<Result<Verdict>> verify_files(std::span<const std::filesystem::path> paths,
                                          const PlayOptions& options = {}, unsigned threads = 1,
                                          const OnProgress& on_files = {});
// The replays in a folder and below it, sorted: files that are named *.carom, or begin as replays do.
Result<std::vector<std::filesystem::path>> find_replays(const std::filesystem::path& folder);

struct TickRange {
  std::uint64_t first = 0;
  std::uint64_t last = UINT64_MAX;  // Included. A tool stops at the replay's own ends.

  bool operator==(const TickRange&) const = default;
};

struct Recovery {
  TickRange written;
  // Intact stretches past a damaged chunk, which cannot be joined to it. Each can be recovered apart.
  std::vector<TickRange> later;
};

// Writes a whole replay of the intact ticks that follow the first intact keyframe at or after `from`. It
// passes over damage that costs no tick, simulates nothing, and so needs no game.
Result<Recovery> recover(const Replay& replay, const Sink& sink, std::uint64_t from = 0);

// The states from range.first to range.last as a replay of their own. Without its game, a match becomes a
// replay of the physics alone.
Result<TickRange> cut(const Replay& replay, TickRange range, const Sink& sink,
                      const PlayOptions& options = {});

struct Rerun {
  std::uint64_t tick = 0;
  Hashes hashes;
  std::optional<std::uint64_t> first_changed_tick;  // The first whose hash is not the stored one.
  std::uint64_t refused_commands = 0;               // They no longer fit the world, and were left out.
};

// Plays the same inputs under the newest rules and the last listed build of the game, as a new replay.
Result<Rerun> rerun(const Replay& replay, const Sink& sink, const PlayOptions& options = {},
                    const OnProgress& on_ticks = {});

struct ReplayDifference {
  std::uint64_t tick = 0;  // Of the first state that differs.
  // The field is "length" if one just ends, and "hash" or "inputs" if no stored state shows more.
  Difference what;
  // The tick of the values in `what`. It is later than `tick` if a replay was recorded on a machine that
  // went wrong, whose states are known only at its keyframes.
  std::uint64_t values_tick = 0;
  std::optional<std::uint64_t> inputs_differ_at;  // The first tick whose inputs or commands differ.
  // The last few ticks of each that brought a new input or command, oldest first.
  std::vector<TickRecord> first_inputs;
  std::vector<TickRecord> second_inputs;
};

// Compares from the first tick that both have. Absent if they agree from there to the same end.
Result<std::optional<ReplayDifference>> diff(const Replay& first, const Replay& second,
                                             const PlayOptions& options = {},
                                             const OnProgress& on_ticks = {});

struct Selection {
  TickRange ticks;
  std::vector<DiskId> disks;  // All, if empty.
};

// Visits the events of the steps that start at the selected ticks, and in which a selected disk takes part.
Result<> for_each_event(const Replay& replay, const Selection& selection,
                        const std::function<void(std::uint64_t tick, const Event& event)>& visit,
                        const PlayOptions& options = {});

enum class TrajectoryFormat : std::uint8_t { csv, json_lines };

// One line per disk in play, for every `every`th tick.
Result<> export_trajectories(const Replay& replay, const Selection& selection, TrajectoryFormat format,
                             const Sink& sink, std::uint64_t every = 1, const PlayOptions& options = {});

// The state at a tick as a scene, with the commands that follow it. See scene_of() for what is lost.
Result<Scene> export_scene(const Replay& replay, std::uint64_t tick, const PlayOptions& options = {});

// These write fields into an open object: the header, length and result; and a tick's inputs and commands.
void write_summary(JsonWriter& json, const Replay& replay);
void write_inputs(JsonWriter& json, const TickRecord& record, const DiskNames& names = {});

}  // namespace carom
