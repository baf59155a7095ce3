#include "format/words.hpp"

#include <limits>

#include "fields.hpp"

namespace carom {
namespace {

struct WordWriter {
  Words& out;

  void put(std::unsigned_integral auto value) { out.push_back(value); }
  void put(char value) { out.push_back(static_cast<unsigned char>(value)); }
  void put(PartKind kind) { out.push_back(static_cast<std::uint64_t>(kind)); }
  // Zigzag, so that a small negative number has zeros to compress too.
  void put(Fixed value) { out.push_back(static_cast<std::uint64_t>(value.raw) << 1 ^ (value.raw >> 63)); }
  void put(Vec value) { put(value.x), put(value.y); }

  template <class T>
  void put(const std::optional<T>& value) {
    put(*value);
  }

  void put(const std::ranges::range auto& items) {
    put(items.size());
    for (const auto& item : items) put(item);
  }

  void put(const HasFields auto& value) {
    const std::size_t mask = out.size();
    out.push_back(0);
    int index = 0;
    visit_with_defaults(value, [&](const char*, const auto& field, const auto& usual) {
      if (field != usual) out[mask] |= std::uint64_t{1} << index, put(field);
      ++index;
    });
  }
};

struct WordReader {
  std::span<const std::uint64_t>& words;
  bool intact = true;

  std::uint64_t next(std::uint64_t most = UINT64_MAX) {
    intact = intact && !words.empty() && words.front() <= most;
    if (!intact) return 0;
    return std::exchange(words, words.subspan(1)).front();
  }

  template <std::unsigned_integral T>
  void take(T& value) {
    value = static_cast<T>(next(std::numeric_limits<T>::max()));
  }
  void take(char& value) { value = static_cast<char>(next(UINT8_MAX)); }
  void take(PartKind& kind) { kind = static_cast<PartKind>(next(static_cast<int>(PartKind::sensor))); }
  void take(Fixed& value) {
    const std::uint64_t word = next(UINT64_MAX - 1);  // No Fixed is INT64_MIN.
    value.raw = static_cast<std::int64_t>(word >> 1 ^ (0 - (word & 1)));
  }
  void take(Vec& value) { take(value.x), take(value.y); }

  template <class T>
  void take(std::optional<T>& value) {
    take(value.emplace());
  }

  void take(std::ranges::range auto& items) {
    items.resize(next(std::min<std::uint64_t>(words.size(), limits::parts_max)));
    for (auto& item : items) take(item);
  }

  template <HasFields T>
  void take(T& value) {
    std::uint64_t mask = next();
    T::fields(value, [&](const char*, auto& field) {
      if ((mask & 1) != 0) take(field);
      mask >>= 1;
    });
    intact = intact && mask == 0;
  }
};

}  // namespace

void append_words(Words& out, const Command& command) {
  out.push_back(command.index());
  std::visit([&](const auto& alternative) { WordWriter{out}.put(alternative); }, command);
}

void append_words(Words& out, const CheckDef& check) { WordWriter{out}.put(check); }

bool take_words(std::span<const std::uint64_t>& words, Command& command) {
  WordReader reader{words};
  command = command_of_kind(reader.next(std::variant_size_v<Command> - 1));
  std::visit([&](auto& alternative) { reader.take(alternative); }, command);
  return reader.intact;
}

bool take_words(std::span<const std::uint64_t>& words, CheckDef& check) {
  WordReader reader{words};
  reader.take(check);
  return reader.intact;
}

}  // namespace carom
