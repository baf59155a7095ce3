// The confirmed stream: what changed at the seats in each tick. Both sides keep a stretch of it.
#pragma once

#include "wire/codec.hpp"

namespace carom::netcode {

using ChangeKind = protocol::Change::Kind;

// A client may have this many inputs unconfirmed, and the server queues as many for a seat.
inline constexpr std::size_t pending_inputs_max = 64;

struct Change {
  std::uint64_t tick = 0;  // While it is pending, the earliest that its player wants.
  std::uint64_t sequence = 0;
  Input input;
  ChangeKind kind = ChangeKind::HELD;
  std::uint8_t seat = 0;
};

void write(capnp::List<protocol::Change>::Builder out, std::span<const Change> changes, std::uint64_t base);
Change read(protocol::Change::Reader in, std::uint64_t base);

// Appends what one seat's pending inputs do on a tick: the newest held one that is due, and the oldest
// action. The server confirms by this rule and the client predicts by it. Returns how many were used up.
std::size_t take_due(std::span<const Change> pending, Seat seat, std::uint64_t tick,
                     std::vector<Change>& out);

// The seats as the changes so far have left them.
struct SeatTable {
  std::vector<SeatInput> inputs;
  std::vector<std::uint64_t> sequences;  // Of each seat's last input.

  explicit SeatTable(Seat seats = 0) : inputs(seats), sequences(seats) {}
  void advance(std::span<const Change> changes);  // By one tick.
};

// What a tick's message says of the state after it.
inline std::uint32_t check_of(std::uint64_t world_hash, std::uint64_t game_hash) {
  return static_cast<std::uint32_t>(world_hash + game_hash);
}

// Ticks from begin() up to end().
class TickLog {
 public:
  explicit TickLog(Seat seats = 0, std::uint64_t begin = 0) : seats_(seats), begin_(begin) {}

  [[nodiscard]] std::uint64_t begin() const { return begin_; }
  [[nodiscard]] std::uint64_t end() const { return begin_ + checks_.size(); }
  [[nodiscard]] std::uint32_t check(std::uint64_t tick) const { return checks_[tick - begin_]; }
  [[nodiscard]] std::span<const Change> changes(std::uint64_t from, std::uint64_t to) const;
  [[nodiscard]] std::span<const Change> changes(std::uint64_t tick) const { return changes(tick, tick + 1); }

  void append(std::span<const Change> changes, std::uint32_t check);
  // Takes the ticks that are new, unless they would leave a gap. Returns the tick at which they end.
  std::uint64_t append(protocol::Ticks::Reader ticks);
  void write(protocol::Ticks::Builder out, std::uint64_t from, std::uint64_t to) const;
  void forget_before(std::uint64_t tick);

 private:
  Seat seats_;
  std::uint64_t begin_;
  std::vector<std::uint32_t> checks_;
  std::vector<Change> changes_;
};

}  // namespace carom::netcode
