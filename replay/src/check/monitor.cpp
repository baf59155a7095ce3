#include <fmt/core.h>

#include <algorithm>

#include "carom/text.hpp"
#include "check/property.hpp"
#include "check/watch.hpp"

namespace carom {

std::string Violation::text() const {
  return fmt::format("{} fails at tick {}: {}", quote(property), tick, detail);
}

struct Monitor::Parts {
  DiskNames names;
  std::vector<PropertyStatus> statuses;
  std::vector<std::unique_ptr<Property>> properties;  // Null where the scene skips one.

  void add(std::string name, std::unique_ptr<Property> property) {
    statuses.push_back({std::move(name), property ? property->skipped() : "the scene skips it"});
    properties.push_back(std::move(property));
  }
};

Monitor::Monitor(const World& start, const CheckDef& check, const DiskNames& names)
    : parts_(std::make_unique<Parts>(Parts{.names = names})) {
  for (std::size_t index = 0; index < check.properties.size(); ++index) {
    const PropertyDef& declared = check.properties[index];
    parts_->add(declared.name.empty() ? fmt::format("properties[{}]", index) : declared.name,
                declared_property(start, declared));
  }
  // In the order of built_in_properties.
  constexpr std::array makers = {momentum_property, energy_property,        no_escape_property,
                                 overlap_property,  comes_to_rest_property, restore_property};
  static_assert(makers.size() == built_in_properties.size());
  for (std::size_t index = 0; index < makers.size(); ++index) {
    const std::string name{built_in_properties.at(index)};
    parts_->add(name, std::ranges::contains(check.skip, name) ? nullptr : makers.at(index)(start));
  }
}

Monitor::Monitor(Monitor&&) noexcept = default;
Monitor& Monitor::operator=(Monitor&&) noexcept = default;
Monitor::~Monitor() = default;

std::span<const PropertyStatus> Monitor::properties() const { return parts_->statuses; }

std::optional<Violation> Monitor::after_step(const World& world, std::span<const Command> commands,
                                             const Game* game) {
  if (std::optional<std::string> fault = game != nullptr ? game->violation(world) : std::nullopt) {
    return Violation{std::string{game_property}, world.tick(), {}, std::move(*fault)};
  }
  for (std::size_t index = 0; index < parts_->properties.size(); ++index) {
    Property* const property = parts_->properties[index].get();
    std::optional<Breach> breach = property != nullptr ? property->after_step(world, commands) : std::nullopt;
    if (!breach) continue;
    if (breach->disk) {
      const std::string_view name = name_of(parts_->names, *breach->disk);
      breach->detail = fmt::format("disk {} {}", name.empty() ? std::to_string(*breach->disk) : quote(name),
                                   breach->detail);
    }
    return Violation{parts_->statuses[index].name, world.tick(), breach->disk, std::move(breach->detail)};
  }
  return std::nullopt;
}

Result<std::optional<Violation>> first_violation(const Script& script,
                                                 const std::function<void(const ScriptRun&)>& before_step) {
  Result<ScriptRun> run = ScriptRun::create(script);
  CAROM_TRY(run);
  const Stepper& stepper = run->stepper;
  Monitor monitor{script.start, script.header.check, script.header.names};
  while (!run->at_end()) {
    if (before_step) before_step(*run);
    CAROM_TRY(run->step());
    if (auto violation = monitor.after_step(stepper.world(), stepper.commands(), stepper.game()))
      return violation;
  }
  return std::optional<Violation>{};
}

Result<std::optional<Violation>> first_violation(const Scene& scene, std::uint64_t ticks) {
  const Result<Script> script = script_of(scene, ticks);
  CAROM_TRY(script);
  return first_violation(*script);
}

Result<std::optional<Violation>> first_violation(const Replay& replay, std::span<const GameType> games) {
  const Result<Script> script = script_of(replay, games);
  CAROM_TRY(script);
  return first_violation(*script);
}

}  // namespace carom
