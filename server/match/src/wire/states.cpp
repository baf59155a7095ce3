#include "wire/states.hpp"

#include "carom/player.hpp"

namespace carom::netcode {

SavedState save(const Simulation& simulation) {
  const ByteView game = simulation.game_state();
  SavedState state{simulation.tick(), simulation.world().snapshot(), {game.begin(), game.end()}};
  state.world.shrink_to_fit();
  return state;
}

Vote vote_of(const Simulation& simulation) {
  return {simulation.tick(), simulation.world().hash(), simulation.game_hash(), simulation.game().result()};
}

Result<World> first_world(const GameSetup& setup) {
  const auto scene = parse_scene(setup.scene);
  CAROM_TRY(scene);
  return World::create(scene->world);
}

Result<World> world_of(const GameSetup& setup, const SavedState& state) {
  auto world = state.world.empty() ? first_world(setup) : World::from_snapshot(state.world);
  if (world && world->tick() != state.tick) return Error{"a state is not of the tick that it claims"};
  return world;
}

Result<Simulation> simulation_of(const GameType& type, const GameSetup& setup, const SavedState& state) {
  auto simulation = start_simulation(type, setup);
  if (!simulation || state.tick == 0) return simulation;
  const auto world = world_of(setup, state);
  CAROM_TRY(world);
  CAROM_TRY(simulation->restore(*world, state.game));
  return simulation;
}

void write(protocol::State::Builder out, const SavedState& state) {
  out.setTick(state.tick);
  out.setWorld(data_of(state.world));
  out.setGame(data_of(state.game));
}

SavedState read(protocol::State::Reader in) {
  return {in.getTick(), copy_of(in.getWorld()), copy_of(in.getGame())};
}

void write(protocol::Checkpoint::Builder out, const Checkpoint& checkpoint) {
  write(out.initState(), checkpoint.state);
  auto seats = out.initSeats(static_cast<unsigned>(checkpoint.seats.inputs.size()));
  for (Seat seat = 0; seat < seats.size(); ++seat) {
    seats[seat].setPresent(checkpoint.seats.inputs[seat].present);
    seats[seat].setHeld(data_of(checkpoint.seats.inputs[seat].held.bytes()));
    seats[seat].setSequence(checkpoint.seats.sequences[seat]);
  }
}

Checkpoint read(protocol::Checkpoint::Reader in, Seat seats) {
  const auto entries = in.getSeats();
  expect(entries.size() == seats, "a checkpoint has the wrong number of seats");
  Checkpoint checkpoint{read(in.getState()), SeatTable{seats}};
  for (Seat seat = 0; seat < seats; ++seat) {
    checkpoint.seats.inputs[seat] = {entries[seat].getPresent(), read_input(entries[seat].getHeld())};
    checkpoint.seats.sequences[seat] = entries[seat].getSequence();
  }
  return checkpoint;
}

void write(protocol::Vote::Builder out, const Vote& vote) {
  out.setTick(vote.tick);
  out.setWorldHash(vote.world_hash);
  out.setGameHash(vote.game_hash);
  out.setOver(vote.result.has_value());
  if (vote.result) out.setResult(*vote.result);
}

Vote read(protocol::Vote::Reader in) {
  expect(in.getResult().size() <= Vote::result_bytes_max, "a result is too long");
  return {in.getTick(), in.getWorldHash(), in.getGameHash(),
          in.getOver() ? std::optional{copy_of(in.getResult())} : std::nullopt};
}

}  // namespace carom::netcode
