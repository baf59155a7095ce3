#include "carom/total.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "numbers/decimal_text.hpp"

namespace carom {
namespace {

// Wraps at 2^256, so that its sums and products are those of two's complement.
using Ring = boost::multiprecision::uint256_t;
using Limb = boost::multiprecision::limb_type;
constexpr std::size_t limb_bits = sizeof(Limb) * 8;
constexpr std::size_t limbs_per_word = 64 / limb_bits;

// Limbs are copied directly, as export_bits() costs several times the arithmetic.
Ring to_ring(const Total::Words& words) {
  constexpr std::size_t limb_count = std::tuple_size_v<Total::Words> * limbs_per_word;
  Ring value;
  value.backend().resize(limb_count, limb_count);
  for (std::size_t i = 0; i < limb_count; ++i) {
    value.backend().limbs()[i] =
        static_cast<Limb>(words[i / limbs_per_word] >> (i % limbs_per_word * limb_bits));
  }
  value.backend().normalize();
  return value;
}

Total from_ring(const Ring& value) {
  Total::Words words{};
  for (std::size_t i = 0; i < value.backend().size(); ++i) {
    words[i / limbs_per_word] |= std::uint64_t{value.backend().limbs()[i]}
                                 << (i % limbs_per_word * limb_bits);
  }
  return Total{words};
}

Ring to_ring(Wide value) {
  const auto sign = static_cast<std::uint64_t>(value >> 127);
  return to_ring({static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64), sign, sign});
}

bool is_negative(const Total& value) { return value.words().back() >> 63 != 0; }

Ring size_of(const Total& value) { return to_ring((is_negative(value) ? -value : value).words()); }

constexpr auto powers_of_ten = [] {
  std::array<Wide, Total::places + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

}  // namespace

Total Total::product(Wide a, std::int64_t b, int unit_places) {
  assert(unit_places >= 0 && unit_places <= places);
  Ring size = to_ring(magnitude(a));
  size *= static_cast<std::uint64_t>(magnitude(Wide{b}));
  size *= to_ring(powers_of_ten[places - unit_places]);
  return (a < 0) == (b < 0) ? from_ring(size) : -from_ring(size);
}

double Total::to_double() const {
  const double size = size_of(*this).convert_to<double>() / 1e30;
  return is_negative(*this) ? -size : size;
}

Fixed Total::to_fixed() const {
  const Ring unit = to_ring(powers_of_ten[places] / Fixed::scale);
  const Ring units = (size_of(*this) + unit / 2) / unit;
  const Fixed size = units > INT64_MAX ? Fixed::max() : Fixed{units.convert_to<std::int64_t>()};
  return is_negative(*this) ? -size : size;
}

std::strong_ordering operator<=>(const Total& a, const Total& b) {
  if (is_negative(a) != is_negative(b)) return is_negative(b) <=> is_negative(a);
  return to_ring(a.words_).compare(to_ring(b.words_)) <=> 0;
}

Total operator+(const Total& a, const Total& b) { return from_ring(to_ring(a.words_) + to_ring(b.words_)); }

Total operator-(const Total& a) { return from_ring(Ring{} - to_ring(a.words_)); }

Total operator*(const Total& a, std::int64_t k) { return from_ring(to_ring(a.words_) * to_ring(Wide{k})); }

std::string to_string(const Total& value) {
  return decimal_text(is_negative(value), size_of(value).str(), Total::places);
}

}  // namespace carom
