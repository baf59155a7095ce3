// The number that users hand to Carom and get back: a decimal with nine places.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "carom/result.hpp"
#include "carom/vector.hpp"
#include "carom/wide.hpp"

namespace carom {

// Holds about ±9.2e9. Products and quotients round to the nearest, halves away from zero. A result that does
// not fit, or a division by zero, stops at ±max(), which every World call refuses by name.
struct Fixed {
  static constexpr std::int64_t scale = 1'000'000'000;

  std::int64_t raw = 0;  // In units of 1e-9.

  static constexpr Fixed max() { return {INT64_MAX}; }
  static constexpr Fixed clamped(Wide units) {
    return {narrow(std::clamp(units, Wide{-INT64_MAX}, Wide{INT64_MAX}))};
  }
  static constexpr Fixed from_int(std::int64_t whole) { return clamped(wide_product(whole, scale)); }

  // The multiple of 1e-9 nearest to the exact value, halves away from zero. Refuses NaN and what cannot fit.
  static Result<Fixed> from_double(double value);
  // Reads a decimal such as "-1.5" or "1e3", rounding in the same way.
  static Result<Fixed> parse(std::string_view text);

  // For drawing. Never feed the result of floating-point arithmetic back into a shared simulation.
  [[nodiscard]] constexpr double to_double() const { return static_cast<double>(raw) / scale; }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;
  friend constexpr Fixed operator-(Fixed a) { return clamped(-Wide{a.raw}); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return clamped(Wide{a.raw} + b.raw); }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return clamped(Wide{a.raw} - b.raw); }
  friend constexpr Fixed operator*(Fixed a, Fixed b) { return quotient(wide_product(a.raw, b.raw), scale); }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return quotient(wide_product(a.raw, scale), b.raw); }
  friend constexpr Fixed operator*(Fixed a, std::integral auto k) { return clamped(Wide{a.raw} * k); }
  friend constexpr Fixed operator/(Fixed a, std::integral auto k) { return quotient(a.raw, k); }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }

 private:
  static constexpr Fixed quotient(Wide numerator, Wide divisor) {
    const Wide size =
        divisor == 0 ? Wide{INT64_MAX} : (magnitude(numerator) + magnitude(divisor) / 2) / magnitude(divisor);
    return clamped((numerator < 0) == (divisor < 0) ? size : -size);
  }
};

using Vec = Vector<Fixed>;

constexpr Fixed abs(Fixed value) { return value.raw < 0 ? -value : value; }

// The exact decimal, without trailing zeros.
std::string to_string(Fixed value);

inline namespace literals {

// 0.5_fx, 1'000_fx. Digits, separators and a point only, with at most nine places.
consteval Fixed operator""_fx(const char* text) {
  std::int64_t raw = 0;
  std::int64_t unit = Fixed::scale;
  bool after_point = false;
  for (const char digit : std::string_view{text}) {
    if (digit == '.') after_point = true;
    if (digit == '.' || digit == '\'') continue;
    if (after_point) unit /= 10;
    if (digit < '0' || digit > '9' || unit == 0) throw std::invalid_argument("not a plain 9-place decimal");
    raw = (after_point ? raw : raw * 10) + (digit - '0') * unit;
  }
  return {raw};
}

}  // namespace literals
}  // namespace carom
