#include <box2d/box2d.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <stdexcept>

#include "engines/engine.hpp"

namespace carom::bench {
namespace {

float to_float(Fixed value) { return static_cast<float>(value.to_double()); }
b2Vec2 to_box2d(Vec v) { return {to_float(v.x), to_float(v.y)}; }

class Box2dEngine final : public RewindingEngine {
 public:
  explicit Box2dEngine(const WorldDef& scene)
      : tick_seconds_(1.0F / static_cast<float>(scene.tick_rate)),
        damping_(scene.cloth ? static_cast<float>(damping_for_cloth) : 0),
        restitution_(scene.restitution),
        friction_(scene.friction) {
    // Its tolerances suit bodies about a unit across, so tell it about smaller ones.
    const Fixed radius_max = std::ranges::max(scene.disks, {}, &DiskDef::radius).radius;
    b2SetLengthUnitsPerMeter(std::min(1.0F, 2 * to_float(radius_max)));

    b2WorldDef settings = b2DefaultWorldDef();
    settings.gravity = to_box2d(scene.gravity);
    settings.maximumLinearSpeed = to_float(limits::speed_max);
    // By default it drops slow bounces, which only a scene with gravity wants.
    if (scene.gravity == Vec{}) settings.restitutionThreshold *= 0.001F;
    world_ = b2CreateWorld(&settings);

    const b2BodyDef fixed_body = b2DefaultBodyDef();
    const b2BodyId ground = b2CreateBody(world_, &fixed_body);
    for_each_segment(scene, [&](const WallDef& wall, Vec from, Vec to) {
      const b2ShapeDef shape = shape_of(wall);
      const b2Segment segment{to_box2d(from), to_box2d(to)};
      b2CreateSegmentShape(ground, &shape, &segment);
    });
    for (const DiskDef& disk : scene.disks) bodies_.push_back(add_body(disk));
  }
  Box2dEngine(const Box2dEngine&) = delete;
  Box2dEngine& operator=(const Box2dEngine&) = delete;
  ~Box2dEngine() override { b2DestroyWorld(world_); }

  void step() override { b2World_Step(world_, tick_seconds_, substeps); }
  void set_gravity(Vec gravity) override { b2World_SetGravity(world_, to_box2d(gravity)); }
  void set_velocity(DiskId disk, Vec velocity) override {
    b2Body_SetLinearVelocity(bodies_[disk], to_box2d(velocity));
  }
  void replace(DiskId disk, const DiskDef& fresh) override {
    b2DestroyBody(bodies_[disk]);
    bodies_[disk] = add_body(fresh);
  }
  [[nodiscard]] Motion motion(DiskId disk) const override {
    const auto position = b2Body_GetPosition(bodies_[disk]);
    const b2Vec2 velocity = b2Body_GetLinearVelocity(bodies_[disk]);
    return {position.x, position.y, velocity.x, velocity.y, b2Body_GetAngularVelocity(bodies_[disk])};
  }
  [[nodiscard]] bool ray_hits(Vec from, Vec to) const override {
    return b2World_CastRayClosest(world_, to_box2d(from), to_box2d(to - from), b2DefaultQueryFilter()).hit;
  }
  [[nodiscard]] std::uint64_t hash() const override { return hash_motion(*this, bodies_.size()); }

  // One pass, unless the image has outgrown its buffer.
  void save(int slot) override {
    Image& image = saved_[slot];
    image.size = b2World_GetSnapshot(world_, image.bytes.data(), static_cast<int>(image.bytes.size()));
    if (image.size <= std::ssize(image.bytes)) return;
    image.bytes.resize(std::size_t{2} * image.size);
    save(slot);
  }
  void restore(int slot) override {
    if (!b2World_RestoreFromSnapshot(world_, saved_[slot].bytes.data(), saved_[slot].size)) {
      throw std::runtime_error("Box2D refused its own snapshot");
    }
  }

 private:
  static constexpr int substeps = 4;

  struct Image {
    std::vector<std::uint8_t> bytes;
    int size = 0;
  };

  [[nodiscard]] b2ShapeDef shape_of(const auto& part) const {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.restitution = to_float(part.restitution.value_or(restitution_));
    shape.material.friction = to_float(part.friction.value_or(friction_));
    return shape;
  }

  b2BodyId add_body(const DiskDef& disk) {
    const b2Circle circle{{0, 0}, to_float(disk.radius)};
    b2BodyDef settings = b2DefaultBodyDef();
    settings.type = b2_dynamicBody;
    settings.position = to_box2d(disk.position);
    settings.linearVelocity = to_box2d(disk.velocity);
    settings.linearDamping = settings.angularDamping = damping_;
    settings.isBullet = b2Length(settings.linearVelocity) * tick_seconds_ > 10 * circle.radius;
    const b2BodyId body = b2CreateBody(world_, &settings);
    b2ShapeDef shape = shape_of(disk);
    shape.density = to_float(disk.mass) / (std::numbers::pi_v<float> * circle.radius * circle.radius);
    b2CreateCircleShape(body, &shape, &circle);
    return body;
  }

  float tick_seconds_;
  float damping_;
  Fixed restitution_;
  Fixed friction_;
  b2WorldId world_{};
  std::vector<b2BodyId> bodies_;
  std::array<Image, slot_count> saved_;
};

}  // namespace

std::unique_ptr<RewindingEngine> make_box2d(const WorldDef& scene) {
  return std::make_unique<Box2dEngine>(scene);
}

}  // namespace carom::bench
