#include "carom/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "carom/json.hpp"

namespace carom {
namespace {

// Longer text is cut before it is compared or shown.
constexpr std::size_t shown_bytes_max = 80;

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 1; k < row.size(); ++k) {
      const std::size_t replaced = diagonal + (lower_case(letter) == lower_case(b[k - 1]) ? 0 : 1);
      diagonal = row[k];
      row[k] = std::min({replaced, row[k] + 1, row[k - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  word = word.substr(0, shown_bytes_max);
  std::string_view best;
  std::pair<bool, std::size_t> best_rank{true, SIZE_MAX};
  for (const std::string_view candidate : candidates) {
    // "pos" means "position", although "mass" takes fewer edits.
    const std::pair rank{!candidate.starts_with(word), edit_distance(word, candidate)};
    if (rank < best_rank) best = candidate, best_rank = rank;
  }
  return best;
}

std::string quote(std::string_view text) {
  if (text.size() <= shown_bytes_max) return JsonWriter{}.value(text).take();
  std::size_t end = shown_bytes_max;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 character.
  return JsonWriter{}.value(text.substr(0, end)).take() + "...";
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace carom
