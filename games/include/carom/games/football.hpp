// Disk football in real time, for up to 22. Even seats are team 0, which attacks toward +x.
#pragma once

#include "carom/game.hpp"

namespace carom {

class Football final : public Game {
 public:
  static constexpr Seat players_max = 22;
  static constexpr DiskId ball = 0;
  static constexpr std::uint32_t goals_to_win = 5;

  // The held input. Each axis is from -100 to 100.
  struct Stick {
    std::int32_t x = 0;
    std::int32_t y = 0;
    bool kick = false;

    static void fields(auto& self, auto&& visit) { CAROM_FIELD(x), CAROM_FIELD(y), CAROM_FIELD(kick); }
  };

  struct Player {
    std::optional<DiskId> disk;  // While the seat is present. Its tag is the seat plus one.
    std::uint32_t kick_wait_ticks = 0;

    static void fields(auto& self, auto&& visit) { CAROM_FIELD(disk), CAROM_FIELD(kick_wait_ticks); }
  };

  // Its id is "football". The setup's options are the match's length in seconds; empty means 180.
  static GameType type();
  Football(const GameSetup& setup, std::uint32_t ticks);

  [[nodiscard]] const std::array<std::uint32_t, 2>& score() const { return score_; }
  [[nodiscard]] std::uint32_t ticks_left() const { return ticks_left_; }
  [[nodiscard]] std::span<const Player> players() const { return players_; }

  void before_step(Controls& controls) override;
  void after_step(const World& world) override;
  void fields(Fields& visit) override;
  [[nodiscard]] std::optional<std::string> result() const override;
  void play(const World& world, Seat seat, Random& random, SeatInput& input) const override;
  [[nodiscard]] std::optional<std::string> violation(const World& world) const override;

 private:
  void kick_off(Controls& controls);
  void follow_presence(Controls& controls, Seat seat);

  std::vector<Player> players_;
  std::array<std::uint32_t, 2> score_{};
  std::uint32_t ticks_left_;
  bool kick_off_due_ = true;
  Random random_;
};

}  // namespace carom
