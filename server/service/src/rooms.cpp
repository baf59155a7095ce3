#include "carom/service/rooms.hpp"

#include <boost/json/serialize.hpp>
#include <charconv>

#include "carom/json.hpp"
#include "json_fields.hpp"

namespace carom {
namespace {

using service::JsonFields;

Result<> parse_hash(const std::string& text, std::uint64_t& hash) {
  if (std::from_chars(text.data(), text.data() + text.size(), hash, 16).ec == std::errc{}) return {};
  return Error{"a hash must be hexadecimal"};
}

Result<Outcome> read_outcome(const boost::json::object& object) {
  Outcome outcome;
  std::string ending;
  std::string hash;
  std::string game_hash;
  JsonFields fields(object);
  fields("ending", ending)("tick", outcome.tick)("hash", hash)("game_hash", game_hash)("text", outcome.text);
  CAROM_TRY(fields.status());
  CAROM_TRY(parse_hash(hash, outcome.world_hash));
  CAROM_TRY(parse_hash(game_hash, outcome.game_hash));
  const Result<Ending> parsed = service::parse_enumerator(ending, Ending::aborted);
  CAROM_TRY(parsed);
  outcome.ending = *parsed;
  return outcome;
}

Result<MatchInfo> read_match_info(const boost::json::object& object) {
  MatchInfo info;
  std::string phase;
  std::vector<boost::json::object> seats;
  std::optional<boost::json::object> outcome;
  JsonFields fields(object);
  fields("id", info.id)("room", info.room)("game", info.game)("build", info.build)("relayed", info.relayed);
  fields("spec_digest", info.spec_digest)("spectator_delay_ticks", info.spectator_delay_ticks);
  fields("phase", phase)("seats", seats)("players", info.players)("created", info.created);
  fields("finished", info.finished)("outcome", outcome)("node", info.node);
  CAROM_TRY(fields.status());
  const Result<MatchPhase> parsed = service::parse_enumerator(phase, MatchPhase::ended);
  CAROM_TRY(parsed);
  info.phase = *parsed;
  for (const boost::json::object& given : seats) {
    SeatStatus& seat = info.seats.emplace_back();
    CAROM_TRY(
        JsonFields(given)("taken", seat.taken)("connected", seat.connected)("player", seat.player).status());
  }
  if (outcome) {
    const Result<Outcome> read = read_outcome(*outcome);
    CAROM_TRY(read);
    info.outcome = *read;
  }
  return info;
}

void write_match_info(JsonWriter& json, const MatchInfo& info) {
  json.begin_object().field("id", info.id).field("room", info.room).field("game", info.game);
  json.field("build", info.build).field("relayed", info.relayed).field("spec_digest", info.spec_digest);
  json.field("spectator_delay_ticks", info.spectator_delay_ticks).field("phase", to_string(info.phase));
  json.key("seats").begin_array();
  for (const SeatStatus& seat : info.seats) {
    json.begin_object().field("taken", seat.taken).field("connected", seat.connected);
    json.field("player", seat.player).end_object();
  }
  json.end_array().field("players", info.players).field("created", info.created.time_since_epoch().count());
  if (info.finished) json.field("finished", info.finished->time_since_epoch().count());
  if (const std::optional<Outcome>& outcome = info.outcome) {
    json.key("outcome")
        .begin_object()
        .field("ending", to_string(outcome->ending))
        .field("tick", outcome->tick);
    json.field("hash", hash_text(outcome->world_hash)).field("game_hash", hash_text(outcome->game_hash));
    json.field("text", outcome->text).end_object();
  }
  json.field("node", info.node).end_object();
}

}  // namespace

Result<> validate_name(std::string_view name) {
  if (name.empty() || name.size() > room_name_bytes_max) {
    return Error{"must be from 1 to " + std::to_string(room_name_bytes_max) + " bytes long"};
  }
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; })) {
    return Error{"must have no control character"};
  }
  // The parser checks the encoding.
  if (!service::parse_object(boost::json::serialize(boost::json::object{{"name", name}}))) {
    return Error{"must be UTF-8"};
  }
  return {};
}

std::string to_json(const RoomSpec& spec) {
  JsonWriter json;
  json.begin_object().field("game", spec.game).field("build", spec.build).field("scene", spec.scene);
  json.field("options", spec.options).field("players", spec.players);
  json.field("players_to_start", spec.players_to_start).field("ticks", spec.ticks).field("seed", spec.seed);
  return json.field("spectator_delay_ticks", spec.spectator_delay_ticks).end_object().take();
}

Result<RoomSpec> parse_room_spec(std::string_view json) {
  const auto object = service::parse_object(json);
  if (!object) return object.error().within("the room's description");
  RoomSpec spec;
  JsonFields fields(*object);
  fields("game", spec.game)("build", spec.build)("scene", spec.scene)("options", spec.options);
  fields("players", spec.players)("players_to_start", spec.players_to_start)("ticks", spec.ticks);
  fields("seed", spec.seed)("spectator_delay_ticks", spec.spectator_delay_ticks);
  CAROM_TRY(fields.strict_status());
  return spec;
}

std::string to_json(const MatchInfo& info) {
  JsonWriter json;
  write_match_info(json, info);
  return json.take();
}

std::string to_json(const std::vector<MatchInfo>& matches) {
  JsonWriter json;
  json.begin_object().key("matches").begin_array();
  for (const MatchInfo& info : matches) write_match_info(json, info);
  return json.end_array().end_object().take();
}

Result<MatchInfo> parse_match_info(std::string_view json) {
  const auto object = service::parse_object(json);
  if (!object) return object.error().within("the match's description");
  return read_match_info(*object);
}

Result<std::vector<MatchInfo>> parse_match_list(std::string_view json) {
  const auto object = service::parse_object(json);
  if (!object) return object.error().within("the list of matches");
  std::vector<boost::json::object> items;
  CAROM_TRY(JsonFields(*object)("matches", items).status());
  std::vector<MatchInfo> matches;
  for (const boost::json::object& item : items) {
    Result<MatchInfo> info = read_match_info(item);
    CAROM_TRY(info);
    matches.push_back(std::move(*info));
  }
  return matches;
}

}  // namespace carom
