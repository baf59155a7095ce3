// Reads the members of a JSON object into variables, and remembers the first that is wrong.
#pragma once

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <limits>
#include <vector>

#include "carom/service/rooms.hpp"
#include "carom/text.hpp"

namespace carom::service {

inline Result<boost::json::object> parse_object(std::string_view text) {
  boost::json::error_code error;
  boost::json::value value = boost::json::parse(text, error);
  if (error) return Error{"is not JSON: " + error.message()};
  if (!value.is_object()) return Error{"must be a JSON object"};
  return std::move(value.get_object());
}

class JsonFields {
 public:
  explicit JsonFields(const boost::json::object& object) : object_(object) {}

  // Leaves the target as it is if the member is absent or null.
  template <class T>
  JsonFields& operator()(std::string_view name, T& target) {
    known_.push_back(name);
    const boost::json::value* const value = object_.if_contains(name);
    if (value == nullptr || value->is_null() || !status_) return *this;
    if (const Result<> done = read(*value, target); !done) status_ = done.error().within(std::string(name));
    return *this;
  }

  [[nodiscard]] Result<> status() const { return status_; }

  // Also refuses a member that was not asked for.
  [[nodiscard]] Result<> strict_status() const {
    for (const auto& member : object_) {
      if (std::ranges::contains(known_, std::string_view(member.key()))) continue;
      return Error{"unknown key " + quote(member.key()) + "; did you mean " +
                   quote(nearest(member.key(), known_)) + "?"};
    }
    return status_;
  }

 private:
  static Result<> read(const boost::json::value& value, std::string& text) {
    if (!value.is_string()) return Error{"must be a string"};
    return text = value.get_string().subview(), Result<>{};
  }

  static Result<> read(const boost::json::value& value, bool& truth) {
    if (!value.is_bool()) return Error{"must be true or false"};
    return truth = value.get_bool(), Result<>{};
  }

  template <std::unsigned_integral T>
  static Result<> read(const boost::json::value& value, T& number) {
    boost::json::error_code error;
    number = value.to_number<T>(error);
    if (!error) return {};
    return Error{"must be a whole number from 0 to " + std::to_string(std::numeric_limits<T>::max())};
  }

  // Seconds since 1970. JSON Web Tokens may give a fraction.
  static Result<> read(const boost::json::value& value, Date& date) {
    constexpr double year_3000 = 32'503'680'000;  // A date in milliseconds is far beyond it.
    boost::json::error_code error;
    const auto seconds = value.to_number<double>(error);
    if (error || seconds < 0 || seconds > year_3000) return Error{"must be a date in seconds since 1970"};
    return date = Date(std::chrono::seconds(static_cast<std::int64_t>(seconds))), Result<>{};
  }

  static Result<> read(const boost::json::value& value, boost::json::object& object) {
    if (!value.is_object()) return Error{"must be an object"};
    return object = value.get_object(), Result<>{};
  }

  template <class T>
  static Result<> read(const boost::json::value& value, std::optional<T>& maybe) {
    return read(value, maybe.emplace());
  }

  template <class T>
  static Result<> read(const boost::json::value& value, std::vector<T>& items) {
    if (!value.is_array()) return Error{"must be an array"};
    for (const boost::json::value& item : value.get_array()) CAROM_TRY(read(item, items.emplace_back()));
    return {};
  }

  const boost::json::object& object_;
  std::vector<std::string_view> known_;
  Result<> status_;
};

// The enumerator, up to `last`, whose to_string() is the text.
template <class Enum>
Result<Enum> parse_enumerator(std::string_view text, Enum last) {
  std::string choices;
  for (int index = 0; index <= static_cast<int>(last); ++index) {
    const char* const name = to_string(static_cast<Enum>(index));
    if (text == name) return static_cast<Enum>(index);
    choices += (index == 0 ? "" : ", ") + std::string(name);
  }
  return Error{"must be one of " + choices + ", not " + quote(text)};
}

}  // namespace carom::service
