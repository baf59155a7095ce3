#include "node/driver.hpp"

#include "store/frames.hpp"
#include "store/store.hpp"

namespace carom::service {
namespace {

struct PackedGrant : Grant {
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(may_play), CAROM_FIELD(seat), CAROM_FIELD(player), CAROM_FIELD(datagrams);
  }
};

}  // namespace

Bytes pack_grant(const Grant& grant) { return pack(PackedGrant{grant}); }

void Driver::run(Inbox& inbox, Time now, Outbox& outbox) {
  try {
    collect(outbox);
    for (const Inbox::Item& item : inbox.items()) {
      deliver(item, inbox.bytes_of(item), outbox);
      collect(outbox);
    }
    latest_ = std::max(latest_, now);
    if (const std::optional<Time> due = match_.next_deadline(); due && *due <= latest_)
      match_.handle_timeout(latest_);
  } catch (const std::exception& failure) {
    // A user's game may throw. That ends its own match and no other.
    collect(outbox);
    match_.abort(latest_, std::string("the game failed: ") + failure.what());
  }
  collect(outbox);
  inbox.clear();
}

void Driver::deliver(const Inbox::Item& item, std::span<const std::byte> bytes, Outbox& outbox) {
  latest_ = std::max(latest_, item.time);
  switch (item.kind) {
    case Arrival::connect:
      return match_.connect(latest_, item.peer, unpack<PackedGrant>(bytes).value());
    case Arrival::disconnect:
      return match_.disconnect(latest_, item.peer);
    case Arrival::message:
      return match_.handle_message(latest_, item.peer, bytes);
    case Arrival::abort:
      return match_.abort(latest_, std::string(text_of(bytes)));
    case Arrival::datagram:
      if (match_.handle_datagram(latest_, bytes)) {
        outbox.orders.push({.kind = Order::set_endpoint, .peer = item.peer, .endpoint = item.endpoint});
      }
  }
}

void Driver::collect(Outbox& outbox) {
  while (const std::optional<Action> action = match_.poll_action()) {
    const auto order = [&](Order kind) { outbox.orders.push({kind, action->peer}, action->bytes); };
    switch (action->kind) {
      case ActionKind::send:
        order(Order::send);
        break;
      case ActionKind::send_datagram:
        order(Order::send_datagram);
        break;
      case ActionKind::close:
        order(Order::close);
        break;
      case ActionKind::save_desync:
        order(Order::save_desync);
        break;
      case ActionKind::record:
        append_frame(outbox.frames, {action->bytes});
        break;
      case ActionKind::record_checkpoint:
        append_frame(outbox.frames, {action->bytes, true});
        outbox.has_checkpoint = true;
    }
  }
}

}  // namespace carom::service
