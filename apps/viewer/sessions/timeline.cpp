#include "sessions/timeline.hpp"

#include <algorithm>

#include "carom/replay_tools.hpp"
#include "carom/text.hpp"
#include "sessions/playhead.hpp"
#include "sessions/scouts.hpp"

namespace carom::viewer {
namespace {

class Timeline : public Session {
 public:
  Timeline(std::string title, const PlayOptions& options, Player player, Survey survey)
      : title_(std::move(title)), options_(options), player_(std::move(player)), survey_(std::move(survey)) {}

  Result<> overlay(const Replay& second) {
    const Result<std::optional<ReplayDifference>> found = diff(replay(), second, {.games = options_.games});
    CAROM_TRY(found);
    Result<Player> player = Player::create(second, options_);
    CAROM_TRY(player);
    second_ = std::move(player).value();
    difference_ = *found;
    return difference_ ? seek(difference_->tick) : Result<>{};
  }

 private:
  Result<> perform(const Gesture& gesture, const Request& request, Frame& /*frame*/) override {
    search_.reset();
    const auto now = static_cast<std::int64_t>(player_.tick());
    const std::int64_t ticks = std::clamp<std::int64_t>(gesture.ticks, -now, INT64_MAX / 2);
    if (gesture.verb == "seek") return seek(std::max<std::int64_t>(ticks, 0));
    if (gesture.verb == "step") return seek(now + ticks);
    if (gesture.verb != "find") return Error{"a replay cannot " + quote(gesture.verb)};
    Result<Player> scout = Player::create(replay(), options_);
    CAROM_TRY(scout);
    search_.emplace(std::move(scout).value(), player_.tick(), gesture.on, request.picked);
    return {};
  }

  Result<> play(double seconds) override {
    if (seconds > 0) search_.reset();
    if (search_) CAROM_TRY(search());
    const auto step_on = [&]() -> Result<bool> {
      if (player_.at_end()) return false;
      CAROM_TRY(step());
      return true;
    };
    CAROM_TRY(playhead_.play(player_.world(), seconds, step_on));
    return overlaps() ? second_->seek(player_.tick()) : Result<>{};
  }

  void introduce(Frame& frame) override {
    JsonWriter& setup = frame.begin_setup("replay", title_, player_.world(), replay().header().names);
    setup.field("ticks", std::vector{replay().first_tick(), replay().last_tick()});
    if (second_) frame.add_facts("difference", describe_difference());
    if (difference_) setup.field("picked", difference_->what.disk);
    setup.end_object();
    frame.add_scenery(player_.world(), game());
    samples_sent_ = 0;
  }

  void show(const Request& request, Frame& frame) override {
    const World* second = overlaps() ? &second_->world() : nullptr;
    playhead_.show(player_.world(), frame, second);
    frame.add_players(player_.world(), game());
    const std::span<const Sample> samples = survey_.advance();
    frame.add_survey(samples.subspan(std::exchange(samples_sent_, samples.size())));
    if (request.picked) {
      frame.add_facts("picked",
                      describe_disk(*request.picked, replay().header().names, player_.world(), second));
    }
    frame.json().field("status", status());
  }

  Result<> seek(std::uint64_t wanted) {
    const std::uint64_t tick = std::clamp(wanted, replay().first_tick(), replay().last_tick());
    // The step into a tick brings its events. But where two replays are compared, a stored state comes first.
    const bool stored = tick == (second_ ? replay().keyframe_before(tick).tick : replay().first_tick());
    mismatch_.reset();
    CAROM_TRY(player_.seek(stored ? tick : tick - 1));
    if (!stored) CAROM_TRY(step());
    playhead_.land(player_.world());
    return {};
  }

  Result<> step() {
    CAROM_TRY(player_.step());
    if (!mismatch_ && !player_.check_hashes()) mismatch_ = player_.tick();
    return {};
  }

  Result<> search() {
    const Result<std::optional<std::uint64_t>> found = search_->advance();
    if (!found || *found) search_.reset();
    CAROM_TRY(found);
    return *found ? seek(**found) : Result<>{};
  }

  [[nodiscard]] std::string status() const {
    if (search_) return "Searching…";
    if (mismatch_) return "Tick " + std::to_string(*mismatch_) + " is not as it was recorded.";
    if (!player_.at_end()) return {};
    return replay().problem() ? replay().problem()->text() : replay().result();
  }

  [[nodiscard]] Facts describe_difference() const {
    if (!difference_) return {{"none", "The replays agree."}};
    const Difference& what = difference_->what;
    Facts facts{{"tick", std::to_string(difference_->tick)}};
    if (what.disk) facts.emplace_back("disk", std::to_string(*what.disk));
    facts.emplace_back("field", what.field);
    if (difference_->values_tick != difference_->tick) {
      facts.emplace_back("seen at", std::to_string(difference_->values_tick));
    }
    facts.insert(facts.end(), {{"first", what.first}, {"second", what.second}});
    return facts;
  }

  [[nodiscard]] const Replay& replay() const { return player_.replay(); }
  [[nodiscard]] std::string game() const {
    return replay().header().game ? replay().header().game->game : "";
  }
  // Whether the second replay has the present tick.
  [[nodiscard]] bool overlaps() const {
    return second_ && second_->replay().first_tick() <= player_.tick() &&
           player_.tick() <= second_->replay().last_tick();
  }

  std::string title_;
  PlayOptions options_;
  Player player_;
  std::optional<Player> second_;
  std::optional<ReplayDifference> difference_;
  std::optional<std::uint64_t> mismatch_;
  Survey survey_;
  std::size_t samples_sent_ = 0;
  std::optional<EventSearch> search_;
  Playhead playhead_;
};

}  // namespace

Result<std::unique_ptr<Session>> open_timeline(std::string title, const std::vector<Replay>& replays,
                                               std::span<const GameType> games) {
  // A replay that does not verify is just the kind that needs looking at.
  const PlayOptions options{.games = games, .check_hashes = false};
  Result<Player> player = Player::create(replays.front(), options);
  CAROM_TRY(player);
  auto timeline = std::make_unique<Timeline>(std::move(title), options, std::move(player).value(),
                                             Survey{Player::create(replays.front(), options).value()});
  if (replays.size() > 1) CAROM_TRY(timeline->overlay(replays[1]));
  return std::unique_ptr<Session>{std::move(timeline)};
}

}  // namespace carom::viewer
