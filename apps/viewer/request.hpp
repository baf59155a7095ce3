// What the page asks for, once per animation frame. page/program.js describes the same message.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/commands.hpp"

namespace carom::viewer {

struct Aim {
  DiskId disk = 0;
  Fixed angle;
  Fixed power;  // From 0 to 1.
  Vec tip;

  bool operator==(const Aim&) const = default;
};

// Something that the user did. Each verb reads only the fields that it needs.
struct Gesture {
  std::string verb;
  Aim aim;                 // shoot
  std::string scene;       // open
  Fixed value;             // restitution
  bool on = false;         // gravity, heavy; forward for find; kick for steer
  Vec point;               // place, steer; for flip, x is the left flipper and y the right
  std::int64_t ticks = 0;  // seek to, or step by
};

struct Request {
  double seconds = 0;  // Of play to get through. Zero while paused.
  std::optional<DiskId> picked;
  std::optional<Aim> aim;
  std::vector<Gesture> gestures;
};

Result<Request> parse_request(std::string_view json);

}  // namespace carom::viewer
