// Seals and opens one connection's datagrams with libsodium's ChaCha20-Poly1305 (RFC 8439).
//
//   to the server:  peer (8) | counter (6) | ciphertext | tag (16)
//   to the client:             counter (6) | ciphertext | tag (16)
#pragma once

#include "wire/codec.hpp"

namespace carom::netcode {

// From the operating system's generator.
void fill_randomly(std::span<std::byte> bytes);

class DatagramChannel {
 public:
  enum class Side : std::uint8_t { client, server };
  using Key = std::array<std::byte, 32>;  // Never used for a second connection.
  using Buffer = std::array<std::byte, datagram_bytes_max>;

  static constexpr std::size_t message_bytes_max = datagram_bytes_max - 8 - 6 - 16;

  struct Opened {
    ByteView message;
    bool newest = false;
  };

  DatagramChannel(Side side, PeerId peer, const Key& key) : key_(key), peer_(peer), side_(side) {}

  [[nodiscard]] const Key& key() const { return key_; }
  void seal(ByteView message, Bytes& out);  // Appends.
  // Absent for a datagram that is forged, repeated, or more than 63 behind the newest.
  std::optional<Opened> open(ByteView datagram, Buffer& buffer);
  // The share of the other side's datagrams that were not opened.
  [[nodiscard]] double loss() const;

 private:
  Key key_;
  PeerId peer_;
  Side side_;
  std::uint64_t sealed_ = 0;
  std::uint64_t opened_ = 0;
  std::uint64_t newest_ = 0;  // Counters start at 1.
  std::uint64_t seen_ = 1;    // Bit n stands for counter newest_ - n.
};

}  // namespace carom::netcode
