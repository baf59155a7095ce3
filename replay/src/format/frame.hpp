// The outer layer of a replay: a preamble, then checksummed and compressed frames.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "carom/packing.hpp"
#include "carom/result.hpp"
#include "file_handle.hpp"

namespace carom {

inline constexpr std::string_view replay_signature = "\x89\x43\x41ROM\r\n";  // 0x89, then "CAROM".
inline constexpr std::size_t preamble_bytes = 16;
inline constexpr std::size_t frame_head_bytes = 36;
inline constexpr std::size_t trailer_bytes = 8;
inline constexpr std::uint32_t chunk_ticks_max = 4096;

enum class FrameKind : char { header = 'H', keyframe = 'K', chunk = 'C', end = 'E' };

// A Cap'n Proto message, aligned as it needs to be.
using Words = std::vector<std::uint64_t>;

struct Frame {
  FrameKind kind = FrameKind::header;
  std::uint64_t tick = 0;
  std::uint32_t tick_count = 0;  // Of a chunk.
  std::uint32_t stored_bytes = 0;
  std::uint32_t message_bytes = 0;
  std::uint64_t checksum = 0;
  std::uint64_t offset = 0;  // Where it was read.

  [[nodiscard]] std::uint64_t end() const { return offset + frame_head_bytes + stored_bytes; }
};

void append_preamble(Bytes& out);
// Takes the frame's kind and ticks, and works out the rest.
Result<> append_frame(Bytes& out, const Frame& frame, std::span<const std::byte> message);
void append_trailer(Bytes& out, std::uint64_t end_frame_bytes);

// A replay's bytes, in a file or in memory.
class FrameSource {
 public:
  static Result<FrameSource> open(const std::filesystem::path& path);
  explicit FrameSource(Bytes bytes = {}) : memory_(std::move(bytes)), size_(memory_.size()) {}

  Result<> append(std::span<const std::byte> bytes);
  Result<> refresh();
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] Result<Bytes> read(std::uint64_t offset, std::size_t count) const;

  // Fails on what is not a replay that this release reads. Gives the damage, if there is some.
  [[nodiscard]] Result<std::optional<Error>> check_preamble() const;
  // Absent if the bytes end before the frame does.
  [[nodiscard]] Result<std::optional<Frame>> frame_at(std::uint64_t offset) const;
  // The first whole frame from there on whose head is intact.
  [[nodiscard]] std::optional<Frame> find_frame(std::uint64_t offset) const;
  // These two check the checksum.
  [[nodiscard]] Result<Bytes> stored_bytes(const Frame& frame) const;
  [[nodiscard]] Result<Words> message(const Frame& frame) const;
  // The size that the trailer at this offset gives for the end frame.
  [[nodiscard]] Result<std::uint64_t> trailer_at(std::uint64_t offset) const;

 private:
  FileHandle file_;
  Bytes memory_;
  std::uint64_t size_ = 0;
};

// "damaged at byte N: CAUSE".
Error damage_at(std::uint64_t offset, std::string_view cause);

}  // namespace carom
