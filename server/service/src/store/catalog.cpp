#include "store/catalog.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "carom/match/log.hpp"
#include "carom/text.hpp"
#include "digest.hpp"
#include "store/frames.hpp"

namespace carom::service {
namespace {

constexpr std::string_view format_version = "1\n";

std::string hashed(std::string_view kind, std::string_view name) {
  return Sha256().add(kind).add(":").add(name).hex().substr(0, 32);
}

std::string room_key(const std::string& room) { return "rooms/" + hashed("room", room); }
std::string live_key(const std::string& id) { return "live/" + id; }
std::string history_folder(std::string_view kind, std::string_view name) {
  return "history/" + hashed(kind, name);
}

// `digits` is YYYYMMDD or a start of it.
std::string date_folder(std::string_view digits) {
  std::string folder = "matches";
  for (std::size_t start = 0, size = 4; start < digits.size(); start += size, size = 2) {
    folder.append("/").append(digits.substr(start, size));
  }
  return folder;
}

std::string finished_key(const std::string& id) { return date_folder(id.substr(0, 8)) + "/" + id; }

std::vector<std::string> history_keys(const MatchInfo& info) {
  std::vector<std::string> keys{history_folder("room", info.room) + "/" + info.id};
  for (const std::string& player : info.players)
    keys.push_back(history_folder("player", player) + "/" + info.id);
  return keys;
}

// In the pattern, 0 stands for a digit and f for a hex digit.
bool has_shape(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char given, char wanted) {
    const bool digit = given >= '0' && given <= '9';
    if (wanted == 'f') return digit || (given >= 'a' && given <= 'f');
    return wanted == '0' ? digit : given == wanted;
  });
}

}  // namespace

std::string new_match_id(std::chrono::system_clock::time_point now) {
  const auto milliseconds =
      std::chrono::floor<std::chrono::milliseconds>(now).time_since_epoch().count() % 1000;
  return fmt::format("{:%Y%m%d-%H%M%S}{:03}-{}", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     milliseconds, random_hex(8));
}

bool is_match_id(std::string_view text) { return has_shape(text, "00000000-000000000-ffffffffffffffff"); }

Result<> validate_date(std::string_view text) {
  for (const std::string_view pattern : {"", "0000", "0000-00", "0000-00-00"}) {
    if (has_shape(text, pattern)) return {};
  }
  return Error{"must be YYYY, YYYY-MM or YYYY-MM-DD", "date"};
}

Result<LogPiece> visit_log(Store& store, const std::string& match, std::uint64_t position,
                           std::size_t bytes_max,
                           const std::function<Result<>(std::span<const std::byte>)>& visit) {
  Result<LogPiece> piece = store.read_log(match, position, bytes_max);
  CAROM_TRY(piece);
  for (std::span<const std::byte> rest = piece->frames; !rest.empty();) {
    const std::optional<Frame> frame = take_frame(rest);
    if (!frame) return Error{"the match's log is damaged", match};
    CAROM_TRY(visit(frame->record));
  }
  return piece;
}

Result<> Catalog::check_format() {
  const Result<std::string> format = store_.get("format");
  CAROM_TRY(format);
  if (format->empty()) return store_.put("format", std::string(format_version));
  if (*format == format_version) return {};
  return Error{"the stored data has format " + quote(format->substr(0, format->find('\n'))) +
               ", and this server reads format 1"};
}

Result<std::string> Catalog::latest_id(const std::string& room) { return store_.get(room_key(room)); }

Result<bool> Catalog::replace_latest(const std::string& room, const std::string& expected,
                                     const std::string& id) {
  return store_.replace(room_key(room), expected, id);
}

Catalog::Found Catalog::read(const std::string& key) {
  const Result<std::string> text = store_.get(key);
  CAROM_TRY(text);
  if (text->empty()) return std::optional<MatchInfo>{};
  Result<MatchInfo> info = parse_match_info(*text);
  if (!info) return Error{info.error().text(), key};
  return std::optional(std::move(*info));
}

Catalog::Found Catalog::live(const std::string& id) {
  return is_match_id(id) ? read(live_key(id)) : std::optional<MatchInfo>{};
}

Catalog::Found Catalog::finished(const std::string& id) {
  return is_match_id(id) ? read(finished_key(id)) : std::optional<MatchInfo>{};
}

Catalog::Found Catalog::find(const std::string& id) {
  // In this order, as a match becomes finished before it stops being live.
  const Found playing = live(id);
  CAROM_TRY(playing);
  const Found over = finished(id);
  return over && !*over ? playing : over;
}

Result<> Catalog::add_live(const MatchInfo& info) { return store_.put(live_key(info.id), to_json(info)); }

Result<bool> Catalog::update_live(const std::string& owner, const MatchInfo& info) {
  const Result<std::string> text = store_.get(live_key(info.id));
  CAROM_TRY(text);
  const Result<MatchInfo> stored = parse_match_info(*text);
  if (!stored || stored->node != owner) return false;
  return store_.replace(live_key(info.id), *text, to_json(info));
}

Result<> Catalog::erase_live(const std::string& id) {
  CAROM_TRY(store_.erase_log(id));
  return store_.put(live_key(id), {});
}

Result<> Catalog::archive(const MatchInfo& info) {
  const Found earlier = finished(info.id);
  CAROM_TRY(earlier);
  if (*earlier) return {};
  const auto convert = [&](const Sink& sink) -> Result<> {
    LogToReplay converter(sink);
    for (std::uint64_t position = 0;;) {
      const auto piece =
          visit_log(store_, info.id, position, 8 << 20, [&](auto record) { return converter.add(record); });
      CAROM_TRY(piece);
      if (!piece->exists) return Error{"the match's log is gone", info.id};
      if (piece->frames.empty()) return converter.finish();
      position = piece->next;
    }
  };
  CAROM_TRY(store_.put_file(replay_key(info.id), convert));
  for (const std::string& key : history_keys(info)) CAROM_TRY(store_.put(key, info.id));
  return store_.put(finished_key(info.id), to_json(info));
}

Result<std::vector<MatchInfo>> Catalog::search(const MatchQuery& query) {
  std::string digits = query.date;
  CAROM_TRY(validate_date(digits));
  std::erase(digits, '-');
  std::string folder = date_folder(digits);
  if (!query.player.empty()) folder = history_folder("player", query.player);
  if (!query.room.empty()) folder = history_folder("room", query.room);
  Result<std::vector<std::string>> ids = store_.list(folder);
  CAROM_TRY(ids);
  std::ranges::sort(*ids, std::greater{});

  std::vector<MatchInfo> matches;
  for (const std::string& id : *ids) {
    if (matches.size() == query.limit) break;
    if (!id.starts_with(digits) || (!query.before.empty() && id >= query.before)) continue;
    Found found = finished(id);
    CAROM_TRY(found);
    if (*found && (query.player.empty() || std::ranges::contains((*found)->players, query.player))) {
      matches.push_back(std::move(**found));
    }
  }
  return matches;
}

Result<std::size_t> Catalog::expire(Date before) {
  const Result<std::vector<std::string>> ids = store_.list("matches");
  CAROM_TRY(ids);
  const std::string newest = new_match_id(before);
  std::size_t erased = 0;
  for (const std::string& id : *ids) {
    if (id > newest) continue;
    const Found found = finished(id);
    const Found undelivered = live(id);
    CAROM_TRY(found);
    CAROM_TRY(undelivered);
    if (!*found || *undelivered || (*found)->finished >= before) continue;
    CAROM_TRY(erase_finished(**found));
    ++erased;
  }
  return erased;
}

Result<> Catalog::erase_finished(const MatchInfo& info) {
  CAROM_TRY(replace_latest(info.room, info.id, {}));
  const Result<std::vector<std::string>> bundles = store_.list(desyncs_folder(info.id));
  CAROM_TRY(bundles);
  for (const std::string& name : *bundles) CAROM_TRY(store_.erase_file(desyncs_folder(info.id) + "/" + name));
  CAROM_TRY(store_.erase_file(replay_key(info.id)));
  for (const std::string& key : history_keys(info)) CAROM_TRY(store_.put(key, {}));
  return store_.put(finished_key(info.id), {});
}

}  // namespace carom::service
