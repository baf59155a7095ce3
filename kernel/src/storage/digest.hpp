// Hashes a value by its words.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>

#include "storage/words.hpp"

namespace carom {

constexpr std::uint64_t little_endian(std::uint64_t word) {
  if constexpr (std::endian::native == std::endian::little) return word;
  std::uint64_t swapped = 0;
  for (int byte = 0; byte < 8; ++byte) swapped = swapped << 8 | (word >> (8 * byte) & 0xFF);
  return swapped;
}

// XXH3 over blocks of 240 bytes, the most that it takes without setting up, each seeded by the one before.
class Digest {
 public:
  explicit Digest(std::uint64_t seed = 0)
      : seed_(seed) {}  // NOLINT(*-member-init): only what is written is read.

  void operator()(std::uint64_t word) {
    if (count_ == words_.size()) {
      seed_ = value();
      count_ = 0;
    }
    words_[count_++] = little_endian(word);
  }
  [[nodiscard]] std::uint64_t value() const { return XXH3_64bits_withSeed(words_.data(), count_ * 8, seed_); }

 private:
  std::array<std::uint64_t, 30> words_;
  std::size_t count_ = 0;
  std::uint64_t seed_;
};

std::uint64_t digest_of(const auto& value, std::uint64_t seed = 0) {
  Digest digest{seed};
  to_words(value, digest);
  return digest.value();
}

}  // namespace carom
