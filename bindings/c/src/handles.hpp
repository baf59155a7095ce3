// The world handle, and games written in C.
#pragma once

#include "boundary.hpp"
#include "carom/scene_run.hpp"

// Either the user's own run, or a view of a world that something else steps.
struct carom_world {
  std::optional<carom::SceneRun> run;
  const carom::World* viewed = nullptr;
  const carom::DiskNames* viewed_names = nullptr;
  const carom::Simulation* simulation = nullptr;  // If a game drives the viewed world.
  carom::Controls* controls = nullptr;            // Within before_step.
  mutable std::vector<carom::DiskState> disks;

  [[nodiscard]] const carom::World& world() const { return run ? run->world() : *viewed; }
  [[nodiscard]] const carom::DiskNames& names() const { return run ? run->names() : *viewed_names; }

  void view(const carom::World& world, const carom::DiskNames& names,
            const carom::Simulation* driver = nullptr) {
    viewed = &world, viewed_names = &names, simulation = driver;
  }
};

namespace carom::c {

inline Input input_of(const std::uint8_t* bytes, std::size_t size) {
  return checked(Input::from_bytes(bytes_of(bytes, size)));
}

GameType game_from_c(const carom_game& game);
GameSetup setup_from_c(const GameType& type, const carom_setup& setup);
// Empty if the scene does not parse: that is reported where its world is made.
DiskNames names_in(const GameSetup& setup);

}  // namespace carom::c
