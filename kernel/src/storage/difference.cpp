#include "storage/difference.hpp"

#include <string>

#include "storage/digest.hpp"
#include "storage/disk_record.hpp"
#include "world/reading.hpp"

namespace carom {
namespace {

using Leaves = std::vector<std::pair<std::string, std::string>>;  // Each value's path and text.

template <class Value>
std::string text_of(const Value& value) {
  if constexpr (is_a<Value, Vector>) {
    return "[" + text_of(value.x) + ", " + text_of(value.y) + "]";
  } else if constexpr (std::same_as<Value, Wide>) {
    return to_string(Total::decimal(value, 0));
  } else if constexpr (std::same_as<Value, bool>) {
    return value ? "true" : "false";
  } else {
    using std::to_string;
    return to_string(value);
  }
}

template <class Value>
void flatten(const Value& value, const std::string& path, Leaves& leaves) {
  if constexpr (is_a<Value, std::optional>) {
    if (value) return flatten(*value, path, leaves);
    leaves.emplace_back(path, "none");
  } else if constexpr (is_a<Value, std::vector>) {
    leaves.emplace_back(path, std::to_string(value.size()) + " entries");
    for (std::size_t i = 0; i < value.size(); ++i)
      flatten(value[i], path + "[" + std::to_string(i) + "]", leaves);
  } else if constexpr (std::is_class_v<Value> && !is_a<Value, Vector> && !std::same_as<Value, Fixed> &&
                       !std::same_as<Value, Wide>) {
    Value::fields(value, [&](const char* name, const auto& field) {
      flatten(field, path.empty() ? name : path + "." + name, leaves);
    });
  } else {
    leaves.emplace_back(path, text_of(value));
  }
}

std::optional<Difference> compare(const auto& first, const auto& second, std::optional<DiskId> disk = {}) {
  if (digest_of(first) == digest_of(second)) return std::nullopt;
  Leaves a;
  Leaves b;
  flatten(first, "", a);
  flatten(second, "", b);
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  if (in_a == a.end() || in_b == b.end()) return std::nullopt;
  return Difference{disk, in_a->first, in_a->second, in_b->second};
}

// Users' units come first, and the stored ones only where those hide the difference.
std::optional<Difference> compare_disks(const State& first, Slot a, const State& second, Slot b) {
  if (record_of(first, a) == record_of(second, b)) return std::nullopt;
  const DiskId id = first.ids[a];
  const bool both_in_play = !first.motions[a].is(flag::out) && !second.motions[b].is(flag::out);
  if (both_in_play && exact_position_of(first, a) != exact_position_of(second, b))
    return Difference{id, "position", text_of(exact_position_of(first, a)),
                      text_of(exact_position_of(second, b))};
  if (auto found = compare(disk_state(first, a), disk_state(second, b), id)) return found;
  return compare(record_of(first, a), record_of(second, b), id);
}

std::optional<Difference> compare_all_disks(const State& first, const State& second) {
  const auto next = [](const State& state, Slot& slot) {
    while (slot < state.ids.size() && state.motions[slot].is(flag::removed)) ++slot;
    return slot < state.ids.size() ? std::uint64_t{state.ids[slot]} : UINT64_MAX;
  };
  for (Slot a = 0, b = 0;; ++a, ++b) {
    const std::uint64_t id_a = next(first, a);
    const std::uint64_t id_b = next(second, b);
    if (id_a != id_b)
      return Difference{static_cast<DiskId>(std::min(id_a, id_b)), "exists", text_of(id_a < id_b),
                        text_of(id_b < id_a)};
    if (id_a == UINT64_MAX) return std::nullopt;
    if (auto found = compare_disks(first, a, second, b)) return found;
  }
}

}  // namespace

std::optional<Difference> difference_between(const State& first, const State& second) {
  if (first.settings.tick_rate == second.settings.tick_rate) {
    if (auto found = compare_all_disks(first, second)) return found;
  }
  if (auto found = compare(layout_of(first), layout_of(second))) return found;
  if (auto found = compare(first, second)) return found;
  auto found = compare(first.dormant_loads, second.dormant_loads);
  if (found) found->field.insert(0, "dormant_loads");
  return found;
}

}  // namespace carom
