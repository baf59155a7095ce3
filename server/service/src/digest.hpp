// Hashes and random names, as lower-case hex.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace carom::service {

std::uint64_t random_number();
std::string random_hex(std::size_t bytes);
std::string hmac_sha256(std::string_view key, std::string_view text);

class Sha256 {
 public:
  Sha256();
  Sha256& add(std::string_view text);
  // Of what has been added so far. More may follow.
  [[nodiscard]] std::string hex() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace carom::service
