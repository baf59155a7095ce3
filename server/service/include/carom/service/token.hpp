// Who may do what: JSON Web Tokens, signed with HS256.
#pragma once

#include "carom/service/rooms.hpp"

namespace carom {

// Each role may do all that those before it may.
enum class Role : std::uint8_t { watch, play, create };

const char* to_string(Role role);
Result<Role> parse_role(std::string_view text);

inline constexpr std::string_view every_room = "*";
inline constexpr std::size_t secret_bytes_min = 32;

struct Claims {
  Role role = Role::watch;
  std::string room;          // Or every_room.
  std::optional<Seat> seat;  // `play` needs one. Without one, `create` may take any that is free.
  std::string player;        // The claim "sub".
  std::string match;         // If not empty, the only match of the room that is covered.
  Date expires{};            // The claim "exp".

  [[nodiscard]] bool covers_room(std::string_view name) const { return room == every_room || room == name; }
  [[nodiscard]] bool covers(const MatchInfo& info) const {
    return covers_room(info.room) && (match.empty() || match == info.id);
  }
};

Result<> validate_secret(std::string_view secret);
Result<std::string> mint_token(const Claims& claims, std::string_view secret);
// No error repeats the token.
Result<Claims> verify_token(const std::string& token, std::string_view secret, Date now);

}  // namespace carom
