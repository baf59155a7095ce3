// The actions that a state machine has queued. Their bytes share one buffer, which is reused.
#pragma once

#include "wire/datagrams.hpp"

namespace carom::netcode {

class Outbox {
 public:
  // An encoded message, which may be sent to any number of peers. Valid until recycle().
  struct Message {
    std::size_t start = 0;
    std::size_t size = 0;

    [[nodiscard]] bool fits_datagram() const { return size <= DatagramChannel::message_bytes_max; }
  };

  template <class Root>
  Message encode(auto&& fill) {
    const std::size_t start = bytes_.size();
    return {start, netcode::encode<Root>(bytes_, fill).size()};
  }
  Message copy(ByteView bytes);

  void push(ActionKind kind, PeerId peer, Message message) { queue_.push_back({kind, peer, message}); }
  void push_datagram(PeerId peer, DatagramChannel& channel, Message message);
  std::optional<Action> poll();

  // Frees the bytes for reuse if every action has been taken.
  void recycle();
  void discard() { polled_ = queue_.size(); }

 private:
  struct Entry {
    ActionKind kind;
    PeerId peer;
    Message message;
  };

  [[nodiscard]] ByteView view(Message message) const {
    return ByteView{bytes_}.subspan(message.start, message.size);
  }

  Bytes bytes_;
  std::vector<Entry> queue_;
  std::size_t polled_ = 0;
};

}  // namespace carom::netcode
