#include "host/peer.hpp"

namespace carom::netcode {
namespace {

// Each datagram carries this many ticks, so only a run of as many losses needs a round trip to mend.
constexpr std::uint64_t ticks_per_datagram = 4;

}  // namespace

Outbox::Message TickMessages::get(std::uint64_t from, std::uint64_t to) {
  for (const Entry& entry : recent_) {
    if (entry.from == from && entry.to == to) return entry.message;
  }
  const auto message =
      outbox_.encode<protocol::ServerMessage>([&](auto root) { ticks_.write(root.initTicks(), from, to); });
  recent_[encoded_++ % recent_.size()] = {from, to, message};
  return message;
}

void Feed::continue_from(std::uint64_t received, std::uint64_t confirmed) {
  assured_ = sent_ = received;
  confirmed_ = std::min(confirmed, received);
  reset_from_.reset();
}

void Feed::acknowledge(protocol::Report::Reader report, std::uint64_t horizon) {
  if (report.getSerial() <= serial_) return;
  serial_ = report.getSerial();
  datagrams_ = report.getDatagrams();
  if (report.getResets() != resets_) return;
  reset_acknowledged_ = true;
  assured_ = std::max(assured_, std::min(report.getReceived(), horizon));
  confirmed_ = std::max(confirmed_, std::min(report.getConfirmed(), assured_));
  sent_ = report.getGap() ? assured_ : std::max(sent_, assured_);
  waiting_ = report.getWaiting();
}

void Feed::serve(const Source& source, std::uint64_t horizon, std::optional<DatagramChannel>& channel) {
  // Nothing follows the last tick before a stop to show that it was lost, and a route may lapse during one.
  if (source.phase != MatchPhase::running) datagrams_ = false;
  if (!reset_from_ && assured_ < source.timeline.ticks().begin()) reset_from_ = 0;
  if (reset_from_ && !send_reset(source, horizon)) return;

  const std::uint64_t to =
      source.outcome ? horizon : std::min(horizon, confirmed_ + source.timeline.window_ticks());
  const bool by_datagram = datagrams_ && channel && (sent_ >= to || send_datagram(source, to, *channel));
  if (!by_datagram && assured_ < to) {
    source.outbox.push(ActionKind::send, peer_, source.messages.get(assured_, to));
    assured_ = sent_ = to;
  }
  if (source.phase == MatchPhase::running) announced_ = source.phase;
  if (source.phase != announced_ && assured_ >= horizon) announce_stop(source, horizon);
}

bool Feed::send_reset(const Source& source, std::uint64_t horizon) {
  const Checkpoint* checkpoint = source.timeline.checkpoint_before(horizon);
  if (!reset_acknowledged_ || checkpoint == nullptr) return false;
  // No newer one will come to a match that has ended.
  if (checkpoint->state.tick < *reset_from_ && !source.outcome) return false;
  source.outbox.push(ActionKind::send, peer_, source.outbox.encode<protocol::ServerMessage>([&](auto root) {
    write(root.initReset(), *checkpoint);
  }));
  last_reset_tick_ = checkpoint->state.tick;
  continue_from(checkpoint->state.tick, checkpoint->state.tick);
  ++resets_;
  reset_acknowledged_ = datagrams_ = waiting_ = false;
  announced_ = MatchPhase::running;
  return true;
}

bool Feed::send_datagram(const Source& source, std::uint64_t to, DatagramChannel& channel) {
  const std::uint64_t repeated = std::min(ticks_per_datagram, to - source.timeline.ticks().begin());
  auto message = source.messages.get(std::min(sent_, to - repeated), to);
  if (!message.fits_datagram()) message = source.messages.get(sent_, to);
  if (!message.fits_datagram()) return false;
  source.outbox.push_datagram(peer_, channel, message);
  sent_ = to;
  return true;
}

void Feed::announce_stop(const Source& source, std::uint64_t horizon) {
  announced_ = source.phase;
  source.outbox.push(ActionKind::send, peer_, source.outbox.encode<protocol::ServerMessage>([&](auto root) {
    if (source.outcome) return write(root.initEnd(), *source.outcome);
    root.setIdle(horizon);
  }));
}

}  // namespace carom::netcode
