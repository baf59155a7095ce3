#include <fmt/core.h>

#include <algorithm>

#include "carom/text.hpp"
#include "format/chunk.hpp"
#include "format/replay_parts.hpp"

namespace carom {

Result<> Replay::Parts::advance(bool trust_index) {
  if (intact_bytes == 0) {
    const Result<std::optional<Error>> preamble_damage = source.check_preamble();
    CAROM_TRY(preamble_damage);
    damage = *preamble_damage;
    if (damage || source.size() < preamble_bytes) return {};
    intact_bytes = preamble_bytes;
  }
  for (;;) {
    if (header && header->rules_version > rules_version) {
      return Error{
          fmt::format("was recorded under rules version {}, but this release has only up to version {}",
                      header->rules_version, rules_version)};
    }
    if (finished || damage) break;
    if (!keyframes.empty() && std::exchange(trust_index, false) && take_index()) break;
    const Result<std::optional<Frame>> frame = source.frame_at(intact_bytes);
    if (frame &&
        (!*frame || ((*frame)->kind == FrameKind::end && (*frame)->end() + trailer_bytes > source.size()))) {
      break;
    }
    if (const Result<> taken = frame ? take(**frame) : frame.error(); !taken) damage = taken.error();
  }
  if (finished && source.size() > intact_bytes) {
    damage =
        damage_at(intact_bytes, "more follows the end of the replay; if it is a desync bundle, use diff");
  }
  return {};
}

Result<> Replay::Parts::take(const Frame& frame) {
  if (!header) {
    Result<ReplayHeader> read = read_header(source, frame);
    CAROM_TRY(read);
    header = std::move(*read);
    intact_bytes = frame.end();
    return {};
  }
  const bool follows = !keyframes.empty() && frame.tick == last_tick;
  if (frame.kind == FrameKind::end && follows) return take_end(frame);
  const bool is_keyframe = frame.kind == FrameKind::keyframe &&
                           (keyframes.empty() || (follows && frame.tick > keyframes.back().tick));
  if (!is_keyframe && (frame.kind != FrameKind::chunk || !follows)) {
    return damage_at(frame.offset, "a frame is out of place");
  }
  CAROM_TRY(source.stored_bytes(frame));
  if (is_keyframe) keyframes.push_back({frame.tick, frame.offset});
  last_tick = frame.tick + frame.tick_count;
  intact_bytes = frame.end();
  return {};
}

Result<> Replay::Parts::take_end(const Frame& frame) {
  Result<ReplayEnd> end = read_end(source, frame, keyframes.front().tick);
  CAROM_TRY(end);
  if (end->keyframes != keyframes) return damage_at(frame.offset, "the index does not match the keyframes");
  const Result<std::uint64_t> trailer = source.trailer_at(frame.end());
  CAROM_TRY(trailer);
  if (*trailer != frame.end() - frame.offset) return damage_at(frame.end(), "the trailer is wrong");
  result = std::move(end->result);
  intact_bytes = frame.end() + trailer_bytes;
  finished = true;
  return {};
}

// If anything is amiss, the caller reads frame by frame instead, and finds out what.
bool Replay::Parts::take_index() {
  const std::uint64_t trailer = source.size() - trailer_bytes;
  const Result<std::uint64_t> end_bytes = source.trailer_at(trailer);
  if (!end_bytes || *end_bytes > trailer) return false;
  const Result<std::optional<Frame>> frame = source.frame_at(trailer - *end_bytes);
  if (!frame || !*frame || (*frame)->end() != trailer) return false;
  Result<ReplayEnd> end = read_end(source, **frame, keyframes.front().tick);
  if (!end || end->keyframes.empty() || end->keyframes.front() != keyframes.front()) return false;
  keyframes = std::move(end->keyframes);
  result = std::move(end->result);
  last_tick = (*frame)->tick;
  intact_bytes = source.size();
  return finished = from_index = true;
}

Replay::Replay() : parts_(std::make_shared<Parts>()) {}

Result<Replay> Replay::open(const std::filesystem::path& path) {
  Result<FrameSource> source = FrameSource::open(path);
  CAROM_TRY(source);
  Replay replay;
  replay.parts_->source = std::move(*source);
  if (const Result<> read = replay.parts_->advance(true); !read) return read.error().within(path.string());
  return replay;
}

Result<Replay> Replay::from_bytes(Bytes bytes) {
  Replay replay;
  replay.parts_->source = FrameSource{std::move(bytes)};
  CAROM_TRY(replay.parts_->advance(true));
  return replay;
}

Result<> Replay::append(std::span<const std::byte> bytes) {
  CAROM_TRY(parts_->source.append(bytes));
  return parts_->advance(false);
}

Result<> Replay::refresh() {
  CAROM_TRY(parts_->source.refresh());
  return parts_->advance(false);
}

Result<> Replay::scan() {
  if (!parts_->from_index) return {};
  *parts_ = {.source = std::move(parts_->source)};
  return parts_->advance(false);
}

const ReplayHeader& Replay::header() const {
  static const ReplayHeader none;
  return parts_->header ? *parts_->header : none;
}

std::uint64_t Replay::last_tick() const { return parts_->last_tick; }
bool Replay::finished() const { return parts_->finished; }
const std::string& Replay::result() const { return parts_->result; }
bool Replay::damaged() const { return parts_->damage.has_value(); }
std::span<const KeyframePlace> Replay::keyframes() const { return parts_->keyframes; }
std::uint64_t Replay::intact_bytes() const { return parts_->intact_bytes; }

std::optional<Error> Replay::problem() const {
  if (finished() && !damaged()) return std::nullopt;
  const std::string cause =
      damaged() ? parts_->damage->message : fmt::format("cut short at byte {}", parts_->source.size());
  const std::uint64_t intact = last_tick() - first_tick();
  return Error{fmt::format("{}; {} {} intact", cause, count_of(intact, "tick"), intact == 1 ? "is" : "are")};
}

KeyframePlace Replay::keyframe_before(std::uint64_t tick) const {
  if (!playable()) return {};
  const auto after = std::ranges::upper_bound(keyframes().subspan(1), tick, {}, &KeyframePlace::tick);
  return *(after - 1);
}

Result<Keyframe> Replay::read_keyframe(KeyframePlace place) const {
  const Result<std::optional<Frame>> frame = parts_->source.frame_at(place.offset);
  CAROM_TRY(frame);
  if (!*frame || (*frame)->tick != place.tick) return damage_at(place.offset, "the index is wrong");
  return carom::read_keyframe(parts_->source, **frame);
}

struct TickReader::Cursor {
  Replay replay;
  std::uint64_t tick;
  std::uint64_t offset;  // Of the next frame.
  ChunkDecoder chunk;

  Result<> load_chunk() {
    const FrameSource& source = replay.parts().source;
    while (chunk.at_end()) {
      const Result<std::optional<Frame>> frame = source.frame_at(offset);
      CAROM_TRY(frame);
      if (!*frame || (*frame)->tick != tick) return damage_at(offset, "a frame is missing");
      if ((*frame)->kind != FrameKind::keyframe) {
        Result<ChunkDecoder> decoder = ChunkDecoder::create(source, **frame, replay.header());
        CAROM_TRY(decoder);
        chunk = std::move(*decoder);
      }
      offset = (*frame)->end();
    }
    return {};
  }
};

TickReader::TickReader(Replay replay, KeyframePlace start)
    : cursor_(std::make_unique<Cursor>(Cursor{std::move(replay), start.tick, start.offset, {}})) {}
TickReader::TickReader(TickReader&&) noexcept = default;
TickReader& TickReader::operator=(TickReader&&) noexcept = default;
TickReader::~TickReader() = default;

bool TickReader::at_end() const { return cursor_->tick >= cursor_->replay.last_tick(); }
const TickRecord& TickReader::record() const { return cursor_->chunk.record(); }

Result<> TickReader::next() {
  if (at_end()) return Error{fmt::format("the replay ends at tick {}", cursor_->replay.last_tick())};
  CAROM_TRY(cursor_->load_chunk());
  CAROM_TRY(cursor_->chunk.next());
  ++cursor_->tick;
  return {};
}

bool is_replay_file(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  const Result<FrameSource> source = FrameSource::open(path);
  if (!source) return false;
  const Result<Bytes> start = source->read(0, replay_signature.size());
  return start && std::ranges::equal(*start, std::as_bytes(std::span{replay_signature}));
}

Result<std::pair<Replay, Replay>> split_bundle(Replay bundle) {
  CAROM_TRY(bundle.scan());
  if (!bundle.finished()) return *bundle.problem();
  const FrameSource& source = bundle.parts().source;
  const std::uint64_t middle = bundle.intact_bytes();
  if (middle == source.size()) return Error{"holds one replay, and a desync bundle holds two"};
  const auto part = [&](std::uint64_t from, std::uint64_t to) -> Result<Replay> {
    Result<Bytes> bytes = source.read(from, to - from);
    CAROM_TRY(bytes);
    return Replay::from_bytes(std::move(*bytes));
  };
  const Result<Replay> first = part(0, middle);
  const Result<Replay> second = part(middle, source.size());
  CAROM_TRY(first);
  CAROM_TRY(second);
  return std::pair{*first, *second};
}

}  // namespace carom
