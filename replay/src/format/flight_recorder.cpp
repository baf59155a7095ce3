#include <algorithm>

#include "carom/replay_writer.hpp"

namespace carom {

FlightRecorder::FlightRecorder(ReplayHeader header, Fixed seconds, const World& start,
                               std::span<const std::byte> game_state)
    : header_(std::move(header)),
      kept_ticks_(std::max<std::int64_t>(1, ((seconds * start.tick_rate()).raw - 1) / Fixed::scale + 1)),
      stretch_ticks_((kept_ticks_ + 3) / 4) {
  stretches_.push_back({start, {game_state.begin(), game_state.end()}, {}});
}

void FlightRecorder::add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands,
                              const World& after, std::span<const std::byte> game_state) {
  stretches_.back().ticks.push_back({after.tick() - 1,
                                     {inputs.begin(), inputs.end()},
                                     {commands.begin(), commands.end()},
                                     {after.hash(), hash_game_state(game_state)},
                                     UINT64_MAX});
  if (stretches_.back().ticks.size() == stretch_ticks_) {
    stretches_.push_back({after, {game_state.begin(), game_state.end()}, {}});
  }
  if (stretches_.size() > 1 && after.tick() - stretches_[1].start.tick() >= kept_ticks_)
    stretches_.pop_front();
}

Result<> FlightRecorder::write(const Sink& sink, std::string_view result) const {
  const Stretch& oldest = stretches_.front();
  Result<ReplayWriter> writer =
      ReplayWriter::create(sink, header_, Keyframe::of(oldest.start, oldest.game_state));
  CAROM_TRY(writer);
  for (const Stretch& stretch : stretches_) {
    if (writer->keyframe_due())
      CAROM_TRY(writer->add_keyframe(Keyframe::of(stretch.start, stretch.game_state)));
    for (const TickRecord& record : stretch.ticks) CAROM_TRY(writer->add_tick(record));
  }
  return writer->finish(result);
}

Result<> FlightRecorder::save(const std::filesystem::path& path, std::string_view result) const {
  Result<OutputFile> file = OutputFile::create(path);
  CAROM_TRY(file);
  CAROM_TRY(write(file->sink(), result));
  return file->commit();
}

}  // namespace carom
