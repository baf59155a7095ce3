// A server as its clients and the user's backend see it. These calls block; NetworkClient does not.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "carom/service/rooms.hpp"

namespace carom {

struct Remote {
  std::string url;      // Such as "wss://play.example.com". The nodes of a cluster may be listed with commas.
  std::string token;    // If the server needs one.
  std::string ca_file;  // The certificates to trust, if not the system's.
  // How long to keep trying a server that is away or busy: at first, and once it has answered.
  std::chrono::milliseconds first_patience = std::chrono::seconds(5);
  std::chrono::milliseconds patience = std::chrono::seconds(60);
};

// Also succeeds if the room has an unfinished match that was asked for alike.
Result<MatchInfo> create_room(const Remote& remote, const std::string& room, const RoomSpec& spec);
// Aborts the room's match. Its replay and result follow as for any other.
Result<> end_room(const Remote& remote, const std::string& room);

Result<std::vector<MatchInfo>> list_rooms(const Remote& remote);  // Their unfinished matches, newest first.
Result<std::vector<MatchInfo>> list_matches(const Remote& remote, const MatchQuery& query = {});
Result<MatchInfo> latest_match(const Remote& remote, const std::string& room);
Result<MatchInfo> find_match(const Remote& remote, const std::string& id);

// By name, with any labels as Prometheus writes them.
using Metrics = std::map<std::string, double>;
Result<Metrics> read_metrics(const Remote& remote);

struct PullOptions {
  std::uint64_t from_tick = 0;  // The replay starts at a keyframe at or before it.
  bool follow = true;           // Whether to stay with a running match to its end, or take what there is now.
  std::function<void(std::uint64_t bytes)> on_progress;
};

// Streams a match's replay into PATH.part, which becomes PATH once it is whole. It resumes a transfer that
// breaks, and one that an earlier call left.
Result<> pull_replay(const Remote& remote, const std::string& match, const std::filesystem::path& path,
                     const PullOptions& options = {});

}  // namespace carom
