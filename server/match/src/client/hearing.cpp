// How a client greets the server and takes in what it says. Nothing is stepped here: update() does that.
#include "client/machine.hpp"

namespace carom {

using namespace netcode;

namespace {

// The most that a server sends at once, which is a delayed spectator's backlog when the match ends.
constexpr std::uint64_t inbox_ticks_max = 1 << 22;
// Far past any match's length, and small enough for a double to count in.
constexpr std::uint64_t tick_max = std::uint64_t{1} << 48;

}  // namespace

void Client::connected(Time now) {
  Machine& client = *machine_;
  disconnected(now);
  client.uplink_.emplace(now);
  if (outcome() || error()) return client.hang_up();
  client.say_hello();
}

void Client::disconnected(Time /*now*/) {
  Machine& client = *machine_;
  client.hang_up();
  client.outbox_.discard();  // Those were for the stream that is gone.
  client.outbox_.recycle();
}

void Client::handle_message(Time now, std::span<const std::byte> message) {
  Machine& client = *machine_;
  client.outbox_.recycle();
  if (!client.uplink_) return;
  client.stats_.bytes_received += message.size();
  client.uplink_->note_message(now);
  client.heard_since_update_ = true;
  const auto handled = decode<protocol::ServerMessage>(message, trusted_bytes_max,
                                                       [&](auto root) { client.handle_message(now, root); });
  if (!handled) client.fail(handled.error().within("server"));
}

void Client::handle_datagram(Time now, std::span<const std::byte> datagram) {
  Machine& client = *machine_;
  client.outbox_.recycle();
  DatagramChannel::Buffer buffer;
  const auto opened = client.uplink_ ? client.uplink_->open(now, datagram, buffer) : std::nullopt;
  if (!opened) return;
  client.stats_.bytes_received += datagram.size();
  client.stats_.loss = client.uplink_->loss();
  const auto handled = decode<protocol::ServerMessage>(opened->message, trusted_bytes_max, [&](auto root) {
    if (root.isTicks()) return client.handle_ticks(now, root.getTicks());
    expect(root.isPong(), "a datagram holds only ticks or a pong");
    client.uplink_->note_datagram_pong(now);
    client.handle_pong(now, root.getPong());
  });
  if (!handled) client.fail(handled.error().within("server"));
}

void Client::Machine::say_hello() {
  outbox_.push(ActionKind::send, 0, outbox_.encode<protocol::ClientMessage>([&](auto root) {
    auto hello = root.initHello();
    hello.setProtocolVersion(protocol_version);
    hello.setRulesVersion(rules_version);
    auto games = hello.initGames(static_cast<unsigned>(options_.games.size()));
    for (unsigned index = 0; index < games.size(); ++index) {
      games[index].setId(options_.games[index].id);
      games[index].setBuild(options_.games[index].build);
    }
    hello.setSpectate(options_.spectate);
    hello.setTicket(data_of(ticket_));
    // Until it has seen a tick, any seat of any match in the room will do.
    const bool committed = inbox_.end() > 0;
    if (const auto seat = committed ? seat_ : options_.seat) hello.setSeat(static_cast<std::int16_t>(*seat));
    if (!committed) return;
    hello.setMatchId(spec_->id);
    hello.setEpoch(sync_ == Sync::awaiting_reset ? 0 : epoch_);
    hello.setReceived(inbox_.end());
    hello.setConfirmed(confirmed_->tick());
  }));
}

void Client::Machine::handle_message(Time now, protocol::ServerMessage::Reader message) {
  using Kind = protocol::ServerMessage;
  expect(message.isRefusal() || message.isWelcome() != welcomed_, "a welcome must come first, and once");
  Result<> handled;
  switch (message.which()) {
    case Kind::REFUSAL:
      return fail({copy_of(message.getRefusal()), "refused by the server"});
    case Kind::WELCOME:
      handled = handle_welcome(message.getWelcome());
      break;
    case Kind::RESET:
      handled = handle_reset(message.getReset());
      break;
    case Kind::TICKS:
      return handle_ticks(now, message.getTicks());
    case Kind::PONG:
      return handle_pong(now, message.getPong());
    case Kind::IDLE:
      return handle_stop(message.getIdle());
    case Kind::VERDICT:
      return handle_verdict(read(message.getVerdict().getAgreed()), message.getVerdict().getUpload());
    case Kind::END:
      announced_ = read(message.getEnd());
      return pacer_.note_stop();
    default:
      expect(false, "unknown kind of message");
  }
  if (!handled) fail(handled.error());
}

Result<> Client::Machine::handle_welcome(protocol::Welcome::Reader welcome) {
  MatchSpec spec = read(welcome.getSpec());
  const auto seat = welcome.getSeat() < 0 ? std::nullopt : std::optional<Seat>{welcome.getSeat()};
  expect(seat < spec.setup.seats, "the seat is out of range");
  const bool returning = inbox_.end() > 0;
  if (returning) {
    expect(spec.setup == spec_->setup && seat == seat_, "the match or seat has changed");
    if (welcome.getEpoch() != epoch_)
      presenter_.report_from(std::min(presenter_.next_tick(), welcome.getResumedAt()));
  } else {
    CAROM_TRY(begin_match(std::move(spec)));
    presenter_.report_from(welcome.getTick());
  }
  seat_ = seat;
  relayed_ = welcome.getRelayed();
  epoch_ = welcome.getEpoch();
  announced_.reset();
  newest_tick_ = 0;
  verdicts_.clear();
  if (!welcome.getContinues()) sync_ = Sync::awaiting_reset;
  inputs_.rejoin(welcome.getSequence());

  if (const ByteView key = view_of(welcome.getDatagramKey()); options_.datagrams && !key.empty()) {
    DatagramChannel::Key copy;
    expect(key.size() == copy.size(), "the datagram key has the wrong size");
    std::ranges::copy(key, copy.begin());
    uplink_->use_datagrams(welcome.getPeer(), copy);
  }
  welcomed_ = true;
  // These may have been lost with the last stream.
  if (sync_ == Sync::agreed && !votes_.empty()) send_vote();
  if (sync_ == Sync::strayed) send_desync();
  return {};
}

Result<> Client::Machine::begin_match(MatchSpec spec) {
  const auto type = find_game(options_.games, spec.setup);
  CAROM_TRY(type);
  if (!(*type)->scene.empty() && (*type)->scene != spec.setup.scene) {
    return Error{"the match is not on the scene of \"" + spec.setup.game + '"'};
  }
  auto simulation = simulation_of(**type, spec.setup, {});
  CAROM_TRY(simulation);
  type_ = *type;
  spec_ = std::move(spec);
  confirmed_ = std::move(*simulation);
  predictor_.reset();
  seats_ = SeatTable{spec_->setup.seats};
  inbox_ = TickLog{spec_->setup.seats};
  sync_ = Sync::awaiting_reset;
  pacer_.set_tick_rate(confirmed_->world().tick_rate());
  return {};
}

Result<> Client::Machine::handle_reset(protocol::Checkpoint::Reader reset) {
  Checkpoint checkpoint = read(reset, spec_->setup.seats);
  const std::uint64_t tick = checkpoint.state.tick;
  expect(tick < tick_max, "the tick is out of range");
  // A new game, in case the old one strayed in something that it does not save.
  if (tick > 0 || confirmed_->tick() > 0) {
    auto simulation = simulation_of(*type_, spec_->setup, checkpoint.state);
    CAROM_TRY(simulation);
    confirmed_ = std::move(*simulation);
  }
  if (sync_ == Sync::awaiting_reset || pacer_.shown_tick() < tick) pacer_.rewind_to(tick);
  seats_ = std::move(checkpoint.seats);
  inbox_ = TickLog{spec_->setup.seats, tick};
  newest_tick_ = reset_tick_ = tick;
  sync_ = Sync::agreed;
  announced_.reset();
  halted_ = false;
  votes_.clear();
  strayed_state_ = {};
  if (predictor_) predictor_->invalidate();
  inputs_.unacknowledge();
  if (seat_) inputs_.confirm(seats_.sequences[*seat_], tick, std::nullopt, new_receipts_);
  uplink_->note_reset();
  if (relayed_) cast_vote();
  return {};
}

void Client::Machine::handle_ticks(Time now, protocol::Ticks::Reader ticks) {
  if (sync_ == Sync::awaiting_reset) return;
  const std::uint64_t before = inbox_.end();
  expect(before - inbox_.begin() + ticks.getChecks().size() <= inbox_ticks_max, "too many ticks");
  newest_tick_ = std::max(newest_tick_, inbox_.append(ticks));
  if (inbox_.end() == before || announced_) return;
  pacer_.note_arrival(now);
  for (const Change& change : inbox_.changes(before, inbox_.end())) {
    if (change.seat == seat_) inputs_.acknowledge(change.sequence);
  }
}

void Client::Machine::handle_pong(Time now, std::uint64_t ping) {
  pacer_.note_round_trip(Time{static_cast<std::int64_t>(static_cast<std::uint64_t>(now.count()) - ping)});
}

// Later ticks may have overtaken the news, by datagram.
void Client::Machine::handle_stop(std::uint64_t tick) {
  if (tick >= inbox_.end()) pacer_.note_stop();
}

}  // namespace carom
