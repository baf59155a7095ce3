// How a match's records lie in its log. A frame is a 32-bit checksum of the rest, a 32-bit word that holds
// twice the record's length plus one for a checkpoint, and the record. Numbers are little-endian.
#pragma once

#include <optional>
#include <span>

#include "carom/packing.hpp"

namespace carom::service {

inline constexpr std::size_t frame_header_bytes = 8;

struct Frame {
  std::span<const std::byte> record;
  bool checkpoint = false;
};

void append_frame(Bytes& frames, const Frame& frame);
// Removes the first frame from the front of `frames`, unless it is cut short or damaged.
std::optional<Frame> take_frame(std::span<const std::byte>& frames);
// How long the frame that starts with this header claims to be.
std::size_t frame_bytes(std::span<const std::byte> header);

}  // namespace carom::service
