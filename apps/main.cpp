#include "carom/games/stock.hpp"
#include "carom/match_commands.hpp"
#include "carom/replay_commands.hpp"
#include "commands/collide.hpp"
#include "commands/demo.hpp"
#include "viewer/commands.hpp"

int main(int argc, char** argv) {
  using namespace carom::cli;
  Program program{"carom", "Deterministic 2D physics for disks, with replays and lockstep matches."};
  const std::vector<carom::GameType> games = carom::stock_games();

  add_replay_commands(program, games);
  add_collide(program);
  carom::viewer::add_view(program, games);
  carom::viewer::add_render(program, games);
  add_match_commands(program, games);
  add_demo(program, games);

  return program.run(argc, argv);
}
