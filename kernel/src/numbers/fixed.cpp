#include "carom/fixed.hpp"

#include <optional>

#include "numbers/decimal_text.hpp"

namespace carom {
namespace {

constexpr int fixed_places = 9;

Error too_large_for_fixed() { return {"is too large: numbers end at " + to_string(Fixed::max())}; }

// A decimal as it was written.
struct DecimalParts {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;

  [[nodiscard]] std::int64_t digit_count() const { return std::ssize(whole) + std::ssize(fraction); }
  [[nodiscard]] int digit(std::int64_t index) const {
    const auto at = static_cast<std::size_t>(index);
    return (at < whole.size() ? whole[at] : fraction[at - whole.size()]) - '0';
  }
};

bool take_character(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

bool take_minus_or_plus(std::string_view& text) {
  return !take_character(text, '+') && take_character(text, '-');
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

std::optional<DecimalParts> split_decimal(std::string_view text) {
  // Further than any text's own digits could shift a number back.
  constexpr std::int64_t exponent_max = std::int64_t{1} << 56;

  DecimalParts parts;
  parts.negative = take_minus_or_plus(text);
  parts.whole = take_digits(text);
  if (take_character(text, '.')) parts.fraction = take_digits(text);
  if (take_character(text, 'e') || take_character(text, 'E')) {
    const bool shrinks = take_minus_or_plus(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits)
      parts.exponent = std::min(parts.exponent * 10 + (digit - '0'), exponent_max);
    if (shrinks) parts.exponent = -parts.exponent;
  }
  if (parts.digit_count() == 0 || !text.empty()) return std::nullopt;
  return parts;
}

Result<Fixed> signed_fixed(bool negative, Wide units) {
  if (units > INT64_MAX) return too_large_for_fixed();
  return Fixed{narrow(negative ? -units : units)};
}

}  // namespace

Result<Fixed> Fixed::parse(std::string_view text) {
  const std::optional<DecimalParts> parts = split_decimal(text);
  if (!parts) return Error{"must be a decimal number, such as -1.5 or 1e3"};

  // The digits worth 1e-9 or more, zeros past the last written one included.
  const std::int64_t kept = std::ssize(parts->whole) + parts->exponent + fixed_places;
  const std::int64_t written = parts->digit_count();
  std::uint64_t units = 0;
  for (std::int64_t index = 0; index < kept && (index < written || units != 0); ++index) {
    if (units > INT64_MAX / 10) return too_large_for_fixed();
    units = units * 10 + (index < written ? parts->digit(index) : 0);
  }
  if (kept >= 0 && kept < written && parts->digit(kept) >= 5) ++units;
  return signed_fixed(parts->negative, units);
}

// Works on the bits, so that no compiler option (-ffast-math assumes away NaN) can change the answer.
Result<Fixed> Fixed::from_double(double value) {
  constexpr int fraction_bits = 52;
  constexpr int exponent_bias = 1023;
  constexpr int exponent_of_nan = 0x7FF;
  constexpr std::int64_t leading_one = std::int64_t{1} << fraction_bits;

  const auto bits = __builtin_bit_cast(std::int64_t, value);
  const auto exponent = static_cast<int>(bits >> fraction_bits) & exponent_of_nan;
  if (exponent == exponent_of_nan) return Error{"must be a finite number"};

  const Wide scaled = wide_product(leading_one | (bits & (leading_one - 1)), scale);  // Below 2^83.
  const int shift = exponent_bias + fraction_bits - exponent;
  if (shift < 1) return too_large_for_fixed();
  if (shift > 84) return Fixed{};
  return signed_fixed(bits < 0, (scaled + (Wide{1} << (shift - 1))) >> shift);
}

std::string to_string(Fixed value) {
  const auto size = static_cast<std::uint64_t>(magnitude(Wide{value.raw}));
  return decimal_text(value.raw < 0, std::to_string(size), fixed_places);
}

}  // namespace carom
