#include "kernel/trial.hpp"

#include <algorithm>
#include <cmath>

namespace carom::testing {
namespace {

Point turned(Point p, double angle) {
  return {p.x * std::cos(angle) - p.y * std::sin(angle), p.x * std::sin(angle) + p.y * std::cos(angle)};
}

// Rewrites a scene's numbers, in place, for a frame.
struct Reframing {
  const Frame& frame;

  void length(Fixed& value) const { value = fixed(value.to_double() * frame.scale); }
  void angle(Fixed& value) const { value += fixed(frame.turn); }
  void stretch(Vec& value, double scale, double turn) const {
    const Point moved = turned(point(value), turn) * scale;
    value = vec(moved.x, moved.y);
  }
  void arrow(Vec& value) const { stretch(value, frame.scale, frame.turn); }
  void place(Vec& value) const {
    arrow(value);
    value += frame.origin;
  }
  void shape(auto& part) const {
    if constexpr (requires { part.position; }) place(part.position);
    if constexpr (requires { part.radius; }) length(part.radius);
    if constexpr (requires { part.velocity; }) arrow(part.velocity);
    if constexpr (requires { part.points; }) {
      for (Vec& corner : part.points) place(corner);
    }
  }

  void operator()(WallDef& wall) const { shape(wall); }
  void operator()(PocketDef& pocket) const { shape(pocket); }
  void operator()(SensorDef& sensor) const { shape(sensor); }
  void operator()(DiskDef& disk) const {
    shape(disk);
    arrow(disk.force);
    stretch(disk.roll, 1, frame.turn);
  }
  void operator()(ArcDef& arc) const {
    shape(arc);
    angle(arc.start_angle);
    angle(arc.end_angle);
  }
  void operator()(BumperDef& bumper) const {
    shape(bumper);
    if (bumper.kick_speed) length(*bumper.kick_speed);
  }
  void operator()(PaddleDef& paddle) const {
    shape(paddle);
    arrow(paddle.from);
    arrow(paddle.to);
  }
  void operator()(LinkDef& link) const {
    if (!link.other) place(link.anchor);
    if (link.length) length(*link.length);
  }
};

WorldDef in_frame(WorldDef scene, const Frame& frame) {
  const Reframing reframe{frame};
  if (frame.tick_rate != 0) scene.tick_rate = frame.tick_rate;
  reframe.arrow(scene.gravity);
  reframe.length(scene.deceleration);
  if (scene.cloth) reframe.length(scene.cloth->g);
  [&](auto&... lists) { (std::ranges::for_each(lists, reframe), ...); }(
      scene.disks, scene.walls, scene.arcs, scene.bumpers, scene.pockets, scene.paddles, scene.sensors,
      scene.links);

  if (frame.reversed) {
    std::ranges::reverse(scene.disks);
    const auto last = static_cast<DiskId>(scene.disks.size() - 1);
    for (LinkDef& link : scene.links) {
      link.disk = last - link.disk;
      if (link.other) link.other = last - *link.other;
    }
  }
  return scene;
}

MATCHER_P2(IsWithin, expected, tolerance, "") {
  *result_listener << "which is off by " << arg - expected;
  return std::abs(arg.x - expected.x) <= tolerance && std::abs(arg.y - expected.y) <= tolerance;
}

constexpr Frame plain;
constexpr Frame metres{.name = "metres", .scale = 0.05, .tick_rate = 240};
constexpr Frame pixels{.name = "pixels", .scale = 32, .tick_rate = 60, .reversed = true};
constexpr Frame tilted{.name = "tilted", .turn = 0.7, .tick_rate = 300};
constexpr Frame distant{
    .name = "distant", .turn = -2.5, .origin = {400'000_fx, -700'000_fx}, .tick_rate = 20, .reversed = true};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, InAnyFrame, ::testing::Values(plain, metres, pixels, tilted, distant),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, InUprightFrames, ::testing::Values(plain, metres, pixels),
                         ::testing::PrintToStringParamName());

Fixed fixed(double value) { return Fixed::from_double(value).value(); }
Vec vec(double x, double y) { return {fixed(x), fixed(y)}; }
Point point(Vec vector) { return {vector.x.to_double(), vector.y.to_double()}; }
Point point(const TotalVec& vector) { return {vector.x.to_double(), vector.y.to_double()}; }
double norm(Point vector) { return std::hypot(vector.x, vector.y); }

DiskDef ball(Point position, Point velocity, double radius, double mass) {
  return {vec(position.x, position.y), vec(velocity.x, velocity.y), fixed(radius), fixed(mass)};
}

WallDef line(Point from, Point to) { return {.points = {vec(from.x, from.y), vec(to.x, to.y)}}; }

WallDef pen(double width, double height) {
  return {.points = {vec(0, 0), vec(width, 0), vec(width, height), vec(0, height)}, .closed = true};
}

::testing::Matcher<Point> IsNear(Point expected, double tolerance) { return IsWithin(expected, tolerance); }

Trial::Trial(const WorldDef& scene, const Frame& frame)
    : frame_(frame),
      first_count_(static_cast<DiskId>(scene.disks.size())),
      world_(World::create(in_frame(scene, frame)).value()),
      twin_(world_) {}

Trial& Trial::run(double seconds) { return step(std::llround(seconds * world_.tick_rate())); }

Trial& Trial::step(std::int64_t ticks) {
  for (std::int64_t i = 0; i < ticks; ++i) {
    // Often at first, and seldom in a long run. After one failure, further audits would only repeat it.
    const std::uint64_t period = world_.tick() < 200 ? 7 : 211;
    if (world_.tick() % period == 0 && !::testing::Test::HasFailure()) {
      audited_step();
    } else {
      world_.step();
      twin_.step();
    }
    for (const Event& event : world_.events()) {
      const double ticks_in = static_cast<double>(world_.tick() - 1) + event.instant.to_double();
      log_.push_back({event, ticks_in / world_.tick_rate()});
    }
  }
  EXPECT_EQ(twin_.hash(), world_.hash()) << "A restored copy went its own way.";
  return *this;
}

void Trial::audited_step() {
  EXPECT_EQ(twin_.hash(), world_.hash()) << "A restored copy went its own way by tick " << world_.tick();
  twin_ = World::from_snapshot(world_.snapshot()).value();
  const WorldMatcher creates_no_energy = CreatesNoEnergySince(world_);
  world_.step();
  twin_.step();
  EXPECT_THAT(world_, BalancesMomentum());
  EXPECT_THAT(world_, creates_no_energy);
  EXPECT_TRUE(std::ranges::equal(world_.events(), twin_.events())) << "A restored copy has other events.";
}

Trial& Trial::apply(const Command& command) {
  world_.apply(command).value();
  twin_.apply(command).value();
  EXPECT_THAT(world_, BalancesMomentum());
  EXPECT_THAT(World::from_snapshot(world_.snapshot()).value(), IsSameAs(world_));
  return *this;
}

DiskState Trial::disk(DiskId index) const {
  return world_.disk(frame_.reversed ? first_count_ - 1 - index : index).value();
}

Point Trial::position(DiskId index) const {
  return turned(point(disk(index).position - frame_.origin), -frame_.turn) / frame_.scale;
}

Point Trial::velocity(DiskId index) const {
  return turned(point(disk(index).velocity), -frame_.turn) / frame_.scale;
}

double Trial::energy() const { return world_.energy().to_double() / (frame_.scale * frame_.scale); }

std::vector<Trial::Logged> Trial::events(EventKind kind) const {
  std::vector<Logged> found = log_;
  std::erase_if(found, [kind](const Event& event) { return event.kind != kind; });
  return found;
}

}  // namespace carom::testing
