// The types that an option can have. Specialise Value to add one.
#pragma once

#include <charconv>
#include <concepts>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/fixed.hpp"
#include "carom/text.hpp"

namespace carom::cli {

template <class T>
struct Value;

template <>
struct Value<bool> {
  static constexpr const char* type = "";
  static std::string show(bool /*value*/) { return {}; }
  static Result<> read(std::string_view text, bool& value);
};

template <>
struct Value<std::string> {
  static constexpr const char* type = "TEXT";
  static std::string show(const std::string& value) { return value; }
  static Result<> read(std::string_view text, std::string& value) { return value = text, Result<>{}; }
};

template <>
struct Value<std::filesystem::path> {
  static constexpr const char* type = "PATH";
  static std::string show(const std::filesystem::path& value) { return value.string(); }
  static Result<> read(std::string_view text, std::filesystem::path& value);
};

template <std::integral T>
struct Value<T> {
  static constexpr const char* type = "N";
  static std::string show(T value) { return std::to_string(value); }
  static Result<> read(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && end == text.data() + text.size()) return {};
    return Error{"must be a whole number from " + show(std::numeric_limits<T>::min()) + " to " +
                 show(std::numeric_limits<T>::max()) + ", not " + quote(text)};
  }
};

template <>
struct Value<Fixed> {
  static constexpr const char* type = "NUMBER";
  static std::string show(Fixed value) { return to_string(value); }
  static Result<> read(std::string_view text, Fixed& value);
};

template <>
struct Value<double> {
  static constexpr const char* type = "NUMBER";
  static std::string show(double value);
  static Result<> read(std::string_view text, double& value);
};

template <>
struct Value<Vec> {
  static constexpr const char* type = "X,Y";
  static std::string show(Vec value) { return to_string(value.x) + "," + to_string(value.y); }
  static Result<> read(std::string_view text, Vec& value);
};

template <class T>
struct Value<std::optional<T>> {
  static constexpr const char* type = Value<T>::type;
  static std::string show(const std::optional<T>& value) { return value ? Value<T>::show(*value) : ""; }
  static Result<> read(std::string_view text, std::optional<T>& value) {
    return Value<T>::read(text, value.emplace());
  }
};

template <class T>
struct Value<std::vector<T>> {
  static constexpr const char* type = Value<T>::type;
  static constexpr bool repeats = true;
  static std::string show(const std::vector<T>& /*values*/) { return {}; }
  static Result<> read(std::string_view text, std::vector<T>& values) {
    return Value<T>::read(text, values.emplace_back());
  }
};

}  // namespace carom::cli
