// Reading a replay: what it holds, without simulating. docs/replay-format.md describes the bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/game.hpp"
#include "carom/scene.hpp"

namespace carom {

inline constexpr std::uint32_t replay_version = 1;
inline constexpr std::string_view replay_extension = ".carom";

namespace limits {
inline constexpr std::size_t replay_frame_bytes_max = std::size_t{1} << 30;
inline constexpr std::size_t tick_commands_max = 1'000'000;
}  // namespace limits

using Metadata = std::map<std::string, std::string>;  // The recorder's own.

struct ReplayHeader {
  std::uint32_t rules_version = carom::rules_version;
  std::optional<GameSetup> game;  // Absent in a run of a scene alone, which has no seats.
  // Recorded without the game's code: ticks hold no commands and no hashes, so only the game can play it.
  bool inputs_only = false;
  DiskNames names;
  CheckDef check;
  Metadata metadata;

  bool operator==(const ReplayHeader&) const = default;
};

struct Hashes {
  std::uint64_t world = 0;
  std::uint64_t game = 0;  // Zero without a game.

  bool operator==(const Hashes&) const = default;
};

// A whole state, from which play can start.
struct Keyframe {
  std::uint64_t tick = 0;
  Snapshot world;
  Bytes game_state;
  Hashes hashes;

  static Keyframe of(const World& world, std::span<const std::byte> game_state = {});
};

// The step from `tick` to `tick` + 1.
struct TickRecord {
  std::uint64_t tick = 0;
  std::vector<SeatInput> inputs;  // By seat.
  std::vector<Command> commands;  // Applied before the step.
  Hashes hashes;                  // Of the state after the step.
  // The bits of `hashes` that are known: the low 16, or all at the end of a chunk, or none if inputs_only.
  std::uint64_t hash_mask = 0;
};

struct KeyframePlace {
  std::uint64_t tick = 0;
  std::uint64_t offset = 0;  // In bytes from the start of the replay.

  bool operator==(const KeyframePlace&) const = default;
};

// A handle on a replay that may be whole, cut short, damaged or still growing. Copies share it. Any number
// of threads may read it while none calls append(), refresh() or scan().
class Replay {
 public:
  // These fail only on what cannot be read, is no replay, or has a newer format or newer rules. Anything
  // else gives a Replay, whose problem() says what is wrong. A file is read piece by piece, as needed.
  static Result<Replay> open(const std::filesystem::path& path);
  static Result<Replay> from_bytes(Bytes bytes);

  Replay();  // Empty, for append().
  // Takes the next bytes of a stream, in pieces of any size. Not for a replay from open().
  Result<> append(std::span<const std::byte> bytes);
  // Takes in what has been added to the file since.
  Result<> refresh();
  // Opening a finished replay trusts its index and leaves each frame's checksum until it is read. This
  // checks them all now, and the index too.
  Result<> scan();

  // Whether the header and the first state are intact. Until they are, the rest is empty or zero.
  [[nodiscard]] bool playable() const { return !keyframes().empty(); }
  [[nodiscard]] const ReplayHeader& header() const;
  [[nodiscard]] std::uint64_t first_tick() const { return playable() ? keyframes().front().tick : 0; }
  [[nodiscard]] std::uint64_t last_tick() const;  // Of the last state that can be reached.
  [[nodiscard]] bool finished() const;            // Whether it ends as its writer meant it to.
  [[nodiscard]] const std::string& result() const;
  // What is wrong: it is cut short, or damaged. Absent if it is finished and nothing is known to be.
  [[nodiscard]] std::optional<Error> problem() const;
  [[nodiscard]] bool damaged() const;  // Whether the problem is one that more bytes cannot mend.

  [[nodiscard]] std::span<const KeyframePlace> keyframes() const;
  // The last at or before the tick, or else the first. The bytes before the first keyframe, followed by
  // those from any keyframe on, are a replay too: that is how a server streams from a tick.
  [[nodiscard]] KeyframePlace keyframe_before(std::uint64_t tick) const;
  [[nodiscard]] Result<Keyframe> read_keyframe(KeyframePlace place) const;

  // Up to the end of the last whole frame. Cut an unfinished file to this before ReplayWriter::resume().
  [[nodiscard]] std::uint64_t intact_bytes() const;

  struct Parts;  // For the library's own tools.
  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<Parts> parts_;
};

// Reads the ticks in order, in constant memory.
class TickReader {
 public:
  TickReader(Replay replay, KeyframePlace start);
  TickReader(TickReader&&) noexcept;
  TickReader& operator=(TickReader&&) noexcept;
  ~TickReader();

  // For now: a growing replay may bring more.
  [[nodiscard]] bool at_end() const;
  Result<> next();
  // What the last next() read.
  [[nodiscard]] const TickRecord& record() const;

 private:
  struct Cursor;
  std::unique_ptr<Cursor> cursor_;
};

// Whether the file begins as a replay does. False if it cannot be read, or is a pipe.
bool is_replay_file(const std::filesystem::path& path);

// A desync bundle is two replays back to back, each of no ticks: the states that two machines held.
Result<Bytes> make_bundle(const ReplayHeader& header, const Keyframe& first, const Keyframe& second);
Result<std::pair<Replay, Replay>> split_bundle(Replay bundle);

}  // namespace carom
