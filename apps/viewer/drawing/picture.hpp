// What a world looks like, as plain shapes and colours. The page and the SVG writer both draw from these.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"

namespace carom::viewer {

using Point = Vector<double>;

inline Point to_point(Vec vector) { return {vector.x.to_double(), vector.y.to_double()}; }

// An upright box, empty at first.
struct Bounds {
  static constexpr double far = std::numeric_limits<double>::max();

  Point low{far, far};
  Point high{-far, -far};

  void add(Point centre, double radius = 0);
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] Point size() const { return high - low; }
  [[nodiscard]] double extent() const { return std::max(size().x, size().y); }
};

// `fill` covers all within `radius` of a point, a line or a polygon. `stroke` is a hairline along the points,
// or around a single one. Both are CSS colours, and empty for none.
struct Shape {
  std::vector<Point> points;
  double radius = 0;
  bool closed = false;
  std::string_view fill;
  std::string_view stroke;
};

// The id of the one game that has a picture of its own.
inline constexpr std::string_view football = "football";

// What never moves, from back to front.
std::vector<Shape> scenery(const WorldDef& layout, std::string_view game = {});
// Paddles and links, as they are now.
std::vector<Shape> machinery(const World& world);
// Holds the scenery and the disks, and always has an area.
Bounds bounds_of(const World& world);
// Whether the scene seems to be in screen coordinates.
inline bool falls_toward_positive_y(const World& world) { return world.layout().gravity.y > 0_fx; }

struct Look {
  std::string_view colour;
  std::string label;
  bool striped = false;
};

// Pool and snooker balls are known by their names: "cue", "1" to "15", "pink", "red7". Names that begin with
// a colour take it too.
std::optional<Look> look_of(std::string_view name);
// A team's colour and a shirt number. Absent for the ball.
std::optional<Look> footballer_look(const DiskState& disk);

// The disk named "cue", or else the first that the scene has for shooting.
DiskId cue_ball_of(const DiskNames& names, const CheckDef& check);

}  // namespace carom::viewer
