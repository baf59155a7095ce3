// A 256-bit running sum, cheap enough to keep inside a tick.
#pragma once

#include <compare>
#include <cstdint>

#include "carom/total.hpp"
#include "numbers/plane.hpp"

namespace carom {

// Carries wait in each part until the sum is read, which is safe for 2^62 terms.
class Tally {
 public:
  Tally() = default;
  explicit Tally(const Total::Words& words)
      : low_(words[0]), middle_(words[1]), high_(Wide{static_cast<Int>(words[3])} * word + words[2]) {}

  void add(Wide value) {
    low_ += low_word(value);
    middle_ += value >> 64;
  }
  void add_product(Wide a, Int b) {
    add(low_word(a) * b);
    const Wide upper = wide_product(narrow(a >> 64), b);
    middle_ += low_word(upper);
    high_ += upper >> 64;
  }
  void add(const Tally& other, Int times = 1) {
    low_ += other.low_ * times;
    middle_ += other.middle_ * times;
    high_ += other.high_ * times;
  }

  // Two's complement, lowest word first.
  [[nodiscard]] Total::Words words() const {
    const Wide middle = middle_ + (low_ >> 64);
    const Wide high = high_ + (middle >> 64);
    return {to_word(low_), to_word(middle), to_word(high), to_word(high >> 64)};
  }
  [[nodiscard]] bool is_positive() const {
    const Total::Words all = words();
    return static_cast<Int>(all[3]) >= 0 && all != Total::Words{};
  }
  // The value over 2^64, rounded down, which the caller knows to fit.
  [[nodiscard]] Wide upper() const { return high_ * word + middle_ + (low_ >> 64); }

 private:
  static constexpr Wide word = Wide{1} << 64;
  static std::uint64_t to_word(Wide value) { return static_cast<std::uint64_t>(value & (word - 1)); }
  static Wide low_word(Wide value) { return value & (word - 1); }

  Wide low_ = 0;     // In units of 1,
  Wide middle_ = 0;  // of 2^64,
  Wide high_ = 0;    // and of 2^128.
};

}  // namespace carom
