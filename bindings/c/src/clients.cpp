#include "carom/games/stock.hpp"
#include "carom/service/network_client.hpp"
#include "handles.hpp"

using namespace carom;
using namespace carom::c;

static_assert(CAROM_FAILED == static_cast<int>(ClientPhase::failed));
static_assert(CAROM_CANCELLED == static_cast<int>(Certainty::cancelled));

struct carom_client {
  NetworkClient network;
  std::optional<DiskNames> names;  // Once the server has sent the scene.
  std::string text;
  mutable carom_world shown;
  mutable carom_world confirmed;
  mutable std::vector<DrawnDisk> drawn;

  const carom_world* lend(carom_world& world, const Simulation* simulation) const {
    if (simulation == nullptr || !names) return nullptr;
    world.view(simulation->world(), *names, simulation);
    return &world;
  }
};

namespace {

JoinOptions join_options_from_c(const carom_client_options& options) {
  JoinOptions join{.remote = {required(options.url, "url"), text_or_empty(options.token),
                              text_or_empty(options.authorities_file)},
                   .room = required(options.room, "room")};
  join.client.games = options.game != nullptr ? std::vector{game_from_c(*options.game)} : stock_games();
  join.client.spectate = options.spectate != 0;
  if (options.seat >= 0) join.client.seat = options.seat;
  join.client.prediction_ticks_max = options.prediction_ticks_max;
  join.client.input_delay_ticks_min = options.input_delay_ticks_min;
  if (options.create != nullptr) {
    const GameSetup setup = setup_from_c(join.client.games.front(), *options.create);
    join.create = RoomSpec{.game = setup.game,
                           .build = setup.build,
                           .scene = setup.scene,
                           .options = setup.options,
                           .players = setup.seats,
                           .ticks = options.ticks_max,
                           .seed = setup.seed};
  }
  return join;
}

carom_client_status status_of(carom_client& handle) {
  const Client& client = handle.network.client();
  const ClientStats stats = client.stats();
  const std::optional<Error> error = handle.network.error();
  if (client.outcome()) handle.text = client.outcome()->text;
  if (error) handle.text = error->text();
  return {.phase = static_cast<std::uint32_t>(error ? ClientPhase::failed : client.phase()),
          .seat = client.seat() ? static_cast<std::int32_t>(*client.seat()) : -1,
          .round_trip_microseconds = static_cast<std::uint64_t>(stats.round_trip.count()),
          .jitter_microseconds = static_cast<std::uint64_t>(stats.jitter.count()),
          .input_delay_ticks = stats.input_delay_ticks,
          .rollbacks = stats.rollbacks,
          .desyncs = stats.desyncs,
          .loss = stats.loss,
          .text = handle.text.c_str()};
}

}  // namespace

carom_client_options carom_client_defaults() {
  return {.seat = -1, .prediction_ticks_max = ClientOptions{}.prediction_ticks_max};
}

carom_status carom_client_create(const carom_client_options* options, carom_client** client) {
  return create(client, [&] {
    return carom_client{checked(NetworkClient::join(join_options_from_c(*required(options, "options"))))};
  });
}

void carom_client_destroy(carom_client* client) { delete client; }

carom_status carom_client_poll(carom_client* client, carom_client_status* status) {
  return guarded([&] {
    required(client, "client")->network.poll();
    const MatchSpec* spec = client->network.client().spec();
    if (spec != nullptr && !client->names) client->names = names_in(spec->setup);
    if (status != nullptr) *status = status_of(*client);
  });
}

carom_status carom_client_hold(carom_client* client, const uint8_t* input, size_t size) {
  return guarded([&] { required(client, "client")->network.client().hold(input_of(input, size)); });
}

carom_status carom_client_act(carom_client* client, const uint8_t* input, size_t size, uint32_t* action) {
  return guarded([&] {
    const std::uint32_t id = checked(required(client, "client")->network.client().act(input_of(input, size)));
    if (action != nullptr) *action = id;
  });
}

carom_status carom_client_leave(carom_client* client) {
  return guarded([&] { required(client, "client")->network.leave(); });
}

const carom_world* carom_client_shown_world(const carom_client* client) {
  return client == nullptr ? nullptr : client->lend(client->shown, client->network.client().shown());
}

const carom_world* carom_client_confirmed_world(const carom_client* client) {
  return client == nullptr ? nullptr : client->lend(client->confirmed, client->network.client().confirmed());
}

carom_status carom_client_poses(const carom_client* client, carom_pose* items, size_t capacity,
                                size_t* count) {
  return guarded([&] {
    required(client, "client");
    client->network.client().drawn_disks(client->drawn);
    fill(client->drawn, items, capacity, count, [](const DrawnDisk& disk) {
      return carom_pose{disk.x, disk.y, disk.angle, disk.radius, disk.tag, disk.id};
    });
  });
}

carom_status carom_client_events(const carom_client* client, carom_client_event* items, size_t capacity,
                                 size_t* count) {
  return guarded([&] {
    fill(required(client, "client")->network.client().events(), items, capacity, count,
         [](const TickEvent& told) {
           return carom_client_event{event_to_c(told.event), told.tick,
                                     static_cast<std::uint32_t>(told.certainty), told.first_report};
         });
  });
}

carom_status carom_client_receipts(const carom_client* client, carom_receipt* items, size_t capacity,
                                   size_t* count) {
  return guarded([&] {
    fill(required(client, "client")->network.client().receipts(), items, capacity, count,
         [](const ActionReceipt& receipt) {
           return carom_receipt{receipt.tick, receipt.rejection ? receipt.rejection->c_str() : nullptr,
                                receipt.id};
         });
  });
}
