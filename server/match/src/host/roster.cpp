#include "host/roster.hpp"

#include <sodium.h>

namespace carom::netcode {
namespace {

// A sequence skips only the inputs that a crashed server lost. This keeps it far from wrapping.
constexpr std::uint64_t sequence_skip_max = 1 << 20;

Bytes hash_ticket(ByteView ticket) {
  Bytes hash(crypto_generichash_BYTES_MIN);
  crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(), data_of(ticket).begin(),
                     ticket.size(), nullptr, 0);
  return hash;
}

}  // namespace

Seat Roster::connected() const {
  return static_cast<Seat>(
      std::ranges::count_if(places_, [](const Place& place) { return place.peer.has_value(); }));
}

bool Roster::any_pending() const {
  return std::ranges::any_of(places_, [](const Place& place) { return !place.pending.empty(); });
}

Result<Seat> Roster::choose(const Grant& grant, std::optional<Seat> wanted, ByteView ticket) const {
  if (!grant.may_play) return Error{"this connection may watch, but not play"};
  if (grant.seat && wanted && grant.seat != wanted) {
    return Error{"this connection may take seat " + std::to_string(*grant.seat) + " alone"};
  }
  if (grant.seat) wanted = grant.seat;
  if (wanted && *wanted >= places_.size()) {
    return Error{"there is no seat " + std::to_string(*wanted) + " among " + std::to_string(places_.size())};
  }
  const Bytes ticket_hash = hash_ticket(ticket);
  std::optional<Seat> first_free;
  for (Seat seat = 0; seat < places_.size(); ++seat) {
    const Place& place = places_[seat];
    if (wanted && seat != *wanted) continue;
    if (place.ticket_hash == ticket_hash || (grant.seat && place.player == grant.player)) return seat;
    if (!place.taken() && !first_free) first_free = seat;
  }
  if (first_free) return *first_free;
  return Error{wanted ? "seat " + std::to_string(*wanted) + " is taken"
                      : "all " + std::to_string(places_.size()) + " seats are taken"};
}

void Roster::seat_peer(Seat seat, PeerId peer, const Grant& grant, ByteView ticket, std::uint64_t sequence) {
  places_[seat] = {hash_ticket(ticket), grant.player, peer, {}, sequence};
}

// The player still has the pending inputs, and sends them again on coming back.
void Roster::unseat_peer(Seat seat) {
  places_[seat].peer.reset();
  places_[seat].pending.clear();
}

unsigned Roster::queue(Seat seat, protocol::Report::Reader report, std::uint64_t tick, std::uint64_t latest) {
  Place& place = places_[seat];
  const auto inputs = report.getInputs();
  expect(inputs.size() <= pending_inputs_max, "too many inputs in one report");
  unsigned late = 0;
  for (const auto entry : inputs) {
    if (entry.getSequence() <= place.sequence) continue;
    if (place.pending.size() == pending_inputs_max) break;
    Change change = read(entry, report.getReceived());
    expect(change.kind <= ChangeKind::ACTION, "only the server says who joins and leaves");
    expect(change.sequence - place.sequence <= sequence_skip_max, "an input's sequence is out of range");
    late += change.tick < tick ? 1 : 0;
    change.tick = std::min(change.tick, latest);
    place.sequence = change.sequence;
    place.pending.push_back(change);
  }
  return late;
}

void Roster::take_changes(const SeatTable& seats, std::uint64_t tick, bool patient,
                          std::vector<Change>& out) {
  for (Seat seat = 0; seat < places_.size(); ++seat) {
    Place& place = places_[seat];
    const bool present = place.peer.has_value();
    if (present != seats.inputs[seat].present && (present || !patient || !place.taken())) {
      out.push_back({.tick = tick,
                     .kind = present ? ChangeKind::JOIN : ChangeKind::LEAVE,
                     .seat = static_cast<std::uint8_t>(seat)});
    }
    const auto used = static_cast<std::ptrdiff_t>(take_due(place.pending, seat, tick, out));
    place.pending.erase(place.pending.begin(), place.pending.begin() + used);
  }
}

void Roster::write(protocol::Claim::Builder out, Seat seat) const {
  out.setSeat(static_cast<std::uint8_t>(seat));
  out.setTicketHash(data_of(places_[seat].ticket_hash));
  out.setPlayer(places_[seat].player);
}

void Roster::restore(protocol::Claim::Reader claim) {
  expect(claim.getSeat() < places_.size(), "a claim's seat is out of range");
  places_[claim.getSeat()] = {copy_of(claim.getTicketHash()), copy_of(claim.getPlayer())};
}

}  // namespace carom::netcode
