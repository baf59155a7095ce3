#include "carom/observations.hpp"

namespace carom {
namespace {

template <std::size_t count>
const char* name_among(const std::array<const char*, count>& names, auto enumerator) {
  const auto index = static_cast<std::size_t>(enumerator);
  return index < count ? names[index] : "unknown";
}

}  // namespace

const char* to_string(PartKind kind) {
  static constexpr std::array names{"none", "disk", "wall", "arc", "bumper", "pocket", "paddle", "sensor"};
  return name_among(names, kind);
}

const char* to_string(EventKind kind) {
  static constexpr std::array names{"impact", "pocket", "sensor_enter", "sensor_exit", "out_of_range", "jam"};
  return name_among(names, kind);
}

const char* to_string(Source source) {
  static constexpr std::array names{"commands", "fields", "felt",     "walls",  "bumpers",
                                    "paddles",  "links",  "push_out", "pockets"};
  static_assert(names.size() == source_count);
  return name_among(names, source);
}

Account Accounts::total() const {
  Account sum;
  for (const Account& account : by_source) {
    sum.impulse += account.impulse;
    sum.work += account.work;
  }
  return sum;
}

}  // namespace carom
