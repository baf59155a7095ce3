// What the match and client state machines ask of the code that owns the sockets, the clock and the disk.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace carom {

// Changes whenever a message changes its meaning.
inline constexpr std::uint32_t protocol_version = 1;

// Since any fixed moment, on a clock that never goes back.
using Time = std::chrono::microseconds;

// Names one connection to a match. It travels in the clear in front of each datagram from that client.
using PeerId = std::uint64_t;

// No datagram is longer, so none is split on the way. What does not fit goes over the stream.
inline constexpr std::size_t datagram_bytes_max = 1200;

// Which peer a datagram that reached the server claims to be from: its first 8 bytes, little-endian.
std::optional<PeerId> datagram_peer(std::span<const std::byte> datagram);

enum class ActionKind : std::uint8_t {
  send,           // One message on the peer's reliable, ordered stream.
  send_datagram,  // May be lost, repeated or reordered.
  close,          // The peer's stream, after what was sent on it. The peer is already forgotten.

  // From a match alone.
  record,             // Append to the match's log. Hold back every later action until it is stored.
  record_checkpoint,  // The same, for a record from which the match can resume.
  save_desync,        // Keep this bundle for `carom diff`.
};

struct Action {
  ActionKind kind = ActionKind::send;
  PeerId peer = 0;                   // Zero from a client, whose one peer is the server.
  std::span<const std::byte> bytes;  // Valid until the next call other than poll_action() or a const one.
};

}  // namespace carom
