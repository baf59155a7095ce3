#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <thread>

#include "carom.h"
#include "carom/json.hpp"
#include "carom/service/remote.hpp"
#include "carom/service/server.hpp"

#define EXPECT_OK(call) EXPECT_EQ((call), CAROM_OK) << carom_last_error()
#define EXPECT_REFUSED(call, cause)   \
  EXPECT_EQ((call), CAROM_BAD_INPUT); \
  EXPECT_THAT(carom_last_error(), testing::HasSubstr(cause))

namespace carom {
namespace {

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

template <class Handle>
Owned<Handle> make(void (*destroy)(Handle*), auto create, auto... arguments) {
  Handle* handle = nullptr;
  EXPECT_OK(create(arguments..., &handle));
  return {handle, destroy};
}

// Sizes a buffer, and then fills it.
template <class Item, class Handle>
std::vector<Item> read(carom_status (*fill)(const Handle*, Item*, size_t, size_t*), const Handle* handle) {
  size_t count = 0;
  const carom_status sized = fill(handle, nullptr, 0, &count);
  EXPECT_EQ(sized, count == 0 ? CAROM_OK : CAROM_TOO_SMALL);
  std::vector<Item> items(count);
  EXPECT_OK(fill(handle, items.data(), items.size(), &count));
  return items;
}

constexpr carom_fixed unit = CAROM_ONE;
constexpr const char* pair_scene = R"({
  "disks": [{"name": "a", "position": [0, 0], "radius": 1}, {"name": "b", "position": [2.5, 0], "radius": 1}],
  "paddles": [{"position": [0, 9], "radius": 1}]
})";

Owned<carom_world> pair_world() { return make(carom_world_destroy, carom_world_create, pair_scene); }

class CApi : public testing::Test {
 protected:
  CApi() { std::filesystem::create_directories(folder); }
  ~CApi() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder = testing::TempDir() + "carom-c-" + std::to_string(getpid());
  std::string replay_path = folder / "run.carom";
};

TEST_F(CApi, CommandsDoWhatTheyDoInCpp) {
  const Owned<carom_world> owned = pair_world();
  carom_world* handle = owned.get();
  World world = World::create(parse_scene(pair_scene)->world).value();
  const auto expect_same = [&](carom_status status, const Command& command) {
    EXPECT_OK(status);
    world.apply(command).value();
    world.step();
    EXPECT_OK(carom_world_step(handle, 1));
    EXPECT_EQ(carom_world_hash(handle), world.hash()) << "command " << world.tick();
  };
  const carom_vec given{3 * unit, 4 * unit};
  const Vec same{3_fx, 4_fx};
  uint32_t added = 0;
  expect_same(carom_world_add_disk(handle, given, unit, 2 * unit, &added), AddDisk{{same, {}, 1_fx, 2_fx}});
  expect_same(carom_world_add_impulse(handle, added, given), ChangeDisk{.disk = 2, .impulse = same});
  expect_same(carom_world_remove_disk(handle, added), RemoveDisk{2});
  expect_same(carom_world_place(handle, 1, given), ChangeDisk{.disk = 1, .position = same});
  expect_same(carom_world_set_velocity(handle, 1, given), ChangeDisk{.disk = 1, .velocity = same});
  expect_same(carom_world_set_force(handle, 1, given), ChangeDisk{.disk = 1, .force = same});
  expect_same(carom_world_strike(handle, 0, given, unit, {unit / 2, 0}),
              Strike{0, same, 1_fx, {0.5_fx, 0_fx}});
  expect_same(carom_world_drive_paddle(handle, 0, given, unit), MovePaddle{.velocity = same, .spin = 1_fx});
  expect_same(carom_world_apply(handle, R"({"disk": "b", "mass": 4})"), ChangeDisk{.disk = 1, .mass = 4_fx});
  EXPECT_EQ(read(carom_world_state_json, handle).data(), state_json(world, {{0, "a"}, {1, "b"}}));
}

TEST_F(CApi, ReadsAnImpact) {
  const Owned<carom_world> world = pair_world();
  EXPECT_OK(carom_world_set_velocity(world.get(), 0, {120 * unit, 0}));
  EXPECT_OK(carom_world_step(world.get(), 1));

  const carom_event event = read(carom_world_events, world.get()).at(0);
  EXPECT_THAT(event.other, testing::FieldsAre(CAROM_PART_DISK, 1));
  EXPECT_EQ(event.instant, unit / 2);
  EXPECT_EQ(event.impulse.x, -120 * unit);
  EXPECT_EQ(read(carom_world_disks, world.get()).at(1).velocity.x, 120 * unit);
  EXPECT_THAT(read(carom_world_poses, world.get()).at(1), testing::FieldsAre(3, 0, 0, 1, 0, 1));

  carom_totals totals;
  EXPECT_OK(carom_world_totals(world.get(), &totals));
  EXPECT_THAT(totals, testing::FieldsAre(120, 0, 7200, 1, 0));
  carom_hit hit;
  EXPECT_OK(carom_world_cast(world.get(), {0, 0}, {4 * unit, 0}, 0, CAROM_ALL_LAYERS, 0, &hit));
  EXPECT_EQ(hit.fraction, unit / 2);
  uint32_t near = 0;
  size_t count = 0;
  EXPECT_OK(
      carom_world_disks_in_circle(world.get(), {4 * unit, 0}, unit, CAROM_ALL_LAYERS, &near, 1, &count));
  EXPECT_EQ(near, 1);
}

TEST_F(CApi, SnapshotsAndClonesHaveTheSameFuture) {
  const auto world = make(carom_world_destroy, carom_world_load, CAROM_SOURCE_DIR "/scenes/arena.json");
  const auto clone = make(carom_world_destroy, carom_world_clone, world.get());
  const std::vector<uint8_t> snapshot = read(carom_world_snapshot, world.get());
  const auto future = [&] { return carom_world_step(world.get(), 60), carom_world_hash(world.get()); };
  const uint64_t expected = future();
  EXPECT_NE(expected, carom_world_hash(clone.get()));
  EXPECT_OK(carom_world_restore(world.get(), snapshot.data(), snapshot.size()));
  EXPECT_EQ(future(), expected);
  EXPECT_OK(carom_world_assign(world.get(), clone.get()));
  EXPECT_EQ(future(), expected);
}

TEST_F(CApi, BadInputIsRefusedByName) {
  const Owned<carom_world> world = pair_world();
  const uint64_t before = carom_world_hash(world.get());
  carom_world* made = world.get();
  EXPECT_REFUSED(carom_world_create(R"({"gravty": [0, 1]})", &made), "gravity");
  EXPECT_EQ(made, nullptr);
  EXPECT_REFUSED(carom_world_create(nullptr, &made), "scene");
  EXPECT_REFUSED(carom_world_step(nullptr, 1), "world");
  EXPECT_REFUSED(carom_world_disk(world.get(), 0, nullptr), "disk");
  EXPECT_REFUSED(carom_world_set_velocity(world.get(), 0, {carom_from_double(std::nan("")), 0}), "velocity");
  EXPECT_REFUSED(carom_world_place(world.get(), 0, {INT64_MIN, 0}), "position");
  EXPECT_REFUSED(carom_world_remove_disk(world.get(), 7), "7");
  EXPECT_REFUSED(carom_world_restore(world.get(), nullptr, 0), "snapshot");
  EXPECT_REFUSED(carom_world_reject(world.get(), 0, "no"), "before_step");
  EXPECT_EQ(carom_world_hash(world.get()), before);
  EXPECT_EQ(carom_world_hash(nullptr), 0);
}

TEST_F(CApi, RecordsAndPlaysAReplay) {
  const Owned<carom_world> world = pair_world();
  EXPECT_OK(carom_world_record(world.get(), replay_path.c_str()));
  EXPECT_OK(carom_world_set_velocity(world.get(), 0, {unit, 0}));
  EXPECT_OK(carom_world_step(world.get(), 100));
  EXPECT_OK(carom_world_finish_recording(world.get()));

  const auto replay = make(carom_replay_destroy, carom_replay_open, replay_path.c_str(), nullptr);
  const carom_world* played = carom_replay_world(replay.get());
  EXPECT_OK(carom_replay_verify(replay.get()));
  EXPECT_OK(carom_replay_seek(replay.get(), carom_replay_last_tick(replay.get()) - 1));
  EXPECT_OK(carom_replay_step(replay.get()));
  EXPECT_EQ(carom_world_hash(played), carom_world_hash(world.get()));
  EXPECT_REFUSED(carom_replay_step(replay.get()), "last tick");
  EXPECT_REFUSED(carom_world_step(const_cast<carom_world*>(played), 1), "clone");

  std::filesystem::resize_file(replay_path, std::filesystem::file_size(replay_path) - 5);
  const auto cut = make(carom_replay_destroy, carom_replay_open, replay_path.c_str(), nullptr);
  EXPECT_EQ(carom_replay_verify(cut.get()), CAROM_CHECK_FAILED);
}

// An action of one byte shoots the first disk at that speed. The first impact ends the game.
enum StateIndex : std::uint8_t { seed_at, shots_at, impacts_at };
const carom_game knock{
    .id = "knock",
    .build = "1",
    .state_count = 3,
    .start = [](void*, int64_t* state, const carom_setup* setup,
                const carom_world*) { state[seed_at] = static_cast<int64_t>(setup->seed); },
    .before_step =
        [](void*, int64_t* state, carom_world* world, const carom_seat_input* inputs, uint32_t seats) {
          for (uint32_t seat = 0; seat < seats; ++seat) {
            if (inputs[seat].action.size > 1) carom_world_reject(world, seat, "too long");
            if (inputs[seat].action.size != 1) continue;
            carom_world_set_velocity(world, 0, {inputs[seat].action.bytes[0] * unit, 0});
            ++state[shots_at];
          }
        },
    .after_step =
        [](void*, int64_t* state, const carom_world* world) {
          state[impacts_at] += std::ssize(read(carom_world_events, world));
        },
    .result = [](void*, const int64_t* state) { return state[impacts_at] > 0 ? R"("knocked")" : nullptr; }};
const carom_setup knock_setup{.scene = pair_scene, .seed = 7, .seats = 2};

TEST_F(CApi, RunsAGameAlone) {
  const auto simulation = make(carom_simulation_destroy, carom_simulation_create, &knock, &knock_setup);
  std::array<carom_seat_input, 2> inputs{};
  inputs[1].action = {1, {120}};
  EXPECT_OK(carom_simulation_step(simulation.get(), inputs.data(), 2));
  EXPECT_THAT(read(carom_world_game_state, carom_simulation_world(simulation.get())),
              testing::ElementsAre(7, 1, 1));
  EXPECT_REFUSED(carom_simulation_step(simulation.get(), inputs.data(), 1), "seats");
}

TEST_F(CApi, AnExceptionFromACallbackStaysInside) {
  carom_game game = knock;
  game.start = [](void*, int64_t*, const carom_setup*, const carom_world*) {
    throw std::logic_error("oops");
  };
  carom_simulation* simulation = nullptr;
  EXPECT_EQ(carom_simulation_create(&game, &knock_setup, &simulation), CAROM_INTERNAL_ERROR);
  EXPECT_STREQ(carom_last_error(), "oops");
}

TEST_F(CApi, TwoClientsPlayThroughAServerThatOnlyRelays) {
  const Server server = Server::start({.listen = "127.0.0.1:0", .data = folder, .log_level = "off"}).value();
  carom_client_options options = carom_client_defaults();
  options.url = server.url().c_str();
  options.room = "table";
  options.game = &knock;
  options.create = &knock_setup;
  const std::array clients{make(carom_client_destroy, carom_client_create, &options),
                           make(carom_client_destroy, carom_client_create, &options)};
  std::array<carom_client_status, 2> statuses{};
  std::vector<std::string> verdicts;
  int confirmed_impacts = 0;
  const auto play_until = [&](carom_phase phase) {
    for (int wait = 0; wait < 20'000 && std::min(statuses[0].phase, statuses[1].phase) < phase; ++wait) {
      for (const int seat : {0, 1}) EXPECT_OK(carom_client_poll(clients[seat].get(), &statuses[seat]));
      for (const carom_receipt& receipt : read(carom_client_receipts, clients[0].get())) {
        verdicts.emplace_back(receipt.rejection != nullptr ? receipt.rejection : "allowed");
      }
      for (const carom_client_event& told : read(carom_client_events, clients[1].get())) {
        confirmed_impacts += told.certainty == CAROM_CONFIRMED ? 1 : 0;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    for (const carom_client_status& status : statuses) ASSERT_EQ(status.phase, phase) << status.text;
  };

  ASSERT_NO_FATAL_FAILURE(play_until(CAROM_PLAYING));
  const std::array<uint8_t, 2> action{5, 5};
  EXPECT_OK(carom_client_act(clients[0].get(), action.data(), 2, nullptr));
  EXPECT_OK(carom_client_act(clients[0].get(), action.data(), 1, nullptr));
  ASSERT_NO_FATAL_FAILURE(play_until(CAROM_ENDED));
  EXPECT_THAT(verdicts, testing::ElementsAre("too long", "allowed"));
  EXPECT_EQ(confirmed_impacts, 1);
  EXPECT_STREQ(statuses[1].text, R"("knocked")");
  EXPECT_EQ(read(carom_client_poses, clients[1].get()).size(), 2);

  const Remote remote{server.url()};
  pull_replay(remote, latest_match(remote, "table")->id, replay_path).value();
  const auto replay = make(carom_replay_destroy, carom_replay_open, replay_path.c_str(), &knock);
  EXPECT_OK(carom_replay_seek(replay.get(), carom_replay_last_tick(replay.get())));
  for (const auto& client : clients) {
    const carom_world* world = carom_client_confirmed_world(client.get());
    EXPECT_EQ(carom_world_hash(world), carom_world_hash(carom_replay_world(replay.get())));
    EXPECT_THAT(read(carom_world_game_state, world), testing::ElementsAre(7, 1, 1));
  }
}

}  // namespace
}  // namespace carom
