// What every function of the C interface does: check pointers, fill arrays, and turn errors into statuses.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "carom.h"
#include "carom/observations.hpp"

namespace carom::c {

// Thrown within the library, and caught by guarded().
struct Failure : std::runtime_error {
  Failure(carom_status code, const std::string& text) : std::runtime_error(text), status(code) {}
  carom_status status;
};

// Call while an exception is being handled. Keeps its text for carom_last_error().
carom_status report_exception() noexcept;

carom_status guarded(const auto& body) noexcept {
  try {
    body();
    return CAROM_OK;
  } catch (...) {
    return report_exception();
  }
}

// For a function that returns a plain value, which is zero on failure.
template <class Handle, class Read>
auto read_or_zero(const Handle* handle, const Read& read) noexcept {
  decltype(read(*handle)) value{};
  if (handle != nullptr) guarded([&] { value = read(*handle); });
  return value;
}

template <class Outcome>
auto checked(Outcome&& result, carom_status status = CAROM_BAD_INPUT) {
  if (!result) throw Failure{status, result.error().text()};
  return std::forward<Outcome>(result).value();
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Failure{CAROM_BAD_INPUT, std::string{name} + ": must not be null"};
  return pointer;
}

// Sets a new handle, or null if making it fails.
template <class Handle>
carom_status create(Handle** handle, const auto& make) noexcept {
  return guarded([&] {
    *required(handle, "the pointer for the new handle") = nullptr;
    *handle = std::make_unique<Handle>(make()).release();
  });
}

template <class Item>
void fill(const auto& source, Item* items, std::size_t capacity, std::size_t* count, const auto& convert) {
  *required(count, "count") = source.size();
  if (source.size() > capacity) {
    throw Failure{CAROM_TOO_SMALL, "capacity: must be at least " + std::to_string(source.size())};
  }
  if (!source.empty()) std::transform(source.begin(), source.end(), required(items, "items"), convert);
}

inline void fill_text(const std::string& source, char* text, std::size_t capacity, std::size_t* count) {
  fill(std::span{source.c_str(), source.size() + 1}, text, capacity, count, std::identity{});
}

inline std::span<const std::byte> bytes_of(const std::uint8_t* bytes, std::size_t size) {
  return std::as_bytes(std::span{size == 0 ? bytes : required(bytes, "bytes"), size});
}

inline std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

inline Vec from_c(carom_vec vector) { return {{vector.x}, {vector.y}}; }
inline carom_vec to_c(Vec vector) { return {vector.x.raw, vector.y.raw}; }
inline carom_part to_c(Part part) { return {static_cast<std::uint32_t>(part.kind), part.index}; }
carom_event event_to_c(const Event& event);

}  // namespace carom::c
