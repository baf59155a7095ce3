#include "format/chunk.hpp"

#include "format/words.hpp"

namespace carom {

void ChunkEncoder::add(std::span<const SeatInput> inputs, std::span<const Command> commands, Hashes hashes,
                       bool hashes_whole) {
  for (Seat seat = 0; seat < inputs.size(); ++seat) {
    const SeatInput& now = inputs[seat];
    SeatInput& before = inputs_[seat];
    if (now.present != before.present) note(now.present ? ChangeKind::join : ChangeKind::leave, seat);
    before.present = now.present;
    if (now.held != before.held) note_input(ChangeKind::held, seat, before.held = now.held);
    if (!now.action.empty()) note_input(ChangeKind::action, seat, now.action);
  }

  if (commands.size() < commands_.size()) {
    note(ChangeKind::command_count, commands.size());
    commands_.resize(commands.size());
  }
  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (index < commands_.size() && commands[index] == commands_[index]) continue;
    note(ChangeKind::command, index);
    append_words(content_.command_words, commands[index]);
    (index < commands_.size() ? commands_[index] : commands_.emplace_back()) = commands[index];
  }

  content_.world_hashes.push_back(static_cast<std::uint16_t>(hashes.world));
  content_.game_hashes.push_back(static_cast<std::uint16_t>(hashes.game));
  content_.last_hashes = hashes_whole ? std::optional{hashes} : std::nullopt;
}

void ChunkEncoder::note(ChangeKind kind, std::size_t index) {
  const auto gap = static_cast<std::uint16_t>(tick_count() - last_change_);
  content_.changes.push_back({gap, kind, static_cast<std::uint32_t>(index)});
  last_change_ = tick_count();
}

void ChunkEncoder::note_input(ChangeKind kind, Seat seat, const Input& input) {
  note(kind, seat + 256 * input.bytes().size());
  content_.input_bytes.insert(content_.input_bytes.end(), input.bytes().begin(), input.bytes().end());
}

std::size_t ChunkEncoder::size_bytes() const {
  return 8 * (content_.changes.size() + content_.command_words.size()) + content_.input_bytes.size();
}

void ChunkEncoder::clear() {
  content_.world_hashes.clear();
  content_.game_hashes.clear();
  content_.changes.clear();
  content_.input_bytes.clear();
  content_.command_words.clear();
  std::ranges::fill(inputs_, SeatInput{});
  commands_.clear();
  last_change_ = 0;
}

Result<ChunkDecoder> ChunkDecoder::create(const FrameSource& source, const Frame& frame,
                                          const ReplayHeader& header) {
  Result<ChunkContent> content = read_chunk(source, frame);
  CAROM_TRY(content);
  ChunkDecoder decoder;
  decoder.frame_ = frame;
  decoder.content_ = std::move(*content);
  decoder.inputs_only_ = header.inputs_only;
  decoder.record_.inputs.resize(header.game ? header.game->seats : 0);
  return decoder;
}

Result<> ChunkDecoder::next() {
  for (SeatInput& input : record_.inputs) {
    if (!input.action.empty()) input.action = {};
  }
  for (; changes_read_ < content_.changes.size(); ++changes_read_) {
    const ChunkChange& change = content_.changes[changes_read_];
    if (last_change_ + change.gap != ticks_read_) break;
    last_change_ = ticks_read_;
    if (!apply(change))
      return damage_at(frame_.offset, "a chunk holds an input or command that makes no sense");
  }

  record_.tick = frame_.tick + ticks_read_;
  record_.hashes = {content_.world_hashes[ticks_read_], content_.game_hashes[ticks_read_]};
  record_.hash_mask = inputs_only_ ? 0 : UINT16_MAX;
  ++ticks_read_;
  if (at_end() && content_.last_hashes) {
    record_.hashes = *content_.last_hashes;
    record_.hash_mask = UINT64_MAX;
  }
  return {};
}

bool ChunkDecoder::apply(const ChunkChange& change) {
  if (change.kind < ChangeKind::command_count) return apply_input(change);
  std::vector<Command>& commands = record_.commands;
  if (change.index > commands.size() || change.index >= limits::tick_commands_max) return false;
  if (change.kind == ChangeKind::command_count) return commands.resize(change.index), true;

  auto unread = std::span<const std::uint64_t>{content_.command_words}.subspan(command_words_read_);
  if (change.index == commands.size()) commands.emplace_back();
  const bool intact = take_words(unread, commands[change.index]);
  command_words_read_ = content_.command_words.size() - unread.size();
  return intact;
}

bool ChunkDecoder::apply_input(const ChunkChange& change) {
  const Seat seat = change.index % 256;
  const std::size_t size = change.index / 256;
  const auto unread = std::span{content_.input_bytes}.subspan(input_bytes_read_);
  if (seat >= record_.inputs.size() || size > std::min(unread.size(), Input::bytes_max)) return false;
  SeatInput& input = record_.inputs[seat];
  if (change.kind <= ChangeKind::leave) {
    input.present = change.kind == ChangeKind::join;
    return size == 0;
  }
  (change.kind == ChangeKind::held ? input.held : input.action) =
      Input::from_bytes(unread.first(size)).value();
  input_bytes_read_ += size;
  return true;
}

}  // namespace carom
