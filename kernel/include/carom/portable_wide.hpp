// A stand-in for __int128, on Boost.Multiprecision. Boost's own signed type keeps a sign and a magnitude, and
// its conversions and bit operations differ, so this holds two's complement in the unsigned one's arithmetic.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <compare>
#include <concepts>
#include <cstdint>

namespace carom {

using UnsignedWide = boost::multiprecision::uint128_t;

class Wide {
 public:
  Wide() = default;
  template <std::integral Integer>
  constexpr Wide(Integer value)
      : high_(std::signed_integral<Integer> ? static_cast<std::int64_t>(value) >> 63 : 0),
        low_(static_cast<std::uint64_t>(value)) {}

  template <std::integral Integer>
  constexpr explicit operator Integer() const {
    return static_cast<Integer>(low_);
  }
  explicit operator bool() const = delete;
  explicit operator double() const {
    return high_ < 0 ? -size().convert_to<double>() : size().convert_to<double>();
  }

  friend constexpr std::strong_ordering operator<=>(const Wide&, const Wide&) = default;
  friend constexpr Wide operator-(Wide a) { return ~a + 1; }
  friend constexpr Wide operator~(Wide a) { return from_ring(~a.ring()); }
  friend constexpr Wide operator+(Wide a, Wide b) { return from_ring(a.ring() + b.ring()); }
  friend constexpr Wide operator-(Wide a, Wide b) { return a + -b; }
  friend constexpr Wide operator*(Wide a, Wide b) { return from_ring(a.ring() * b.ring()); }
  friend constexpr Wide operator/(Wide a, Wide b) {
    const Wide quotient = from_ring(a.size() / b.size());
    return (a < 0) == (b < 0) ? quotient : -quotient;
  }
  friend constexpr Wide operator%(Wide a, Wide b) { return a - a / b * b; }
  friend constexpr Wide operator&(Wide a, Wide b) { return from_ring(a.ring() & b.ring()); }
  friend constexpr Wide operator|(Wide a, Wide b) { return from_ring(a.ring() | b.ring()); }
  friend constexpr Wide operator^(Wide a, Wide b) { return from_ring(a.ring() ^ b.ring()); }
  friend constexpr Wide operator<<(Wide a, int bits) { return from_ring(a.ring() << bits); }
  friend constexpr Wide operator>>(Wide a, int bits) {
    return a < 0 ? ~from_ring(~a.ring() >> bits) : from_ring(a.ring() >> bits);
  }
  constexpr Wide& operator+=(Wide other) { return *this = *this + other; }
  constexpr Wide& operator-=(Wide other) { return *this = *this - other; }
  constexpr Wide& operator*=(Wide other) { return *this = *this * other; }
  constexpr Wide& operator/=(Wide other) { return *this = *this / other; }
  constexpr Wide& operator|=(Wide other) { return *this = *this | other; }
  constexpr Wide& operator<<=(int bits) { return *this = *this << bits; }
  constexpr Wide& operator>>=(int bits) { return *this = *this >> bits; }

 private:
  using Ring = UnsignedWide;

  [[nodiscard]] constexpr Ring ring() const { return Ring{static_cast<std::uint64_t>(high_)} << 64 | low_; }
  [[nodiscard]] constexpr Ring size() const { return high_ < 0 ? (-*this).ring() : ring(); }
  static constexpr Wide from_ring(const Ring& value) {
    Wide result{static_cast<std::uint64_t>(value & UINT64_MAX)};
    result.high_ = static_cast<std::int64_t>(static_cast<std::uint64_t>(value >> 64));
    return result;
  }

  std::int64_t high_;  // First, so that the default comparison is the numeric one.
  std::uint64_t low_;
};

}  // namespace carom
