#include "node/host.hpp"

#include "carom/text.hpp"
#include "node/answers.hpp"

namespace carom::service {
namespace {

std::string digest_of(RoomSpec spec) {
  spec.seed.reset();
  spec.build.clear();  // The handshake compares builds, and names them.
  return Sha256().add(to_json(spec)).hex().substr(0, 16);
}

MatchSpec match_spec(const std::string& id, const RoomSpec& spec) {
  return {
      id,
      {spec.game, spec.build, spec.players, spec.seed.value_or(random_number()), spec.scene, spec.options},
      spec.players_to_start,
      spec.ticks,
      spec.spectator_delay_ticks};
}

// A user's game is made in here, and may throw.
Result<Match> guarded(const std::function<Result<Match>()>& make) {
  try {
    return make();
  } catch (const std::exception& failure) {
    return Error{std::string("the game failed: ") + failure.what()};
  }
}

// The first record, and those from the position on.
Result<std::vector<Bytes>> records_to_resume(Store& store, const std::string& id, std::uint64_t position) {
  std::vector<Bytes> records;
  const auto keep = [&records](std::span<const std::byte> record) {
    return records.emplace_back(record.begin(), record.end()), Result<>{};
  };
  if (position != 0) {
    const Result<LogPiece> start = visit_log(store, id, 0, 1, keep);
    CAROM_TRY(start);
    if (start->next > position)
      position = start->next;
    else
      records.resize(std::min<std::size_t>(records.size(), 1));
  }
  for (;;) {
    const Result<LogPiece> piece = visit_log(store, id, position, 64 << 20, keep);
    CAROM_TRY(piece);
    if (piece->frames.empty()) return records;
    position = piece->next;
  }
}

}  // namespace

Result<> check_build(const Node& node, const MatchInfo& info) {
  if (!info.relayed) CAROM_TRY(find_game(node.options.games, {.game = info.game, .build = info.build}));
  return {};
}

struct Host::Placement {
  Shard& shard;
  OpenLog log;
  std::shared_ptr<std::weak_ptr<Room>> room;  // Whom the log reports to.
};

net::Response Host::create(const std::string& room, const RoomSpec& spec) {
  const std::scoped_lock lock(room_mutexes_[std::hash<std::string>{}(room) % room_mutexes_.size()]);
  const Result<std::string> previous = node_.catalog.latest_id(room);
  const Catalog::Found current = previous ? find(*previous) : previous.error();
  if (!current) return storage_failure(node_, current.error());
  if (*current && !(*current)->outcome) {
    if ((*current)->spec_digest == digest_of(spec)) return json_answer(to_json(**current));
    return {409,
            "the room " + quote(room) + " is in use with another game, scene, length or number of players"};
  }

  ++creating_;
  const std::shared_ptr<void> counted(nullptr, [this](void*) { --creating_; });
  if (const std::optional<net::Response> refusal = refusal_of_new_room()) return *refusal;
  Shard& shard = least_loaded();
  const std::string id = new_match_id(std::chrono::system_clock::now());
  Result<Match> match = guarded([&] {
    return Match::create(shard.next_start(), match_spec(id, spec), node_.options.games,
                         node_.options.limits.match);
  });
  if (!match) return {400, match.error().text()};

  const GameSetup& setup = match->spec().setup;
  const MatchInfo info{.id = id,
                       .room = room,
                       .game = setup.game,
                       .build = setup.build,
                       .relayed = match->simulation() == nullptr,
                       .spec_digest = digest_of(spec),
                       .spectator_delay_ticks = spec.spectator_delay_ticks,
                       .seats = match->seats(),
                       .created = date_now(),
                       .node = node_.id};
  const Result<bool> won = record_new(node_.agenda.open(id), info, *previous, std::move(*match), shard);
  if (!won) return storage_failure(node_, won.error());
  if (!*won) return {503, "the room is being created on another node"};
  node_.telemetry.count(Count::matches_created);
  node_.telemetry.log(Level::info, "match_created", {{"match", id}, {"room", room}, {"game", info.game}});
  return json_answer(to_json(info), 201);
}

std::optional<net::Response> Host::refusal_of_new_room() {
  const ServerLimits& limits = node_.options.limits;
  if (node_.draining) return net::Response{503, "the server is shutting down"};
  if (node_.directory.unfinished_count() + creating_ > limits.rooms_max) {
    return net::Response{503, "the server is at its limit of " + count_of(limits.rooms_max, "room")};
  }
  const Result<std::uint64_t> stored = node_.store->stored_bytes();
  if (!stored) return storage_failure(node_, stored.error());
  if (limits.stored_bytes_max != 0 && *stored >= limits.stored_bytes_max) {
    return net::Response{507,
                         "the server is at its limit of " + count_of(limits.stored_bytes_max, "stored byte")};
  }
  return std::nullopt;
}

// If this stops half way, the keeper finds a live match with an empty log, and erases it.
Result<bool> Host::record_new(const Claim& claim, const MatchInfo& info, const std::string& previous,
                              Match match, Shard& shard) {
  CAROM_TRY(node_.catalog.add_live(info));
  Result<Placement> placement = open_log(info.id, shard);
  CAROM_TRY(placement);
  Result<bool> won = node_.catalog.replace_latest(info.room, previous, info.id);
  if (won && *won) place(std::move(*placement), claim, info, std::move(match));
  return won;
}

Result<std::optional<Error>> Host::resume(const Claim& claim, MatchInfo info) {
  Shard& shard = least_loaded();
  Result<Placement> placement = open_log(info.id, shard);
  CAROM_TRY(placement);
  const Result<std::vector<Bytes>> records =
      records_to_resume(*node_.store, info.id, placement->log.checkpoint);
  CAROM_TRY(records);
  if (records->empty()) {
    CAROM_TRY(node_.catalog.replace_latest(info.room, info.id, {}));
    CAROM_TRY(node_.catalog.erase_live(info.id));
    return std::optional<Error>{};
  }

  // A relayed match stays relayed, even if this server has learnt its game since.
  const auto games = info.relayed ? std::span<const GameType>{} : node_.options.games;
  Result<Match> match =
      guarded([&] { return Match::resume(shard.next_start(), *records, games, node_.options.limits.match); });
  if (!match) return std::optional(match.error());
  node_.telemetry.count(Count::matches_resumed);
  node_.telemetry.log(Level::info, "match_resumed",
                      {{"match", info.id}, {"room", info.room}, {"tick", std::to_string(match->tick())}});
  place(std::move(*placement), claim, info, std::move(*match));
  return std::optional<Error>{};
}

Result<Host::Placement> Host::open_log(const std::string& id, Shard& shard) const {
  const auto room = std::make_shared<std::weak_ptr<Room>>();
  Result<OpenLog> log = node_.store->open_log(id, [&shard, room](const Result<>& stored) {
    shard.loop().post([room, stored] {
      if (const std::shared_ptr<Room> alive = room->lock()) alive->on_stored(stored);
    });
  });
  CAROM_TRY(log);
  return Placement{shard, std::move(*log), room};
}

void Host::place(Placement placement, const Claim& claim, const MatchInfo& info, Match match) {
  // The match stays listed while the room or its archiving has the claim: until the store knows of its end.
  const Claim listed(claim.get(),
                     [&directory = node_.directory, claim, info](Case*) { directory.remove(info); });
  auto room = std::make_shared<Room>(node_, placement.shard, listed, info, std::move(match),
                                     std::move(placement.log.writer));
  *placement.room = room;
  node_.directory.add({info, &placement.shard});
  placement.shard.host(std::move(room));
}

Shard& Host::least_loaded() const { return **std::ranges::min_element(shards_, {}, &Shard::load); }

Catalog::Found Host::latest(const std::string& room) {
  const Result<std::string> id = node_.catalog.latest_id(room);
  CAROM_TRY(id);
  return find(*id);
}

Catalog::Found Host::find(const std::string& id) {
  if (std::optional<Hosted> hosted = node_.directory.find(id)) return std::optional(std::move(hosted->info));
  return node_.catalog.find(id);
}

}  // namespace carom::service
