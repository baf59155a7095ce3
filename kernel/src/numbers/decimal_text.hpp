// How Fixed and Total are printed.
#pragma once

#include <cstddef>
#include <string>

namespace carom {

// The number whose size is `digits` * 10^-places, without trailing zeros.
inline std::string decimal_text(bool negative, std::string digits, std::size_t places) {
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  digits.insert(digits.size() - places, 1, '.');
  digits.resize(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  if (negative) digits.insert(0, 1, '-');
  return digits;
}

}  // namespace carom
