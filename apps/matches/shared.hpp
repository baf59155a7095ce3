// What the commands on servers and matches have in common.
#pragma once

#include "carom/match_commands.hpp"
#include "carom/service/remote.hpp"

namespace carom::cli {

// A secret is never an argument, which other users of the machine could read. It comes from the file, if one
// is named, or else from the variable. Space around it is left out. Empty if there is none.
Result<std::string> read_secret(const std::optional<std::filesystem::path>& file, const char* variable);

// The options that say how to reach a server.
class RemoteOptions {
 public:
  void add_to(Command& command);
  [[nodiscard]] Result<Remote> resolve() const;

 private:
  Remote remote_;
  std::optional<std::filesystem::path> token_file_;
  unsigned patience_seconds_ = 60;
};

// The options that describe a room.
struct RoomOptions {
  RoomSpec spec;
  std::optional<std::filesystem::path> scene;

  void add_to(Command& command);
  [[nodiscard]] Result<RoomSpec> resolve(const std::vector<GameType>& games) const;
};

// As far as the system allows: each connection and each room takes a file descriptor.
std::uint64_t raise_open_file_limit();

void add_serve(Program& program, const std::vector<GameType>& games);
void add_token(Program& program);
void add_bot(Program& program, const std::vector<GameType>& games);
void add_load(Program& program, const std::vector<GameType>& games);
void add_pull(Program& program);
void add_listings(Program& program);

}  // namespace carom::cli
