#include "wire/datagrams.hpp"

#include <sodium.h>

#include <cassert>

namespace carom {
namespace {

constexpr std::size_t peer_bytes = 8;
constexpr std::size_t counter_bytes = 6;  // Lasts 8,900 years at a thousand a second.
constexpr std::size_t tag_bytes = crypto_aead_chacha20poly1305_ietf_ABYTES;

using Side = netcode::DatagramChannel::Side;
using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

std::uint64_t load_little_endian(netcode::ByteView bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= static_cast<std::uint64_t>(bytes[i]) << (8 * i);
  return value;
}

template <class Byte>
void store_little_endian(std::uint64_t value, Byte* bytes, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<Byte>(value >> (8 * i));
}

// Both directions share the key, so the nonce names the sender.
Nonce nonce_of(Side sender, std::uint64_t counter) {
  Nonce nonce{};
  store_little_endian(counter, nonce.data(), counter_bytes);
  nonce.back() = static_cast<unsigned char>(sender);
  return nonce;
}

std::size_t header_bytes(Side sender) { return (sender == Side::client ? peer_bytes : 0) + counter_bytes; }

unsigned char* chars(std::byte* bytes) { return reinterpret_cast<unsigned char*>(bytes); }
const unsigned char* chars(const std::byte* bytes) { return reinterpret_cast<const unsigned char*>(bytes); }

}  // namespace

std::optional<PeerId> datagram_peer(std::span<const std::byte> datagram) {
  if (datagram.size() < header_bytes(Side::client) + tag_bytes) return std::nullopt;
  return load_little_endian(datagram.first(peer_bytes));
}

namespace netcode {

// Every match and client draws a secret before it seals anything, so this also starts the library.
void fill_randomly(std::span<std::byte> bytes) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  randombytes_buf(bytes.data(), bytes.size());
}

void DatagramChannel::seal(ByteView message, Bytes& out) {
  assert(message.size() <= message_bytes_max);
  const std::size_t header = header_bytes(side_);
  const std::size_t start = out.size();
  out.resize(start + header + message.size() + tag_bytes);
  std::byte* datagram = &out[start];
  store_little_endian(peer_, datagram, header - counter_bytes);
  store_little_endian(++sealed_, datagram + header - counter_bytes, counter_bytes);
  // The header needs no tag: another peer means another key, and another counter another nonce.
  crypto_aead_chacha20poly1305_ietf_encrypt(chars(datagram + header), nullptr, chars(message.data()),
                                            message.size(), nullptr, 0, nullptr,
                                            nonce_of(side_, sealed_).data(), chars(key_.data()));
}

std::optional<DatagramChannel::Opened> DatagramChannel::open(ByteView datagram, Buffer& buffer) {
  const Side sender = side_ == Side::client ? Side::server : Side::client;
  const std::size_t header = header_bytes(sender);
  if (datagram.size() < header + tag_bytes || datagram.size() > buffer.size()) return std::nullopt;
  const std::uint64_t counter = load_little_endian(datagram.subspan(header - counter_bytes, counter_bytes));
  const bool newest = counter > newest_;
  if (!newest && (newest_ - counter > 63 || ((seen_ >> (newest_ - counter)) & 1) != 0)) return std::nullopt;

  const ByteView sealed = datagram.subspan(header);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(chars(buffer.data()), nullptr, nullptr, chars(sealed.data()),
                                                sealed.size(), nullptr, 0, nonce_of(sender, counter).data(),
                                                chars(key_.data())) != 0) {
    return std::nullopt;
  }
  if (newest) {
    seen_ = counter - newest_ > 63 ? 0 : seen_ << (counter - newest_);
    newest_ = counter;
  }
  seen_ |= std::uint64_t{1} << (newest_ - counter);
  ++opened_;
  return Opened{ByteView{buffer}.first(sealed.size() - tag_bytes), newest};
}

double DatagramChannel::loss() const {
  return newest_ == 0 ? 0 : static_cast<double>(newest_ - opened_) / static_cast<double>(newest_);
}

}  // namespace netcode
}  // namespace carom
