#include "carom/games/football.hpp"

#include <charconv>

#include "carom/trig.hpp"

namespace carom {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> football_pitch{{
#include "football_pitch.inc"
}};

constexpr Fixed goal_line = 30_fx;
constexpr Vec pitch_corner{33_fx, 18_fx};
constexpr DiskDef player_disk{.radius = 1_fx, .mass = 4_fx, .damping = 2.5_fx};
constexpr Fixed running_force = 110_fx;  // Against that damping, 11 metres a second.
constexpr Fixed kick_reach = 2_fx;       // Between centres.
constexpr Fixed kick_impulse = 20_fx;
constexpr std::uint32_t kick_pause_ticks = 15;

Fixed attack_direction(Seat seat) { return seat % 2 == 0 ? 1_fx : -1_fx; }

// Rows of three, back from the centre line.
Vec home_of(Seat seat) {
  constexpr std::array lanes{0_fx, 9_fx, -9_fx};
  const Seat rank = seat / 2;
  return {-attack_direction(seat) * (7_fx + 6_fx * (rank / 3)), lanes.at(rank % 3)};
}

Result<std::uint32_t> match_seconds(const std::string& options) {
  if (options.empty()) return 180;
  std::uint32_t seconds = 0;
  const char* const end = options.data() + options.size();
  if (std::from_chars(options.data(), end, seconds).ptr == end && seconds >= 1 && seconds <= 86'400)
    return seconds;
  return Error{"must be the match's length, from 1 to 86400 seconds", "options"};
}

void move_player(Controls& controls, Football::Player& player, Football::Stick stick) {
  const auto body = controls.world().disk(*player.disk);
  if (!body) return;
  const Vec lean{Fixed::from_int(std::clamp(stick.x, -100, 100)),
                 Fixed::from_int(std::clamp(stick.y, -100, 100))};
  const Vec force = lean * running_force / std::max(length(lean), 100_fx);
  if (force != body->force) (void)controls.apply(ChangeDisk{.disk = body->id, .force = force});

  if (player.kick_wait_ticks > 0) --player.kick_wait_ticks;
  if (!stick.kick || player.kick_wait_ticks > 0) return;
  const Vec toward = controls.world().disk(Football::ball)->position - body->position;
  const Fixed distance = length(toward);
  if (distance > kick_reach || distance == 0_fx) return;
  if (controls.apply(ChangeDisk{.disk = Football::ball, .impulse = toward * (kick_impulse / distance)})) {
    player.kick_wait_ticks = kick_pause_ticks;
  }
}

}  // namespace

GameType Football::type() {
  return {"football",
          "1",
          std::string{football_pitch[0].second},
          [](const GameSetup& setup, const World& world) -> Result<std::unique_ptr<Game>> {
            if (!world.disk(ball)) return Error{"football needs a ball", "scene"};
            const auto seconds = match_seconds(setup.options);
            CAROM_TRY(seconds);
            return std::unique_ptr<Game>{std::make_unique<Football>(setup, *seconds * world.tick_rate())};
          },
          1,
          players_max};
}

Football::Football(const GameSetup& setup, std::uint32_t ticks)
    : players_(setup.seats), ticks_left_(ticks), random_{setup.seed} {}

void Football::before_step(Controls& controls) {
  if (std::exchange(kick_off_due_, false)) kick_off(controls);
  for (Seat seat = 0; seat < players_.size(); ++seat) {
    const SeatInput& input = controls.inputs()[seat];
    follow_presence(controls, seat);
    if (players_[seat].disk) move_player(controls, players_[seat], input.held.as<Stick>().value_or(Stick{}));
    if (!input.action.empty()) controls.reject(seat, "football has no actions");
  }
}

void Football::kick_off(Controls& controls) {
  (void)controls.apply(ChangeDisk{.disk = ball, .position = Vec{0_fx, random_.between(-3_fx, 3_fx)}});
  for (Seat seat = 0; seat < players_.size(); ++seat) {
    if (const auto disk = players_[seat].disk)
      (void)controls.apply(ChangeDisk{.disk = *disk, .position = home_of(seat)});
  }
}

void Football::follow_presence(Controls& controls, Seat seat) {
  Player& player = players_[seat];
  if (controls.inputs()[seat].present == player.disk.has_value()) return;
  if (player.disk) {
    (void)controls.apply(RemoveDisk{*player.disk});
    player = {};
    return;
  }
  DiskDef disk = player_disk;
  disk.position = home_of(seat);
  disk.tag = seat + 1;
  const DiskId id = controls.world().next_disk_id();
  if (controls.apply(AddDisk{disk})) player.disk = id;
}

void Football::after_step(const World& world) {
  --ticks_left_;
  for (const Event& event : world.events()) {
    if (event.kind != EventKind::sensor_enter || event.disk != ball || kick_off_due_) continue;
    ++score_[event.other.index == 1 ? 0 : 1];
    kick_off_due_ = true;
  }
}

void Football::fields(Fields& visit) {
  visit("score", score_);
  visit("ticks_left", ticks_left_);
  visit("kick_off_due", kick_off_due_);
  visit("random", random_);
  for (Player& player : players_) visit("player", player);
}

std::optional<std::string> Football::result() const {
  if (ticks_left_ > 0 && std::max(score_[0], score_[1]) < goals_to_win) return std::nullopt;
  return R"({"score":[)" + std::to_string(score_[0]) + ',' + std::to_string(score_[1]) + "]}";
}

// Five times a second it looks up: it gets behind the ball and kicks, unless the ball is far from its home.
void Football::play(const World& world, Seat seat, Random& random, SeatInput& input) const {
  const auto disk = players_[seat].disk;
  const auto body = disk ? world.disk(*disk) : std::nullopt;
  if (!body || random.below(world.tick_rate()) >= 5) return;
  const Vec at = world.disk(ball)->position;
  const Vec to_goal = Vec{attack_direction(seat) * (goal_line + 4_fx), 0_fx} - at;
  const bool behind_ball = dot(at - body->position, to_goal) > 0_fx;
  const bool chasing = seat < 4 || length(at - home_of(seat)) < 12_fx;
  const Vec behind = at - to_goal / length(to_goal) * (behind_ball ? 1_fx : 4_fx);
  const Vec way = (chasing ? behind : home_of(seat)) - body->position - body->velocity / 5_fx;
  const Vec lean =
      polar(std::min(length(way) * 40, 100_fx), atan2(way.y, way.x) + random.between(-0.2_fx, 0.2_fx));
  const auto whole = [](Fixed value) { return static_cast<std::int32_t>(value.raw / Fixed::scale); };
  input.held = Input::of(Stick{whole(lean.x), whole(lean.y), behind_ball});
}

std::optional<std::string> Football::violation(const World& world) const {
  for (const DiskState& disk : world.disks()) {
    if (abs(disk.position.x) > pitch_corner.x || abs(disk.position.y) > pitch_corner.y) {
      return "disk " + std::to_string(disk.id) + " is off the pitch";
    }
  }
  return std::nullopt;
}

}  // namespace carom
