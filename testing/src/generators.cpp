#include "carom/testing/generators.hpp"

#include <algorithm>

#include "carom/game.hpp"

namespace carom::testing {
namespace {

// A generator from a seeded maker and a function that lists simpler values.
template <class Value>
rc::Gen<Value> seeded(const auto& make, const auto& simplify) {
  return [=](const rc::Random& source, int /*size*/) {
    return rc::shrinkable::shrinkRecur(Value{make(rc::Random{source}.next())}, [=](const Value& value) {
      return rc::seq::fromContainer(simplify(value));
    });
  };
}

Fixed edge_favouring(std::uint64_t seed, Fixed low, Fixed high) {
  Random random{seed};
  const std::uint64_t kind = random.below(8);
  if (kind >= 6) return random.between(low, high);
  const Fixed anchor = kind == 0 ? low : kind == 1 ? high : std::clamp(0_fx, low, high);
  if (kind <= 2 && random.below(2) == 0) return anchor;
  const Fixed reach{
      (std::max(high - anchor, anchor - low).raw >> random.below(bit_width((high - low).raw) + 1))};
  return random.between(std::max(low, anchor - reach), std::min(high, anchor + reach));
}

// Toward the value in range that is nearest to zero, and toward fewer digits.
std::vector<Fixed> simpler_numbers(Fixed value, Fixed low, Fixed high) {
  const Fixed plainest = std::clamp(0_fx, low, high);
  std::vector<Fixed> simpler{plainest, plainest + Fixed{(value - plainest).raw / 2}};
  for (std::int64_t unit = Fixed::scale; unit > 1; unit /= 10) simpler.push_back({value.raw / unit * unit});
  std::erase_if(simpler, [&](Fixed other) { return other == value || other < low || other > high; });
  return simpler;
}

bool is_playable(const Scene& scene) {
  Result<World> world = World::create(scene.world);
  return world && std::ranges::all_of(scene.commands, [&](const TimedCommand& timed) {
           return static_cast<bool>(world->apply(timed.command));
         });
}

// Renumbers what a link or command refers to once `gone` is dropped. False if it refers to that very disk.
bool outlives_disk(auto& user, DiskId gone) {
  const auto renumber = [gone](DiskId& id) { return id != gone && (id -= id > gone ? 1 : 0, true); };
  if constexpr (requires { user.add_link; }) {
    return outlives_disk(user.add_link, gone);
  } else if constexpr (requires { user.other; }) {
    return renumber(user.disk) && (!user.other || renumber(*user.other));
  } else if constexpr (requires { user.disk; }) {
    return renumber(user.disk);
  } else {
    return true;
  }
}

Scene without_disk(const Scene& scene, DiskId gone) {
  Scene rest{.world = scene.world};
  rest.world.disks.erase(rest.world.disks.begin() + gone);
  rest.world.links.clear();
  for (LinkDef link : scene.world.links) {
    if (outlives_disk(link, gone)) rest.world.links.push_back(link);
  }
  for (TimedCommand timed : scene.commands) {
    if (std::visit([&](auto& kind) { return outlives_disk(kind, gone); }, timed.command)) {
      rest.commands.push_back(timed);
    }
  }
  return rest;
}

// Collects the edits of one scene that change it and leave it playable.
struct Simplifier {
  const Scene& scene;
  std::vector<Scene> simpler;

  void offer(Scene candidate) {
    if (candidate != scene && is_playable(candidate)) simpler.push_back(std::move(candidate));
  }
  void edit(const auto& change) {
    Scene candidate = scene;
    change(candidate);
    offer(std::move(candidate));
  }
  void drop_commands() {
    edit([](Scene& copy) { copy.commands.clear(); });
    for (std::ptrdiff_t i = std::ssize(scene.commands); i-- > 0;) {
      edit([i](Scene& copy) { copy.commands.erase(copy.commands.begin() + i); });
    }
  }
  void drop_each(auto list, std::ptrdiff_t first = 0) {
    for (std::ptrdiff_t i = first; i < std::ssize(scene.world.*list); ++i) {
      edit([&](Scene& copy) { (copy.world.*list).erase((copy.world.*list).begin() + i); });
    }
  }
  void reset_settings(auto... members) {
    (edit([&](Scene& copy) { copy.world.*members = WorldDef{}.*members; }), ...);
  }
  void reset_disks(auto... members) {
    for (std::size_t i = 0; i < scene.world.disks.size(); ++i) {
      (edit([&](Scene& copy) { copy.world.disks[i].*members = DiskDef{}.*members; }), ...);
    }
  }
};

}  // namespace

std::vector<Scene> simpler_scenes(const Scene& scene) {
  Simplifier edits{scene};
  edits.drop_commands();
  for (DiskId id = 0; id < scene.world.disks.size(); ++id) edits.offer(without_disk(scene, id));
  edits.drop_each(&WorldDef::links);
  edits.drop_each(&WorldDef::walls, 1);
  edits.drop_each(&WorldDef::arcs);
  edits.drop_each(&WorldDef::bumpers);
  edits.drop_each(&WorldDef::pockets);
  edits.drop_each(&WorldDef::paddles);
  edits.drop_each(&WorldDef::sensors);
  edits.reset_settings(&WorldDef::gravity, &WorldDef::restitution, &WorldDef::friction,
                       &WorldDef::deceleration, &WorldDef::cloth);
  edits.reset_disks(&DiskDef::velocity, &DiskDef::mass, &DiskDef::restitution, &DiskDef::friction,
                    &DiskDef::spin, &DiskDef::roll, &DiskDef::damping, &DiskDef::force, &DiskDef::layers,
                    &DiskDef::mask);
  return std::move(edits.simpler);
}

rc::Gen<Fixed> any_fixed(Fixed low, Fixed high) {
  return seeded<Fixed>([=](std::uint64_t seed) { return edge_favouring(seed, low, high); },
                       [=](Fixed value) { return simpler_numbers(value, low, high); });
}

rc::Gen<Vec> any_vec(Fixed size) {
  return rc::gen::apply([](Fixed x, Fixed y) { return Vec{x, y}; }, any_fixed(-size, size),
                        any_fixed(-size, size));
}

rc::Gen<Scene> any_scene(const SceneOptions& options) {
  return seeded<Scene>([=](std::uint64_t seed) { return random_scene(seed, options); }, &simpler_scenes);
}

rc::Gen<WorldDef> any_world(const SceneOptions& options) {
  SceneOptions without_commands = options;
  without_commands.commands_max = 0;
  return rc::gen::map(any_scene(without_commands), [](const Scene& scene) { return scene.world; });
}

rc::Gen<std::vector<TimedCommand>> any_inputs(const WorldDef& world, const SceneOptions& options) {
  const auto make = [=](std::uint64_t seed) {
    return Scene{.world = world, .commands = random_inputs(seed, world, options)};
  };
  const auto simplify = [](const Scene& scene) {
    Simplifier edits{scene};
    edits.drop_commands();
    return std::move(edits.simpler);
  };
  return rc::gen::map(seeded<Scene>(make, simplify), [](const Scene& scene) { return scene.commands; });
}

}  // namespace carom::testing
