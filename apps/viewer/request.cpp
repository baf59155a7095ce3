#include "request.hpp"

#include <algorithm>
#include <boost/json/parse.hpp>

namespace carom::viewer {
namespace {

using boost::json::object;
using boost::json::value;

// These throw on a value of the wrong type, and leave the target alone if the key is absent.
void read_value(const value& json, bool& target) { target = json.as_bool(); }
void read_value(const value& json, std::string& target) { target = json.as_string(); }
void read_value(const value& json, Fixed& target) {
  target = Fixed::from_double(json.to_number<double>()).value();
}
void read_value(const value& json, Vec& target) {
  read_value(json.at(0), target.x), read_value(json.at(1), target.y);
}
void read_value(const value& json, std::integral auto& target) {
  target = json.to_number<std::remove_reference_t<decltype(target)>>();
}
void read_key(const object& json, std::string_view key, auto& target) {
  if (const value* found = json.if_contains(key)) read_value(*found, target);
}

Aim read_aim(const object& json) {
  Aim aim;
  read_key(json, "disk", aim.disk), read_key(json, "angle", aim.angle);
  read_key(json, "power", aim.power), read_key(json, "tip", aim.tip);
  return aim;
}

Gesture read_gesture(const object& json) {
  Gesture gesture{.aim = read_aim(json)};
  read_key(json, "do", gesture.verb), read_key(json, "scene", gesture.scene);
  read_key(json, "value", gesture.value), read_key(json, "on", gesture.on);
  read_key(json, "point", gesture.point), read_key(json, "ticks", gesture.ticks);
  return gesture;
}

}  // namespace

Result<Request> parse_request(std::string_view json) {
  try {
    const value root = boost::json::parse(json);
    Request request{.seconds = std::clamp(root.at("seconds").to_number<double>(), 0.0, 60.0)};
    if (!root.at("picked").is_null()) read_value(root.at("picked"), request.picked.emplace());
    if (!root.at("aim").is_null()) request.aim = read_aim(root.at("aim").as_object());
    for (const value& action : root.at("actions").as_array()) {
      request.gestures.push_back(read_gesture(action.as_object()));
    }
    return request;
  } catch (const std::exception& error) {
    return Error{error.what(), "request"};
  }
}

}  // namespace carom::viewer
