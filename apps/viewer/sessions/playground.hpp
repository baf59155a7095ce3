// A scene to play with. Everything that the user does is a command, so any run can be saved as a replay.
#pragma once

#include "carom/scene_run.hpp"
#include "sessions/playhead.hpp"
#include "sessions/prediction.hpp"
#include "sessions/session.hpp"

namespace carom::viewer {

class Playground : public Session {
 public:
  // The scene stays in the list of those that can be opened, beside the shipped ones.
  Result<> open(const std::string& title, Scene scene);
  Result<> open_shipped(const std::string& title);

 private:
  // What the user has changed. It outlasts a re-rack.
  struct Settings {
    std::optional<Fixed> restitution;
    std::optional<bool> gravity;
    std::optional<DiskId> heavy;
  };

  Result<> perform(const Gesture& gesture, const Request& request, Frame& frame) override;
  Result<> play(double seconds) override;
  void introduce(Frame& frame) override;
  void show(const Request& request, Frame& frame) override;

  Result<> rack();
  Result<> set_restitution(Fixed restitution);
  Result<> set_gravity(bool on);
  Result<> set_heavy(std::optional<DiskId> disk);
  Result<> flip(Vec pressed);
  Result<> save(Frame& frame);
  [[nodiscard]] DiskId cue_ball(const Request& request) const;
  [[nodiscard]] const World& world() const { return run_.world(); }

  std::map<std::string, Scene> scenes_;
  std::string title_;
  const Scene* scene_ = nullptr;
  DiskId cue_ball_ = 0;
  Fixed extent_;  // Of the scene, which sets the scale of shots and gravity.
  Fixed speed_max_;
  Settings settings_;
  Fixed light_mass_;  // Of the heavy disk, before.
  Bytes recording_;
  SceneRun run_{World{}};
  Playhead playhead_;
  Prediction prediction_;
};

}  // namespace carom::viewer
