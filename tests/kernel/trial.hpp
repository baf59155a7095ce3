// How the kernel's examples are written: once, in plain numbers, to be run in several frames of reference.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>
#include <vector>

#include "carom/testing/matchers.hpp"
#include "carom/world.hpp"

namespace carom::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

using Point = Vector<double>;

inline constexpr double root3 = std::numbers::sqrt3;
inline constexpr double half_turn = std::numbers::pi;

Fixed fixed(double value);
Vec vec(double x, double y);
Point point(Vec vector);
Point point(const TotalVec& vector);
double norm(Point vector);

DiskDef ball(Point position, Point velocity = {}, double radius = 0.5, double mass = 1);
WallDef line(Point from, Point to);
inline WallDef floor_wall() { return line({-50, 0}, {50, 0}); }
// From the origin to the given corner.
WallDef pen(double width, double height);

// Each component is within the tolerance.
::testing::Matcher<Point> IsNear(Point expected, double tolerance = 1e-6);
// A failed Result's text, or "accepted".
std::string refusal(const auto& result) { return result ? "accepted" : result.error().text(); }

// A way to set up the same physics with different numbers.
struct Frame {
  const char* name = "plain";
  double scale = 1;
  double turn = 0;
  Vec origin;
  std::uint32_t tick_rate = 0;  // The scene's own if zero.
  bool reversed = false;        // Lists the disks last to first.

  friend std::ostream& operator<<(std::ostream& out, const Frame& frame) { return out << frame.name; }
};

// Runs a scene in a frame, and answers in the scene's own terms. As it goes it checks that the accounts
// balance and that a copy restored from a snapshot keeps the same state and events.
class Trial {
 public:
  explicit Trial(const WorldDef& scene, const Frame& frame = {});

  Trial& run(double seconds);
  Trial& step(std::int64_t ticks = 1);
  // The command is in the frame's terms, so this is for the plain frame.
  Trial& apply(const Command& command);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] DiskState disk(DiskId index) const;
  [[nodiscard]] Point position(DiskId index) const;
  [[nodiscard]] Point velocity(DiskId index) const;
  [[nodiscard]] double spin(DiskId index) const { return disk(index).spin.to_double(); }
  [[nodiscard]] double energy() const;
  [[nodiscard]] double overlap() const { return world_.worst_overlap().to_double() / frame_.scale; }

  struct Logged : Event {
    double seconds = 0;
  };
  // Every event of this kind so far, in the frame's terms.
  [[nodiscard]] std::vector<Logged> events(EventKind kind) const;

 private:
  void audited_step();

  Frame frame_;
  DiskId first_count_;
  World world_;
  World twin_;
  std::vector<Logged> log_;
};

// Runs a test in metres and in pixels, turned, far from the origin, at other tick rates and listed backwards.
class InAnyFrame : public ::testing::TestWithParam<Frame> {
 protected:
  static Trial trial(const WorldDef& scene) { return Trial{scene, GetParam()}; }
  // A small frame rounds the scene's own numbers more coarsely, and so does a turned one.
  static double slack(double tolerance) {
    return GetParam().scale < 1 || GetParam().turn != 0 ? 10 * tolerance : tolerance;
  }
  static ::testing::Matcher<Point> IsAbout(Point expected, double tolerance = 1e-6) {
    return IsNear(expected, tolerance < 1e-4 ? slack(tolerance) : tolerance);
  }
};

// The same but never turned, for what balances only while it is exactly upright.
class InUprightFrames : public InAnyFrame {};

}  // namespace carom::testing
