// The commands that make one replay from another: recover, rerun and cut.
#include <fmt/core.h>

#include "shared.hpp"

namespace carom::cli {
namespace {

struct RewriteOptions {
  std::filesystem::path replay;
  std::filesystem::path output;
  std::optional<std::uint64_t> from;
  std::optional<std::uint64_t> to;
  GameChoice games;
  bool json = false;
};

RewriteOptions& add_rewrite_options(Command& command) {
  auto& options = command.make<RewriteOptions>();
  command.option("replay", options.replay, "The replay to read").required();
  command.option("-o,--output", options.output, "The replay to write").required();
  command.json_flag(options.json);
  return options;
}

JsonWriter& write_range(JsonWriter& json, TickRange range) {
  return json.field("first_tick", range.first).field("tick", range.last);
}

std::string wrote(const RewriteOptions& options, TickRange range) {
  return fmt::format("Wrote {} to {}, from tick {} to {}.", count_of(range.last - range.first, "tick"),
                     options.output.string(), range.first, range.last);
}

template <class T>
Result<> keep(Result<T> result, T& target) {
  CAROM_TRY(result);
  target = std::move(*result);
  return {};
}

Outcome recover_file(const RewriteOptions& options) {
  const Result<Replay> replay = open_replay(options.replay);
  CAROM_TRY(replay);
  // What lies past a damaged chunk is only in the original.
  if (replay->damaged()) CAROM_TRY(check_distinct(options.replay, options.output));
  Recovery recovery;
  Outcome outcome = write_output(options.output, options.replay, [&](const Sink& sink) {
    return keep(recover(*replay, sink, options.from.value_or(0)), recovery);
  });
  if (!outcome || *outcome != Exit::ok) return outcome;

  JsonWriter json;
  write_range(json.begin_object(), recovery.written).key("later").begin_array();
  for (const TickRange stretch : recovery.later) {
    write_range(json.begin_object(), stretch).end_object();
    note(fmt::format("Ticks {0} to {1} are intact too, past the damage: --from {0} recovers them.",
                     stretch.first, stretch.last));
  }
  print(options.json ? json.end_array().end_object().take() : wrote(options, recovery.written));
  return Exit::ok;
}

Outcome rerun_file(const RewriteOptions& options) {
  const Result<Replay> replay = open_replay(options.replay);
  CAROM_TRY(replay);
  if (replay->problem()) return report_fault(options.replay, *replay->problem());
  Rerun done;
  Outcome outcome = write_output(options.output, options.replay, [&](const Sink& sink) {
    Progress progress{"tick", replay->last_tick() - replay->first_tick()};
    return keep(rerun(*replay, sink, options.games.options(), updates_of(progress)), done);
  });
  if (!outcome || *outcome != Exit::ok) return outcome;

  if (done.refused_commands != 0)
    note(count_of(done.refused_commands, "command") + " no longer fitted the world.");
  JsonWriter json;
  write_range(json.begin_object(), {replay->first_tick(), done.tick})
      .field("hash", hash_text(done.hashes.world));
  json.field("first_changed_tick", done.first_changed_tick).field("refused_commands", done.refused_commands);
  const std::string change = done.first_changed_tick
                                 ? fmt::format(" The run changes at tick {}.", *done.first_changed_tick)
                                 : " No stored hash changes.";
  print(options.json ? json.end_object().take() : wrote(options, {replay->first_tick(), done.tick}) + change);
  return Exit::ok;
}

Outcome cut_file(const RewriteOptions& options) {
  TickRange range{options.from.value_or(0), options.to.value_or(UINT64_MAX)};
  if (range.first > range.last) return Error{"comes after --to", "--from"};
  const Result<Replay> replay = open_replay(options.replay);
  CAROM_TRY(replay);
  if (replay->problem() && range.last > replay->last_tick())
    return report_fault(options.replay, *replay->problem());
  for (const auto tick : {options.from, options.to}) {
    CAROM_TRY(check_usable(options.replay, *replay, options.games.options(), tick));
  }
  Outcome outcome = write_output(options.output, options.replay, [&](const Sink& sink) {
    return keep(cut(*replay, range, sink, options.games.options()), range);
  });
  if (!outcome || *outcome != Exit::ok) return outcome;
  JsonWriter json;
  print(options.json ? write_range(json.begin_object(), range).end_object().take() : wrote(options, range));
  return Exit::ok;
}

}  // namespace

void add_recover(Program& program) {
  Command& command =
      program.add("recover", "Write all that is intact of a cut or damaged replay as a whole one",
                  "recover crashed.carom -o whole.carom");
  RewriteOptions& options = add_rewrite_options(command);
  command.option("--from", options.from, "Start at the first intact keyframe from this tick on")
      .shown_as("TICK");
  command.on_run([&] { return recover_file(options); });
}

void add_rerun(Program& program, Games games) {
  Command& command = program.add("rerun", "Play a replay's inputs under the newest rules, as a new replay",
                                 "rerun bug.carom -o after-fix.carom");
  RewriteOptions& options = add_rewrite_options(command);
  options.games.add_to(command, games);
  command.on_run([&] { return rerun_file(options); });
}

void add_cut(Program& program, Games games) {
  Command& command = program.add("cut", "Write a range of ticks as a replay of its own",
                                 "cut match.carom --from 1200 --to 1500 -o goal.carom");
  RewriteOptions& options = add_rewrite_options(command);
  command.option("--from", options.from, "The tick of its first state").shown_as("TICK");
  command.option("--to", options.to, "The tick of its last state").shown_as("TICK");
  options.games.add_to(command, games);
  command.on_run([&] { return cut_file(options); });
}

}  // namespace carom::cli
