#include <array>
#include <numeric>

#include "carom/world.hpp"
#include "engines/engine.hpp"

namespace carom::bench {
namespace {

class CaromEngine final : public RewindingEngine {
 public:
  explicit CaromEngine(const WorldDef& scene)
      : world_(World::create(scene).value()), ids_(scene.disks.size()) {
    std::iota(ids_.begin(), ids_.end(), 0);
  }

  void step() override { world_.step(); }
  void set_gravity(Vec gravity) override { world_.apply(SetGravity{gravity}).value(); }
  void set_velocity(DiskId disk, Vec velocity) override {
    world_.apply(ChangeDisk{.disk = ids_[disk], .velocity = velocity}).value();
  }
  void replace(DiskId disk, const DiskDef& fresh) override {
    world_.remove_disk(ids_[disk]).value();
    ids_[disk] = world_.add_disk(fresh).value();
  }
  [[nodiscard]] Motion motion(DiskId disk) const override {
    const DiskState state = world_.disk(ids_[disk]).value();
    return {state.position.x.to_double(), state.position.y.to_double(), state.velocity.x.to_double(),
            state.velocity.y.to_double(), state.spin.to_double()};
  }
  [[nodiscard]] bool ray_hits(Vec from, Vec to) const override {
    return world_.cast({.from = from, .to = to}).value().has_value();
  }
  [[nodiscard]] std::uint64_t hash() const override { return world_.hash(); }
  void save(int slot) override { saved_[slot] = world_; }
  void restore(int slot) override { world_ = saved_[slot]; }

 private:
  World world_;
  std::vector<DiskId> ids_;
  std::array<World, slot_count> saved_;
};

}  // namespace

std::unique_ptr<RewindingEngine> make_carom(const WorldDef& scene) {
  return std::make_unique<CaromEngine>(scene);
}

}  // namespace carom::bench
