// One connection of a client: when to report, and whether by datagram or on the stream.
#pragma once

#include "client/pacer.hpp"
#include "wire/outbox.hpp"
#include "wire/ticks.hpp"

namespace carom::netcode {

class Uplink {
 public:
  struct Status {
    std::uint64_t received = 0;
    std::uint64_t confirmed = 0;
    bool gap = false;
    bool waiting = false;
    std::span<const Change> inputs;
  };

  explicit Uplink(Time now)
      : heard_at_(now), reported_at_(now - std::chrono::hours{1}), pinged_at_(reported_at_) {}

  void use_datagrams(PeerId peer, const DatagramChannel::Key& key);
  [[nodiscard]] std::optional<DatagramChannel::Opened> open(Time now, ByteView datagram,
                                                            DatagramChannel::Buffer& buffer);
  void note_message(Time now) { heard_at_ = now; }
  void note_datagram_pong(Time now) { datagram_pong_at_ = now; }
  void note_reset();
  void note_new_inputs();

  // Sends a report if one is due. Most ticks need none.
  void report(Time now, const Status& status, const Pacer& pacer, Outbox& outbox);
  [[nodiscard]] Time next_report_at(const Pacer& pacer) const;
  // When to give this connection up.
  [[nodiscard]] Time silence_ends(const Pacer& pacer) const;

  [[nodiscard]] bool datagrams() const { return datagrams_; }
  [[nodiscard]] double loss() const { return channel_ ? channel_->loss() : 0; }

 private:
  [[nodiscard]] bool datagrams_get_through(Time now, const Pacer& pacer) const;
  [[nodiscard]] bool worth_repeating(const Status& status) const;
  [[nodiscard]] Time ping_interval(const Pacer& pacer) const;

  std::optional<DatagramChannel> channel_;
  bool datagrams_ = false;
  Time heard_at_;
  Time datagram_at_{};
  std::optional<Time> datagram_pong_at_;

  Time reported_at_;
  Time pinged_at_;
  std::uint64_t serial_ = 0;
  std::uint32_t resets_ = 0;
  unsigned pings_ = 0;
  unsigned input_sends_ = 0;  // Of the newest input.
  bool has_news_ = true;
  bool was_running_ = false;
  bool was_waiting_ = false;
  std::uint64_t reported_confirmed_ = 0;
};

}  // namespace carom::netcode
