// The parts of a match's log that both resuming and the making of a replay read.
#pragma once

#include "wire/codec.hpp"

namespace carom::netcode {

struct Opening {
  MatchSpec spec;
  std::uint32_t rules = 0;
  bool relayed = false;
  std::uint64_t epoch = 0;
  Bytes game_state;
};

Result<Opening> read_opening(ByteView record);

// A tick's commands as a std::vector<Command> would be packed, or nothing if there are none.
inline void pack_commands(std::span<const Command> commands, Bytes& out) {
  if (commands.empty()) return;
  Fields fields = Fields::saving_to(out);
  std::size_t count = commands.size();
  fields("", count);
  for (Command command : commands) fields("", command);
}

}  // namespace carom::netcode
