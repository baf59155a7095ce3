#include "client/uplink.hpp"

namespace carom::netcode {

using namespace std::chrono_literals;

void Uplink::use_datagrams(PeerId peer, const DatagramChannel::Key& key) {
  channel_.emplace(DatagramChannel::Side::client, peer, key);
}

std::optional<DatagramChannel::Opened> Uplink::open(Time now, ByteView datagram,
                                                    DatagramChannel::Buffer& buffer) {
  const auto opened = channel_ ? channel_->open(datagram, buffer) : std::nullopt;
  if (opened) heard_at_ = datagram_at_ = now;
  return opened;
}

void Uplink::note_reset() {
  ++resets_;
  has_news_ = true;
}

void Uplink::note_new_inputs() {
  input_sends_ = 0;
  has_news_ = true;
}

// A pong shows that both directions work, and the ticks that the way down still does.
bool Uplink::datagrams_get_through(Time now, const Pacer& pacer) const {
  return pacer.running() && datagram_pong_at_ && now - *datagram_pong_at_ < 1700ms + pacer.round_trip() &&
         now - datagram_at_ < 200ms + 3 * pacer.period() + pacer.round_trip();
}

// An input is repeated once its tick has come without it. On a lossy path it is also sent three times over.
bool Uplink::worth_repeating(const Status& status) const {
  if (status.inputs.empty()) return false;
  return status.inputs.front().tick < status.received || (input_sends_ < 3 && loss() > 0.002);
}

Time Uplink::ping_interval(const Pacer& pacer) const {
  if (pings_ < 4) return 100ms;
  return pacer.running() ? 500ms : 4s;
}

void Uplink::report(Time now, const Status& status, const Pacer& pacer, Outbox& outbox) {
  const bool datagrams = datagrams_get_through(now, pacer);
  // The server sends only so far past what is confirmed, which matters while catching up.
  const bool caught_up_a_second = status.confirmed >= reported_confirmed_ + 1s / pacer.period();
  const bool woken = pacer.running() && !was_running_;
  has_news_ = has_news_ || datagrams != datagrams_ || status.waiting != was_waiting_ || caught_up_a_second;
  datagrams_ = datagrams;
  was_running_ = pacer.running();
  if (woken) pinged_at_ = now - ping_interval(pacer);

  const bool repeating =
      (status.gap || (datagrams && worth_repeating(status))) && now - reported_at_ >= pacer.period() * 3 / 4;
  if (now < next_report_at(pacer) && !repeating) return;

  // A ping rides along a little early, where that saves it a message of its own.
  const bool ping = now - pinged_at_ >= ping_interval(pacer) * 2 / 3;
  const auto message = outbox.encode<protocol::ClientMessage>([&](auto root) {
    auto report = root.initReport();
    report.setSerial(++serial_);
    report.setResets(resets_);
    report.setReceived(status.received);
    report.setConfirmed(status.confirmed);
    report.setGap(status.gap);
    report.setDatagrams(datagrams);
    report.setWaiting(status.waiting);
    if (ping) report.setPing(static_cast<std::uint64_t>(now.count()) | 1);
    if (status.inputs.empty()) return;
    write(report.initInputs(static_cast<unsigned>(status.inputs.size())), status.inputs, status.received);
  });
  const bool probing = ping && channel_ && (pacer.running() || pings_ < 4);
  if ((datagrams || probing) && message.fits_datagram()) outbox.push_datagram(0, *channel_, message);
  if (!datagrams || !message.fits_datagram()) outbox.push(ActionKind::send, 0, message);

  if (ping) {
    pinged_at_ = now;
    ++pings_;
  }
  ++input_sends_;
  reported_at_ = now;
  reported_confirmed_ = status.confirmed;
  was_waiting_ = status.waiting;
  has_news_ = false;
}

Time Uplink::next_report_at(const Pacer& pacer) const {
  const Time soonest = reported_at_ + pacer.period() / 2;
  return has_news_ ? soonest : std::max(soonest, pinged_at_ + ping_interval(pacer));
}

Time Uplink::silence_ends(const Pacer& pacer) const { return heard_at_ + (pacer.running() ? 5s : 10s); }

}  // namespace carom::netcode
