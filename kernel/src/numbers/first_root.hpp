// When a gap that is quadratic in time first closes.
#pragma once

#include <cstdint>

#include "carom/wide.hpp"

namespace carom {

inline constexpr int instant_bits = 40;
inline constexpr std::int64_t tick_end = std::int64_t{1} << instant_bits;
inline constexpr std::int64_t never = INT64_MAX;

// The steps of first_root(), as templates so that the proofs can run them.
namespace root_steps {

inline constexpr int coefficient_bits = 61;
// A root needs no more precision than this leaves, and a square root of 51 bits needs no division.
inline constexpr int dropped_bits = 11;

// A time in ticks. A denominator of zero means never.
template <class Integer>
struct Ratio {
  Integer numerator;
  Integer denominator;
};

// A coefficient with `excess` bits fewer. Rounding down lowers the curve, which can only bring its root
// forward.
template <class Product>
inline auto fitted(const Product& coefficient, int excess) {
  return excess > 0 ? narrow(coefficient >> excess) : narrow(coefficient) << -excess;
}

// A time no later than that at which a t^2 + 2 b t + c falls through zero. Each branch takes the form of the
// root in which nothing cancels.
template <class Integer>
inline Ratio<Integer> lower_bound(const Integer& a, const Integer& b, const Integer& c) {
  if (a >= 0 && b >= 0) return {Integer{1}, Integer{0}};
  if (a == 0) return {c, -b * 2};
  const auto discriminant = wide_product(b, b) - wide_product(a, c);
  if (a > 0 && discriminant <= 0) return {Integer{1}, Integer{0}};
  const Integer root_below = square_root(discriminant >> (2 * dropped_bits)) << dropped_bits;
  if (b >= 0) return {b + root_below, -a};
  return {c, root_below + (1 << dropped_bits) - b};
}

template <class Integer>
inline Integer instant_of(const Ratio<Integer>& time, const Integer& limit) {
  const auto scaled = wide_product(time.numerator, Integer{tick_end});
  if (scaled >= wide_product(limit + 1, time.denominator)) return Integer{never};
  return divide_down(scaled, time.denominator);
}

}  // namespace root_steps

// The first instant from 0 to `limit` at which a t^2 + 2 b t + c falls through zero, or `never`. t is in
// ticks, which is instants / tick_end. The answer is never late, and early only by rounding. Coefficients are
// below 2^120 in size, c is not negative, and limit is at most tick_end.
inline std::int64_t first_root(Wide a, Wide b, Wide c, std::int64_t limit) {
  using namespace root_steps;
  const int excess = bit_width(magnitude(a) | magnitude(b) | c) - coefficient_bits;
  return instant_of(lower_bound(fitted(a, excess), fitted(b, excess), fitted(c, excess)), limit);
}

}  // namespace carom
