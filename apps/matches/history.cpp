#include <fmt/core.h>

#include "shared.hpp"

namespace carom::cli {
namespace {

struct PullCommandOptions {
  RemoteOptions remote;
  std::optional<std::string> room;
  std::optional<std::string> match;
  std::filesystem::path output;
  std::uint64_t from_tick = 0;
  bool so_far = false;
  bool json = false;
};

Outcome pull(const PullCommandOptions& options) {
  if (!options.room && !options.match) return Error{"give --room NAME or --match ID"};
  const Result<Remote> remote = options.remote.resolve();
  CAROM_TRY(remote);
  const Result<MatchInfo> match =
      options.match ? find_match(*remote, *options.match) : latest_match(*remote, *options.room);
  CAROM_TRY(match);
  std::optional<Progress> progress(std::in_place, "byte");
  const auto on_progress = [&progress](std::uint64_t bytes) { progress->update(bytes); };
  CAROM_TRY(
      pull_replay(*remote, match->id, options.output, {options.from_tick, !options.so_far, on_progress}));
  progress.reset();
  if (options.json) {
    print(JsonWriter()
              .begin_object()
              .field("match", match->id)
              .field("file", options.output.string())
              .end_object());
  } else {
    note("Wrote the match " + quote(match->id) + " to " + options.output.string());
  }
  return Exit::ok;
}

struct ListingOptions {
  RemoteOptions remote;
  MatchQuery query;
  bool json = false;
};

std::string line_of(const MatchInfo& info) {
  std::string line =
      fmt::format("{}  room {}  game {}  ", quote(info.id), quote(info.room), quote(info.game));
  if (info.outcome) {
    line += fmt::format("{} at tick {}", to_string(info.outcome->ending), info.outcome->tick);
  } else {
    line += fmt::format("{}, {} of {} taken", to_string(info.phase),
                        std::ranges::count(info.seats, true, &SeatStatus::taken),
                        count_of(info.seats.size(), "seat"));
  }
  for (const std::string& player : info.players) line += "  " + quote(player);
  return line;
}

Outcome print_listing(const ListingOptions& options, bool finished) {
  const Result<Remote> remote = options.remote.resolve();
  CAROM_TRY(remote);
  const Result<std::vector<MatchInfo>> matches =
      finished ? list_matches(*remote, options.query) : list_rooms(*remote);
  CAROM_TRY(matches);
  if (options.json) return print(to_json(*matches)), Exit::ok;
  for (const MatchInfo& info : *matches) print(line_of(info));
  return Exit::ok;
}

}  // namespace

void add_pull(Program& program) {
  Command& command = program.add("pull", "Stream a match's replay from a server",
                                 "pull ws://127.0.0.1:7420 --room table-1 -o match.carom");
  auto& options = command.make<PullCommandOptions>();
  options.remote.add_to(command);
  command.option("--room", options.room, "Take this room's latest match");
  command.option("--match", options.match, "Take the match with this id");
  command.option("-o,--output", options.output, "Where to write it; a broken download resumes from PATH.part")
      .required();
  command.option("--from", options.from_tick, "Start at the keyframe at or before this tick");
  command.option("--so-far", options.so_far, "Do not follow a running match to its end");
  command.json_flag(options.json);
  command.on_run([&] { return pull(options); });
}

void add_listings(Program& program) {
  Command& rooms = program.add("rooms", "List a server's open rooms", "rooms ws://127.0.0.1:7420");
  auto& open = rooms.make<ListingOptions>();
  open.remote.add_to(rooms);
  rooms.json_flag(open.json);
  rooms.on_run([&] { return print_listing(open, false); });

  Command& matches = program.add("matches", "List a server's finished matches, newest first",
                                 "matches ws://127.0.0.1:7420 --player ada --date 2030-01");
  auto& past = matches.make<ListingOptions>();
  past.remote.add_to(matches);
  matches.option("--room", past.query.room, "Only this room's");
  matches.option("--player", past.query.player, "Only this player's");
  matches.option("--date", past.query.date, "Only those begun in this year, month or day, in UTC")
      .shown_as("YYYY[-MM[-DD]]");
  matches.option("--before", past.query.before, "Only those older than the match with this id");
  matches.option("--limit", past.query.limit, "At most this many, up to 1,000");
  matches.json_flag(past.json);
  matches.on_run([&] { return print_listing(past, true); });
}

}  // namespace carom::cli
