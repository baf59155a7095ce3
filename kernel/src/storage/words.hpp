// Any stored value as a run of 64-bit words, which is what hashes and snapshots are made of. Nothing here
// depends on byte order or on how a compiler lays out a struct.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "numbers/tally.hpp"

namespace carom {

template <class Value, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

// Small numbers of either sign become small words.
constexpr std::uint64_t zigzag(Int value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr Int unzigzag(std::uint64_t word) { return static_cast<Int>(word >> 1 ^ (0 - (word & 1))); }

template <class Value, class Sink>
void to_words(const Value& value, Sink& sink) {
  if constexpr (std::same_as<Value, Int>) {
    sink(zigzag(value));
  } else if constexpr (std::same_as<Value, Fixed>) {
    to_words(value.raw, sink);
  } else if constexpr (std::same_as<Value, Wide>) {
    const auto low = static_cast<Int>(static_cast<std::uint64_t>(value & UINT64_MAX));
    to_words(low, sink);
    to_words(narrow((value - low) >> 64), sink);
  } else if constexpr (std::same_as<Value, Tally>) {
    for (const std::uint64_t word : value.words()) to_words(static_cast<Int>(word), sink);
  } else if constexpr (is_a<Value, Vector>) {
    to_words(value.x, sink);
    to_words(value.y, sink);
  } else if constexpr (is_a<Value, std::optional>) {
    sink(value ? 1 : 0);
    if (value) to_words(*value, sink);
  } else if constexpr (is_a<Value, std::vector>) {
    sink(value.size());
    for (const auto& element : value) to_words(element, sink);
  } else if constexpr (std::is_unsigned_v<Value>) {
    sink(value);
  } else {
    Value::fields(value, [&](const char* /*name*/, const auto& field) { to_words(field, sink); });
  }
}

// source() gives the next word, and source.expect(condition) notes damage. A list grows only as its words are
// read, so a false length costs no memory.
template <class Value, class Source>
void from_words(Value& value, Source& source) {
  if constexpr (std::same_as<Value, Int>) {
    value = unzigzag(source());
  } else if constexpr (std::same_as<Value, Fixed>) {
    from_words(value.raw, source);
  } else if constexpr (std::same_as<Value, Wide>) {
    const Int low = unzigzag(source());
    const Int high = unzigzag(source());
    value =
        source.expect(high > INT64_MIN / 8 && high < INT64_MAX / 8) ? Wide{high} * (Wide{1} << 64) + low : 0;
  } else if constexpr (std::same_as<Value, Tally>) {
    Total::Words words{};
    for (std::uint64_t& word : words) word = static_cast<std::uint64_t>(unzigzag(source()));
    value = source.expect(words[3] + (1 << 30) < 1U << 31) ? Tally{words} : Tally{};
  } else if constexpr (is_a<Value, Vector>) {
    from_words(value.x, source);
    from_words(value.y, source);
  } else if constexpr (is_a<Value, std::optional>) {
    value.reset();
    if (source() != 0) from_words(value.emplace(), source);
  } else if constexpr (is_a<Value, std::vector>) {
    value.clear();
    for (std::uint64_t left = source(); left > 0 && source.expect(true); --left)
      from_words(value.emplace_back(), source);
  } else if constexpr (std::is_unsigned_v<Value>) {
    const std::uint64_t word = source();
    value = static_cast<Value>(word);
    source.expect(static_cast<std::uint64_t>(value) == word);
  } else {
    Value::fields(value, [&](const char* /*name*/, auto& field) { from_words(field, source); });
  }
}

}  // namespace carom
