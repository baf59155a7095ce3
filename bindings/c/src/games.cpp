#include <cstring>

#include "carom/player.hpp"
#include "handles.hpp"

namespace carom::c {
namespace {

static_assert(CAROM_INPUT_BYTES_MAX == Input::bytes_max);

carom_input input_to_c(const Input& input) {
  carom_input copy{.size = static_cast<std::uint8_t>(input.bytes().size())};
  std::memcpy(copy.bytes, input.bytes().data(), copy.size);
  return copy;
}

class CallbackGame : public Game {
 public:
  CallbackGame(const carom_game& callbacks, const GameSetup& setup, const World& world)
      : callbacks_(callbacks), names_(names_in(setup)), state_(callbacks.state_count) {
    const carom_setup shared{setup.scene.c_str(), setup.options.c_str(), setup.seed, setup.seats};
    if (callbacks_.start != nullptr) callbacks_.start(callbacks_.user, state_.data(), &shared, lend(world));
  }

  [[nodiscard]] std::span<const std::int64_t> state() const { return state_; }

  void before_step(Controls& controls) override {
    inputs_.clear();
    for (const SeatInput& input : controls.inputs()) {
      inputs_.push_back({input_to_c(input.held), input_to_c(input.action), input.present});
    }
    callbacks_.before_step(callbacks_.user, state_.data(), lend(controls.world(), &controls), inputs_.data(),
                           static_cast<std::uint32_t>(inputs_.size()));
  }

  void after_step(const World& world) override {
    if (callbacks_.after_step != nullptr) callbacks_.after_step(callbacks_.user, state_.data(), lend(world));
  }

  void fields(Fields& visit) override {
    visit("state", state_);
    state_.resize(callbacks_.state_count);  // Whatever a file or a peer claimed.
  }

  [[nodiscard]] std::optional<std::string> result() const override {
    const char* text =
        callbacks_.result != nullptr ? callbacks_.result(callbacks_.user, state_.data()) : nullptr;
    return text != nullptr ? std::optional<std::string>{text} : std::nullopt;
  }

  [[nodiscard]] bool waiting() const override {
    return callbacks_.waiting != nullptr && callbacks_.waiting(callbacks_.user, state_.data()) != 0;
  }

 private:
  carom_world* lend(const World& world, Controls* controls = nullptr) {
    lent_.view(world, names_);
    lent_.controls = controls;
    return &lent_;
  }

  carom_game callbacks_;
  DiskNames names_;
  std::vector<std::int64_t> state_;
  std::vector<carom_seat_input> inputs_;
  carom_world lent_;
};

}  // namespace

GameType game_from_c(const carom_game& game) {
  required(game.before_step, "game.before_step");
  if (game.state_count > 65'536) throw Failure{CAROM_BAD_INPUT, "game.state_count: must be at most 65536"};
  return {.id = required(game.id, "game.id"),
          .build = required(game.build, "game.build"),
          .create = [game](const GameSetup& setup, const World& world) -> Result<std::unique_ptr<Game>> {
            return std::unique_ptr<Game>{std::make_unique<CallbackGame>(game, setup, world)};
          }};
}

GameSetup setup_from_c(const GameType& type, const carom_setup& setup) {
  return {type.id,
          type.build,
          setup.seats,
          setup.seed,
          required(setup.scene, "setup.scene"),
          text_or_empty(setup.options)};
}

DiskNames names_in(const GameSetup& setup) {
  const Result<Scene> scene = parse_scene(setup.scene);
  return scene ? scene->names : DiskNames{};
}

}  // namespace carom::c

using namespace carom;
using namespace carom::c;

struct carom_simulation {
  Simulation simulation;
  DiskNames names;
  std::vector<SeatInput> inputs;
  mutable carom_world world;
};

carom_status carom_world_reject(carom_world* world, uint32_t seat, const char* reason) {
  return guarded([&] {
    Controls* controls = required(world, "world")->controls;
    if (controls == nullptr) throw Failure{CAROM_BAD_INPUT, "only before_step can reject an action"};
    if (seat >= controls->inputs().size())
      throw Failure{CAROM_BAD_INPUT, "there is no seat " + std::to_string(seat)};
    controls->reject(seat, required(reason, "reason"));
  });
}

carom_status carom_world_game_state(const carom_world* world, int64_t* items, size_t capacity,
                                    size_t* count) {
  return guarded([&] {
    const Simulation* simulation = required(world, "world")->simulation;
    const auto* game =
        simulation != nullptr ? dynamic_cast<const CallbackGame*>(&simulation->game()) : nullptr;
    if (game == nullptr) throw Failure{CAROM_BAD_INPUT, "world: no carom_game drives it"};
    fill(game->state(), items, capacity, count, std::identity{});
  });
}

carom_status carom_simulation_create(const carom_game* game, const carom_setup* setup,
                                     carom_simulation** simulation) {
  return create(simulation, [&] {
    const GameType type = game_from_c(*required(game, "game"));
    const GameSetup shared = setup_from_c(type, *required(setup, "setup"));
    return carom_simulation{checked(start_simulation(type, shared)), names_in(shared),
                            std::vector<SeatInput>(shared.seats)};
  });
}

void carom_simulation_destroy(carom_simulation* simulation) { delete simulation; }

carom_status carom_simulation_step(carom_simulation* simulation, const carom_seat_input* inputs,
                                   uint32_t seats) {
  return guarded([&] {
    std::vector<SeatInput>& own = required(simulation, "simulation")->inputs;
    if (seats != own.size()) throw Failure{CAROM_BAD_INPUT, "seats: must be " + std::to_string(own.size())};
    std::ranges::transform(std::span{required(inputs, "inputs"), seats}, own.begin(),
                           [](const carom_seat_input& seat) {
                             return SeatInput{seat.present != 0, input_of(seat.held.bytes, seat.held.size),
                                              input_of(seat.action.bytes, seat.action.size)};
                           });
    simulation->simulation.step(own);
  });
}

const carom_world* carom_simulation_world(const carom_simulation* simulation) {
  return read_or_zero(simulation, [](const carom_simulation& handle) {
    handle.world.view(handle.simulation.world(), handle.names, &handle.simulation);
    return &handle.world;
  });
}
