// What the readers and writers need to know about the types that fields() visits.
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/commands.hpp"

namespace carom {

template <class T>
concept HasFields = requires(T& value) { T::fields(value, [](const char*, auto&) {}); };

// Whether the numbers in this field are disk ids.
constexpr bool holds_disks(std::string_view field) {
  return field == "disk" || field == "other" || field == "shot_disks";
}

// Calls visit(name, field, the same field of a default T). An aggregate's fields keep their offsets.
template <HasFields T>
void visit_with_defaults(const T& value, auto&& visit) {
  static const T defaults;
  T::fields(value, [&]<class Field>(const char* name, const Field& field) {
    const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&value);
    visit(name, field, *reinterpret_cast<const Field*>(reinterpret_cast<const char*>(&defaults) + offset));
  });
}

// The default command of the variant's alternative `index`, which must exist.
template <std::size_t candidate = 0>
Command command_of_kind(std::size_t index) {
  if constexpr (candidate + 1 < std::variant_size_v<Command>) {
    if (index != candidate) return command_of_kind<candidate + 1>(index);
  }
  return Command{std::in_place_index<candidate>};
}

// Calls visit(id) for each disk id in a command, a link, a property or the like.
template <class T>
void for_each_disk_id(T& value, auto&& visit, std::string_view field = {}) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, DiskId>) {
    if (holds_disks(field)) visit(value);
  } else if constexpr (std::same_as<Plain, Command>) {
    std::visit([&](auto& alternative) { for_each_disk_id(alternative, visit); }, value);
  } else if constexpr (HasFields<Plain>) {
    Plain::fields(value, [&](const char* name, auto& inner) { for_each_disk_id(inner, visit, name); });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) for_each_disk_id(*value, visit, field);
  } else if constexpr (requires { value.emplace_back(); }) {
    for (auto& item : value) for_each_disk_id(item, visit, field);
  }
}

}  // namespace carom
