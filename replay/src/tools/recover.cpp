#include <fmt/core.h>

#include "carom/replay_tools.hpp"
#include "carom/replay_writer.hpp"
#include "format/chunk.hpp"
#include "format/replay_parts.hpp"

namespace carom {
namespace {

// Takes whatever frames can be found, in order, and keeps those that carry on from the last one kept.
class Salvage {
 public:
  Salvage(const FrameSource& source, const ReplayHeader& header, const Sink& sink, std::uint64_t from)
      : source_(source), header_(header), sink_(sink), from_(from) {}

  Result<Recovery> run() {
    std::optional<Frame> frame = source_.find_frame(preamble_bytes);
    for (; frame && frame->kind != FrameKind::end; frame = source_.find_frame(frame->end())) {
      if (frame->kind == FrameKind::keyframe) CAROM_TRY(take_keyframe(*frame));
      if (frame->kind == FrameKind::chunk) CAROM_TRY(take_chunk(*frame));
    }
    if (!writer_) return Error{fmt::format("no keyframe from tick {} on is intact", from_)};
    std::string result;
    if (frame && frame->tick == writer_->tick()) {
      if (Result<ReplayEnd> end = read_end(source_, *frame, 0)) result = std::move(end->result);
    }
    CAROM_TRY(writer_->finish(result));
    return Recovery{stretches_.front(), {stretches_.begin() + 1, stretches_.end()}};
  }

 private:
  // Whether the frame carries on from the last one kept.
  [[nodiscard]] bool follows(const Frame& frame) const {
    return !stretches_.empty() && frame.tick == stretches_.back().last;
  }

  Result<> take_keyframe(const Frame& frame) {
    if (frame.tick < (stretches_.empty() ? from_ : stretches_.back().last)) return {};
    const Result<Keyframe> keyframe = read_keyframe(source_, frame);
    if (!keyframe) return {};
    if (!follows(frame)) stretches_.push_back({frame.tick, frame.tick});
    if (stretches_.size() > 1) return {};
    if (writer_) return writer_->add_keyframe(*keyframe);
    Result<ReplayWriter> writer = ReplayWriter::create(sink_, header_, *keyframe);
    CAROM_TRY(writer);
    writer_ = std::move(*writer);
    return {};
  }

  Result<> take_chunk(const Frame& frame) {
    if (!follows(frame)) return {};
    Result<ChunkDecoder> chunk = ChunkDecoder::create(source_, frame, header_);
    while (chunk && !chunk->at_end() && chunk->next()) {
      ++stretches_.back().last;
      if (stretches_.size() == 1) CAROM_TRY(writer_->add_tick(chunk->record()));
    }
    return {};
  }

  const FrameSource& source_;
  const ReplayHeader& header_;
  const Sink& sink_;
  std::uint64_t from_;
  std::vector<TickRange> stretches_;  // The first is the one being written.
  std::optional<ReplayWriter> writer_;
};

}  // namespace

Result<Recovery> recover(const Replay& replay, const Sink& sink, std::uint64_t from) {
  // The header is read afresh, since a damaged preamble stops a Replay short of it.
  const FrameSource& source = replay.parts().source;
  const Result<std::optional<Frame>> frame = source.frame_at(preamble_bytes);
  const Result<ReplayHeader> header = frame && *frame ? read_header(source, **frame) : Error{};
  if (!header) return Error{"the header is cut or damaged, and nothing can be read without it"};
  return Salvage{source, *header, sink, from}.run();
}

}  // namespace carom
