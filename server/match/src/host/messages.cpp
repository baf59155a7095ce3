// How a match greets, hears and drops its peers.
#include "host/machine.hpp"

namespace carom {

using namespace netcode;

void Match::connect(Time now, PeerId peer, Grant grant) {
  Machine& match = *machine_;
  match.outbox_.recycle();
  if (match.find_peer(peer) != nullptr) return;

  // A stream that stalled delivers all that it held at once.
  const RateLimit rate{match.limits_.messages_per_second_max + 2 * match.tick_rate_,
                       match.limits_.silence_max};
  Peer added{peer, std::move(grant), now, rate, rate};
  if (match.over_) return match.refuse(added, {"the match has ended"});
  match.peers_.push_back(std::move(added));
}

void Match::disconnect(Time now, PeerId peer) {
  Machine& match = *machine_;
  match.outbox_.recycle();
  Peer* known = match.find_peer(peer);
  if (known == nullptr) return;
  match.update_phase(now);  // The match was attended until now.
  match.forget(*known);
  match.settle(now);
}

void Match::handle_message(Time now, PeerId peer, std::span<const std::byte> message) {
  Machine& match = *machine_;
  match.outbox_.recycle();
  Peer* sender = match.find_peer(peer);
  if (sender == nullptr) return;
  sender->heard_at = now;
  const std::size_t bytes_max = match.limits_.state_bytes_max;
  if (!sender->stream_rate.admit(now)) {
    match.refuse(*sender, {"too many messages a second"});
  } else if (message.size() > bytes_max) {
    match.refuse(*sender, {"a message is longer than " + std::to_string(bytes_max) + " bytes"});
  } else if (const auto handled = decode<protocol::ClientMessage>(
                 message, bytes_max, [&](auto root) { match.handle_message(now, *sender, root); });
             !handled) {
    match.refuse(*sender, handled.error());
  }
  match.settle(now);
}

bool Match::handle_datagram(Time now, std::span<const std::byte> datagram) {
  Machine& match = *machine_;
  match.outbox_.recycle();
  const auto claimed = datagram_peer(datagram);
  Peer* sender = claimed ? match.find_peer(*claimed) : nullptr;
  DatagramChannel::Buffer buffer;
  const auto opened =
      sender != nullptr && sender->channel ? sender->channel->open(datagram, buffer) : std::nullopt;
  if (!opened || !sender->datagram_rate.admit(now)) {
    ++match.counters_.dropped_datagrams;
    return false;
  }
  sender->heard_at = now;
  const auto handled =
      decode<protocol::ClientMessage>(opened->message, 8 * datagram_bytes_max, [&](auto root) {
        expect(root.isReport(), "a datagram holds only a report");
        match.handle_report(*sender, root.getReport(), ActionKind::send_datagram);
      });
  if (!handled) match.refuse(*sender, handled.error());
  match.settle(now);
  return opened->newest;
}

Peer* Match::Machine::find_peer(PeerId id) {
  const auto found = std::ranges::find(peers_, id, &Peer::id);
  return found == peers_.end() ? nullptr : &*found;
}

void Match::Machine::handle_message(Time now, Peer& peer, protocol::ClientMessage::Reader message) {
  using Kind = protocol::ClientMessage;
  expect(message.isHello() == (peer.stage == Peer::Stage::connected), "a hello must come first, and once");
  switch (message.which()) {
    case Kind::HELLO:
      if (const auto greeted = handle_hello(peer, message.getHello()); !greeted)
        refuse(peer, greeted.error());
      return;
    case Kind::REPORT:
      return handle_report(peer, message.getReport(), ActionKind::send);
    case Kind::VOTE:
      return handle_vote(now, peer, read(message.getVote()));
    case Kind::UPLOAD:
      expect(peer.seat && !simulation_, "only the players of a relayed match upload");
      return handle_upload(now, read(message.getUpload()));
    case Kind::DESYNC:
      return handle_desync(peer, read(message.getDesync()));
    case Kind::LEAVE:
      if (peer.seat) {
        roster_.free(*peer.seat);
        record_claim(*peer.seat);
      }
      peer.stage = Peer::Stage::gone;
      return close(peer);
  }
  expect(false, "unknown kind of message");
}

Result<> Match::Machine::handle_hello(Peer& peer, protocol::Hello::Reader hello) {
  CAROM_TRY(check_versions(hello));
  if (const auto wanted = view_of(hello.getMatchId()); !wanted.empty() && wanted != spec_.id) {
    return Error{"the match that this client was in is over; the room now holds " + spec_.id};
  }
  CAROM_TRY(admit(peer, hello));
  peer.stage = Peer::Stage::welcomed;

  // A server that lost the end of its log may have made those ticks differently since.
  const std::uint64_t received = hello.getReceived();
  const bool same_past =
      hello.getEpoch() == epoch_ || (hello.getEpoch() == previous_epoch_ && received <= resumed_at_);
  const bool continues = hello.getEpoch() != 0 && same_past && received >= timeline_.ticks().begin() &&
                         received <= horizon(peer);
  if (continues) peer.feed.continue_from(received, hello.getConfirmed());
  if (peer.grant.datagrams) {
    DatagramChannel::Key key;
    fill_randomly(key);
    peer.channel.emplace(DatagramChannel::Side::server, peer.id, key);
  }
  send(peer, [&](auto root) {
    auto welcome = root.initWelcome();
    write(welcome.initSpec(), spec_);
    welcome.setRelayed(!type_);
    if (peer.seat) {
      welcome.setSeat(static_cast<std::int16_t>(*peer.seat));
      welcome.setSequence(timeline_.seats().sequences[*peer.seat]);
    }
    welcome.setTick(horizon(peer));
    welcome.setEpoch(epoch_);
    welcome.setResumedAt(resumed_at_);
    welcome.setContinues(continues);
    welcome.setPeer(peer.id);
    if (peer.channel) welcome.setDatagramKey(data_of(peer.channel->key()));
  });
  return {};
}

Result<> Match::Machine::check_versions(protocol::Hello::Reader hello) const {
  const auto differ = [](const char* what, std::uint32_t ours, std::uint32_t theirs) {
    return Error{std::string{"the server has "} + what + " version " + std::to_string(ours) +
                 ", but the client has " + std::to_string(theirs)};
  };
  if (hello.getProtocolVersion() != protocol_version) {
    return differ("protocol", protocol_version, hello.getProtocolVersion());
  }
  if (hello.getRulesVersion() != rules_version)
    return differ("rules", rules_version, hello.getRulesVersion());
  const auto games = hello.getGames();
  expect(games.size() <= 256, "a hello lists too many games");
  std::vector<GameType> theirs;
  for (const auto game : games) {
    expect(game.getId().size() <= 1024 && game.getBuild().size() <= 1024, "a game's id or build is too long");
    theirs.push_back({copy_of(game.getId()), copy_of(game.getBuild())});
  }
  CAROM_TRY(find_game(theirs, spec_.setup));
  return {};
}

Result<> Match::Machine::admit(Peer& peer, protocol::Hello::Reader hello) {
  if (hello.getSpectate()) {
    const auto watching = std::ranges::count_if(
        peers_, [](const Peer& other) { return other.stage == Peer::Stage::welcomed && !other.seat; });
    if (watching < limits_.spectators_max) return {};
    return Error{"the match has its limit of " + std::to_string(limits_.spectators_max) + " spectators"};
  }
  const ByteView ticket = view_of(hello.getTicket());
  expect(ticket.size() == 16, "a ticket has 16 bytes");
  const auto wanted = hello.getSeat() < 0 ? std::nullopt : std::optional<Seat>{hello.getSeat()};
  const auto seat = roster_.choose(peer.grant, wanted, ticket);
  CAROM_TRY(seat);
  const Roster::Place& place = roster_.places()[*seat];
  if (outcome_ && !place.taken() && !hello.hasMatchId()) return Error{"the match has ended"};
  if (place.peer) refuse(*find_peer(*place.peer), {"another connection has taken this seat back"});
  roster_.seat_peer(*seat, peer.id, peer.grant, ticket, timeline_.seats().sequences[*seat]);
  peer.seat = *seat;
  record_claim(*seat);
  return {};
}

void Match::Machine::handle_report(Peer& peer, protocol::Report::Reader report, ActionKind way) {
  peer.feed.acknowledge(report, horizon(peer));
  if (report.hasInputs()) {
    expect(peer.seat.has_value(), "a spectator has no inputs");
    const std::uint64_t tick = timeline_.tick();
    const unsigned late = roster_.queue(*peer.seat, report, tick, tick + timeline_.window_ticks());
    if (phase_ == MatchPhase::running) counters_.late_inputs += late;
  }
  if (report.getPing() == 0) return;
  const auto pong =
      outbox_.encode<protocol::ServerMessage>([&](auto root) { root.setPong(report.getPing()); });
  if (way == ActionKind::send) return outbox_.push(way, peer.id, pong);
  outbox_.push_datagram(peer.id, *peer.channel, pong);
}

void Match::Machine::refuse(Peer& peer, const Error& error) {
  ++counters_.refused_peers;
  send(peer, [&](auto root) { root.setRefusal(error.text()); });
  close(peer);
}

void Match::Machine::close(Peer& peer) {
  outbox_.push(ActionKind::close, peer.id, {});
  forget(peer);
}

void Match::Machine::forget(Peer& peer) {
  if (peer.stage == Peer::Stage::welcomed && !peer.seat) spectator_may_return_ = true;
  peer.stage = Peer::Stage::gone;
  const auto seat = std::exchange(peer.seat, std::nullopt);
  if (!seat) return;
  roster_.unseat_peer(*seat);
  if (phase_ == MatchPhase::gathering) roster_.free(*seat);
}

}  // namespace carom
