// The Cap'n Proto message in each kind of frame, to and from plain values.
#pragma once

#include "carom/replay.hpp"
#include "format/frame.hpp"

namespace carom {

// As in replay.capnp.
enum class ChangeKind : std::uint8_t { join, leave, held, action, command_count, command };

struct ChunkChange {
  std::uint16_t gap = 0;
  ChangeKind kind = ChangeKind::join;
  std::uint32_t index = 0;
};

struct ChunkContent {
  std::vector<std::uint16_t> world_hashes;  // One per tick, always.
  std::vector<std::uint16_t> game_hashes;
  std::optional<Hashes> last_hashes;
  std::vector<ChunkChange> changes;
  Bytes input_bytes;
  Words command_words;
};

struct ReplayEnd {
  std::string result;
  std::vector<KeyframePlace> keyframes;
};

Result<> append_header(Bytes& out, const ReplayHeader& header);
Result<> append_keyframe(Bytes& out, const Keyframe& keyframe);
Result<> append_chunk(Bytes& out, std::uint64_t first_tick, const ChunkContent& chunk);
// `offset` is where the frame will lie. The trailer follows it.
Result<> append_end(Bytes& out, std::uint64_t last_tick, std::uint64_t offset, const ReplayEnd& end);

Result<ReplayHeader> read_header(const FrameSource& source, const Frame& frame);
Result<Keyframe> read_keyframe(const FrameSource& source, const Frame& frame);
Result<ChunkContent> read_chunk(const FrameSource& source, const Frame& frame);
// Leaves out the keyframes before `first_tick`, which a replay that was streamed from a later one lacks.
Result<ReplayEnd> read_end(const FrameSource& source, const Frame& frame, std::uint64_t first_tick);

}  // namespace carom
