// Where the keys of a scene file are not simply the fields() of a struct.
#pragma once

#include <concepts>
#include <string_view>

#include "carom/scene.hpp"

namespace carom {

template <class T, class... Candidates>
concept OneOf = (std::same_as<T, Candidates> || ...);

// Whether a file must give this field. The writer gives it even when it holds the default.
template <class T>
constexpr bool is_required(std::string_view field) {
  if (OneOf<T, DiskDef, ArcDef, BumperDef, PocketDef, PaddleDef>)
    return field == "position" || field == "radius";
  if (OneOf<T, WallDef, SensorDef>) return field == "points";
  if (OneOf<T, LinkDef, ChangeDisk>) return field == "disk";
  if (OneOf<T, Strike>) return field != "tip";
  if (OneOf<T, MovePaddle>) return field == "paddle";
  return OneOf<T, AddDisk, RemoveDisk, AddLink, RemoveLink, SetGravity, SetMask, Part>;
}

// RemoveDisk's one field would read as a ChangeDisk that changes nothing.
template <class T>
constexpr std::string_view key_of(std::string_view field) {
  return std::same_as<T, RemoveDisk> ? "remove_disk" : field;
}

}  // namespace carom
