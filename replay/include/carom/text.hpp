// Helpers for messages to people.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carom {

// The candidate that the fewest edits turn `word` into. Empty if there is none.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

// Text from a file or a peer, in quotes, cut short and with control characters escaped, for a terminal.
std::string quote(std::string_view text);

// "1 disk", "2 disks".
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace carom
