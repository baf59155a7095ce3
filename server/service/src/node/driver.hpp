// Feeds a Match what has arrived and collects what it asks for. It touches no socket, so that a room can run
// it on whichever thread suits.
#pragma once

#include "carom/match/match.hpp"
#include "net/datagrams.hpp"

namespace carom::service {

// A list of events with their bytes, in memory that is reused.
template <class Kind>
class Mailbox {
 public:
  struct Item {
    Kind kind{};
    PeerId peer = 0;
    Time time{};
    net::Endpoint endpoint;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  void push(Item item, std::span<const std::byte> bytes = {}) {
    item.offset = bytes_.size();
    item.size = bytes.size();
    items_.push_back(item);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::span<const std::byte> bytes_of(const Item& item) const {
    return std::span(bytes_).subspan(item.offset, item.size);
  }

  void clear() {
    if (bytes_.capacity() > kept_bytes_max || items_.capacity() * sizeof(Item) > kept_bytes_max) *this = {};
    items_.clear();
    bytes_.clear();
  }

 private:
  static constexpr std::size_t kept_bytes_max = 4096;

  std::vector<Item> items_;
  Bytes bytes_;
};

enum class Arrival : std::uint8_t { connect, disconnect, message, datagram, abort };
enum class Order : std::uint8_t { send, send_datagram, close, set_endpoint, save_desync };

using Inbox = Mailbox<Arrival>;

// What one run produced. The orders wait until the frames are stored.
struct Outbox {
  Bytes frames;
  bool has_checkpoint = false;
  Mailbox<Order> orders;
};

// The bytes of an Arrival::connect.
Bytes pack_grant(const Grant& grant);

class Driver {
 public:
  explicit Driver(Match match) : match_(std::move(match)) {}

  // Empties the inbox, and steps the ticks that are due.
  void run(Inbox& inbox, Time now, Outbox& outbox);

  [[nodiscard]] const Match& match() const { return match_; }

 private:
  void deliver(const Inbox::Item& item, std::span<const std::byte> bytes, Outbox& outbox);
  void collect(Outbox& outbox);

  Match match_;
  Time latest_{};  // The match's clock must not go back for what waited in the inbox.
};

}  // namespace carom::service
