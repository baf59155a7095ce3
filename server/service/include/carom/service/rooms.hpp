// What a server is told about a room, and what it tells about a match. Both travel as JSON.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/match/match.hpp"

namespace carom {

inline constexpr std::size_t room_name_bytes_max = 128;

// A room's or player's name is any UTF-8 text within that length, without control characters.
Result<> validate_name(std::string_view name);

struct RoomSpec {
  std::string game = "steering";  // A game that the server does not have is relayed.
  std::string build;              // Empty for the server's own.
  std::string scene;              // The text of a scene file. Empty for the game's own.
  std::string options;
  Seat players = 2;
  Seat players_to_start = 0;          // Zero for all.
  std::uint64_t ticks = 0;            // Zero to play until the game has a result.
  std::optional<std::uint64_t> seed;  // A random one, if absent.
  std::uint32_t spectator_delay_ticks = 0;
};

std::string to_json(const RoomSpec& spec);
Result<RoomSpec> parse_room_spec(std::string_view json);

using Date = std::chrono::sys_seconds;

struct MatchInfo {
  std::string id;  // Such as "20300131-184500123-0f3a9c5e71b2d844": ids sort by when they were made, in UTC.
  std::string room;
  std::string game;
  std::string build;
  bool relayed = false;
  std::string spec_digest;  // Equal for matches that were asked for alike.
  std::uint32_t spectator_delay_ticks = 0;
  MatchPhase phase = MatchPhase::gathering;
  std::vector<SeatStatus> seats;
  std::vector<std::string> players;  // All who have had a seat.
  Date created{};
  std::optional<Date> finished;
  std::optional<Outcome> outcome;
  std::string node;  // The server process that hosts or hosted it.
};

std::string to_json(const MatchInfo& info);
std::string to_json(const std::vector<MatchInfo>& matches);  // As {"matches": [...]}.
Result<MatchInfo> parse_match_info(std::string_view json);
Result<std::vector<MatchInfo>> parse_match_list(std::string_view json);

// A search among finished matches, newest first. What is empty matches all.
struct MatchQuery {
  std::string room;
  std::string player;
  std::string date;    // Of creation, in UTC: "2030", "2030-01" or "2030-01-31".
  std::string before;  // A match's id, for the page that follows it.
  std::size_t limit = 100;
};

}  // namespace carom
