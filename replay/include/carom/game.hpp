// The user's game: it turns the players' inputs into commands, and the physics events into its own state.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "carom/packing.hpp"
#include "carom/world.hpp"

namespace carom {

using Seat = std::uint32_t;  // From 0.
inline constexpr Seat seats_max = 64;

// A few bytes from a player. They come from the network, so a game must cope with any.
class Input {
 public:
  static constexpr std::size_t bytes_max = 63;

  static Result<Input> from_bytes(std::span<const std::byte> bytes);
  // Packs anything that Fields takes. Throws if that needs more than bytes_max; a number needs 1 to 10.
  template <class T>
  static Input of(const T& value) {
    return from_bytes(pack(value)).value();
  }
  // Absent if the input is empty or is not a T.
  template <class T>
  [[nodiscard]] std::optional<T> as() const {
    return unpack<T>(bytes());
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  bool operator==(const Input&) const = default;

 private:
  std::array<std::byte, bytes_max> bytes_{};
  std::uint8_t size_ = 0;
};

// What one seat does in one tick.
struct SeatInput {
  bool present = false;  // Whether a player is connected to it.
  Input held;            // Stays in force until it is changed, like a joystick. Empty while absent.
  Input action;          // Happens in this tick alone, like a shot. Empty for none.

  bool operator==(const SeatInput&) const = default;
};

// A seeded generator that gives the same numbers everywhere (SplitMix64). It can be a field of a game.
struct Random {
  std::uint64_t state = 0;

  std::uint64_t next();
  std::uint64_t below(std::uint64_t bound);  // From 0 to bound - 1.
  Fixed between(Fixed low, Fixed high);      // Both included.
  bool chance(Fixed probability) { return below(Fixed::scale) < static_cast<std::uint64_t>(probability.raw); }

  static void fields(auto& self, auto&& visit) { CAROM_FIELD(state); }
};

struct Rejection {
  Seat seat = 0;
  std::string reason;
};

// What a game may see and do before a step.
class Controls {
 public:
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] std::span<const SeatInput> inputs() const { return inputs_; }  // By seat.

  // Changes the world at once, and records the command for the replay.
  Result<> apply(const Command& command);
  // Tells the seat's player that this tick's action was not allowed.
  void reject(Seat seat, std::string reason) { rejections_.push_back({seat, std::move(reason)}); }

 private:
  friend class Simulation;

  World world_;
  std::span<const SeatInput> inputs_;
  std::vector<Command> commands_;
  std::vector<Rejection> rejections_;
};

// A tick is before_step(), World::step(), after_step(). It may be run more than once, and on many machines,
// so it must depend on nothing but the inputs, the world, the setup and what fields() lists.
class Game {
 public:
  virtual ~Game() = default;

  virtual void before_step(Controls& controls) = 0;
  // Reads world.events(). To answer one with a command, note it in a field for the next before_step().
  virtual void after_step(const World& /*world*/) {}
  // Shows `visit` every member that changes. Those are saved, hashed and rolled back with the world.
  virtual void fields(Fields& /*visit*/) {}

  // Ends the match once it has a value, which goes to the backend and into the replay. JSON by custom.
  [[nodiscard]] virtual std::optional<std::string> result() const { return std::nullopt; }
  // Whether only a new input can change the game. While the world is also at rest, the clock stops.
  [[nodiscard]] virtual bool waiting() const { return false; }

  // A scripted player, for bots, simulated networks and `check`. `input` arrives as the seat last left it,
  // without an action.
  virtual void play(const World& /*world*/, Seat /*seat*/, Random& /*random*/, SeatInput& /*input*/) const {}
  // A property of the game's own for `check`: says what is wrong, if anything is.
  [[nodiscard]] virtual std::optional<std::string> violation(const World& /*world*/) const {
    return std::nullopt;
  }
};

// All that two machines must share to begin the same match.
struct GameSetup {
  std::string game;   // GameType::id.
  std::string build;  // GameType::build.
  Seat seats = 2;
  std::uint64_t seed = 0;
  std::string scene;    // The text of a scene file. Its commands are played only by a game that chooses to.
  std::string options;  // The game's own.

  bool operator==(const GameSetup&) const = default;
};

struct GameType {
  using Factory = std::function<Result<std::unique_ptr<Game>>(const GameSetup& setup, const World& world)>;

  std::string id;
  std::string build;  // Change it with any change of behaviour: different builds refuse to play together.
  std::string scene;  // If not empty, the only scene that the game is played on.
  Factory create;     // Given the world at tick 0. May refuse the setup.
  Seat seats_min = 1;
  Seat seats_max = carom::seats_max;
};

// A GameType for a class whose constructor takes a GameSetup, or nothing.
template <std::derived_from<Game> G>
GameType game_type(std::string id, std::string build, std::string scene = {}) {
  return {std::move(id), std::move(build), std::move(scene),
          [](const GameSetup& setup, const World&) -> Result<std::unique_ptr<Game>> {
            if constexpr (std::constructible_from<G, const GameSetup&>) {
              return std::unique_ptr<Game>{std::make_unique<G>(setup)};
            } else {
              return std::unique_ptr<Game>{std::make_unique<G>()};
            }
          }};
}

// The type with the setup's id and build. The error names what was wanted and what there is.
Result<const GameType*> find_game(std::span<const GameType> types, const GameSetup& setup);

// A world and its game, stepped, saved and hashed as one.
class Simulation {
 public:
  // `world` is the setup's scene at tick 0.
  static Result<Simulation> create(const GameType& type, const GameSetup& setup, World world);

  // Takes one input per seat. Once the game has a result it is no longer called, and only the world moves.
  void step(std::span<const SeatInput> inputs);
  // What the game did in the last step.
  [[nodiscard]] std::span<const Command> commands() const { return controls_.commands_; }
  [[nodiscard]] std::span<const Rejection> rejections() const { return controls_.rejections_; }

  [[nodiscard]] const World& world() const { return controls_.world_; }
  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] std::uint64_t tick() const { return world().tick(); }
  [[nodiscard]] bool waiting() const { return game_->waiting() && !game_->result() && world().at_rest(); }

  [[nodiscard]] std::span<const std::byte> game_state() const { return game_state_; }
  [[nodiscard]] std::vector<NamedValue> game_values() const;
  [[nodiscard]] std::uint64_t game_hash() const;

  // Rolls back or forward to another simulation of the same setup, reusing this one's memory.
  void copy_from(const Simulation& other);
  Result<> restore(const World& world, std::span<const std::byte> game_state);

 private:
  Simulation() = default;
  void save_game();
  bool load_game(std::span<const std::byte> state);

  Controls controls_;
  std::unique_ptr<Game> game_;
  Bytes game_state_;
};

// Simulation::game_hash() of a saved state.
std::uint64_t hash_game_state(std::span<const std::byte> game_state);

// The first value that differs: the game's, as "game.NAME", and then the world's.
std::optional<Difference> first_difference(const Simulation& first, const Simulation& second);

}  // namespace carom
