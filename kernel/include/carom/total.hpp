// A decimal wide enough for any sum over a world: momentum, energy, impulse and work.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

#include "carom/fixed.hpp"

namespace carom {

// Has 30 places and holds ±5e46, so sums are exact.
class Total {
 public:
  static constexpr int places = 30;
  using Words = std::array<std::uint64_t, 4>;  // Two's complement in units of 1e-30, lowest word first.

  constexpr Total() = default;
  constexpr explicit Total(const Words& words) : words_(words) {}
  Total(Fixed value) : Total(decimal(value.raw, 9)) {}

  // units * 10^-unit_places, for 0 to 30 places.
  static Total decimal(Wide units, int unit_places) { return product(units, 1, unit_places); }
  // a * b * 10^-unit_places.
  static Total product(Wide a, std::int64_t b, int unit_places);

  [[nodiscard]] constexpr const Words& words() const { return words_; }
  [[nodiscard]] double to_double() const;
  // To the nearest, stopping at ±Fixed::max().
  [[nodiscard]] Fixed to_fixed() const;

  friend bool operator==(const Total&, const Total&) = default;
  friend std::strong_ordering operator<=>(const Total& a, const Total& b);
  friend Total operator+(const Total& a, const Total& b);
  friend Total operator-(const Total& a);
  friend Total operator-(const Total& a, const Total& b) { return a + -b; }
  friend Total operator*(const Total& a, std::int64_t k);
  Total& operator+=(const Total& other) { return *this = *this + other; }
  Total& operator-=(const Total& other) { return *this = *this - other; }

 private:
  Words words_{};
};

using TotalVec = Vector<Total>;

inline Total abs(const Total& value) { return value < Total{} ? -value : value; }

// The exact decimal, without trailing zeros.
std::string to_string(const Total& value);

}  // namespace carom
