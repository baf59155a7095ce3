#include "carom/game.hpp"

#include <xxhash.h>

#include <cassert>

namespace carom {

Result<Input> Input::from_bytes(std::span<const std::byte> bytes) {
  if (bytes.size() > bytes_max) {
    return Error{"an input holds at most " + std::to_string(bytes_max) + " bytes, not " +
                 std::to_string(bytes.size())};
  }
  Input input;
  std::ranges::copy(bytes, input.bytes_.begin());
  input.size_ = static_cast<std::uint8_t>(bytes.size());
  return input;
}

std::uint64_t Random::next() {
  std::uint64_t bits = state += 0x9E37'79B9'7F4A'7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
  return bits ^ (bits >> 31);
}

std::uint64_t Random::below(std::uint64_t bound) {
  return static_cast<std::uint64_t>((UnsignedWide{next()} * bound) >> 64);
}

Fixed Random::between(Fixed low, Fixed high) {
  return Fixed::clamped(Wide{low.raw} + below(static_cast<std::uint64_t>(Wide{high.raw} - low.raw + 1)));
}

Result<> Controls::apply(const Command& command) {
  CAROM_TRY(world_.apply(command));
  commands_.push_back(command);
  return {};
}

Result<const GameType*> find_game(std::span<const GameType> types, const GameSetup& setup) {
  std::string known;
  for (const GameType& type : types) {
    if (type.id == setup.game && type.build == setup.build) return &type;
    known += (known.empty() ? "\"" : ", \"") + type.id + "\" build \"" + type.build + '"';
  }
  return Error{"the match plays \"" + setup.game + "\" build \"" + setup.build + "\", but this program has " +
               (known.empty() ? "no game" : known)};
}

Result<Simulation> Simulation::create(const GameType& type, const GameSetup& setup, World world) {
  CAROM_TRY(find_game({&type, 1}, setup));
  const Seat least = std::max<Seat>(type.seats_min, 1);
  const Seat most = std::min(type.seats_max, seats_max);
  if (setup.seats < least || setup.seats > most) {
    const std::string range = (least == most ? "" : std::to_string(least) + " to ") + std::to_string(most);
    return Error{'"' + type.id + "\" is for " + range + ", not " + std::to_string(setup.seats), "seats"};
  }
  auto game = type.create(setup, world);
  CAROM_TRY(game);
  Simulation simulation;
  simulation.controls_.world_ = std::move(world);
  simulation.game_ = std::move(*game);
  simulation.save_game();
  return simulation;
}

void Simulation::step(std::span<const SeatInput> inputs) {
  controls_.commands_.clear();
  controls_.rejections_.clear();
  if (game_->result()) return controls_.world_.step();
  controls_.inputs_ = inputs;
  game_->before_step(controls_);
  controls_.world_.step();
  game_->after_step(world());
  save_game();
}

std::vector<NamedValue> Simulation::game_values() const {
  std::vector<NamedValue> values;
  Fields fields = Fields::listing_to(values);
  game_->fields(fields);
  return values;
}

std::uint64_t Simulation::game_hash() const { return hash_game_state(game_state_); }

void Simulation::copy_from(const Simulation& other) {
  [[maybe_unused]] const bool loaded = load_game(other.game_state_);
  assert(loaded && "a game must load what it saved");
  game_state_ = other.game_state_;
  controls_.world_ = other.world();
}

Result<> Simulation::restore(const World& world, std::span<const std::byte> game_state) {
  if (!load_game(game_state)) {
    load_game(game_state_);
    return Error{"the saved state does not fit this game's fields"};
  }
  save_game();
  controls_.world_ = world;
  return {};
}

void Simulation::save_game() {
  game_state_.clear();
  Fields fields = Fields::saving_to(game_state_);
  game_->fields(fields);
}

bool Simulation::load_game(std::span<const std::byte> state) {
  Fields fields = Fields::loading_from(state);
  game_->fields(fields);
  return fields.complete();
}

std::uint64_t hash_game_state(std::span<const std::byte> game_state) {
  return game_state.empty() ? 0 : XXH3_64bits(game_state.data(), game_state.size());
}

std::optional<Difference> first_difference(const Simulation& first, const Simulation& second) {
  if (!std::ranges::equal(first.game_state(), second.game_state())) {
    const auto ours = first.game_values();
    const auto theirs = second.game_values();
    // Sizes and presence are listed before contents, so the lists agree in their names up to this point.
    const auto [a, b] = std::ranges::mismatch(ours, theirs, {}, &NamedValue::value, &NamedValue::value);
    if (a != ours.end() && b != theirs.end()) return Difference{{}, "game." + a->name, a->value, b->value};
    return Difference{
        {}, "game", std::to_string(ours.size()) + " values", std::to_string(theirs.size()) + " values"};
  }
  return first_difference(first.world(), second.world());
}

}  // namespace carom
