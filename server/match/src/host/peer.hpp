// One connection to a match: what it has been sent, what it has acknowledged, and how fast it may talk.
#pragma once

#include "host/timeline.hpp"
#include "wire/outbox.hpp"

namespace carom::netcode {

// A token bucket, kept as the time at which it will be full again.
class RateLimit {
 public:
  RateLimit(std::uint32_t per_second, Time burst) : cost_(Time{1'000'000} / per_second), burst_(burst) {}

  bool admit(Time now) {
    const Time full_at = std::max(full_at_, now) + cost_;
    if (full_at - now > burst_) return false;
    full_at_ = full_at;
    return true;
  }

 private:
  Time cost_;
  Time burst_;
  Time full_at_ = Time::min();
};

// Encodes a run of ticks once for all the peers that are due the same run.
class TickMessages {
 public:
  TickMessages(const TickLog& ticks, Outbox& outbox) : ticks_(ticks), outbox_(outbox) {}

  Outbox::Message get(std::uint64_t from, std::uint64_t to);

 private:
  struct Entry {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    Outbox::Message message;
  };

  const TickLog& ticks_;
  Outbox& outbox_;
  std::array<Entry, 4> recent_{};
  std::size_t encoded_ = 0;
};

// Brings one peer up to date. It holds no queue: a peer that falls behind costs nothing, and is sent a
// checkpoint when it speaks again.
class Feed {
 public:
  struct Source {
    const Timeline& timeline;
    Outbox& outbox;
    TickMessages& messages;
    MatchPhase phase;
    const std::optional<Outcome>& outcome;
  };

  explicit Feed(PeerId peer) : peer_(peer) {}

  void continue_from(std::uint64_t received, std::uint64_t confirmed);
  // Asks for a checkpoint of this tick or a later one.
  void reset_from(std::uint64_t tick) { reset_from_ = tick; }
  // `horizon` is the tick up to which this peer may see.
  void acknowledge(protocol::Report::Reader report, std::uint64_t horizon);
  void serve(const Source& source, std::uint64_t horizon, std::optional<DatagramChannel>& channel);

  [[nodiscard]] bool awaits_reset() const { return reset_from_.has_value(); }
  [[nodiscard]] std::uint64_t last_reset_tick() const { return last_reset_tick_; }
  // Whether the peer has stepped to this tick or further, and found that only an input can change anything.
  [[nodiscard]] bool waiting_since(std::uint64_t tick) const { return waiting_ && confirmed_ >= tick; }

 private:
  bool send_reset(const Source& source, std::uint64_t horizon);
  bool send_datagram(const Source& source, std::uint64_t to, DatagramChannel& channel);
  void announce_stop(const Source& source, std::uint64_t horizon);

  PeerId peer_;
  std::uint64_t assured_ = 0;  // The ticks before this are acknowledged, or on the stream.
  std::uint64_t sent_ = 0;     // By either way.
  std::uint64_t confirmed_ = 0;
  std::uint64_t serial_ = 0;
  std::optional<std::uint64_t> reset_from_ = 0;
  std::uint64_t last_reset_tick_ = 0;
  std::uint32_t resets_ = 0;
  bool reset_acknowledged_ = true;
  bool datagrams_ = false;
  bool waiting_ = false;
  MatchPhase announced_ = MatchPhase::running;
};

struct Peer {
  enum class Stage : std::uint8_t { connected, welcomed, gone };

  PeerId id;
  Grant grant;
  Time heard_at;
  RateLimit stream_rate;
  RateLimit datagram_rate;
  Feed feed{id};
  Stage stage = Stage::connected;
  std::optional<Seat> seat;
  std::optional<DatagramChannel> channel;
  std::optional<SavedState> desync;  // Its own state, until the right one for that tick is known.
};

}  // namespace carom::netcode
