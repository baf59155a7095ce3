#include "digest.hpp"

#include <sodium.h>

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

namespace carom::service {
namespace {

const unsigned char* unsigned_data(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string hex_of(std::span<const unsigned char> bytes) {
  std::string text(2 * bytes.size(), '0');
  sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
  return text;
}

void fill_at_random(void* bytes, std::size_t size) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  randombytes_buf(bytes, size);
}

}  // namespace

std::uint64_t random_number() {
  std::uint64_t number = 0;
  fill_at_random(&number, sizeof number);
  return number;
}

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  fill_at_random(random.data(), bytes);
  return hex_of(random);
}

std::string hmac_sha256(std::string_view key, std::string_view text) {
  crypto_auth_hmacsha256_state state;
  std::array<unsigned char, crypto_auth_hmacsha256_BYTES> code{};
  crypto_auth_hmacsha256_init(&state, unsigned_data(key), key.size());
  crypto_auth_hmacsha256_update(&state, unsigned_data(text), text.size());
  crypto_auth_hmacsha256_final(&state, code.data());
  return hex_of(code);
}

struct Sha256::State : crypto_hash_sha256_state {};

Sha256::Sha256() : state_(std::make_shared<State>()) { crypto_hash_sha256_init(state_.get()); }

Sha256& Sha256::add(std::string_view text) {
  crypto_hash_sha256_update(state_.get(), unsigned_data(text), text.size());
  return *this;
}

std::string Sha256::hex() const {
  State copy = *state_;
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256_final(&copy, digest.data());
  return hex_of(digest);
}

}  // namespace carom::service
