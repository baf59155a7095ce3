// Writing a replay as the run goes, in constant memory.
#pragma once

#include <deque>

#include "carom/files.hpp"
#include "carom/replay.hpp"

namespace carom {

struct WriterOptions {
  // Ticks held back to be compressed together, from 1 to 4,096. flush() ends a chunk early.
  std::uint32_t chunk_ticks = 256;
  // The least ticks between keyframes. In a long replay the gap grows, to 1/64 of the length so far.
  std::uint32_t keyframe_ticks = 512;
};

// The sink gets whole frames, one per call. After any error, every later call returns that error.
//
// For a journal, call flush() after each tick: all of it is then with the sink, and recover() later packs
// such a file into the usual size.
class ReplayWriter {
 public:
  static Result<ReplayWriter> create(Sink sink, const ReplayHeader& header, const Keyframe& first,
                                     const WriterOptions& options = {});
  // Goes on with an unfinished replay. The sink's bytes belong after its intact_bytes().
  static Result<ReplayWriter> resume(Sink sink, const Replay& unfinished, const WriterOptions& options = {});

  ReplayWriter(ReplayWriter&&) noexcept;
  ReplayWriter& operator=(ReplayWriter&&) noexcept;
  ~ReplayWriter();

  // Call one of these after each step. There is one input per seat. The first two add keyframes when due.
  Result<> add_tick(std::span<const Command> commands, const World& after) {
    return add_tick({}, commands, after, {});
  }
  Result<> add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands, const World& after,
                    std::span<const std::byte> game_state);
  // With inputs_only, the commands and hashes are left out.
  Result<> add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands, Hashes after);
  Result<> add_tick(const TickRecord& record);

  [[nodiscard]] bool keyframe_due() const;
  // Of the present tick. It does nothing if that has one already.
  Result<> add_keyframe(const Keyframe& keyframe);

  Result<> flush();
  // Writes the index. Without it the replay reads as cut short.
  Result<> finish(std::string_view result = {});

  [[nodiscard]] std::uint64_t tick() const;  // Of the last state added.
  [[nodiscard]] std::uint64_t bytes_written() const;
  [[nodiscard]] std::span<const KeyframePlace> keyframes() const;

 private:
  struct Parts;
  explicit ReplayWriter(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

// Appends to `bytes`, which must outlive it.
Sink sink_into(Bytes& bytes);

// Keeps the last stretch of a run in memory, to be written when something goes wrong.
class FlightRecorder {
 public:
  // It keeps at least `seconds`, and at most a quarter more.
  FlightRecorder(ReplayHeader header, Fixed seconds, const World& start,
                 std::span<const std::byte> game_state = {});

  void add_tick(std::span<const Command> commands, const World& after) { add_tick({}, commands, after, {}); }
  void add_tick(std::span<const SeatInput> inputs, std::span<const Command> commands, const World& after,
                std::span<const std::byte> game_state);

  // `result` goes into the replay: say there what went wrong. Recording may go on afterwards.
  Result<> write(const Sink& sink, std::string_view result = {}) const;
  Result<> save(const std::filesystem::path& path, std::string_view result = {}) const;

 private:
  struct Stretch {
    World start;
    Bytes game_state;
    std::vector<TickRecord> ticks;
  };

  ReplayHeader header_;
  std::size_t kept_ticks_;
  std::size_t stretch_ticks_;
  std::deque<Stretch> stretches_;
};

}  // namespace carom
