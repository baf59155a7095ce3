// Whole states of a match, as they are sent, voted on and logged.
#pragma once

#include "wire/ticks.hpp"

namespace carom::netcode {

// A match keeps a state every two seconds. In a relayed one, those are the ticks that players vote on.
inline std::uint64_t checkpoint_interval(std::uint32_t tick_rate) { return 2 * std::uint64_t{tick_rate}; }
inline bool is_vote_tick(std::uint64_t tick, std::uint32_t tick_rate, const MatchSpec& spec) {
  return tick > 0 && (tick % checkpoint_interval(tick_rate) == 0 || tick == spec.ticks_max);
}

struct SavedState {
  std::uint64_t tick = 0;
  Snapshot world;  // Empty for the start of the match, which the setup gives.
  Bytes game;
};

struct Checkpoint {
  SavedState state;
  SeatTable seats;
};

struct Vote {
  static constexpr std::size_t result_bytes_max = 16'384;

  std::uint64_t tick = 0;
  std::uint64_t world_hash = 0;
  std::uint64_t game_hash = 0;
  std::optional<std::string> result;

  bool operator==(const Vote&) const = default;
};

SavedState save(const Simulation& simulation);
Vote vote_of(const Simulation& simulation);
Result<World> first_world(const GameSetup& setup);
Result<World> world_of(const GameSetup& setup, const SavedState& state);
Result<Simulation> simulation_of(const GameType& type, const GameSetup& setup, const SavedState& state);

void write(protocol::State::Builder out, const SavedState& state);
SavedState read(protocol::State::Reader in);
void write(protocol::Checkpoint::Builder out, const Checkpoint& checkpoint);
Checkpoint read(protocol::Checkpoint::Reader in, Seat seats);
void write(protocol::Vote::Builder out, const Vote& vote);
Vote read(protocol::Vote::Reader in);

}  // namespace carom::netcode
