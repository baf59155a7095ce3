#include "carom/packing.hpp"

namespace carom {

// Zigzag, then seven bits a byte from the lowest, with the top bit set on all bytes but the last.
void Fields::number(std::int64_t& value) {
  if (listed_ != nullptr) {
    listed_->push_back({path_, std::to_string(value)});
  } else if (saved_ != nullptr) {
    auto bits = (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
    for (; bits >= 0x80; bits >>= 7) saved_->push_back(static_cast<std::byte>(bits | 0x80));
    saved_->push_back(static_cast<std::byte>(bits));
  } else {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 64 && !unread_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint64_t>(unread_.front());
      unread_ = unread_.subspan(1);
      bits |= (byte & 0x7F) << shift;
      if (byte < 0x80) {
        value = static_cast<std::int64_t>((bits >> 1) ^ (0 - (bits & 1)));
        return;
      }
    }
    intact_ = false;
  }
}

void Fields::walk(Fixed& value) {
  if (listed_ == nullptr) return number(value.raw);
  listed_->push_back({path_, to_string(value)});
}

std::size_t Fields::count(std::size_t size) {
  (*this)("size", size);
  if (loading() && size > unread_.size()) intact_ = false;
  return intact_ ? size : 0;
}

}  // namespace carom
