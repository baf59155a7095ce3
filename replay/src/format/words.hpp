// Commands and property lists as runs of 64-bit words. A struct is a mask of the fields that differ from
// their defaults, then those fields, so one that gains a field at its end still reads what was stored before.
#pragma once

#include <span>

#include "carom/scene.hpp"
#include "format/frame.hpp"

namespace carom {

void append_words(Words& out, const Command& command);
void append_words(Words& out, const CheckDef& check);

// These take words from the front. They return false if those are not a well-formed value.
bool take_words(std::span<const std::uint64_t>& words, Command& command);
bool take_words(std::span<const std::uint64_t>& words, CheckDef& check);

}  // namespace carom
