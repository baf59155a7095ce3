// 128-bit integers, and the rounded steps that bring them back to 64 bits. Every rounding here is symmetric
// about zero, so that a mirrored scene gives a mirrored result.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <utility>

// The one seam for compilers that have no 128-bit integer, such as MSVC.
#if !defined(__SIZEOF_INT128__) || defined(CAROM_PORTABLE_WIDE)
#include "carom/portable_wide.hpp"
#else
namespace carom {
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
}  // namespace carom
#endif

namespace carom {

constexpr Wide wide_product(std::int64_t a, std::int64_t b) { return Wide{a} * b; }

constexpr std::int64_t magnitude(std::int64_t value) { return value < 0 ? -value : value; }
constexpr Wide magnitude(Wide value) { return value < 0 ? -value : value; }

// -1, 0 or 1.
constexpr std::int64_t sign(std::int64_t value) { return std::int64_t{value > 0} - std::int64_t{value < 0}; }
constexpr std::int64_t sign(Wide value) { return std::int64_t{value > 0} - std::int64_t{value < 0}; }

// The value, which the caller knows to fit.
constexpr std::int64_t narrow(Wide value) {
  assert(value >= INT64_MIN && value <= INT64_MAX);
  return static_cast<std::int64_t>(value);
}

// The value, stopped at ±2^62.
constexpr std::int64_t saturate(Wide value) {
  constexpr std::int64_t most = std::int64_t{1} << 62;
  return narrow(std::clamp(value, Wide{-most}, Wide{most}));
}

// Bits needed for a value that is not negative.
constexpr int bit_width(Wide value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  const auto low = static_cast<std::uint64_t>(value);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(low);
}

// value / 2^bits to the nearest, halves away from zero. bits is from 1 to 126.
constexpr std::int64_t shift_rounded(Wide value, int bits) {
  return narrow((value + (Wide{1} << (bits - 1)) + (value >> 127)) >> bits);
}

// The same in 64 bits, for a value with room for the half. bits is from 1 to 62.
constexpr std::int64_t shift_rounded(std::int64_t value, int bits) {
  return (value + (std::int64_t{1} << (bits - 1)) + (value >> 63)) >> bits;
}

// a * b / 2^bits to the nearest.
constexpr std::int64_t multiply_shift(std::int64_t a, std::int64_t b, int bits) {
  return shift_rounded(wide_product(a, b), bits);
}

// numerator / divisor rounded down. Neither is negative, and the quotient fits 63 bits.
constexpr std::int64_t divide_down(Wide numerator, std::int64_t divisor) {
  assert(numerator >= 0 && divisor > 0 && (numerator >> 63) < divisor);
#if defined(__x86_64__) && defined(__GNUC__) && !defined(CAROM_PORTABLE_WIDE)
  // Compilers call a general routine here, as they cannot know that the quotient fits.
  if (!std::is_constant_evaluated()) {
    auto low = static_cast<std::uint64_t>(numerator);
    auto high = static_cast<std::uint64_t>(numerator >> 64);
    asm volatile("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return static_cast<std::int64_t>(low);
  }
#endif
  return static_cast<std::int64_t>(numerator / divisor);
}

// numerator / divisor to the nearest, halves away from zero. The divisor is positive and the quotient fits.
constexpr std::int64_t divide_rounded(Wide numerator, std::int64_t divisor) {
  const auto sign = static_cast<std::int64_t>(numerator >> 127);
  const Wide size = (numerator ^ sign) - sign;
  return (divide_down(size + divisor / 2, divisor) ^ sign) - sign;
}

// That quotient, and what it leaves of the numerator: at most half the divisor, either way.
constexpr std::pair<std::int64_t, std::int64_t> divide_with_rest(Wide numerator, std::int64_t divisor) {
  const std::int64_t quotient = divide_rounded(numerator, divisor);
  return {quotient, narrow(numerator - wide_product(quotient, divisor))};
}

// a * b / divisor to the nearest.
constexpr std::int64_t multiply_divide(std::int64_t a, std::int64_t b, std::int64_t divisor) {
  return divide_rounded(wide_product(a, b), divisor);
}

// The square root rounded down, of a value from 0 to below (2^63 - 1)^2. Floating point supplies only the
// first guess; the loops reach the one right answer from any guess.
inline std::int64_t square_root(Wide value) {
  const auto high = static_cast<std::int64_t>(value >> 63);
  const auto low = static_cast<std::int64_t>(value & INT64_MAX);
  const double guess = std::sqrt(static_cast<double>(high) * 0x1p63 + static_cast<double>(low));
  auto root = static_cast<std::int64_t>(std::min(guess, 0x1p63 - 1024));
  if (root >> 52 != 0) root += divide_rounded(value - wide_product(root, root), root) / 2;
  while (wide_product(root, root) > value) --root;
  while (wide_product(root + 1, root + 1) <= value) ++root;
  return root;
}

}  // namespace carom
