#include "carom/trig.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// The series below work in units of 2^-62.
constexpr int series_bits = 62;
constexpr std::int64_t series_one = std::int64_t{1} << series_bits;
constexpr std::int64_t quarter_turn = 0x6487ed5110b4611a;  // pi / 2.
// Turns per 1e-9 radians, in units of 2^-158, as high * 2^63 + low.
constexpr std::int64_t turns_per_unit_high = 0x577f1123a4189dbe;
constexpr std::int64_t turns_per_unit_low = 0x4eedaa41d1f34916;

using Series = std::array<std::int64_t, 16>;

// The sizes of a series' coefficients, highest power first. next() gives term k from term k - 1.
constexpr Series make_series(auto next) {
  Series terms{};
  std::int64_t term = series_one;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[terms.size() - 1 - k] = term;
    term = next(term, static_cast<std::int64_t>(k) + 1);
  }
  return terms;
}

constexpr Series cosine_series = make_series([](auto term, auto k) { return term / ((2 * k - 1) * 2 * k); });
constexpr Series sine_series = make_series([](auto term, auto k) { return term / (2 * k * (2 * k + 1)); });
constexpr Series arctangent_series = make_series([](auto, auto k) { return series_one / (2 * k + 1); });

// The sum of term k times (-x^2)^k.
std::int64_t alternating_sum(const Series& terms, std::int64_t x) {
  const std::int64_t square = multiply_shift(x, x, series_bits);
  std::int64_t sum = 0;
  for (const std::int64_t term : terms) sum = term - multiply_shift(sum, square, series_bits);
  return sum;
}

// Of a ratio from 0 to 1. Beyond 0.4 it measures from the diagonal, so that the series is short.
std::int64_t arctangent(std::int64_t ratio) {
  const bool from_diagonal = ratio > series_one / 5 * 2;
  const std::int64_t x =
      from_diagonal ? multiply_divide(ratio - series_one, series_one / 2, ratio / 2 + series_one / 2) : ratio;
  const std::int64_t angle = multiply_shift(alternating_sum(arctangent_series, x), x, series_bits);
  return from_diagonal ? quarter_turn / 2 + angle : angle;
}

Fixed nearest_root(Wide square) {
  if (square >= wide_product(INT64_MAX, INT64_MAX)) return Fixed::max();
  const std::int64_t root = square_root(square);
  return {square - wide_product(root, root) > root ? root + 1 : root};
}

// The lowest raw value has no negative, so it counts as the one above.
std::int64_t size_of(Fixed value) { return abs(value).raw; }

}  // namespace

Vector<std::int64_t> grid::direction(Fixed angle) {
  // In units of 2^-95 turns.
  const Wide size = magnitude(Wide{angle.raw});
  const Wide turns = size * turns_per_unit_high + ((size * turns_per_unit_low) >> 63);
  const Wide quarters = (turns + (Wide{1} << 92)) >> 93;
  const std::int64_t x =
      multiply_shift(shift_rounded(turns - (quarters << 93), 31), quarter_turn, series_bits);

  Vector<std::int64_t> unit{
      shift_rounded(alternating_sum(cosine_series, x), series_bits - direction_bits),
      multiply_shift(alternating_sum(sine_series, x), x, 2 * series_bits - direction_bits)};
  if ((quarters & 1) != 0) unit = perpendicular(unit);
  if ((quarters & 2) != 0) unit = -unit;
  return {unit.x, angle.raw < 0 ? -unit.y : unit.y};
}

Vec polar(Fixed length, Fixed heading) {
  const Vector<std::int64_t> unit = grid::direction(heading);
  const std::int64_t size = length.raw < 0 ? -size_of(length) : length.raw;
  return {{multiply_shift(size, unit.x, grid::direction_bits)},
          {multiply_shift(size, unit.y, grid::direction_bits)}};
}

Fixed sin(Fixed angle) { return polar(1_fx, angle).y; }

Fixed cos(Fixed angle) { return polar(1_fx, angle).x; }

Fixed atan2(Fixed y, Fixed x) {
  const std::int64_t across = size_of(x);
  const std::int64_t up = size_of(y);
  if (across == 0 && up == 0) return {};
  Wide angle = arctangent(multiply_divide(std::min(across, up), series_one, std::max(across, up)));
  if (up > across) angle = quarter_turn - angle;
  if (x.raw < 0) angle = Wide{quarter_turn} * 2 - angle;
  const Fixed size{shift_rounded(angle * Fixed::scale, series_bits)};
  return y.raw < 0 ? -size : size;
}

Fixed sqrt(Fixed value) { return nearest_root(wide_product(std::max(value, Fixed{}).raw, Fixed::scale)); }

Fixed length(Vec vector) {
  const std::int64_t x = size_of(vector.x);
  const std::int64_t y = size_of(vector.y);
  return nearest_root(wide_product(x, x) + wide_product(y, y));
}

}  // namespace carom
