#include "carom/games/eight_ball.hpp"

#include "carom/trig.hpp"

namespace carom {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> pool_table{{
#include "pool_table.inc"
}};

constexpr Vec table_size{2.54_fx, 1.27_fx};
constexpr Vec head_spot{0.635_fx, 0.635_fx};
constexpr Vec foot_spot{1.905_fx, 0.635_fx};
constexpr DiskId ball_count = 16;
constexpr std::uint32_t solid_balls = 0x00FE;
constexpr std::uint32_t striped_balls = 0xFE00;

constexpr std::uint32_t bit(DiskId ball) { return 1U << ball; }

bool has_room(const World& world, DiskId ball, Vec place) {
  const auto others = world.disks_in_circle(place, world.disk(ball)->radius);
  return others && std::ranges::all_of(*others, [&](DiskId other) { return other == ball; });
}

// Puts a sunk ball back on its spot or, where that is covered, on the next free place toward the middle.
void respot(Controls& controls, DiskId ball, Vec spot) {
  if (controls.world().disk(ball)->in_play) return;
  const Fixed step = spot.x < table_size.x / 2 ? 0.01_fx : -0.01_fx;
  while (!has_room(controls.world(), ball, spot)) spot.x += step;
  controls.apply(ChangeDisk{.disk = ball, .position = spot}).value();
}

}  // namespace

const char* to_string(EightBall::Foul foul) {
  constexpr std::array names{"none", "scratch", "no contact", "wrong ball first", "no cushion"};
  return names.at(static_cast<std::size_t>(foul));
}

GameType EightBall::type() {
  return {"eight-ball",
          "1",
          std::string{pool_table[0].second},
          [](const GameSetup& setup, const World& world) -> Result<std::unique_ptr<Game>> {
            if (world.next_disk_id() != ball_count) return Error{"eight-ball needs 16 balls", "scene"};
            return std::unique_ptr<Game>{std::make_unique<EightBall>(setup)};
          },
          2,
          2};
}

std::uint32_t EightBall::targets(const World& world) const {
  std::uint32_t group = solid_balls | striped_balls;
  if (state_.solids) group = *state_.solids == state_.turn ? solid_balls : striped_balls;
  for (DiskId ball = 1; ball < ball_count; ++ball) {
    if (!world.disk(ball)->in_play) group &= ~bit(ball);
  }
  return group == 0 || state_.breaking ? group | bit(black) : group;
}

void EightBall::before_step(Controls& controls) {
  if (!state_.rolling) {
    respot(controls, black, foot_spot);
    respot(controls, cue_ball, head_spot);
  }
  for (Seat seat = 0; seat < 2; ++seat) {
    const Input& action = controls.inputs()[seat].action;
    if (action.empty()) continue;
    if (const auto taken = shoot(controls, seat, action); !taken) controls.reject(seat, taken.error().text());
  }
}

Result<> EightBall::shoot(Controls& controls, Seat seat, const Input& action) {
  const auto shot = action.as<Shot>();
  if (!shot) return Error{"that is not a shot"};
  CAROM_TRY(check_shot(controls.world(), seat, *shot));
  const Strike strike{cue_ball, shot->direction, shot->speed, shot->tip};
  CAROM_TRY(validate(strike));
  if (shot->place) CAROM_TRY(controls.apply(ChangeDisk{.disk = cue_ball, .position = shot->place}));
  CAROM_TRY(controls.apply(strike));
  tally_ = {.targets = targets(controls.world())};
  state_.rolling = true;
  ++state_.shots;
  return {};
}

Result<> EightBall::check_shot(const World& world, Seat seat, const Shot& shot) const {
  if (state_.rolling) return Error{"the balls are still rolling"};
  if (seat != state_.turn) return Error{"it is not your turn"};
  if (shot.speed <= 0_fx || shot.speed > speed_max) {
    return Error{"must be above 0 and at most " + to_string(speed_max), "speed"};
  }
  if (length(shot.tip) > tip_max)
    return Error{"must be within " + to_string(tip_max) + " of the centre", "tip"};
  return shot.place ? check_place(world, *shot.place) : Result<>{};
}

Result<> EightBall::check_place(const World& world, Vec place) const {
  if (!state_.ball_in_hand) return Error{"you do not have ball in hand"};
  const Fixed radius = world.disk(cue_ball)->radius;
  if (place.x < radius || place.y < radius || place.x > table_size.x - radius ||
      place.y > table_size.y - radius) {
    return Error{"the cue ball must be on the table"};
  }
  if (state_.breaking && place.x > head_spot.x) return Error{"the break is from behind the head string"};
  if (!has_room(world, cue_ball, place)) return Error{"another ball is in the way"};
  return {};
}

void EightBall::after_step(const World& world) {
  if (!state_.rolling) return;
  for (const Event& event : world.events()) {
    if (event.kind == EventKind::pocket || event.kind == EventKind::out_of_range)
      tally_.sunk.push_back(event.disk);
    if (event.kind != EventKind::impact) continue;
    if (event.other.kind != PartKind::disk) {
      tally_.cushion = tally_.first_hit.has_value();
    } else if (event.disk == cue_ball && !tally_.first_hit) {
      tally_.first_hit = event.other.index;
    }
  }
  if (world.at_rest()) judge_shot();
}

EightBall::Foul EightBall::call_foul() const {
  if (sank(cue_ball)) return Foul::scratch;
  if (!tally_.first_hit) return Foul::no_contact;
  if ((tally_.targets & bit(*tally_.first_hit)) == 0) return Foul::wrong_ball_first;
  return tally_.cushion || !tally_.sunk.empty() ? Foul::none : Foul::no_cushion;
}

void EightBall::judge_shot() {
  const Seat shooter = state_.turn;
  const Seat opponent = 1 - shooter;
  const bool was_break = std::exchange(state_.breaking, false);
  state_.rolling = false;
  state_.foul = call_foul();
  const bool fair = state_.foul == Foul::none;
  state_.ball_in_hand = !fair;
  if (sank(black) && !was_break) {
    state_.winner = fair && tally_.targets == bit(black) ? shooter : opponent;
    return;
  }
  const auto own =
      std::ranges::find_if(tally_.sunk, [&](DiskId ball) { return (tally_.targets & bit(ball)) != 0; });
  if (!fair || own == tally_.sunk.end()) {
    state_.turn = opponent;
  } else if (!was_break && !state_.solids) {
    state_.solids = *own < black ? shooter : opponent;
  }
}

void EightBall::fields(Fields& visit) {
  State::fields(state_, visit);
  visit("tally", tally_);
}

std::optional<std::string> EightBall::result() const {
  if (!state_.winner) return std::nullopt;
  return R"({"winner":)" + std::to_string(*state_.winner) + R"(,"shots":)" + std::to_string(state_.shots) +
         '}';
}

std::optional<std::string> EightBall::violation(const World& world) const {
  if (!state_.rolling && !world.at_rest()) return "a ball moves between shots";
  if (state_.winner && world.disk(black)->in_play) return "the game is won with the black on the table";
  return std::nullopt;
}

}  // namespace carom
