#include <fmt/core.h>

#include "carom/replay_writer.hpp"
#include "format/chunk.hpp"

namespace carom {

Keyframe Keyframe::of(const World& world, std::span<const std::byte> game_state) {
  return {world.tick(),
          world.snapshot(),
          {game_state.begin(), game_state.end()},
          {world.hash(), hash_game_state(game_state)}};
}

struct ReplayWriter::Parts {
  static constexpr std::size_t chunk_bytes_max = 1 << 20;

  Parts(Sink target, const ReplayHeader& header, const WriterOptions& settings)
      : sink(std::move(target)),
        options(settings),
        seats(header.game ? header.game->seats : 0),
        inputs_only(header.inputs_only),
        chunk(std::min(seats, seats_max)) {
    if (options.chunk_ticks < 1 || options.chunk_ticks > chunk_ticks_max) {
      status = Error{fmt::format("must be from 1 to {}", chunk_ticks_max), "chunk_ticks"};
    }
    if (seats > seats_max) status = Error{fmt::format("must be at most {}", seats_max), "seats"};
    if (inputs_only && !header.game) status = Error{"needs a game", "inputs_only"};
    if (const Result<> valid = validate(header.check); !valid) status = valid.error().within("check");
  }

  // `encode` appends a frame to the bytes that it is given.
  Result<> send(auto&& encode) {
    if (!status) return status;
    Bytes frame;
    status = encode(frame);
    if (status) status = sink(frame);
    if (status) bytes_written += frame.size();
    return status;
  }

  Result<> refuse(std::string message) { return status = Error{std::move(message)}; }

  Result<> flush() {
    if (chunk.tick_count() == 0) return status;
    CAROM_TRY(
        send([&](Bytes& out) { return append_chunk(out, tick - chunk.tick_count(), chunk.content()); }));
    chunk.clear();
    return {};
  }

  Result<> add(std::span<const SeatInput> inputs, std::span<const Command> commands, Hashes hashes,
               bool whole) {
    if (!status) return status;
    if (inputs.size() != seats)
      return refuse(fmt::format("a tick needs {} inputs, not {}", seats, inputs.size()));
    if (commands.size() > limits::tick_commands_max) {
      return refuse(fmt::format("a tick holds at most {} commands", limits::tick_commands_max));
    }
    inputs_only ? chunk.add(inputs, {}, {}, false) : chunk.add(inputs, commands, hashes, whole);
    ++tick;
    return chunk.tick_count() >= options.chunk_ticks || chunk.size_bytes() >= chunk_bytes_max ? flush()
                                                                                              : status;
  }

  Sink sink;
  WriterOptions options;
  Seat seats;
  bool inputs_only;
  ChunkEncoder chunk;
  std::vector<KeyframePlace> keyframes;
  std::uint64_t tick = 0;
  std::uint64_t bytes_written = 0;
  Result<> status;
};

ReplayWriter::ReplayWriter(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
ReplayWriter::ReplayWriter(ReplayWriter&&) noexcept = default;
ReplayWriter& ReplayWriter::operator=(ReplayWriter&&) noexcept = default;
ReplayWriter::~ReplayWriter() = default;

Result<ReplayWriter> ReplayWriter::create(Sink sink, const ReplayHeader& header, const Keyframe& first,
                                          const WriterOptions& options) {
  ReplayWriter writer{std::make_unique<Parts>(std::move(sink), header, options)};
  writer.parts_->tick = first.tick;
  CAROM_TRY(
      writer.parts_->send([&](Bytes& out) { return append_preamble(out), append_header(out, header); }));
  CAROM_TRY(writer.add_keyframe(first));
  return writer;
}

Result<ReplayWriter> ReplayWriter::resume(Sink sink, const Replay& unfinished, const WriterOptions& options) {
  if (!unfinished.playable()) return *unfinished.problem();
  if (unfinished.finished()) return Error{"the replay is already finished"};
  auto parts = std::make_unique<Parts>(std::move(sink), unfinished.header(), options);
  CAROM_TRY(parts->status);
  parts->keyframes.assign(unfinished.keyframes().begin(), unfinished.keyframes().end());
  parts->tick = unfinished.last_tick();
  parts->bytes_written = unfinished.intact_bytes();
  return ReplayWriter{std::move(parts)};
}

Result<> ReplayWriter::add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands,
                                const World& after, std::span<const std::byte> game_state) {
  if (parts_->status && after.tick() != tick() + 1) {
    return parts_->refuse(fmt::format("the replay needs tick {} next, not {}", tick() + 1, after.tick()));
  }
  CAROM_TRY(add_tick(inputs, commands, {after.hash(), hash_game_state(game_state)}));
  return keyframe_due() ? add_keyframe(Keyframe::of(after, game_state)) : Result<>{};
}

Result<> ReplayWriter::add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands,
                                Hashes after) {
  return parts_->add(inputs, commands, after, true);
}

Result<> ReplayWriter::add_tick(const TickRecord& record) {
  return parts_->add(record.inputs, record.commands, record.hashes, record.hash_mask == UINT64_MAX);
}

bool ReplayWriter::keyframe_due() const {
  const std::uint64_t gap = tick() - keyframes().back().tick;
  return gap >= parts_->options.keyframe_ticks && gap >= (tick() - keyframes().front().tick) / 64;
}

Result<> ReplayWriter::add_keyframe(const Keyframe& keyframe) {
  CAROM_TRY(parts_->status);
  if (keyframe.tick != tick()) {
    return parts_->refuse(
        fmt::format("the replay is at tick {}, but the keyframe at {}", tick(), keyframe.tick));
  }
  if (!keyframes().empty() && keyframes().back().tick == tick()) return {};
  CAROM_TRY(flush());
  const KeyframePlace place{tick(), bytes_written()};
  CAROM_TRY(parts_->send([&](Bytes& out) { return append_keyframe(out, keyframe); }));
  parts_->keyframes.push_back(place);
  return {};
}

Result<> ReplayWriter::flush() { return parts_->flush(); }

Result<> ReplayWriter::finish(std::string_view result) {
  CAROM_TRY(flush());
  const ReplayEnd end{std::string{result}, parts_->keyframes};
  CAROM_TRY(parts_->send([&](Bytes& out) { return append_end(out, tick(), bytes_written(), end); }));
  parts_->status = Error{"the replay is already finished"};
  return {};
}

std::uint64_t ReplayWriter::tick() const { return parts_->tick; }
std::uint64_t ReplayWriter::bytes_written() const { return parts_->bytes_written; }
std::span<const KeyframePlace> ReplayWriter::keyframes() const { return parts_->keyframes; }

Sink sink_into(Bytes& bytes) {
  return [&bytes](std::span<const std::byte> more) -> Result<> {
    bytes.insert(bytes.end(), more.begin(), more.end());
    return {};
  };
}

Result<Bytes> make_bundle(const ReplayHeader& header, const Keyframe& first, const Keyframe& second) {
  Bytes bundle;
  for (const Keyframe* state : {&first, &second}) {
    Result<ReplayWriter> writer = ReplayWriter::create(sink_into(bundle), header, *state);
    CAROM_TRY(writer);
    CAROM_TRY(writer->finish());
  }
  return bundle;
}

}  // namespace carom
