#include "shared.hpp"

#include <fmt/core.h>

#include <thread>

namespace carom::cli {

void add_replay_commands(Program& program, Games games) {
  add_run(program);
  add_verify(program, games);
  add_inspect(program, games);
  add_diff(program, games);
  add_recover(program);
  add_rerun(program, games);
  add_cut(program, games);
  add_check(program, games);
  add_shrink(program, games);
}

void GameChoice::add_to(Command& command, Games linked) {
  games = linked;
  command.option("--physics-only", physics_only, "Play a match from its stored commands, without its game");
}

Result<Replay> open_replay(const std::filesystem::path& path) {
  Result<Replay> replay = Replay::open(path);
  if (replay) CAROM_TRY(replay->scan());
  return replay;
}

Exit report_fault(const std::filesystem::path& path, const Error& fault) {
  note(path.string() + ": " + fault.text());
  return Exit::failed;
}

Result<> check_usable(const std::filesystem::path& path, const Replay& replay, const PlayOptions& options,
                      std::optional<std::uint64_t> tick) {
  if (const auto game = game_for(replay.header(), options.games); !game)
    return game.error().within(path.string());
  if (!tick || replay.problem() || (*tick >= replay.first_tick() && *tick <= replay.last_tick())) return {};
  return Error{
      fmt::format("has no tick {}: it runs from {} to {}", *tick, replay.first_tick(), replay.last_tick()),
      path.string()};
}

Outcome write_output(const std::filesystem::path& output, const std::filesystem::path& source,
                     const std::function<Result<>(const Sink&)>& write) {
  Result<OutputFile> file = OutputFile::create(output);
  CAROM_TRY(file);
  Result<> stored;
  const Result<> written =
      write([&](std::span<const std::byte> bytes) { return stored = file->write(bytes); });
  CAROM_TRY(stored);
  if (!written) return report_fault(source, written.error());
  CAROM_TRY(file->commit());
  return Exit::ok;
}

Result<> check_distinct(const std::filesystem::path& input, const std::filesystem::path& output) {
  std::error_code absent;
  if (!std::filesystem::equivalent(input, output, absent)) return {};
  return Error{"is the input, and would be lost; name another file", output.string()};
}

std::string disk_label(DiskId disk, const DiskNames& names) {
  const std::string_view name = name_of(names, disk);
  return std::to_string(disk) + (name.empty() ? "" : " " + quote(name));
}

void print_state(const World& world, const DiskNames& names) {
  constexpr std::size_t shown_disks_max = 32;
  const auto pair = [](const auto& vector) { return to_string(vector.x) + ", " + to_string(vector.y); };
  print(fmt::format("tick      {}{}", world.tick(), world.at_rest() ? ", at rest" : ""));
  print("hash      " + hash_text(world.hash()));
  print("momentum  " + pair(world.momentum()));
  print(fmt::format("energy    {:.12g}", world.energy().to_double()));
  print(fmt::format("impacts   {} between disks, {} on walls", world.impacts().disk, world.impacts().wall));
  print("overlap   " + to_string(world.worst_overlap()));
  const std::vector<DiskState> disks = world.disks();
  if (!disks.empty()) print(fmt::format("\n{:<16} {:<32} {:<32} spin", "disk", "position", "velocity"));
  for (const DiskState& disk : std::span{disks}.first(std::min(disks.size(), shown_disks_max))) {
    print(fmt::format("{:<16} {:<32} {:<32} {}", disk_label(disk.id, names), pair(disk.position),
                      pair(disk.velocity), to_string(disk.spin)));
  }
  if (disks.size() > shown_disks_max)
    print(fmt::format("and {} more; --json has all", disks.size() - shown_disks_max));
}

constexpr unsigned threads_max = 256;

unsigned processor_count() { return std::clamp(std::thread::hardware_concurrency(), 1U, threads_max); }

Result<> check_threads(unsigned threads) {
  if (threads >= 1 && threads <= threads_max) return {};
  return Error{fmt::format("must be from 1 to {}, not {}", threads_max, threads), "--threads"};
}

}  // namespace carom::cli
