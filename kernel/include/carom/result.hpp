// How a call reports bad input.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace carom {

struct Error {
  std::string message;     // The cause, such as "must be from 0 to 1, not 1.5".
  std::string place = {};  // Where it lies, such as "disks[3].restitution". May be empty.

  [[nodiscard]] std::string text() const { return place.empty() ? message : place + ": " + message; }

  // The same error seen from one level up: "radius" within "disks[3]" is "disks[3].radius".
  [[nodiscard]] Error within(const std::string& outer) const {
    return {message, place.empty() ? outer : outer + "." + place};
  }
};

// A value, or the Error that prevented it. value() on a failure throws std::runtime_error with the text.
template <class T = void>
class Result;

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  [[nodiscard]] const Error& error() const { return error_.value(); }
  void value() const {
    if (error_) throw std::runtime_error(error_->text());
  }

 private:
  std::optional<Error> error_;
};

template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : status_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  [[nodiscard]] const Error& error() const { return status_.error(); }

  T& value() & { return status_.value(), *value_; }
  const T& value() const& { return status_.value(), *value_; }
  T value() && { return status_.value(), std::move(*value_); }
  T& operator*() { return value(); }
  const T& operator*() const { return value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  std::optional<T> value_;
  Result<> status_;
};

}  // namespace carom

// Returns from the calling function with the error of a failed Result.
#define CAROM_TRY(...)                                                                     \
  do {                                                                                     \
    if (const auto& carom_tried = (__VA_ARGS__); !carom_tried) return carom_tried.error(); \
  } while (false)
