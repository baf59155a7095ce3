#include "host/replays.hpp"

#include <deque>

#include "carom/match/log.hpp"
#include "carom/replay_writer.hpp"
#include "host/opening.hpp"

namespace carom {

using namespace netcode;

namespace {

Result<ReplayHeader> header_of(const MatchSpec& spec) {
  auto scene = parse_scene(spec.setup.scene);
  CAROM_TRY(scene);
  return ReplayHeader{.game = spec.setup,
                      .names = std::move(scene->names),
                      .check = std::move(scene->check),
                      .metadata = {{"match", spec.id}}};
}

Result<Keyframe> keyframe_of(const GameSetup& setup, const SavedState& state,
                             std::uint32_t rules = rules_version) {
  auto world = world_of(setup, state);
  CAROM_TRY(world);
  CAROM_TRY(world->set_rules(rules));
  return Keyframe::of(*world, state.game);
}

}  // namespace

Result<Bytes> netcode::desync_bundle(const MatchSpec& spec, const SavedState& agreed,
                                     const SavedState& strayed) {
  const auto header = header_of(spec);
  CAROM_TRY(header);
  const auto first = keyframe_of(spec.setup, agreed);
  CAROM_TRY(first);
  const auto second = keyframe_of(spec.setup, strayed);
  CAROM_TRY(second);
  return make_bundle(*header, *first, *second);
}

// Ticks are held back until the next checkpoint, since in a relayed match that comes after later ticks.
class LogToReplay::Converter {
 public:
  Converter(Sink sink, std::uint64_t from_tick, std::uint64_t until_tick)
      : sink_(std::move(sink)), from_tick_(std::min(from_tick, until_tick)), until_tick_(until_tick) {}

  Result<> add(ByteView record) {
    if (!opening_) return open(record);
    std::optional<SavedState> checkpoint;
    CAROM_TRY(decode<protocol::Record>(record, trusted_bytes_max, [&](auto root) {
      if (root.isTick()) hold(root.getTick());
      if (root.isCheckpoint()) checkpoint = read(root.getCheckpoint().getCheckpoint().getState());
      if (root.isEnd()) outcome_ = read(root.getEnd());
    }));
    if (!checkpoint || checkpoint->tick > until_tick_) return {};
    if (checkpoint->tick < ticks_.begin() || checkpoint->tick > ticks_.end()) {
      return Error{"the log has a checkpoint out of place, at tick " + std::to_string(checkpoint->tick)};
    }
    if (checkpoint->tick > from_tick_) CAROM_TRY(begin_writing());
    CAROM_TRY(release_until(checkpoint->tick));
    latest_ = std::move(*checkpoint);
    return writer_ && writer_->keyframe_due() ? write_keyframe() : Result<>{};
  }

  Result<> finish() {
    if (!opening_) return Error{"the match's log is empty"};
    const bool ended = outcome_ && outcome_->tick <= until_tick_;
    CAROM_TRY(begin_writing());
    CAROM_TRY(release_until(std::min(ticks_.end(), ended ? outcome_->tick : until_tick_)));
    // Without hashes in its ticks, this is what holds a relayed match to its end.
    if (opening_->relayed && writer_->tick() == latest_.tick) CAROM_TRY(write_keyframe());
    return writer_->finish(ended ? outcome_->text : "");
  }

 private:
  struct Effects {
    Hashes hashes;
    std::vector<Command> commands;
  };

  Result<> open(ByteView record) {
    auto opening = read_opening(record);
    CAROM_TRY(opening);
    opening_ = std::move(*opening);
    latest_.game = opening_->game_state;
    ticks_ = TickLog{opening_->spec.setup.seats};
    seats_ = SeatTable{opening_->spec.setup.seats};
    return {};
  }

  void hold(protocol::LoggedTick::Reader tick) {
    if (ticks_.end() >= until_tick_) return;
    const auto ticks = tick.getTicks();
    expect(ticks.getFirst() == ticks_.end() && ticks.getChecks().size() == 1,
           "a tick is missing or repeated");
    auto commands = tick.hasCommands() ? unpack<std::vector<Command>>(view_of(tick.getCommands()))
                                       : std::vector<Command>{};
    expect(commands.has_value(), "a tick's commands cannot be read");
    ticks_.append(ticks);
    effects_.push_back({{tick.getWorldHash(), tick.getGameHash()}, std::move(*commands)});
  }

  Result<> begin_writing() {
    if (writer_) return {};
    auto header = header_of(opening_->spec);
    CAROM_TRY(header);
    header->rules_version = opening_->rules;
    header->inputs_only = opening_->relayed;
    const auto first = keyframe_of(opening_->spec.setup, latest_, opening_->rules);
    CAROM_TRY(first);
    auto writer = ReplayWriter::create(sink_, *header, *first);
    CAROM_TRY(writer);
    writer_ = std::move(*writer);
    return {};
  }

  Result<> release_until(std::uint64_t tick) {
    for (std::uint64_t next = ticks_.begin(); next < tick; ++next) {
      seats_.advance(ticks_.changes(next));
      if (writer_)
        CAROM_TRY(writer_->add_tick(seats_.inputs, effects_.front().commands, effects_.front().hashes));
      effects_.pop_front();
    }
    ticks_.forget_before(tick);
    return {};
  }

  Result<> write_keyframe() {
    const auto keyframe = keyframe_of(opening_->spec.setup, latest_, opening_->rules);
    CAROM_TRY(keyframe);
    return writer_->add_keyframe(*keyframe);
  }

  Sink sink_;
  std::uint64_t from_tick_;
  std::uint64_t until_tick_;
  std::optional<Opening> opening_;
  std::optional<Outcome> outcome_;
  std::optional<ReplayWriter> writer_;
  SavedState latest_;
  TickLog ticks_;
  std::deque<Effects> effects_;  // One for each of ticks_.
  SeatTable seats_;              // Before the first of ticks_.
};

LogToReplay::LogToReplay(Sink sink, std::uint64_t from_tick, std::uint64_t until_tick)
    : converter_(std::make_unique<Converter>(std::move(sink), from_tick, until_tick)) {}
LogToReplay::LogToReplay(LogToReplay&& other) noexcept = default;
LogToReplay& LogToReplay::operator=(LogToReplay&& other) noexcept = default;
LogToReplay::~LogToReplay() = default;

Result<> LogToReplay::add(std::span<const std::byte> record) { return converter_->add(record); }
Result<> LogToReplay::finish() { return converter_->finish(); }

}  // namespace carom
