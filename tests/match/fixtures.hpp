// A game made to be tested on, and short ways to set a match up.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "carom/match/self_check.hpp"
#include "carom/match/simulated_match.hpp"
#include "carom/player.hpp"

namespace carom::fixtures {

using namespace std::chrono_literals;
using testing::HasSubstr;

inline std::string box_scene(std::uint32_t tick_rate = 60) {
  return R"({"tick_rate": )" + std::to_string(tick_rate) + R"(, "deceleration": 12,
    "disks": [{"position": [2, 2], "radius": 1}, {"position": [8, 2], "radius": 1},
              {"position": [2, 8], "radius": 1}, {"position": [8, 8], "radius": 1}],
    "walls": [{"points": [[0, 0], [10, 0], [10, 10], [0, 10]], "closed": true}]})";
}

// Inputs are numbers. A new held one flings the seat's disk; an action adds a disk or removes the last one
// added, and a negative action is rejected. Every input and presence leaves its mark on the state.
class Churn : public Game {
 public:
  explicit Churn(const GameSetup& setup) : held_(setup.seats), random_{setup.seed} {
    if (!setup.options.empty()) actions_to_win_ = std::stoul(setup.options);
  }

  void before_step(Controls& controls) override {
    for (Seat seat = 0; seat < held_.size(); ++seat) {
      const SeatInput& input = controls.inputs()[seat];
      const int held = input.present ? input.held.as<int>().value_or(0) : -1;
      if (std::exchange(held_[seat], held) != held && held > 0) {
        (void)controls.apply(ChangeDisk{.disk = seat % 4, .velocity = any_velocity()});
      }
      if (input.action.as<int>() >= 0) {
        spawn_or_remove(controls);
      } else if (!input.action.empty()) {
        controls.reject(seat, "negative");
      }
    }
  }

  void after_step(const World& world) override { impacts_ += world.events().size(); }

  void fields(Fields& visit) override {
    for (int& held : held_) visit("held", held);
    visit("random", random_), visit("spawned", spawned_), visit("actions", actions_),
        visit("impacts", impacts_);
  }

  [[nodiscard]] std::optional<std::string> result() const override {
    return actions_ >= actions_to_win_ ? std::optional<std::string>{"done"} : std::nullopt;
  }
  [[nodiscard]] bool waiting() const override { return true; }

  void play(const World& world, Seat /*seat*/, Random& random, SeatInput& input) const override {
    const auto any = [&] { return Input::of(1 + static_cast<int>(random.below(1000))); };
    // For some seeds the players are slow enough for the world to come to rest between their inputs.
    const std::uint64_t odds = world.at_rest() ? 1 : world.tick_rate() * (random_.state % 4 == 0 ? 20 : 1);
    if (random.below(odds) < 4) input.held = any();
    if (random.below(odds) < 1) input.action = any();
  }

 protected:
  std::uint64_t impacts_ = 0;

 private:
  Vec any_velocity() { return {random_.between(-9_fx, 9_fx), random_.between(-9_fx, 9_fx)}; }

  void spawn_or_remove(Controls& controls) {
    ++actions_;
    if (spawned_) return controls.apply(RemoveDisk{*std::exchange(spawned_, std::nullopt)}).value();
    spawned_ = controls.world().next_disk_id();
    controls.apply(AddDisk{{.position = {5_fx, 5_fx}, .velocity = any_velocity(), .radius = 0.5_fx}}).value();
  }

  std::vector<int> held_;
  Random random_;
  std::optional<DiskId> spawned_;
  std::uint64_t actions_ = 0;
  std::uint64_t actions_to_win_ = UINT64_MAX;
};

inline GameType churn(std::uint32_t tick_rate = 60) {
  return game_type<Churn>("churn", "1", box_scene(tick_rate));
}

inline constexpr Link lossy{.round_trip = 100ms, .jitter = 20ms, .loss = 0.05_fx, .duplication = 0.05_fx};
inline constexpr Link clean{.round_trip = 60ms};

inline MatchSpec churn_spec(Seat seats, std::uint64_t ticks_max) {
  return {.id = "test", .setup = setup_for(churn(), seats, 1), .ticks_max = ticks_max};
}

inline SimulatedMatch hosted(const MatchSpec& spec, const MatchLimits& limits = {}) {
  return SimulatedMatch::create(spec, {churn()}, 1, limits).value();
}

inline SimulatedMatch relayed(const MatchSpec& spec) { return SimulatedMatch::create(spec, {}, 1).value(); }

inline SimulatedPlayer& join(SimulatedMatch& match, const Link& link = clean, ClientOptions options = {}) {
  if (options.games.empty()) options.games = {churn()};
  return match.add_player(std::move(options), link);
}

inline std::string problem(const Result<>& result) { return result ? "" : result.error().text(); }

// Runs on to the end, and says what went wrong.
inline std::string finish(SimulatedMatch& match, const GameType& game = churn()) {
  match.run_to_end(120s);
  return problem(match.check_agreement(game));
}

inline std::string refusal(const SimulatedPlayer& player) {
  return player.client.error() ? player.client.error()->text() : "";
}

// One seat's inputs, by tick, as the replay has them.
inline std::vector<SeatInput> recorded_inputs(const SimulatedMatch& match, Seat seat) {
  const Replay replay = match.replay().value();
  std::vector<SeatInput> inputs;
  for (TickReader reader{replay, replay.keyframes().front()}; !reader.at_end();) {
    reader.next().value();
    inputs.push_back(reader.record().inputs[seat]);
  }
  return inputs;
}

}  // namespace carom::fixtures
