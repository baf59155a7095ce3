#include <fmt/core.h>

#include "shared.hpp"

namespace carom::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

struct VerifyOptions {
  Paths paths;
  unsigned threads = processor_count();
  GameChoice games;
  bool json = false;
};

Result<Paths> expand_folders(const Paths& given) {
  Paths files;
  for (const std::filesystem::path& path : given) {
    std::error_code absent;
    const Result<Paths> found =
        std::filesystem::is_directory(path, absent) ? find_replays(path) : Paths{path};
    CAROM_TRY(found);
    if (found->empty()) return Error{"holds no replay", path.string()};
    files.insert(files.end(), found->begin(), found->end());
  }
  return files;
}

// One file shows its ticks going by, and many their count.
std::vector<Result<Verdict>> verify_with_progress(const Paths& files, const VerifyOptions& options) {
  if (files.size() > 1) {
    Progress progress{"replay", files.size()};
    return verify_files(files, options.games.options(), options.threads, updates_of(progress));
  }
  const Result<Replay> replay = Replay::open(files.front());
  if (!replay) return {replay.error()};
  Progress progress{"tick", replay->last_tick() - replay->first_tick()};
  const PlayOptions play{options.games.options().games, {.threads = options.threads}};
  const Result<Verdict> verdict = verify(*replay, play, updates_of(progress));
  return {verdict ? verdict : verdict.error().within(files.front().string())};
}

void write_verdict(JsonWriter& json, const Result<Verdict>& verdict) {
  if (!verdict) return void(json.field("problem", verdict.error().message));
  json.field("tick", verdict->tick).field("hash", hash_text(verdict->hashes.world));
  json.field("intact_ticks", verdict->tick - verdict->first_tick);
  if (verdict->game_checked) json.field("game_hash", hash_text(verdict->hashes.game));
  if (verdict->problem) json.field("problem", verdict->problem->text());
}

Outcome verify_all(const VerifyOptions& options) {
  CAROM_TRY(check_threads(options.threads));
  const Result<Paths> files = expand_folders(options.paths);
  CAROM_TRY(files);
  const std::vector<Result<Verdict>> verdicts = verify_with_progress(*files, options);

  Exit worst = Exit::ok;
  JsonWriter json;
  json.begin_object().key("replays").begin_array();
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Result<Verdict>& verdict = verdicts[index];
    const std::string path = (*files)[index].string();
    const Exit exit = !verdict ? Exit::unusable : verdict->problem ? Exit::failed : Exit::ok;
    worst = std::max(worst, exit);
    write_verdict(json.begin_object().field("file", path).field("ok", exit == Exit::ok), verdict);
    json.end_object();
    if (!verdict) note(verdict.error().text());
    if (exit == Exit::failed) report_fault(path, *verdict->problem);
    if (exit != Exit::ok || options.json) continue;
    print(fmt::format("{}: verified {}{}, to tick {} with hash {}", path,
                      count_of(verdict->tick - verdict->first_tick, "tick"),
                      verdict->game_checked ? " and the game" : "", verdict->tick,
                      hash_text(verdict->hashes.world)));
  }
  write_verdict(json.end_array().field("ok", worst == Exit::ok), verdicts.back());
  if (options.json) print(json.end_object());
  return worst;
}

}  // namespace

void add_verify(Program& program, Games games) {
  Command& command = program.add("verify", "Simulate replays again and compare their stored hashes",
                                 "verify break.carom bug-reports/");
  auto& options = command.make<VerifyOptions>();
  command.option("replays", options.paths, "Replay files, or folders of them").required();
  command.option("--threads", options.threads, "Threads to use; the result is the same");
  options.games.add_to(command, games);
  command.json_flag(options.json);
  command.on_run([&] { return verify_all(options); });
}

}  // namespace carom::cli
