// Turns a game's state and inputs into portable bytes and back, from one list of their fields.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "carom/definitions.hpp"

namespace carom {

using Bytes = std::vector<std::byte>;

// One number of a state, such as {"score[1]", "3"}.
struct NamedValue {
  std::string name;
  std::string value;
};

// Saves, loads or lists each field that it is shown. A field is an integer, bool, enum, Fixed, Vec or string;
// an array, vector, optional or variant of fields; or a struct with a fields() list like the kernel's.
// Floating point is left out on purpose: it does not give the same bits everywhere.
class Fields {
 public:
  static Fields saving_to(Bytes& out) { return {&out, nullptr, {}}; }  // Appends.
  static Fields listing_to(std::vector<NamedValue>& out) { return {nullptr, &out, {}}; }
  static Fields loading_from(std::span<const std::byte> bytes) { return {nullptr, nullptr, bytes}; }

  template <class T>
  void operator()(const char* name, T& value) {
    if (listed_ == nullptr) return walk(value);
    walk_under((path_.empty() ? "" : ".") + std::string{name}, value);
  }

  [[nodiscard]] bool loading() const { return saved_ == nullptr && listed_ == nullptr; }
  // After loading: whether each value fitted its field, and no byte is left over.
  [[nodiscard]] bool complete() const { return intact_ && unread_.empty(); }

 private:
  Fields(Bytes* saved, std::vector<NamedValue>* listed, std::span<const std::byte> unread)
      : saved_(saved), listed_(listed), unread_(unread) {}

  void number(std::int64_t& value);
  void walk(Fixed& value);
  // A count of things that take at least a byte each, so that a few bytes cannot claim a huge one.
  std::size_t count(std::size_t size);

  template <class T>
  void walk_under(const std::string& step, T& value) {
    path_ += step;
    walk(value);
    path_.resize(path_.size() - step.size());
  }

  template <class T>
  void walk(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto wide = static_cast<std::int64_t>(value);
      number(wide);
      value = static_cast<T>(wide);
      intact_ = intact_ && static_cast<std::int64_t>(value) == wide;
    } else {
      static_assert(!std::is_floating_point_v<T>, "Shared state must not hold floating point: use Fixed");
      T::fields(value, *this);
    }
  }

  // Whether char is signed depends on the platform.
  void walk(char& value) { walk(reinterpret_cast<unsigned char&>(value)); }

  void walk(Vec& value) { (*this)("x", value.x), (*this)("y", value.y); }

  template <class T, std::size_t size>
  void walk(std::array<T, size>& items) {
    walk_items(items);
  }

  template <class T>
  void walk(std::vector<T>& items) {
    items.resize(count(items.size()));
    walk_items(items);
  }

  void walk(std::string& text) {
    text.resize(count(text.size()));
    walk_items(text);
  }

  template <class T>
  void walk(std::optional<T>& value) {
    bool present = value.has_value();
    walk(present);
    if (!present) return value.reset();
    walk(value ? *value : value.emplace());
  }

  template <class... Kinds>
  void walk(std::variant<Kinds...>& value) {
    std::size_t kind = value.index();
    walk(kind);
    intact_ = intact_ && kind < sizeof...(Kinds);
    std::size_t index = 0;
    if (kind != value.index()) ((index++ == kind ? void(value.template emplace<Kinds>()) : void()), ...);
    std::visit([this](auto& held) { this->walk(held); }, value);
  }

  void walk_items(auto& items) {
    for (std::size_t index = 0; index < items.size() && intact_; ++index) {
      if (listed_ == nullptr) {
        walk(items[index]);
      } else {
        walk_under('[' + std::to_string(index) + ']', items[index]);
      }
    }
  }

  Bytes* saved_;
  std::vector<NamedValue>* listed_;
  std::span<const std::byte> unread_;
  std::string path_;
  bool intact_ = true;
};

template <class T>
Bytes pack(T value) {
  Bytes bytes;
  Fields::saving_to(bytes)("", value);
  return bytes;
}

// Absent unless the bytes are exactly one T.
template <class T>
std::optional<T> unpack(std::span<const std::byte> bytes) {
  T value{};
  Fields fields = Fields::loading_from(bytes);
  fields("", value);
  return fields.complete() ? std::optional<T>{std::move(value)} : std::nullopt;
}

}  // namespace carom
