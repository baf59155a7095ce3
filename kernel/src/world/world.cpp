#include "carom/world.hpp"

#include "storage/difference.hpp"
#include "storage/hash.hpp"
#include "storage/snapshot.hpp"
#include "tick/stepper.hpp"
#include "validate.hpp"
#include "world/editor.hpp"
#include "world/queries.hpp"
#include "world/reading.hpp"

namespace carom {

struct World::Parts {
  Stage stage;
  State& state = stage.state;
  Stepper stepper{stage};
  bool filed_for_queries = false;
  std::optional<WorldDef> layout;

  void note_change() {
    filed_for_queries = false;
    layout.reset();
    stage.neighbours.forget_paths();
  }
  void note_new_state() {
    note_change();
    stage.neighbours.forget();
    stage.log.clear();
  }
  Stage& filed() {
    if (!std::exchange(filed_for_queries, true)) stage.neighbours.file_places();
    return stage;
  }
};

World::World() : parts_(std::make_unique<Parts>()) {}
World::World(const World& other) : World() { *this = other; }
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(const World& other) {
  if (this == &other) return *this;
  if (!parts_) parts_ = std::make_unique<Parts>();
  parts_->state = other.parts_->state;
  parts_->note_new_state();
  return *this;
}

Result<World> World::create(const WorldDef& definition) {
  CAROM_TRY(validate(definition));
  World world;
  world.parts_->state = State{definition};
  world.parts_->state.reserve_disks(definition.disks.size());
  Editor editor{world.parts_->stage};
  for (const DiskDef& disk : definition.disks) editor.add_disk(disk);
  for (std::size_t index = 0; index < definition.links.size(); ++index) {
    if (const Result<> added = editor.apply(AddLink{definition.links[index]}); !added)
      return Error{added.error().message, "links[" + std::to_string(index) + "].length"};
  }
  return world;
}

Result<World> World::from_snapshot(std::span<const std::byte> snapshot) {
  World world;
  CAROM_TRY(world.restore(snapshot));
  return world;
}

void World::set_execution(const Execution& execution) {
  parts_->stage.neighbours.all_pairs = execution.all_pairs;
  parts_->stage.crew.set_threads(execution.threads);
  parts_->note_change();
}

std::uint32_t World::rules() const { return parts_->state.rules; }

Result<> World::set_rules(std::uint32_t version) {
  CAROM_TRY(validate_rules(version));
  parts_->state.rules = version;
  return {};
}

Result<> World::apply(const Command& command) {
  CAROM_TRY(validate(command));
  parts_->note_change();
  return std::visit([this](const auto& kind) { return Editor{parts_->stage}.apply(kind); }, command);
}

Result<DiskId> World::add_disk(const DiskDef& disk) {
  CAROM_TRY(validate(disk, parts_->state.settings.cloth));
  CAROM_TRY(apply(AddDisk{disk}));
  return next_disk_id() - 1;
}

void World::step() {
  parts_->stepper.step();
  parts_->filed_for_queries = false;
  if (!parts_->state.paddles.empty()) parts_->layout.reset();
}

std::span<const Event> World::events() const { return parts_->stage.log.events(parts_->state.settings); }

std::uint64_t World::tick() const { return parts_->state.tick; }
std::uint32_t World::tick_rate() const { return parts_->state.scenery->definition.tick_rate; }
DiskId World::next_disk_id() const { return parts_->state.next_disk_id; }
LinkId World::next_link_id() const { return parts_->state.next_link_id; }
std::size_t World::disk_count() const { return parts_->state.in_play; }

std::optional<DiskState> World::disk(DiskId id) const {
  const std::optional<Slot> slot = parts_->state.slot_of(id);
  if (!slot) return std::nullopt;
  return disk_state(parts_->state, *slot);
}

std::vector<DiskState> World::disks() const {
  std::vector<DiskState> disks;
  read_disks(disks);
  return disks;
}

void World::read_disks(std::vector<DiskState>& disks) const {
  const State& state = parts_->state;
  disks.clear();
  disks.reserve(state.in_play);
  for (Slot slot = 0; slot < state.ids.size(); ++slot) {
    if (!state.motions[slot].is(flag::out)) disks.push_back(disk_state(state, slot));
  }
}

std::optional<TotalVec> World::exact_position(DiskId id) const {
  const std::optional<Slot> slot = parts_->state.slot_of(id);
  if (!slot) return std::nullopt;
  return exact_position_of(parts_->state, *slot);
}

std::vector<LinkState> World::links() const {
  std::vector<LinkState> links;
  links.reserve(parts_->state.links.size());
  for (const Link& link : parts_->state.links) links.push_back({link.id, link.definition});
  return links;
}

const WorldDef& World::layout() const {
  if (!parts_->layout) parts_->layout = layout_of(parts_->state);
  return *parts_->layout;
}

TotalVec World::momentum() const { return stock_of(parts_->state).impulse; }
Total World::energy() const { return stock_of(parts_->state).work; }

Accounts World::accounts() const {
  Accounts accounts;
  for (std::size_t source = 0; source < source_count; ++source)
    accounts.by_source[source] = parts_->state.ledger.books[source].account();
  return accounts;
}

Total World::energy_tolerance() const { return energy_tolerance_of(parts_->state); }
ImpactCounts World::impacts() const { return {parts_->state.disk_impacts, parts_->state.wall_impacts}; }
Fixed World::worst_overlap() const { return deepest_overlap(parts_->filed()); }
bool World::at_rest() const { return is_at_rest(parts_->state); }

Result<std::optional<CastHit>> World::cast(const Cast& cast) const {
  CAROM_TRY(validate(cast));
  return cast_through(parts_->filed(), cast);
}

Result<std::vector<DiskId>> World::disks_in_circle(Vec centre, Fixed radius, Layers layers) const {
  CAROM_TRY(validate_circle(centre, radius));
  return disks_overlapping(parts_->filed(), centre, centre, radius, layers);
}

Result<std::vector<DiskId>> World::disks_in_box(Vec low, Vec high, Layers layers) const {
  CAROM_TRY(validate_box(low, high));
  return disks_overlapping(parts_->filed(), low, high, 0_fx, layers);
}

std::uint64_t World::hash() const { return world_hash(parts_->state); }
Snapshot World::snapshot() const { return write_snapshot(parts_->state); }

Result<> World::restore(std::span<const std::byte> snapshot) {
  Result<State> state = read_snapshot(snapshot);
  CAROM_TRY(state);
  parts_->state = std::move(*state);
  parts_->note_new_state();
  return {};
}

std::optional<Difference> first_difference(const World& first, const World& second) {
  return difference_between(first.parts_->state, second.parts_->state);
}

}  // namespace carom
