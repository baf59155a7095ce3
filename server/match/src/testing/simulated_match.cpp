#include "carom/match/simulated_match.hpp"

#include "carom/match/log.hpp"
#include "carom/player.hpp"
#include "carom/replay_writer.hpp"

namespace carom {
namespace {

constexpr Time never = Time::max();
constexpr Time reconnect_pause = std::chrono::milliseconds{250};
constexpr Time retransmit_pause = std::chrono::milliseconds{200};  // The least that Linux's TCP waits.
constexpr std::size_t socket_datagrams_max = 256;

Result<Hashes> final_hashes(const Replay& replay, std::span<const GameType> games) {
  auto player = Player::create(replay, {.games = games});
  CAROM_TRY(player);
  while (!player->at_end()) CAROM_TRY(player->step());
  return Hashes{player->world().hash(), hash_game_state(player->game_state())};
}

}  // namespace

Result<SimulatedMatch> SimulatedMatch::create(const MatchSpec& spec, std::vector<GameType> server_games,
                                              std::uint64_t network_seed, const MatchLimits& limits) {
  auto server = Match::create(Time{0}, spec, server_games, limits);
  CAROM_TRY(server);
  SimulatedMatch match;
  match.games_ = std::move(server_games);
  match.limits_ = limits;
  match.random_ = {network_seed};
  match.server_ = std::move(*server);
  match.take_server_actions();
  return match;
}

SimulatedPlayer& SimulatedMatch::add_player(ClientOptions options, const Link& link) {
  Client client{options};
  options.ticket = client.ticket();
  processes_.push_back({.player = {std::move(client), link},
                        .options = std::move(options),
                        .random = {random_.next()},
                        .clock = Time{random_.below(1'000'000'000'000)},
                        .ran_at = now_,
                        .connect_at = now_});
  return processes_.back().player;
}

void SimulatedMatch::run_for(Time duration) {
  run_until([] { return false; }, duration);
}

bool SimulatedMatch::run_until(const std::function<bool()>& condition, Time duration_max) {
  const Time limit = now_ + duration_max;
  while (!condition()) {
    if (now_ >= limit) return false;
    run_one_moment(limit);
  }
  return true;
}

bool SimulatedMatch::run_to_end(Time duration_max) {
  const auto done = [](const Process& process) {
    return process.player.client.phase() >= ClientPhase::ended;
  };
  return run_until([&] { return server_ && server_->outcome() && std::ranges::all_of(processes_, done); },
                   duration_max);
}

void SimulatedMatch::run_one_moment(Time limit) {
  Time next = server_ ? std::min(limit, server_->next_deadline().value_or(never)) : limit;
  for (const auto& [peer, connection] : connections_) {
    const Direction& up = connection.up;
    const bool flowing = !processes_[connection.player].player.link.partitioned;
    if (flowing && !up.stream.empty()) next = std::min(next, up.stream.front().arrival);
    if (!up.datagrams.empty()) next = std::min(next, up.datagrams.begin()->first);
  }
  for (const Process& process : processes_) next = std::min(next, next_wake(process));
  now_ = std::max(next, now_ + Time{1});

  run_server();
  for (std::size_t index = 0; index < processes_.size(); ++index) {
    if (next_wake(processes_[index]) <= now_) run_client(index);
  }
}

Time SimulatedMatch::next_wake(const Process& process) const {
  const SimulatedPlayer& player = process.player;
  if (player.paused || player.client.phase() >= ClientPhase::ended) return never;
  if (player.frame_period > Time{0}) return process.ran_at + player.frame_period;

  Time wake = never;
  if (const auto deadline = player.client.next_deadline()) {
    const double wait = static_cast<double>((*deadline - process.clock).count()) / player.clock_speed;
    wake = process.ran_at + Time{static_cast<std::int64_t>(wait) + 1};
  }
  if (!process.connection) {
    return player.client.phase() == ClientPhase::connecting ? std::min(wake, process.connect_at) : wake;
  }
  const Direction& down = connections_.at(*process.connection).down;
  if (!player.link.partitioned && !down.stream.empty()) wake = std::min(wake, down.stream.front().arrival);
  return down.datagrams.empty() ? wake : std::min(wake, down.datagrams.begin()->first);
}

void SimulatedMatch::run_server() {
  for (auto entry = connections_.begin(); entry != connections_.end();) {
    auto& [peer, connection] = *entry;
    const SimulatedPlayer& player = processes_[connection.player].player;
    Direction& up = connection.up;
    bool closed = false;
    for (; !player.link.partitioned && !up.stream.empty() && up.stream.front().arrival <= now_;
         up.stream.pop_front()) {
      const auto& bytes = up.stream.front().bytes;
      closed = closed || !bytes;
      if (!server_) {
        connection.down.stream.push_back({now_, std::nullopt});
        continue;
      }
      if (!std::exchange(connection.accepted, true)) server_->connect(now_, peer, player.grant);
      bytes ? server_->handle_message(now_, peer, *bytes) : server_->disconnect(now_, peer);
      take_server_actions();
    }
    for (; !up.datagrams.empty() && up.datagrams.begin()->first <= now_;
         up.datagrams.erase(up.datagrams.begin())) {
      if (server_) server_->handle_datagram(now_, up.datagrams.begin()->second);
      take_server_actions();
    }
    entry = closed ? connections_.erase(entry) : std::next(entry);
  }
  if (server_ && server_->next_deadline().value_or(never) <= now_) server_->handle_timeout(now_);
  take_server_actions();
}

void SimulatedMatch::take_server_actions() {
  while (const auto action = server_ ? server_->poll_action() : std::nullopt) {
    if (action->kind == ActionKind::save_desync) {
      bundles_.emplace_back(action->bytes.begin(), action->bytes.end());
    } else if (action->kind == ActionKind::record || action->kind == ActionKind::record_checkpoint) {
      log_.emplace_back(action->bytes.begin(), action->bytes.end());
      logged_at_.push_back(now_);
    } else if (const auto entry = connections_.find(action->peer); entry != connections_.end()) {
      Connection& connection = entry->second;
      if (!connection.abandoned)
        transmit(processes_[connection.player].player.link, *action, connection.down);
    }
  }
}

void SimulatedMatch::run_client(std::size_t index) {
  Process& process = processes_[index];
  SimulatedPlayer& player = process.player;
  const double elapsed = static_cast<double>((now_ - process.ran_at).count()) * player.clock_speed;
  process.clock += Time{static_cast<std::int64_t>(elapsed) + 1};
  process.ran_at = now_;

  read_from_server(process);
  if (!process.connection && player.client.phase() == ClientPhase::connecting && now_ >= process.connect_at) {
    process.connection = next_peer_++;
    connections_[*process.connection].player = index;
    player.client.connected(process.clock);
  }
  if (player.scripted) player.client.play_scripted(process.random);
  player.client.update(process.clock);
  if (player.after_update) player.after_update(player.client);
  while (const auto action = player.client.poll_action()) {
    if (action->kind == ActionKind::close) {
      abandon_connection(process);
    } else if (process.connection) {
      transmit(player.link, *action, connections_.at(*process.connection).up);
    }
  }
}

void SimulatedMatch::read_from_server(Process& process) {
  if (!process.connection) return;
  Client& client = process.player.client;
  Direction& down = connections_.at(*process.connection).down;
  for (; !down.datagrams.empty() && down.datagrams.begin()->first <= now_;
       down.datagrams.erase(down.datagrams.begin())) {
    client.handle_datagram(process.clock, down.datagrams.begin()->second);
  }
  if (process.player.link.partitioned) return;
  for (; !down.stream.empty() && down.stream.front().arrival <= now_; down.stream.pop_front()) {
    if (!down.stream.front().bytes) {
      client.disconnected(process.clock);
      return abandon_connection(process);
    }
    client.handle_message(process.clock, *down.stream.front().bytes);
  }
}

void SimulatedMatch::abandon_connection(Process& process) {
  if (!process.connection) return;
  Connection& connection = connections_.at(*std::exchange(process.connection, std::nullopt));
  connection.abandoned = true;
  transmit(process.player.link, {ActionKind::close}, connection.up);
  process.connect_at = now_ + reconnect_pause;
}

void SimulatedMatch::transmit(const Link& link, const Action& action, Direction& direction) {
  const auto arrival = [&] {
    const Time stray = Time{random_.below(2 * link.jitter.count() + 1)} - link.jitter;
    return now_ + std::max(link.round_trip / 2 + stray, Time{0});
  };
  if (action.kind == ActionKind::send_datagram) {
    if (link.partitioned || link.blocks_datagrams || random_.chance(link.loss)) return;
    for (int copies = random_.chance(link.duplication) ? 2 : 1; copies > 0; --copies) {
      if (direction.datagrams.size() == socket_datagrams_max) return;
      direction.datagrams.emplace(arrival(), Bytes{action.bytes.begin(), action.bytes.end()});
    }
    return;
  }
  Packet packet{arrival(), Bytes{action.bytes.begin(), action.bytes.end()}};
  for (int losses = 0; losses < 8 && random_.chance(link.loss); ++losses) {
    packet.arrival += link.round_trip + retransmit_pause;
  }
  if (action.kind == ActionKind::close) packet.bytes.reset();
  direction.stream.push_back(std::move(packet));
}

std::size_t SimulatedMatch::index_of(const SimulatedPlayer& player) const {
  const auto found =
      std::ranges::find(processes_, &player, [](const Process& process) { return &process.player; });
  return static_cast<std::size_t>(found - processes_.begin());
}

void SimulatedMatch::cut_stream(const SimulatedPlayer& player) {
  const auto peer = processes_.at(index_of(player)).connection;
  if (!peer) return;
  // The client finds out first. The server may still think that it is there when it comes back.
  connections_.at(*peer).up.stream.clear();
  connections_.at(*peer).up.stream.push_back({now_ + Time{random_.below(1'000'000)}, std::nullopt});
  Process& process = processes_[index_of(player)];
  process.player.client.disconnected(process.clock);
  abandon_connection(process);
}

void SimulatedMatch::restart_player(SimulatedPlayer& player) {
  cut_stream(player);
  player.client = Client{processes_.at(index_of(player)).options};
}

void SimulatedMatch::crash_server(Time lost) {
  server_.reset();
  while (log_.size() > 1 && logged_at_.back() > now_ - lost) {
    log_.pop_back();
    logged_at_.pop_back();
  }
  for (auto& [peer, connection] : connections_) {
    connection.accepted = true;  // A later server knows nothing of it.
    transmit(processes_[connection.player].player.link, {ActionKind::close}, connection.down);
  }
}

Result<> SimulatedMatch::restart_server() {
  if (server_) return {};
  auto server = Match::resume(now_, log_, games_, limits_);
  CAROM_TRY(server);
  server_ = std::move(*server);
  take_server_actions();
  return {};
}

Result<Replay> SimulatedMatch::replay() const {
  Bytes bytes;
  LogToReplay converter{sink_into(bytes)};
  for (const Bytes& record : log_) CAROM_TRY(converter.add(record));
  CAROM_TRY(converter.finish());
  return Replay::from_bytes(std::move(bytes));
}

std::size_t SimulatedMatch::backlog_bytes(const SimulatedPlayer& player) const {
  const auto peer = processes_.at(index_of(player)).connection;
  if (!peer) return 0;
  std::size_t bytes = 0;
  for (const Packet& packet : connections_.at(*peer).down.stream)
    bytes += packet.bytes ? packet.bytes->size() : 0;
  return bytes;
}

Result<> SimulatedMatch::check_agreement(const GameType& game) const {
  if (!server_ || !server_->outcome()) return Error{"the match has not ended"};
  const Outcome& outcome = *server_->outcome();
  const Hashes agreed{outcome.world_hash, outcome.game_hash};
  for (std::size_t index = 0; index < processes_.size(); ++index) {
    const Client& client = processes_[index].player.client;
    const std::string place = "client " + std::to_string(index);
    const bool came_too_late = client.stats().received_tick == 0 && client.error() &&
                               client.error()->message == "the match has ended";
    if (came_too_late) continue;
    if (client.error()) return Error{client.error()->text(), place};
    if (!client.outcome()) return Error{std::string{"is still "} + to_string(client.phase()), place};
    const Simulation& own = *client.confirmed();
    if (client.outcome() != outcome || Hashes{own.world().hash(), own.game_hash()} != agreed) {
      return Error{"ended on another state than the server", place};
    }
  }
  const auto recorded = replay();
  CAROM_TRY(recorded);
  const auto with_game = final_hashes(*recorded, {&game, 1});
  CAROM_TRY(with_game);
  const auto without_game = recorded->header().inputs_only ? with_game : final_hashes(*recorded, {});
  CAROM_TRY(without_game);
  if (*with_game != agreed || without_game->world != agreed.world) {
    return Error{"the replay ends on another state than the server"};
  }
  return {};
}

}  // namespace carom
