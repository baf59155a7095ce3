// Which key of a store holds what. Users' names become keys only through a hash.
//
//   format                       the version of this layout
//   rooms/HASH                   the id of the room's latest match
//   live/ID                      a match that is being played, or whose result is not yet delivered
//   matches/YYYY/MM/DD/ID        a finished match
//   history/HASH/ID              a mark for its room, and one for each of its players
//   replays/ID.carom             its replay
//   desyncs/ID/NAME.carom        its desync bundles
#pragma once

#include "carom/service/rooms.hpp"
#include "store/store.hpp"

namespace carom::service {

std::string new_match_id(std::chrono::system_clock::time_point now);
bool is_match_id(std::string_view text);
Result<> validate_date(std::string_view text);  // Of a MatchQuery.

class Catalog {
 public:
  using Found = Result<std::optional<MatchInfo>>;

  explicit Catalog(Store& store) : store_(store) {}

  // Marks an empty store as this version's, and refuses a newer one.
  Result<> check_format();

  // Empty if the room has had no match.
  Result<std::string> latest_id(const std::string& room);
  Result<bool> replace_latest(const std::string& room, const std::string& expected, const std::string& id);

  Found live(const std::string& id);
  Found finished(const std::string& id);
  Found find(const std::string& id);  // Either.
  Result<std::vector<std::string>> live_ids() { return store_.list("live"); }
  Result<> add_live(const MatchInfo& info);
  // Does nothing, and says so, unless the match is live and `owner` is its node.
  Result<bool> update_live(const std::string& owner, const MatchInfo& info);
  // Also its log.
  Result<> erase_live(const std::string& id);

  // Turns a match's log into its replay, and lists it as finished. Doing it again does no harm.
  Result<> archive(const MatchInfo& info);
  Result<std::vector<MatchInfo>> search(const MatchQuery& query);
  // Erases the finished matches that ended before the date, and counts them.
  Result<std::size_t> expire(Date before);

  static std::string replay_key(const std::string& id) { return "replays/" + id + ".carom"; }
  static std::string desyncs_folder(const std::string& id) { return "desyncs/" + id; }

 private:
  Found read(const std::string& key);
  Result<> erase_finished(const MatchInfo& info);

  Store& store_;
};

// Shows `visit` the records of a log from a position on, about bytes_max of them or all that there are now.
// The piece that it returns has no frames if there were none.
Result<LogPiece> visit_log(Store& store, const std::string& match, std::uint64_t position,
                           std::size_t bytes_max,
                           const std::function<Result<>(std::span<const std::byte>)>& visit);

}  // namespace carom::service
