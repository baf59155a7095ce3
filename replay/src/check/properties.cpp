// The built-in properties, other than no_escape, and those that a scene declares.
#include <fmt/core.h>

#include <cmath>

#include "carom/json.hpp"
#include "check/property.hpp"
#include "check/shapes.hpp"

namespace carom {
namespace {

class MomentumBalance : public Property {
 public:
  std::optional<Breach> after_step(const World& world, std::span<const Command> /*commands*/) override {
    const TotalVec received = world.accounts().total().impulse;
    if (world.momentum() == received) return std::nullopt;
    return Breach{{},
                  "the momentum is " + point_text(world.momentum()) +
                      ", but the impulses from outside add up to " + point_text(received)};
  }
};

class EnergyBalance : public Property {
 public:
  explicit EnergyBalance(const World& start) : lost_(lost_by(start)), tolerance_(start.energy_tolerance()) {}

  std::optional<Breach> after_step(const World& world, std::span<const Command> /*commands*/) override {
    const Total lost = lost_by(world);
    const Total tolerance = world.energy_tolerance();
    const Total gained = std::exchange(lost_, lost) - lost;
    const Total allowed = std::max(std::exchange(tolerance_, tolerance), tolerance);
    if (gained <= allowed) return std::nullopt;
    return Breach{{},
                  "an energy of " + to_string(gained) + " came from nowhere; rounding explains at most " +
                      to_string(allowed)};
  }

 private:
  static Total lost_by(const World& world) { return world.accounts().total().work - world.energy(); }

  Total lost_;
  Total tolerance_;
};

// Whether the command can put a disk on top of something.
bool can_cause_overlap(const Command& command) {
  if (const auto* change = std::get_if<ChangeDisk>(&command)) {
    return change->position || change->radius || change->layers || change->mask;
  }
  return std::holds_alternative<AddDisk>(command) || std::holds_alternative<SetMask>(command);
}

class BoundedOverlap : public Property {
 public:
  explicit BoundedOverlap(const World& start) {
    measure(start);
    if (!start.layout().paddles.empty()) skipped_ = "a paddle can press a disk into anything";
    if (!start.links().empty()) skipped_ = "a link can pull a disk into anything";
    settling_ = start.worst_overlap() > bound_ / 10;
  }

  [[nodiscard]] std::optional<std::string> skipped() const override {
    return settling_ && !skipped_ ? "disks start overlapped; it is checked once they have parted" : skipped_;
  }

  std::optional<Breach> after_step(const World& world, std::span<const Command> commands) override {
    if (skipped_ || world.next_link_id() != 0) return std::nullopt;
    if (std::ranges::any_of(commands, can_cause_overlap)) measure(world), settling_ = true;
    const Fixed overlap = world.worst_overlap();
    settling_ = settling_ && overlap > bound_ / 10;
    if (settling_ || overlap <= bound_) return std::nullopt;
    return Breach{{}, "the overlap is " + to_string(overlap) + ", above the bound of " + to_string(bound_)};
  }

 private:
  void measure(const World& world) {
    Fixed smallest = limits::radius_max;
    Fixed largest;
    for (const DiskState& disk : world.disks()) {
      smallest = std::min(smallest, disk.radius);
      largest = std::max(largest, disk.radius);
    }
    bound_ = std::max(smallest / 2, largest / 20);
  }

  std::optional<std::string> skipped_;
  Fixed bound_;
  bool settling_ = false;
};

class ComesToRest : public Property {
 public:
  explicit ComesToRest(const World& start) { plan(start); }

  [[nodiscard]] std::optional<std::string> skipped() const override { return skipped_; }

  std::optional<Breach> after_step(const World& world, std::span<const Command> commands) override {
    if (!commands.empty()) plan(world);
    if (skipped_ || static_cast<double>(world.tick() - since_) < ticks_allowed_) return std::nullopt;
    for (const DiskState& disk : world.disks()) {
      if (disk.velocity == Vec{}) continue;
      return Breach{disk.id,
                    fmt::format("still moves at {}, though its energy was spent {} ticks after tick {}",
                                point_text(disk.velocity), world.tick() - since_, since_)};
    }
    ticks_allowed_ = HUGE_VAL;
    return std::nullopt;
  }

 private:
  static std::optional<std::string> reason_to_skip(const World& world, std::span<const DiskState> disks) {
    const WorldDef& layout = world.layout();
    if (slowing_of(layout) == 0) return "there is no felt or cloth to stop the disks";
    const auto is_forced = [](const DiskState& disk) { return disk.force != Vec{}; };
    if (layout.gravity != Vec{} || std::ranges::any_of(disks, is_forced))
      return "gravity or a force drives the disks";
    const auto kicks = [](const BumperDef& bumper) { return bumper.kick_speed.has_value(); };
    if (std::ranges::any_of(layout.bumpers, kicks) || !layout.paddles.empty() || !world.links().empty()) {
      return "a bumper, a paddle or a link can keep the disks going";
    }
    return std::nullopt;
  }

  // The least speed that a moving disk loses each second.
  static double slowing_of(const WorldDef& layout) {
    const ClothDef cloth = layout.cloth.value_or(ClothDef{.g = {}});
    return std::max(layout.deceleration.to_double(),
                    std::min(cloth.sliding, cloth.rolling).to_double() * cloth.g.to_double());
  }

  // Motion lasts longest when all the energy goes to the lightest disk. Twice that leaves room for sliding.
  void plan(const World& world) {
    const std::vector<DiskState> disks = world.disks();
    skipped_ = reason_to_skip(world, disks);
    if (skipped_) return;
    Fixed lightest = limits::mass_max;
    for (const DiskState& disk : disks) lightest = std::min(lightest, disk.mass);
    const double speed = std::sqrt(2 * world.energy().to_double() / lightest.to_double());
    since_ = world.tick();
    ticks_allowed_ = (2 * speed / slowing_of(world.layout()) + 2) * world.tick_rate();
  }

  std::optional<std::string> skipped_;
  std::uint64_t since_ = 0;
  double ticks_allowed_ = 0;
};

// Now and then a copy is made through a snapshot, and stepped beside the world for a while.
class RestoreKeepsTheFuture : public Property {
 public:
  std::optional<Breach> after_step(const World& world, std::span<const Command> commands) override {
    constexpr std::uint64_t period = 128;
    constexpr std::uint64_t followed = 32;
    const std::uint64_t age = steps_++ % period;
    if (age > followed) return std::nullopt;
    if (age == 0) {
      const Result<> restored = copy_.restore(world.snapshot());
      if (!restored) return Breach{{}, "the world's own snapshot is refused: " + restored.error().text()};
    } else {
      for (const Command& command : commands) {
        if (!copy_.apply(command)) return Breach{{}, "a restored copy refuses a command that the world took"};
      }
      copy_.step();
    }
    if (copy_.hash() == world.hash()) return std::nullopt;
    const Difference difference = first_difference(world, copy_).value_or(Difference{.field = "hash"});
    return Breach{difference.disk,
                  fmt::format("has {} {}, but {} in a copy restored at tick {}", difference.field,
                              difference.first, difference.second, world.tick() - age)};
  }

 private:
  World copy_;
  std::uint64_t steps_ = 0;
};

class Declared : public Property {
 public:
  Declared(const World& start, PropertyDef definition)
      : wanted_(std::move(definition)), last_command_(start.tick()) {
    for (const Vec point : wanted_.region) bounds_.add(point);
  }

  std::optional<Breach> after_step(const World& world, std::span<const Command> commands) override {
    if (!commands.empty()) last_command_ = world.tick() - 1;
    for (const Event& event : world.events()) {
      if (!wanted_.stays_in_play || event.disk != wanted_.disk.value_or(event.disk)) continue;
      if (event.kind == EventKind::pocket)
        return Breach{event.disk, fmt::format("dropped into pocket {}", event.other.index)};
      if (event.kind == EventKind::out_of_range) return Breach{event.disk, "left the supported range"};
    }
    if (!wanted_.disk) {
      world.read_disks(disks_);
    } else if (const std::optional<DiskState> disk = world.disk(*wanted_.disk); disk && disk->in_play) {
      disks_.assign(1, *disk);
    } else {
      disks_.clear();
    }
    const auto seconds =
        Fixed::from_int(static_cast<std::int64_t>(world.tick() - last_command_)) / world.tick_rate();
    for (const DiskState& disk : disks_) {
      if (std::optional<std::string> detail = fault_of(disk, seconds))
        return Breach{disk.id, std::move(*detail)};
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<std::string> fault_of(const DiskState& disk,
                                                    Fixed seconds_since_command) const {
    const bool in_polygon = wanted_.region.size() <= 2 || polygon_holds(wanted_.region, disk.position);
    if (!wanted_.region.empty() && (!in_polygon || !bounds_.holds(disk.position))) {
      return "left its region, and is at " + point_text(disk.position);
    }
    if (wanted_.speed_max && length_of(disk.velocity) > *wanted_.speed_max) {
      return "has a speed of " + to_string(length_of(disk.velocity)) + ", above " +
             to_string(*wanted_.speed_max);
    }
    if (wanted_.rests_within && seconds_since_command >= *wanted_.rests_within && disk.velocity != Vec{}) {
      return "still moves " + to_string(*wanted_.rests_within) + " seconds after the last command";
    }
    return std::nullopt;
  }

  PropertyDef wanted_;
  Bounds bounds_;
  std::uint64_t last_command_;
  std::vector<DiskState> disks_;
};

}  // namespace

std::unique_ptr<Property> momentum_property(const World& /*start*/) {
  return std::make_unique<MomentumBalance>();
}
std::unique_ptr<Property> energy_property(const World& start) {
  return std::make_unique<EnergyBalance>(start);
}
std::unique_ptr<Property> overlap_property(const World& start) {
  return std::make_unique<BoundedOverlap>(start);
}
std::unique_ptr<Property> comes_to_rest_property(const World& start) {
  return std::make_unique<ComesToRest>(start);
}
std::unique_ptr<Property> restore_property(const World& /*start*/) {
  return std::make_unique<RestoreKeepsTheFuture>();
}
std::unique_ptr<Property> declared_property(const World& start, PropertyDef definition) {
  return std::make_unique<Declared>(start, std::move(definition));
}

}  // namespace carom
