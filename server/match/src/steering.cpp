#include "carom/match/steering.hpp"

#include "carom/scene.hpp"

namespace carom {
namespace {

constexpr std::int32_t full_push = 1'000;
constexpr std::int64_t radii_per_second_squared = 30;

std::int32_t push_at(std::span<const std::byte> bytes) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < 4; ++i) bits |= static_cast<std::uint32_t>(bytes[i]) << (8 * i);
  return std::clamp(static_cast<std::int32_t>(bits), -full_push, full_push);
}

class Steering final : public Game {
 public:
  Steering(std::vector<TimedCommand> script, Seat seats) : script_(std::move(script)), pushes_(seats) {}

  void before_step(Controls& controls) override {
    const auto due = std::ranges::equal_range(script_, controls.world().tick(), {}, &TimedCommand::tick);
    // The players may have made a command impossible, as by sinking its disk. It is then left out.
    for (const TimedCommand& timed : due) (void)controls.apply(timed.command);
    for (Seat seat = 0; seat < pushes_.size(); ++seat) {
      const SeatInput& input = controls.inputs()[seat];
      steer(controls, seat, input.held.bytes());
      if (!input.action.empty()) shoot(controls, seat, input.action);
    }
  }

  void fields(Fields& visit) override {
    for (Push& push : pushes_) visit("push", push);
  }

  // About five changes a second, leaning against the disk's motion so that it does not race away.
  void play(const World& world, Seat seat, Random& random, SeatInput& input) const override {
    if (random.below(world.tick_rate()) >= 5) return;
    const auto disk = world.disk(seat);
    if (!disk) return;
    const auto push = [&](Fixed velocity) {
      const Fixed lean = std::clamp(velocity / disk->radius / radii_per_second_squared / 4, -0.5_fx, 0.5_fx);
      return static_cast<std::int32_t>((random.between(-1_fx, 1_fx) - lean).raw / (Fixed::scale / full_push));
    };
    const std::int32_t x = push(disk->velocity.x);
    input.held = steering_input(x, push(disk->velocity.y));
  }

 private:
  using Push = std::array<std::int32_t, 2>;

  void steer(Controls& controls, Seat seat, std::span<const std::byte> held) {
    const Push push = held.size() == 8 ? Push{push_at(held), push_at(held.subspan(4))} : Push{};
    if (push == std::exchange(pushes_[seat], push)) return;
    const auto disk = controls.world().disk(seat);
    if (!disk) return;
    const Fixed full_force = disk->mass * disk->radius * radii_per_second_squared;
    const Vec force{full_force * push[0] / full_push, full_force * push[1] / full_push};
    (void)controls.apply(
        ChangeDisk{.disk = seat, .force = force});  // A disk too heavy to push is not pushed.
  }

  static void shoot(Controls& controls, Seat seat, const Input& action) {
    const auto velocity = action.as<Vec>();
    const auto applied =
        velocity ? controls.apply(ChangeDisk{.disk = seat, .velocity = velocity}) : Error{"not a velocity"};
    if (!applied) controls.reject(seat, applied.error().text());
  }

  std::vector<TimedCommand> script_;
  std::vector<Push> pushes_;
};

}  // namespace

Input steering_input(std::int32_t x, std::int32_t y) {
  std::array<std::byte, 8> bytes{};
  for (std::size_t i = 0; i < 4; ++i) {
    bytes[i] = static_cast<std::byte>(static_cast<std::uint32_t>(x) >> (8 * i));
    bytes[4 + i] = static_cast<std::byte>(static_cast<std::uint32_t>(y) >> (8 * i));
  }
  return Input::from_bytes(bytes).value();
}

GameType steering_game() {
  return {"steering", "1", {}, [](const GameSetup& setup, const World&) -> Result<std::unique_ptr<Game>> {
            auto scene = parse_scene(setup.scene);
            CAROM_TRY(scene);
            return std::unique_ptr<Game>{std::make_unique<Steering>(std::move(scene->commands), setup.seats)};
          }};
}

}  // namespace carom
