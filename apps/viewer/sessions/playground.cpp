#include "sessions/playground.hpp"

#include <cmath>
#include <set>

#include "carom/text.hpp"

namespace carom::viewer {
namespace {

constexpr int heavy_factor = 10;
constexpr Fixed flipper_spin = 25_fx;

const std::map<std::string_view, std::string_view>& shipped_scenes() {
  static const std::map<std::string_view, std::string_view> files = {
#include "scenes.inc"
  };
  return files;
}

}  // namespace

Result<> Playground::open(const std::string& title, Scene scene) {
  title_ = title;
  scene_ = &scenes_.insert_or_assign(title, std::move(scene)).first->second;
  settings_ = {};
  CAROM_TRY(rack());
  cue_ball_ = cue_ball_of(scene_->names, scene_->check);
  extent_ = std::min(Fixed::from_double(bounds_of(world()).extent()).value(), 30'000_fx);
  speed_max_ = scene_->check.shot_speed_max.value_or(extent_ * 3);
  reintroduce();
  return {};
}

Result<> Playground::open_shipped(const std::string& title) {
  if (scenes_.contains(title)) return open(title, scenes_.at(title));
  const auto file = shipped_scenes().find(title + ".json");
  if (file == shipped_scenes().end()) return Error{"there is no scene named " + quote(title)};
  return open(title, parse_scene(file->second, file->first).value());
}

Result<> Playground::rack() {
  Result<SceneRun> run = SceneRun::create(*scene_);
  CAROM_TRY(run);
  run_ = std::move(run).value();
  recording_.clear();
  CAROM_TRY(run_.record(sink_into(recording_)));
  playhead_.land(world());
  if (settings_.restitution) CAROM_TRY(set_restitution(*settings_.restitution));
  if (settings_.gravity) CAROM_TRY(set_gravity(*settings_.gravity));
  return set_heavy(std::exchange(settings_.heavy, {}));
}

Result<> Playground::perform(const Gesture& gesture, const Request& request, Frame& frame) {
  const std::string& verb = gesture.verb;
  if (verb == "shoot") return run_.apply(strike_of(gesture.aim, speed_max_));
  if (verb == "rerack") return rack();
  if (verb == "open") return open_shipped(gesture.scene);
  if (verb == "restitution") return set_restitution(gesture.value);
  if (verb == "gravity") return set_gravity(gesture.on);
  if (verb == "heavy") return set_heavy(gesture.on ? std::optional{cue_ball(request)} : std::nullopt);
  if (verb == "flip") return flip(gesture.point);
  if (verb == "save") return save(frame);
  if (verb != "step") return Error{"a scene cannot " + quote(verb)};
  CAROM_TRY(run_.step());
  playhead_.land(world());
  return {};
}

Result<> Playground::play(double seconds) {
  return playhead_.play(world(), seconds, [&]() -> Result<bool> {
    // The clock waits for the next shot, so that a saved replay has no idle stretches.
    if (!run_.at_rest()) {
      CAROM_TRY(run_.step());
      return true;
    }
    const std::optional<DiskState> cue = world().disk(cue_ball_);
    if (!cue || cue->in_play || cue_ball_ >= scene_->world.disks.size()) return false;
    const DiskDef& start = scene_->world.disks[cue_ball_];
    CAROM_TRY(
        run_.apply(ChangeDisk{.disk = cue_ball_, .position = start.position, .velocity = start.velocity}));
    return false;
  });
}

void Playground::introduce(Frame& frame) {
  std::set<std::string> titles{title_};
  for (const auto& [title, scene] : scenes_) titles.insert(title);
  for (const auto& [file, text] : shipped_scenes()) titles.emplace(file.substr(0, file.rfind('.')));
  JsonWriter& setup = frame.begin_setup("scene", title_, world(), run_.names());
  setup.field("scenes", std::vector<std::string>{titles.begin(), titles.end()}).end_object();
  frame.add_scenery(world());
}

void Playground::show(const Request& request, Frame& frame) {
  playhead_.show(world(), frame);
  frame.json().field("cue", cue_ball(request)).key("settings").begin_object();
  frame.json().field("restitution", settings_.restitution.value_or(scene_->world.restitution));
  frame.json().field("gravity", world().layout().gravity != Vec{});
  frame.json().field("heavy", settings_.heavy.has_value()).end_object();
  if (request.picked) frame.add_facts("picked", describe_disk(*request.picked, run_.names(), world()));
  if (request.aim) prediction_.show(world(), strike_of(*request.aim, speed_max_), frame);
}

Result<> Playground::set_restitution(Fixed restitution) {
  for (DiskId id = 0; id < world().next_disk_id(); ++id) {
    if (world().disk(id)) CAROM_TRY(run_.apply(ChangeDisk{.disk = id, .restitution = restitution}));
  }
  settings_.restitution = restitution;
  return {};
}

Result<> Playground::set_gravity(bool on) {
  const Vec own = scene_->world.gravity;
  const Vec gravity = own == Vec{} ? Vec{0_fx, -extent_} : own;
  settings_.gravity = on;
  return run_.apply(SetGravity{on ? gravity : Vec{}});
}

Result<> Playground::set_heavy(std::optional<DiskId> disk) {
  if (const std::optional<DiskId> former = std::exchange(settings_.heavy, {})) {
    CAROM_TRY(run_.apply(ChangeDisk{.disk = *former, .mass = light_mass_}));
  }
  if (!disk || !world().disk(*disk)) return {};
  light_mass_ = world().disk(*disk)->mass;
  settings_.heavy = disk;
  return run_.apply(
      ChangeDisk{.disk = *disk, .mass = std::min(light_mass_ * heavy_factor, limits::mass_max)});
}

Result<> Playground::flip(Vec pressed) {
  for (std::uint32_t index = 0; index < scene_->world.paddles.size(); ++index) {
    const PaddleDef& paddle = scene_->world.paddles[index];
    if (!paddle.angle_min || !paddle.angle_max) continue;
    // A flipper rests at one of its stops, and swings toward the other. The left one points right.
    const bool rests_at_min = paddle.angle - *paddle.angle_min <= *paddle.angle_max - paddle.angle;
    const bool left = (paddle.to.x > paddle.from.x) == (std::cos(paddle.angle.to_double()) > 0);
    const bool raised = (left ? pressed.x : pressed.y) > 0_fx;
    CAROM_TRY(run_.apply(
        MovePaddle{.paddle = index, .spin = raised == rests_at_min ? flipper_spin : -flipper_spin}));
  }
  return {};
}

// Finishes a copy of the recording, so that play can go on.
Result<> Playground::save(Frame& frame) {
  CAROM_TRY(run_.flush_recording());
  Bytes file = recording_;
  CAROM_TRY(ReplayWriter::resume(sink_into(file), Replay::from_bytes(recording_).value()).value().finish());
  frame.add_file(std::move(file));
  return {};
}

DiskId Playground::cue_ball(const Request& request) const {
  const std::optional<DiskState> picked = request.picked ? world().disk(*request.picked) : std::nullopt;
  return picked && picked->in_play ? picked->id : cue_ball_;
}

}  // namespace carom::viewer
