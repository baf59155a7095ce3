// Eight-ball for two, turn by turn, on scenes/pool.json. Disk 0 is the cue ball, and disk N is ball N.
#pragma once

#include "carom/game.hpp"

namespace carom {

class EightBall final : public Game {
 public:
  static constexpr DiskId cue_ball = 0;
  static constexpr DiskId black = 8;
  static constexpr Fixed speed_max = 12_fx;  // Metres a second.
  static constexpr Fixed tip_max = 0.6_fx;   // Radii from the centre. Further out is a miscue.

  // The action.
  struct Shot {
    Vec direction;
    Fixed speed;
    Vec tip;
    std::optional<Vec> place;  // For the cue ball, with ball in hand.

    static void fields(auto& self, auto&& visit) {
      CAROM_FIELD(direction), CAROM_FIELD(speed), CAROM_FIELD(tip), CAROM_FIELD(place);
    }
  };

  enum class Foul : std::uint8_t { none, scratch, no_contact, wrong_ball_first, no_cushion };

  struct State {
    Seat turn = 0;
    bool breaking = true;
    bool ball_in_hand = true;  // Behind the head string on the break, and anywhere after a foul.
    bool rolling = false;
    std::optional<Seat> solids;  // Who has balls 1 to 7. Absent while the table is open.
    Foul foul = Foul::none;      // Of the last shot.
    std::uint32_t shots = 0;
    std::optional<Seat> winner;

    static void fields(auto& self, auto&& visit) {
      CAROM_FIELD(turn), CAROM_FIELD(breaking), CAROM_FIELD(ball_in_hand), CAROM_FIELD(rolling);
      CAROM_FIELD(solids), CAROM_FIELD(foul), CAROM_FIELD(shots), CAROM_FIELD(winner);
    }
  };

  // Its id is "eight-ball". The setup's seed picks who breaks.
  static GameType type();
  explicit EightBall(const GameSetup& setup) : state_{.turn = static_cast<Seat>(setup.seed % 2)} {}

  [[nodiscard]] const State& state() const { return state_; }
  // The balls that the player in turn may hit first, one per bit.
  [[nodiscard]] std::uint32_t targets(const World& world) const;

  void before_step(Controls& controls) override;
  void after_step(const World& world) override;
  void fields(Fields& visit) override;
  [[nodiscard]] std::optional<std::string> result() const override;
  [[nodiscard]] bool waiting() const override { return !state_.rolling; }
  void play(const World& world, Seat seat, Random& random, SeatInput& input) const override;
  [[nodiscard]] std::optional<std::string> violation(const World& world) const override;

 private:
  // What the shot under way has done so far.
  struct Tally {
    std::uint32_t targets = 0;
    std::optional<DiskId> first_hit;
    bool cushion = false;  // After that hit.
    std::vector<DiskId> sunk;

    static void fields(auto& self, auto&& visit) {
      CAROM_FIELD(targets), CAROM_FIELD(first_hit), CAROM_FIELD(cushion), CAROM_FIELD(sunk);
    }
  };

  [[nodiscard]] Result<> check_shot(const World& world, Seat seat, const Shot& shot) const;
  [[nodiscard]] Result<> check_place(const World& world, Vec place) const;
  Result<> shoot(Controls& controls, Seat seat, const Input& action);
  [[nodiscard]] bool sank(DiskId ball) const { return std::ranges::contains(tally_.sunk, ball); }
  [[nodiscard]] Foul call_foul() const;
  void judge_shot();

  State state_;
  Tally tally_;
};

// In words, such as "wrong ball first".
const char* to_string(EightBall::Foul foul);

}  // namespace carom
