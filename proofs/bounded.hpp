// A number type that stands for every integer in a range, and throws where one of them would overflow. It
// also bounds how far rounding has taken it from the value that exact arithmetic would give.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "paths.hpp"

namespace carom::proofs {

struct OutOfBounds : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The ends are doubles. Each is moved outward after an operation, past whatever that operation rounded away.
struct Range {
  double low = 0;
  double high = 0;
  double error = 0;

  [[nodiscard]] double size() const { return std::max(-low, high); }
  [[nodiscard]] Range widened() const {
    constexpr double slack = 8 * std::numeric_limits<double>::epsilon();
    return {low - std::abs(low) * slack, high + std::abs(high) * slack, error * (1 + slack)};
  }
  // After a rounding that may be out by `most`.
  [[nodiscard]] Range rounded(double most) const {
    return Range{std::floor(low), std::ceil(high), error + most}.widened();
  }

  friend Range operator-(const Range& a) { return {-a.high, -a.low, a.error}; }
  friend Range operator+(const Range& a, const Range& b) {
    return Range{a.low + b.low, a.high + b.high, a.error + b.error}.widened();
  }
  friend Range operator*(const Range& a, const Range& b) {
    const auto [least, most] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return Range{least, most, a.size() * b.error + b.size() * a.error + a.error * b.error}.widened();
  }
  friend Range operator/(const Range& a, const Range& b) {
    if (b.low <= b.error) throw OutOfBounds{"a divisor may not be positive"};
    return a * Range{1 / b.high, 1 / b.low, b.error / b.low / (b.low - b.error)}.widened();
  }
  [[nodiscard]] Range shifted(int bits) const {
    return {std::ldexp(low, bits), std::ldexp(high, bits), std::ldexp(error, bits)};
  }
};

// Where comparisons that the ranges leave open are decided. Both ways are taken, with the ranges unchanged.
inline Paths* open_comparisons = nullptr;

template <int Bits>
struct Bounded {
  Range range;

  Bounded(std::int64_t constant = 0)
      : range(Range{static_cast<double>(constant), static_cast<double>(constant)}.widened()) {}
  explicit Bounded(const Range& given) : range(given) {
    if (range.size() < std::ldexp(1.0, Bits - 1)) return;
    throw OutOfBounds{"2^" + std::to_string(std::log2(range.size())) + " overflows " + std::to_string(Bits) +
                      " bits"};
  }
  template <int Fewer>
    requires(Fewer < Bits)
  Bounded(const Bounded<Fewer>& narrower) : range(narrower.range) {}

  friend Bounded operator-(const Bounded& a) { return Bounded{-a.range}; }
  friend Bounded operator+(const Bounded& a, const Bounded& b) { return Bounded{a.range + b.range}; }
  friend Bounded operator-(const Bounded& a, const Bounded& b) { return a + -b; }
  friend Bounded operator*(const Bounded& a, const Bounded& b) { return Bounded{a.range * b.range}; }
  friend Bounded operator<<(const Bounded& a, int bits) { return Bounded{a.range.shifted(bits)}; }
  friend Bounded operator>>(const Bounded& a, int bits) { return Bounded{a.range.shifted(-bits).rounded(1)}; }
  friend Bounded magnitude(const Bounded& a) { return Bounded{Range{0, a.range.size(), a.range.error}}; }

  friend bool operator<(const Bounded& a, const Bounded& b) {
    if (a.range.high < b.range.low) return true;
    return a.range.low < b.range.high && open_comparisons->take_branch();
  }
  friend bool operator>(const Bounded& a, const Bounded& b) { return b < a; }
  friend bool operator<=(const Bounded& a, const Bounded& b) { return !(b < a); }
  friend bool operator>=(const Bounded& a, const Bounded& b) { return !(a < b); }
  friend bool operator==(const Bounded& a, const Bounded& b) {
    return a.range.low <= b.range.high && b.range.low <= a.range.high && open_comparisons->take_branch();
  }
};

// The steps of carom/wide.hpp.
using Bounded64 = Bounded<64>;
using Bounded128 = Bounded<128>;

inline Bounded128 wide_product(const Bounded64& a, const Bounded64& b) {
  return Bounded128{a.range * b.range};
}
inline Bounded64 narrow(const Bounded128& value) { return Bounded64{value.range}; }
inline Bounded64 saturate(const Bounded128& /*value*/) { return Bounded64{Range{-0x1p62, 0x1p62}}; }
inline Bounded64 sign(const Bounded128& /*value*/) { return Bounded64{Range{-1, 1}}; }

template <int Bits>
Bounded64 shift_rounded(const Bounded<Bits>& value, int bits) {
  const Bounded<Bits> with_half = magnitude(value) + (Bounded<Bits>{1} << (bits - 1));
  static_cast<void>(with_half);  // Made only to see that it fits.
  return Bounded64{value.range.shifted(-bits).rounded(0.5)};
}
inline Bounded64 multiply_shift(const Bounded64& a, const Bounded64& b, int bits) {
  return shift_rounded(wide_product(a, b), bits);
}
inline Bounded64 divide_down(const Bounded128& numerator, const Bounded64& divisor) {
  return Bounded64{(numerator.range / divisor.range).rounded(1)};
}
inline Bounded64 divide_rounded(const Bounded128& numerator, const Bounded64& divisor) {
  static_cast<void>(magnitude(numerator) + divisor);
  return Bounded64{(numerator.range / divisor.range).rounded(0.5)};
}
inline std::pair<Bounded64, Bounded64> divide_with_rest(const Bounded128& numerator,
                                                        const Bounded64& divisor) {
  return {divide_rounded(numerator, divisor),
          Bounded64{Range{-divisor.range.high / 2, divisor.range.high / 2}}};
}
inline Bounded64 square_root(const Bounded128& value) {
  return Bounded64{Range{0, std::sqrt(std::max(value.range.high, 0.0))}.widened()};
}

}  // namespace carom::proofs
