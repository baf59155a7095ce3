#include "node/keeper.hpp"

#include <malloc.h>

#include "node/results.hpp"

namespace carom::service {
namespace {

using namespace std::chrono_literals;

// How long a log outlives its match, for those who are streaming it to reach its end.
constexpr auto log_grace = 3s;

// Whether a periodic job is due, in which case its next time is set.
bool take_turn(Clock::time_point& next, Clock::duration period) {
  if (Clock::now() < next) return false;
  next = Clock::now() + period;
  return true;
}

// Spreads a dead node's matches over the survivors.
bool has_first_chance(const std::string& node, const std::string& match, const Nodes& nodes) {
  if (nodes.empty()) return true;
  const auto turn =
      static_cast<std::ptrdiff_t>(std::stoul(match.substr(match.size() - 4), nullptr, 16) % nodes.size());
  return std::next(nodes.begin(), turn)->first == node;
}

}  // namespace

Keeper::Keeper(Node& node, Host& host, const Lease& lease) : node_(node), host_(host), lease_(lease) {
  make_round();
  node.upkeep.wait_until_idle();
  thread_ = repeat(100ms, [this] { make_round(); });
}

std::optional<std::uint64_t> Keeper::stored_bytes() const {
  const std::int64_t bytes = stored_bytes_;
  return bytes < 0 ? std::nullopt : std::optional<std::uint64_t>(bytes);
}

void Keeper::make_round() {
  Nodes nodes = lease_.nodes();
  if (!std::ranges::includes(nodes, known_nodes_)) next_scan_ = {};
  known_nodes_ = std::move(nodes);

  if (take_turn(next_scan_, 60s)) scan();
  for (Claim& claim : node_.agenda.claim_due(Clock::now())) {
    node_.upkeep.post([this, claim = std::move(claim)] {
      if (const Result<> done = attend(claim); !done) node_.telemetry.storage_failed(done.error(), claim->id);
    });
  }
  if (take_turn(next_check_, 1s)) {
    check_storage();
    publish_changes();
    if (lease_.held() && !lease_.may_take_over()) drop_lost_rooms();
  }
  // Otherwise each thread's heap stays as large as it has ever been.
  if (take_turn(next_trim_, 10s)) malloc_trim(0);
  if (node_.options.retention_days != 0 && take_turn(next_expiry_, 1h))
    node_.upkeep.post([this] { expire(); });
}

void Keeper::check_storage() {
  const Result<std::uint64_t> bytes = node_.store->stored_bytes();
  const bool was_healthy = stored_bytes_.exchange(bytes ? static_cast<std::int64_t>(*bytes) : -1) >= 0;
  if (!bytes && was_healthy) node_.telemetry.storage_failed(bytes.error());
  if (bytes && !was_healthy) node_.telemetry.log(Level::info, "storage_recovered");
}

void Keeper::scan() {
  const Result<std::vector<std::string>> ids = node_.catalog.live_ids();
  if (!ids) {
    next_scan_ = Clock::now() + 500ms;
    return node_.telemetry.storage_failed(ids.error());
  }
  for (const std::string& id : *ids) node_.agenda.add(id);
}

// So that the other nodes can list the rooms' seats.
void Keeper::publish_changes() {
  for (const std::string& id : node_.directory.take_changed()) {
    if (!node_.store->shared()) continue;
    node_.requests.post([this, id] {
      const std::optional<Hosted> hosted = node_.directory.find(id);
      if (!hosted || hosted->info.outcome) return;
      const Result<bool> updated = node_.catalog.update_live(node_.id, hosted->info);
      if (!updated) node_.telemetry.storage_failed(updated.error(), id);
    });
  }
}

// The lease has lately lapsed, so other nodes may have taken matches over. A room finds that out at its next
// write, but one without players might not write for long.
void Keeper::drop_lost_rooms() {
  for (const auto& [id, shard] : node_.directory.shards_by_match()) {
    node_.requests.post([this, id, shard] {
      const Catalog::Found live = node_.catalog.live(id);
      if (!live || (*live && (*live)->node == node_.id)) return;
      shard->loop().post([id, shard] {
        if (Room* const room = shard->find_room(id)) room->close("another node has taken the match over");
      });
    });
  }
}

void Keeper::expire() {
  const Result<std::size_t> erased =
      node_.catalog.expire(date_now() - std::chrono::days(node_.options.retention_days));
  if (!erased) return node_.telemetry.storage_failed(erased.error());
  if (*erased != 0) node_.telemetry.log(Level::info, "matches_expired", {{"count", std::to_string(*erased)}});
}

void Keeper::close_delivered() {
  for (const Claim& claim : node_.agenda.claim_due(Clock::time_point::max())) {
    if (!claim->delivered) continue;
    if (const Result<> erased = node_.catalog.erase_live(claim->id); !erased) {
      return node_.telemetry.storage_failed(erased.error(), claim->id);
    }
  }
}

// Takes the match one step on. Unless that closes the case, it comes back.
Result<> Keeper::attend(const Claim& claim) {
  if (claim->delivered) {
    claim->due = *claim->delivered + log_grace;
    if (Clock::now() < claim->due) return {};
    CAROM_TRY(node_.catalog.erase_live(claim->id));
    claim->closed = true;
    return {};
  }

  claim->due = Clock::now() + 250ms;
  Catalog::Found live = node_.catalog.live(claim->id);
  if (!live && !node_.store->shared()) claim->back_off();
  CAROM_TRY(live);
  claim->closed = !*live || ((*live)->node != node_.id && lease_.nodes().contains((*live)->node));
  if (claim->closed || node_.draining || !stored_bytes()) return {};

  const Catalog::Found finished = node_.catalog.finished(claim->id);
  CAROM_TRY(finished);
  const Result<bool> owned =
      (*live)->node == node_.id ? true : take_over(*claim, **live, finished->has_value());
  CAROM_TRY(owned);
  if (!*owned) return {};
  if (*finished) return deliver_result(node_, claim, **finished), Result<>{};
  return resume(claim, std::move(**live));
}

Result<bool> Keeper::take_over(Case& visit, MatchInfo& info, bool finished) {
  if (!lease_.may_take_over()) return false;
  if (!std::exchange(visit.yielded, true) && !has_first_chance(node_.id, info.id, lease_.nodes()))
    return false;
  // A node with the right build may yet take it.
  if (const Result<> able = check_build(node_, info);
      !able && !finished && !waited_in_vain(visit, able.error()))
    return false;
  // The owner may be newer than this node's view.
  const Result<Nodes> alive = node_.store->nodes();
  CAROM_TRY(alive);
  if (alive->contains(info.node)) return false;
  const std::string owner = std::exchange(info.node, node_.id);
  return node_.catalog.update_live(owner, info);
}

Result<> Keeper::resume(const Claim& claim, MatchInfo info) {
  const Result<> able = check_build(node_, info);
  const Result<std::optional<Error>> refusal = able ? host_.resume(claim, info) : std::optional(able.error());
  CAROM_TRY(refusal);
  if (!*refusal || !waited_in_vain(*claim, **refusal)) return {};
  // What was played is kept as a replay, and the room is freed.
  info.phase = MatchPhase::ended;
  info.finished = date_now();
  info.outcome =
      Outcome{.ending = Ending::aborted, .text = "the match cannot be resumed: " + (*refusal)->text()};
  finish_match(node_, claim, std::move(info));
  return {};
}

// A match that cannot be resumed is given as long as one without players, in which to bring its build back.
bool Keeper::waited_in_vain(Case& visit, const Error& cause) {
  if (!visit.stranded) {
    visit.stranded = Clock::now();
    node_.telemetry.log(Level::error, "match_not_resumed", {{"match", visit.id}, {"cause", cause.text()}});
  }
  visit.due = Clock::now() + 1s;
  return Clock::now() - *visit.stranded >= node_.options.limits.match.absence_max;
}

}  // namespace carom::service
