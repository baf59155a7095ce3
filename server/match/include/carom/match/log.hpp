// Reading the records that a match asks to have stored. None of it needs the game's code.
#pragma once

#include "carom/files.hpp"
#include "carom/match/match.hpp"

namespace carom {

// What the first record of a log says.
Result<MatchSpec> logged_spec(std::span<const std::byte> first_record);

// Turns a log into a replay, a record at a time, in constant memory. The seats' secrets stay out of it.
class LogToReplay {
 public:
  using Sink = carom::Sink;

  // The replay starts at the last checkpoint that is not after `from_tick`, and stops at `until_tick`.
  // The same records always give the same bytes.
  explicit LogToReplay(Sink sink, std::uint64_t from_tick = 0, std::uint64_t until_tick = UINT64_MAX);
  LogToReplay(LogToReplay&& other) noexcept;
  LogToReplay& operator=(LogToReplay&& other) noexcept;
  ~LogToReplay();

  // Takes every record, from the first.
  Result<> add(std::span<const std::byte> record);
  // Also for a match that has not ended.
  Result<> finish();

 private:
  class Converter;
  std::unique_ptr<Converter> converter_;
};

}  // namespace carom
