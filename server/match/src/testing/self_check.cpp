#include "carom/match/self_check.hpp"

#include "carom/player.hpp"

namespace carom {
namespace {

void play_all_seats(const Simulation& simulation, Random& random, std::span<SeatInput> inputs) {
  for (Seat seat = 0; seat < inputs.size(); ++seat) {
    inputs[seat] = {true, inputs[seat].held};
    simulation.game().play(simulation.world(), seat, random, inputs[seat]);
  }
}

std::optional<Difference> differing_state(const Simulation& first, const Simulation& second) {
  if (first.world().hash() != second.world().hash() || first.game_hash() != second.game_hash()) {
    return first_difference(first, second).value_or(Difference{{}, "the hash", "one value", "another"});
  }
  const auto results = std::pair{first.game().result(), second.game().result()};
  if (results.first == results.second) return std::nullopt;
  return Difference{{}, "the result", results.first.value_or("absent"), results.second.value_or("absent")};
}

Result<> expect_same(const Simulation& straight, const Simulation& other, const char* how) {
  const auto difference = differing_state(straight, other);
  if (!difference) return {};
  const std::string disk = difference->disk ? " of disk " + std::to_string(*difference->disk) : "";
  return Error{difference->field + disk + " is " + difference->first + ", but " + difference->second + ' ' +
                   how + "; it depends on something that fields() does not list",
               "tick " + std::to_string(straight.tick() - 1)};
}

}  // namespace

Result<SelfCheck> SelfCheck::create(GameType type, GameSetup setup) {
  auto straight = start_simulation(type, setup);
  CAROM_TRY(straight);
  auto rolled_back = Simulation::create(type, setup, straight->world());
  CAROM_TRY(rolled_back);
  return SelfCheck{std::move(type), std::move(setup), std::move(*straight), std::move(*rolled_back)};
}

SelfCheck::SelfCheck(GameType type, GameSetup setup, Simulation straight, Simulation rolled_back)
    : type_(std::move(type)),
      setup_(std::move(setup)),
      first_world_(straight.world()),
      straight_(std::move(straight)),
      rolled_back_(std::move(rolled_back)) {}

Result<> SelfCheck::step(std::span<const SeatInput> inputs) {
  if (inputs.size() != setup_.seats) return Error{"there must be one input for each seat"};
  auto loaded = Simulation::create(type_, setup_, first_world_);
  CAROM_TRY(loaded);
  CAROM_TRY(loaded->restore(straight_.world(), straight_.game_state()));

  std::vector<SeatInput> guess{inputs.begin(), inputs.end()};
  play_all_seats(rolled_back_, guesses_, guess);
  rolled_back_.step(guess);
  CAROM_TRY(rolled_back_.restore(straight_.world(), straight_.game_state()));

  for (Simulation* simulation : {&straight_, &*loaded, &rolled_back_}) simulation->step(inputs);
  CAROM_TRY(expect_same(straight_, *loaded, "in a game loaded from the tick before"));
  return expect_same(straight_, rolled_back_, "after a rollback");
}

GameSetup setup_for(const GameType& type, Seat seats, std::uint64_t seed) {
  return {.game = type.id, .build = type.build, .seats = seats, .seed = seed, .scene = type.scene};
}

Result<> self_check(const GameType& type, const GameSetup& setup, std::uint64_t ticks) {
  auto check = SelfCheck::create(type, setup);
  CAROM_TRY(check);
  const Simulation& simulation = check->simulation();
  Random random{~setup.seed};
  std::vector<SeatInput> inputs(setup.seats);
  while (simulation.tick() < ticks && !simulation.game().result()) {
    play_all_seats(simulation, random, inputs);
    CAROM_TRY(check->step(inputs));
  }
  return {};
}

}  // namespace carom
