// Who holds each seat of a match, and the inputs that they have sent for ticks to come.
#pragma once

#include "wire/ticks.hpp"

namespace carom::netcode {

class Roster {
 public:
  struct Place {
    Bytes ticket_hash;  // Empty while the seat is free. The ticket itself is kept nowhere.
    std::string player;
    std::optional<PeerId> peer;
    std::vector<Change> pending;
    std::uint64_t sequence = 0;  // Of the last input queued.

    [[nodiscard]] bool taken() const { return !ticket_hash.empty(); }
  };

  explicit Roster(Seat seats) : places_(seats) {}

  [[nodiscard]] std::span<const Place> places() const { return places_; }
  [[nodiscard]] Seat connected() const;
  [[nodiscard]] bool any_taken() const { return std::ranges::any_of(places_, &Place::taken); }
  [[nodiscard]] bool any_pending() const;

  // The seat that this player already holds, or else one that it may take.
  [[nodiscard]] Result<Seat> choose(const Grant& grant, std::optional<Seat> wanted, ByteView ticket) const;
  // `sequence` is that of the seat's last applied input.
  void seat_peer(Seat seat, PeerId peer, const Grant& grant, ByteView ticket, std::uint64_t sequence);
  void unseat_peer(Seat seat);
  void free(Seat seat) { places_[seat].ticket_hash.clear(); }

  // Queues those of a report's inputs that are new, for ticks up to `latest`. Returns how many of them
  // were meant for a tick before `tick`.
  unsigned queue(Seat seat, protocol::Report::Reader report, std::uint64_t tick, std::uint64_t latest);
  // Appends a tick's joins, leaves and inputs. While `patient`, an absent player is not yet said to have
  // left.
  void take_changes(const SeatTable& seats, std::uint64_t tick, bool patient, std::vector<Change>& out);

  void write(protocol::Claim::Builder out, Seat seat) const;
  void restore(protocol::Claim::Reader claim);

 private:
  std::vector<Place> places_;
};

}  // namespace carom::netcode
