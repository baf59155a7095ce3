#include "wire/outbox.hpp"

namespace carom::netcode {

Outbox::Message Outbox::copy(ByteView bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  return {bytes_.size() - bytes.size(), bytes.size()};
}

void Outbox::push_datagram(PeerId peer, DatagramChannel& channel, Message message) {
  DatagramChannel::Buffer plain;  // Sealing may move the buffer that holds the message.
  std::ranges::copy(view(message), plain.begin());
  const std::size_t start = bytes_.size();
  channel.seal(ByteView{plain}.first(message.size), bytes_);
  push(ActionKind::send_datagram, peer, {start, bytes_.size() - start});
}

std::optional<Action> Outbox::poll() {
  if (polled_ == queue_.size()) return std::nullopt;
  const Entry& entry = queue_[polled_++];
  return Action{entry.kind, entry.peer, view(entry.message)};
}

void Outbox::recycle() {
  if (polled_ < queue_.size()) return;
  // Keep what ticks need, and give back what one snapshot took.
  constexpr std::size_t kept_bytes = 4096;
  if (bytes_.capacity() > std::max(kept_bytes, 8 * bytes_.size())) bytes_ = Bytes{};
  bytes_.clear();
  queue_.clear();
  polled_ = 0;
}

}  // namespace carom::netcode
