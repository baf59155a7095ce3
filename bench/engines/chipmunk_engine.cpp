#include <chipmunk/chipmunk.h>

#include <algorithm>
#include <cmath>

#include "engines/engine.hpp"

namespace carom::bench {
namespace {

cpVect to_chipmunk(Vec v) { return {v.x.to_double(), v.y.to_double()}; }

class ChipmunkEngine final : public Engine {
 public:
  explicit ChipmunkEngine(const WorldDef& scene)
      : tick_seconds_(1.0 / scene.tick_rate),
        elasticity_(std::sqrt(scene.restitution.to_double())),
        friction_(std::sqrt(scene.friction.to_double())) {
    tune(scene);
    cpSpaceSetGravity(space_, to_chipmunk(scene.gravity));
    for_each_segment(scene, [&](const WallDef& wall, Vec from, Vec to) {
      cpShape* shape = cpSegmentShapeNew(cpSpaceGetStaticBody(space_), to_chipmunk(from), to_chipmunk(to), 0);
      cpShapeSetElasticity(shape,
                           wall.restitution ? wall.restitution->to_double() / elasticity_ : elasticity_);
      cpShapeSetFriction(shape, wall.friction ? wall.friction->to_double() / friction_ : friction_);
      walls_.push_back(cpSpaceAddShape(space_, shape));
    });
    for (const DiskDef& disk : scene.disks) disks_.push_back(add_circle(disk));
  }
  ChipmunkEngine(const ChipmunkEngine&) = delete;
  ChipmunkEngine& operator=(const ChipmunkEngine&) = delete;
  ~ChipmunkEngine() override {
    cpSpaceFree(space_);
    std::ranges::for_each(walls_, cpShapeFree);
    std::ranges::for_each(disks_, free_circle);
  }

  void step() override { cpSpaceStep(space_, tick_seconds_); }
  void set_gravity(Vec gravity) override { cpSpaceSetGravity(space_, to_chipmunk(gravity)); }
  void set_velocity(DiskId disk, Vec velocity) override {
    cpBodySetVelocity(body_of(disk), to_chipmunk(velocity));
  }
  void replace(DiskId disk, const DiskDef& fresh) override {
    cpSpaceRemoveShape(space_, disks_[disk]);
    cpSpaceRemoveBody(space_, body_of(disk));
    free_circle(disks_[disk]);
    disks_[disk] = add_circle(fresh);
  }
  [[nodiscard]] Motion motion(DiskId disk) const override {
    const cpVect position = cpBodyGetPosition(body_of(disk));
    const cpVect velocity = cpBodyGetVelocity(body_of(disk));
    return {position.x, position.y, velocity.x, velocity.y, cpBodyGetAngularVelocity(body_of(disk))};
  }
  [[nodiscard]] bool ray_hits(Vec from, Vec to) const override {
    return cpSpaceSegmentQueryFirst(space_, to_chipmunk(from), to_chipmunk(to), 0, CP_SHAPE_FILTER_ALL,
                                    nullptr) != nullptr;
  }
  [[nodiscard]] std::uint64_t hash() const override { return hash_motion(*this, disks_.size()); }

 private:
  // The settings that its manual advises for such a scene.
  void tune(const WorldDef& scene) {
    const auto count = static_cast<int>(scene.disks.size());
    double radius_mean = 0;
    for (const DiskDef& disk : scene.disks) radius_mean += disk.radius.to_double() / count;
    const double radius_max = std::ranges::max(scene.disks, {}, &DiskDef::radius).radius.to_double();
    if (count > 200 && radius_max < 50 * radius_mean)
      cpSpaceUseSpatialHash(space_, 3 * radius_mean, 10 * count);

    cpSpaceSetCollisionSlop(space_, radius_mean / 100);
    if (scene.cloth) cpSpaceSetDamping(space_, std::exp(-damping_for_cloth));
    if (scene.cloth || scene.gravity != Vec{}) {
      cpSpaceSetSleepTimeThreshold(space_, 0.5);
      cpSpaceSetIdleSpeedThreshold(space_, radius_mean / 10);
    }
  }

  cpShape* add_circle(const DiskDef& disk) {
    const double mass = disk.mass.to_double();
    const double radius = disk.radius.to_double();
    cpBody* body = cpSpaceAddBody(space_, cpBodyNew(mass, cpMomentForCircle(mass, 0, radius, cpvzero)));
    cpBodySetPosition(body, to_chipmunk(disk.position));
    cpBodySetVelocity(body, to_chipmunk(disk.velocity));
    cpShape* shape = cpCircleShapeNew(body, radius, cpvzero);
    cpShapeSetElasticity(shape, elasticity_);
    cpShapeSetFriction(shape, friction_);
    return cpSpaceAddShape(space_, shape);
  }

  static void free_circle(cpShape* shape) {
    cpBody* body = cpShapeGetBody(shape);
    cpShapeFree(shape);
    cpBodyFree(body);
  }

  [[nodiscard]] cpBody* body_of(DiskId disk) const { return cpShapeGetBody(disks_[disk]); }

  double tick_seconds_;
  // Chipmunk multiplies the values of two shapes, so each gets a square root.
  double elasticity_;
  double friction_;
  cpSpace* space_ = cpSpaceNew();
  std::vector<cpShape*> walls_;
  std::vector<cpShape*> disks_;
};

}  // namespace

std::unique_ptr<Engine> make_chipmunk(const WorldDef& scene) {
  return std::make_unique<ChipmunkEngine>(scene);
}

}  // namespace carom::bench
