#include "carom/service/token.hpp"

#include <jwt.h>

#include <cstdlib>
#include <memory>

#include "carom/json.hpp"
#include "json_fields.hpp"

namespace carom {
namespace {

using Jwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;

constexpr std::size_t secret_bytes_max = 4096;

const unsigned char* key_of(std::string_view secret) {
  return reinterpret_cast<const unsigned char*>(secret.data());
}

std::string take_text(char* allocated) {
  const std::unique_ptr<char, void (*)(void*)> owner(allocated, std::free);
  return owner ? owner.get() : "";
}

Result<> validate_claims(const Claims& claims) {
  if (const Result<> valid = validate_name(claims.room); !valid) return valid.error().within("room");
  if (const Result<> valid = validate_name(claims.player); !valid && !claims.player.empty()) {
    return valid.error().within("player");
  }
  if (claims.role == Role::play && !claims.seat) return Error{"is needed for the role \"play\"", "seat"};
  if (claims.seat >= seats_max) return Error{"must be below " + std::to_string(seats_max), "seat"};
  return {};
}

Result<Claims> read_claims(std::string_view json, Date now) {
  const auto object = service::parse_object(json);
  CAROM_TRY(object);
  Claims claims;
  std::string role;
  std::optional<Date> expires;
  Date not_before{};
  service::JsonFields fields(*object);
  fields("role", role)("room", claims.room)("seat", claims.seat)("sub", claims.player)("match", claims.match);
  CAROM_TRY(fields("exp", expires)("nbf", not_before).status());
  if (!expires) return Error{"is needed", "exp"};
  if (now >= *expires) return Error{"it has expired"};
  if (now < not_before) return Error{"it is not valid yet"};
  const Result<Role> parsed = parse_role(role);
  if (!parsed) return parsed.error().within("role");
  claims.role = *parsed;
  claims.expires = *expires;
  CAROM_TRY(validate_claims(claims));
  return claims;
}

}  // namespace

const char* to_string(Role role) {
  return std::array{"watch", "play", "create"}[static_cast<std::size_t>(role)];
}

Result<Role> parse_role(std::string_view text) { return service::parse_enumerator(text, Role::create); }

Result<> validate_secret(std::string_view secret) {
  if (secret.size() >= secret_bytes_min && secret.size() <= secret_bytes_max) return {};
  return Error{"the signing secret must be from 32 to 4096 bytes long; `openssl rand -hex 32` makes one"};
}

Result<std::string> mint_token(const Claims& claims, std::string_view secret) {
  CAROM_TRY(validate_secret(secret));
  CAROM_TRY(validate_claims(claims));
  JsonWriter json;
  json.begin_object().field("role", to_string(claims.role)).field("room", claims.room);
  if (claims.seat) json.field("seat", *claims.seat);
  if (!claims.player.empty()) json.field("sub", claims.player);
  if (!claims.match.empty()) json.field("match", claims.match);
  json.field("exp", claims.expires.time_since_epoch().count()).end_object();

  jwt_t* made = nullptr;
  const bool created = jwt_new(&made) == 0;
  const Jwt jwt(made, jwt_free);
  if (created && jwt_add_grants_json(made, json.text().c_str()) == 0 &&
      jwt_set_alg(made, JWT_ALG_HS256, key_of(secret), static_cast<int>(secret.size())) == 0) {
    if (std::string token = take_text(jwt_encode_str(made)); !token.empty()) return token;
  }
  return Error{"the token cannot be signed"};
}

Result<Claims> verify_token(const std::string& token, std::string_view secret, Date now) {
  CAROM_TRY(validate_secret(secret));  // Given no key, the library would check no signature.
  jwt_t* decoded = nullptr;
  const bool valid =
      jwt_decode(&decoded, token.c_str(), key_of(secret), static_cast<int>(secret.size())) == 0;
  const Jwt jwt(decoded, jwt_free);
  if (!valid || jwt_get_alg(decoded) != JWT_ALG_HS256) {
    return Error{"the token is refused: it is not signed with HS256 and this server's secret"};
  }
  Result<Claims> claims = read_claims(take_text(jwt_get_grants_json(decoded, nullptr)), now);
  if (!claims) return Error{"the token is refused: " + claims.error().text()};
  return claims;
}

}  // namespace carom
