#include "node/room.hpp"

#include <ctime>

#include "node/results.hpp"
#include "node/shard.hpp"

namespace carom::service {
namespace {

// WebSocket close codes.
constexpr std::uint16_t close_normal = 1000;
constexpr std::uint16_t close_policy = 1008;
constexpr std::uint16_t close_restart = 1012;

constexpr std::size_t light_disks_max = 200;
constexpr std::size_t inbox_item_cost = 1024;
constexpr std::size_t inbox_datagrams_cost_max = 128 * inbox_item_cost;
constexpr std::size_t history_players_max = 256;

Time thread_cpu_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + Time(used.tv_nsec / 1000);
}

std::size_t message_bytes_max(const ServerLimits& limits) { return limits.match.state_bytes_max + 4096; }

bool starts_heavy(const Match& match) {
  return match.simulation() != nullptr && match.simulation()->world().disk_count() > light_disks_max;
}

bool same_seats(const std::vector<SeatStatus>& first, const std::vector<SeatStatus>& second) {
  return std::ranges::equal(first, second, [](const SeatStatus& a, const SeatStatus& b) {
    return a.taken == b.taken && a.connected == b.connected && a.player == b.player;
  });
}

}  // namespace

Room::Room(Node& node, Shard& shard, Claim claim, MatchInfo info, Match match, std::unique_ptr<LogWriter> log)
    : node_(node),
      shard_(shard),
      claim_(std::move(claim)),
      info_(std::move(info)),
      driver_(std::move(match)),
      log_(std::move(log)),
      workload_(node.options.limits.room_cpu_percent_max, starts_heavy(driver_.match())) {}

void Room::admit(const net::Exchange& exchange, const Grant& grant, const net::Headers& headers) {
  const ServerLimits& limits = node_.options.limits;
  const PeerId id = shard_.add_peer(*this);
  peers_[id].socket =
      exchange.accept({message_bytes_max(limits), limits.send_queue_bytes_max},
                      {.on_message = [this, id](auto message) { on_message(id, message); },
                       .on_close = [this, id](const net::Response&) { hang_up(id, close_normal, {}); }},
                      headers);
  inbox_.push({Arrival::connect, id, time_now()}, pack_grant(grant));
  advance();
}

void Room::on_message(PeerId id, std::span<const std::byte> message) {
  Peer& peer = peers_.at(id);
  if (!has_inbox_space(peer, message.size(),
                       message_bytes_max(node_.options.limits) + 4096 * inbox_item_cost)) {
    return hang_up(id, close_policy, "too many messages");
  }
  if (!std::exchange(peer.greeted, true)) seats_may_change_ = true;
  inbox_.push({Arrival::message, id, time_now()}, message);
  advance();
}

void Room::on_datagram(PeerId peer, std::span<const std::byte> datagram, const net::Endpoint& sender) {
  if (!has_inbox_space(peers_.at(peer), datagram.size(), inbox_datagrams_cost_max)) {
    return node_.telemetry.count(Count::dropped_datagrams);
  }
  inbox_.push({Arrival::datagram, peer, time_now(), sender}, datagram);
  advance();
}

// The match limits each peer's rate, but not what piles up while it cannot run.
bool Room::has_inbox_space(Peer& peer, std::size_t size, std::size_t cost_max) const {
  if (std::exchange(peer.run, runs_) != runs_) peer.inbox_cost = 0;
  if (peer.inbox_cost + size + inbox_item_cost > cost_max) return false;
  peer.inbox_cost += size + inbox_item_cost;
  return true;
}

void Room::hang_up(PeerId id, std::uint16_t code, std::string_view reason) {
  peers_.at(id).socket.close(code, reason);
  peers_.erase(id);
  shard_.remove_peer(id);
  seats_may_change_ = true;
  inbox_.push({Arrival::disconnect, id, time_now()});
  advance();
}

void Room::abort(const std::string& reason) {
  if (std::exchange(aborted_, true)) return;
  node_.telemetry.log(Level::warning, "match_aborted", {{"match", info_.id}, {"cause", reason}});
  inbox_.push({Arrival::abort, 0, time_now()}, std::as_bytes(std::span(reason)));
  advance();
}

void Room::on_deadline() {
  if (stage_ != Stage::waiting) return;
  stage_ = Stage::running;
  ++runs_;
  if (workload_.heavy()) return run_on_worker();
  const Time start = time_now();
  driver_.run(inbox_, start, outbox_);
  workload_.note_light_run(time_now() - start);
  store();
  advance();
}

void Room::advance() {
  if (!inbox_.items().empty()) on_deadline();
}

void Room::run_on_worker() {
  node_.heavy_rooms.post([self = shared_from_this(), inbox = std::exchange(inbox_, {})]() mutable {
    const std::uint64_t tick = self->driver_.match().tick();
    const Time start = thread_cpu_time();
    self->driver_.run(inbox, time_now(), self->outbox_);
    const Time cpu_time = thread_cpu_time() - start;
    net::Loop& loop = self->shard_.loop();
    loop.post([room = std::move(self), tick, cpu_time] {
      if (room->stage_ == Stage::closed) return;
      room->workload_.note_heavy_run(time_now(), cpu_time, room->driver_.match().tick() != tick);
      room->store();
      room->advance();
    });
  });
}

void Room::store() {
  const ServerLimits& limits = node_.options.limits;
  logged_bytes_ += outbox_.frames.size();
  if (logged_bytes_ > limits.match_bytes_max) {
    abort("the match's log passed the limit of " + std::to_string(limits.match_bytes_max) + " bytes");
  } else if (workload_.over_budget()) {
    abort("the room used more than its " + std::to_string(limits.room_cpu_percent_max) + "% of a core");
  }

  stage_ = Stage::storing;
  if (outbox_.frames.empty()) return carry_out();
  const Result<bool> stored = log_->append(outbox_.frames, std::exchange(outbox_.has_checkpoint, false));
  outbox_.frames.clear();
  if (outbox_.frames.capacity() > 1024) outbox_.frames.shrink_to_fit();
  if (!stored) return on_stored(stored.error());
  if (*stored) carry_out();
}

void Room::on_stored(const Result<>& stored) {
  if (stage_ == Stage::closed) return;
  if (!stored) {
    node_.telemetry.storage_failed(stored.error(), info_.id);
    return close("the match cannot be stored here now");
  }
  carry_out();
  advance();
}

void Room::carry_out() {
  for (const auto& order : outbox_.orders.items()) {
    const std::span<const std::byte> bytes = outbox_.orders.bytes_of(order);
    if (order.kind == Order::save_desync) save_desync(node_, info_.id, driver_.match().tick(), bytes);
    const auto found = peers_.find(order.peer);
    if (found == peers_.end()) continue;
    Peer& peer = found->second;
    if (order.kind == Order::send) peer.socket.send(bytes);
    if (order.kind == Order::send_datagram && peer.endpoint.size != 0)
      shard_.send_datagram(bytes, peer.endpoint);
    if (order.kind == Order::set_endpoint) peer.endpoint = order.endpoint;
    if (order.kind == Order::close) hang_up(order.peer, close_normal, {});
  }
  outbox_.orders.clear();
  report();

  const std::optional<Time> deadline = driver_.match().next_deadline();
  if (!deadline) return close("the match is over");
  shard_.schedule(*this, std::exchange(deadline_, *deadline), *deadline);
  stage_ = Stage::waiting;
}

void Room::report() {
  const Match& match = driver_.match();
  const MatchCounters before = std::exchange(reported_, match.counters());
  const std::uint64_t ticks = reported_.ticks - before.ticks;
  Telemetry& telemetry = node_.telemetry;
  telemetry.count(Count::ticks, ticks);
  telemetry.count(Count::player_ticks, ticks * peers_.size());
  telemetry.count(Count::late_inputs, reported_.late_inputs - before.late_inputs);
  telemetry.count(Count::desyncs, reported_.desyncs - before.desyncs);
  telemetry.count(Count::refusals, reported_.refused_peers - before.refused_peers);
  telemetry.count(Count::dropped_datagrams, reported_.dropped_datagrams - before.dropped_datagrams);
  if (info_.phase == MatchPhase::running) shard_.note_ticks(deadline_, ticks, match.tick_rate());

  if (info_.outcome) return;
  if (seats_may_change_ || match.phase() != info_.phase || deadline_ >= info_due_) refresh_info();
}

void Room::refresh_info() {
  const Match& match = driver_.match();
  seats_may_change_ = !inbox_.items().empty();
  info_due_ = deadline_ + std::chrono::seconds(1);
  std::vector<SeatStatus> seats = match.seats();
  if (match.phase() == info_.phase && same_seats(seats, info_.seats)) return;

  info_.phase = match.phase();
  info_.seats = std::move(seats);
  for (const SeatStatus& seat : info_.seats) {
    const bool known = seat.player.empty() || std::ranges::contains(info_.players, seat.player);
    if (!known && info_.players.size() < history_players_max) info_.players.push_back(seat.player);
  }
  info_.outcome = match.outcome();
  if (info_.outcome) info_.finished = date_now();
  node_.directory.update(info_);
  if (info_.outcome) finish_match(node_, claim_, info_);
}

void Room::close(std::string_view reason) {
  stage_ = Stage::closed;
  while (!peers_.empty())
    hang_up(peers_.begin()->first, info_.outcome ? close_normal : close_restart, reason);
  log_.reset();
  claim_.reset();
  shard_.remove_room(*this, deadline_);
}

}  // namespace carom::service
