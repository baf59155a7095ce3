// Delta coding of ticks: a chunk lists only what differs from the tick before.
#pragma once

#include "format/messages.hpp"

namespace carom {

class ChunkEncoder {
 public:
  explicit ChunkEncoder(Seat seats) : inputs_(seats) {}

  // Takes one input per seat.
  void add(std::span<const SeatInput> inputs, std::span<const Command> commands, Hashes hashes,
           bool hashes_whole);
  [[nodiscard]] const ChunkContent& content() const { return content_; }
  [[nodiscard]] std::size_t tick_count() const { return content_.world_hashes.size(); }
  [[nodiscard]] std::size_t size_bytes() const;
  // Starts the next chunk, keeping the memory.
  void clear();

 private:
  void note(ChangeKind kind, std::size_t index);
  void note_input(ChangeKind kind, Seat seat, const Input& input);

  ChunkContent content_;
  std::vector<SeatInput> inputs_;  // Of the tick before, as are the commands.
  std::vector<Command> commands_;
  std::size_t last_change_ = 0;
};

class ChunkDecoder {
 public:
  ChunkDecoder() = default;  // With no ticks.
  static Result<ChunkDecoder> create(const FrameSource& source, const Frame& frame,
                                     const ReplayHeader& header);

  [[nodiscard]] bool at_end() const { return ticks_read_ == frame_.tick_count; }
  Result<> next();
  [[nodiscard]] const TickRecord& record() const { return record_; }

 private:
  bool apply(const ChunkChange& change);
  bool apply_input(const ChunkChange& change);

  Frame frame_;
  ChunkContent content_;
  bool inputs_only_ = false;
  TickRecord record_;
  std::size_t ticks_read_ = 0;
  std::size_t changes_read_ = 0;
  std::size_t last_change_ = 0;
  std::size_t input_bytes_read_ = 0;
  std::size_t command_words_read_ = 0;
};

}  // namespace carom
