#include "carom/json.hpp"
#include "handles.hpp"

using namespace carom;
using namespace carom::c;

namespace {

SceneRun& own_run(carom_world* world) {
  if (!required(world, "world")->run) {
    throw Failure{CAROM_BAD_INPUT, "world: is stepped by a game, a replay or a client; clone it first"};
  }
  return *world->run;
}

const World& world_of(const carom_world* world) { return required(world, "world")->world(); }

SceneRun copy_of(const carom_world* source) {
  const World& world = world_of(source);
  return source->run ? source->run->copy() : SceneRun{world, {.names = source->names()}};
}

carom_world start_world(Result<Scene> scene) {
  return {checked(SceneRun::create(checked(std::move(scene))))};
}

void give(carom_world* world, const Command& command) {
  Controls* controls = required(world, "world")->controls;
  checked(controls != nullptr ? controls->apply(command) : own_run(world).apply(command));
}

carom_status guarded_command(carom_world* world, const Command& command) {
  return guarded([&] { give(world, command); });
}

const std::vector<DiskState>& disks_of(const carom_world* world) {
  world_of(world).read_disks(world->disks);
  return world->disks;
}

carom_disk disk_to_c(const DiskState& disk) {
  return {.id = disk.id,
          .in_play = disk.in_play,
          .asleep = disk.asleep,
          .position = to_c(disk.position),
          .velocity = to_c(disk.velocity),
          .roll = to_c(disk.roll),
          .force = to_c(disk.force),
          .radius = disk.radius.raw,
          .mass = disk.mass.raw,
          .restitution = disk.restitution.raw,
          .friction = disk.friction.raw,
          .spin = disk.spin.raw,
          .angle = disk.angle.raw,
          .damping = disk.damping.raw,
          .layers = disk.layers,
          .mask = disk.mask,
          .tag = disk.tag};
}

}  // namespace

carom_status carom_world_create(const char* scene, carom_world** world) {
  return create(world, [&] { return start_world(parse_scene(required(scene, "scene"))); });
}

carom_status carom_world_load(const char* scene_path, carom_world** world) {
  return create(world, [&] { return start_world(load_scene(required(scene_path, "scene_path"))); });
}

carom_status carom_world_clone(const carom_world* source, carom_world** world) {
  return create(world, [&] { return carom_world{copy_of(source)}; });
}

void carom_world_destroy(carom_world* world) {
  if (world != nullptr && world->run) delete world;
}

carom_status carom_world_set_threads(carom_world* world, uint32_t threads) {
  return guarded([&] {
    if (threads < 1 || threads > 256) throw Failure{CAROM_BAD_INPUT, "threads: must be from 1 to 256"};
    own_run(world).set_execution({.threads = threads});
  });
}

carom_status carom_world_step(carom_world* world, uint64_t ticks) {
  return guarded([&] {
    for (SceneRun& run = own_run(world); ticks > 0; --ticks) checked(run.step());
  });
}

carom_status carom_world_apply(carom_world* world, const char* command) {
  return guarded([&] {
    give(world, checked(parse_command(required(command, "command"), required(world, "world")->names())));
  });
}

carom_status carom_world_add_disk(carom_world* world, carom_vec position, carom_fixed radius,
                                  carom_fixed mass, uint32_t* id) {
  return guarded([&] {
    give(world, AddDisk{{.position = from_c(position), .radius = {radius}, .mass = {mass}}});
    if (id != nullptr) *id = world->world().next_disk_id() - 1;
  });
}

carom_status carom_world_remove_disk(carom_world* world, uint32_t disk) {
  return guarded_command(world, RemoveDisk{disk});
}

carom_status carom_world_place(carom_world* world, uint32_t disk, carom_vec position) {
  return guarded_command(world, ChangeDisk{.disk = disk, .position = from_c(position)});
}

carom_status carom_world_set_velocity(carom_world* world, uint32_t disk, carom_vec velocity) {
  return guarded_command(world, ChangeDisk{.disk = disk, .velocity = from_c(velocity)});
}

carom_status carom_world_add_impulse(carom_world* world, uint32_t disk, carom_vec impulse) {
  return guarded_command(world, ChangeDisk{.disk = disk, .impulse = from_c(impulse)});
}

carom_status carom_world_set_force(carom_world* world, uint32_t disk, carom_vec force) {
  return guarded_command(world, ChangeDisk{.disk = disk, .force = from_c(force)});
}

carom_status carom_world_strike(carom_world* world, uint32_t disk, carom_vec direction, carom_fixed speed,
                                carom_vec tip) {
  return guarded_command(world, Strike{disk, from_c(direction), {speed}, from_c(tip)});
}

carom_status carom_world_drive_paddle(carom_world* world, uint32_t paddle, carom_vec velocity,
                                      carom_fixed spin) {
  return guarded_command(world,
                         MovePaddle{.paddle = paddle, .velocity = from_c(velocity), .spin = Fixed{spin}});
}

uint64_t carom_world_tick(const carom_world* world) {
  return read_or_zero(world, [](const carom_world& handle) { return handle.world().tick(); });
}

uint32_t carom_world_tick_rate(const carom_world* world) {
  return read_or_zero(world, [](const carom_world& handle) { return handle.world().tick_rate(); });
}

uint64_t carom_world_hash(const carom_world* world) {
  return read_or_zero(world, [](const carom_world& handle) { return handle.world().hash(); });
}

size_t carom_world_disk_count(const carom_world* world) {
  return read_or_zero(world, [](const carom_world& handle) { return handle.world().disk_count(); });
}

int carom_world_at_rest(const carom_world* world) {
  return read_or_zero(world, [](const carom_world& handle) {
    return static_cast<int>(handle.run ? handle.run->at_rest() : handle.world().at_rest());
  });
}

carom_status carom_world_find_disk(const carom_world* world, const char* name, uint32_t* id) {
  return guarded([&] {
    *required(id, "id") = checked(find_disk(required(world, "world")->names(), required(name, "name")));
  });
}

carom_status carom_world_disk(const carom_world* world, uint32_t id, carom_disk* disk) {
  return guarded([&] {
    const std::optional<DiskState> state = world_of(world).disk(id);
    if (!state) throw Failure{CAROM_BAD_INPUT, "there is no disk " + std::to_string(id)};
    *required(disk, "disk") = disk_to_c(*state);
  });
}

carom_status carom_world_disks(const carom_world* world, carom_disk* items, size_t capacity, size_t* count) {
  return guarded([&] { fill(disks_of(world), items, capacity, count, disk_to_c); });
}

carom_status carom_world_poses(const carom_world* world, carom_pose* items, size_t capacity, size_t* count) {
  return guarded([&] {
    fill(disks_of(world), items, capacity, count, [](const DiskState& disk) {
      return carom_pose{disk.position.x.to_double(),
                        disk.position.y.to_double(),
                        disk.angle.to_double(),
                        disk.radius.to_double(),
                        disk.tag,
                        disk.id};
    });
  });
}

carom_status carom_world_events(const carom_world* world, carom_event* items, size_t capacity,
                                size_t* count) {
  return guarded([&] { fill(world_of(world).events(), items, capacity, count, event_to_c); });
}

carom_status carom_world_totals(const carom_world* world, carom_totals* totals) {
  return guarded([&] {
    const World& state = world_of(world);
    const TotalVec momentum = state.momentum();
    *required(totals, "totals") = {momentum.x.to_double(), momentum.y.to_double(), state.energy().to_double(),
                                   state.impacts().disk, state.impacts().wall};
  });
}

carom_status carom_world_state_json(const carom_world* world, char* text, size_t capacity, size_t* count) {
  return guarded([&] {
    const World& state = world_of(world);
    fill_text(state_json(state, world->names()), text, capacity, count);
  });
}

carom_status carom_world_scene_json(const carom_world* world, char* text, size_t capacity, size_t* count) {
  return guarded([&] {
    const World& state = world_of(world);
    fill_text(to_json(scene_of(state, world->names())), text, capacity, count);
  });
}

carom_status carom_world_cast(const carom_world* world, carom_vec start, carom_vec end, carom_fixed radius,
                              uint32_t layers, uint32_t ignore, carom_hit* hit) {
  return guarded([&] {
    const Cast cast{
        from_c(start), from_c(end), {radius}, layers, ignore};  // No disk has the id CAROM_NO_DISK.
    const CastHit met = checked(world_of(world).cast(cast)).value_or(CastHit{});
    *required(hit, "hit") = {to_c(met.part), met.fraction.raw, to_c(met.position), to_c(met.normal)};
  });
}

carom_status carom_world_disks_in_circle(const carom_world* world, carom_vec centre, carom_fixed radius,
                                         uint32_t layers, uint32_t* items, size_t capacity, size_t* count) {
  return guarded([&] {
    fill(checked(world_of(world).disks_in_circle(from_c(centre), {radius}, layers)), items, capacity, count,
         std::identity{});
  });
}

carom_status carom_world_snapshot(const carom_world* world, uint8_t* items, size_t capacity, size_t* count) {
  return guarded([&] { fill(world_of(world).snapshot(), items, capacity, count, std::to_integer<uint8_t>); });
}

carom_status carom_world_restore(carom_world* world, const uint8_t* snapshot, size_t size) {
  return guarded([&] { checked(own_run(world).restore(bytes_of(snapshot, size))); });
}

carom_status carom_world_assign(carom_world* world, const carom_world* source) {
  return guarded([&] {
    SceneRun& run = own_run(world);
    checked(required(source, "source")->run ? run.assign(*source->run) : run.assign(copy_of(source)));
  });
}

carom_status carom_world_record(carom_world* world, const char* replay_path) {
  return guarded(
      [&] { checked(own_run(world).record(std::filesystem::path{required(replay_path, "replay_path")})); });
}

carom_status carom_world_finish_recording(carom_world* world) {
  return guarded([&] { checked(own_run(world).finish_recording()); });
}
