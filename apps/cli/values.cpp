#include <fmt/core.h>

#include "carom/cli_values.hpp"

namespace carom::cli {

Result<> Value<bool>::read(std::string_view text, bool& value) {
  value = text == "true" || text == "1";
  if (value || text == "false" || text == "0") return {};
  return Error{"must be true or false, not " + quote(text)};
}

Result<> Value<std::filesystem::path>::read(std::string_view text, std::filesystem::path& value) {
  if (text.empty()) return Error{"must not be empty"};
  value = text;
  return {};
}

Result<> Value<Fixed>::read(std::string_view text, Fixed& value) {
  const Result<Fixed> number = Fixed::parse(text);
  CAROM_TRY(number);
  value = *number;
  return {};
}

std::string Value<double>::show(double value) { return fmt::format("{}", value); }

Result<> Value<double>::read(std::string_view text, double& value) {
  Fixed number;
  CAROM_TRY(Value<Fixed>::read(text, number));
  value = number.to_double();
  return {};
}

Result<> Value<Vec>::read(std::string_view text, Vec& value) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return Error{"must be two numbers, as in 1.5,-2, not " + quote(text)};
  CAROM_TRY(Value<Fixed>::read(text.substr(0, comma), value.x));
  return Value<Fixed>::read(text.substr(comma + 1), value.y);
}

}  // namespace carom::cli
