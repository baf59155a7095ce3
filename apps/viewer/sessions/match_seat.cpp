#include "sessions/match_seat.hpp"

#include <fmt/core.h>

#include "carom/games/eight_ball.hpp"
#include "carom/games/football.hpp"
#include "carom/match/steering.hpp"
#include "carom/text.hpp"
#include "sessions/playhead.hpp"
#include "sessions/prediction.hpp"

namespace carom::viewer {
namespace {

Result<std::string> only_room(const Remote& remote) {
  const Result<std::vector<MatchInfo>> rooms = list_rooms(remote);
  CAROM_TRY(rooms);
  if (rooms->size() == 1) return rooms->front().room;
  if (rooms->empty())
    return Error{"the server has no open room; start one with --game eight-ball or football"};
  return Error{fmt::format("is needed, as the server has {} rooms, such as {}", rooms->size(),
                           quote(rooms->front().room)),
               "--room"};
}

std::string eight_ball_status(const EightBall::State& state, std::optional<Seat> seat) {
  const Seat player = state.winner.value_or(state.turn);
  const bool mine = seat == player;
  if (state.winner) return mine ? "You win." : fmt::format("Seat {} wins.", player);
  if (state.rolling) return {};
  std::string status =
      state.foul == EightBall::Foul::none ? "" : fmt::format("Foul: {}. ", to_string(state.foul));
  status += mine ? "Your shot" : fmt::format("Seat {} to shoot", player);
  if (state.solids) status += state.solids == player ? ", on solids" : ", on stripes";
  return status + (mine && state.ball_in_hand ? ". Right-click to place the cue ball." : ".");
}

std::string football_status(const Football& game, std::uint32_t tick_rate) {
  const std::uint32_t seconds = game.ticks_left() / tick_rate;
  return fmt::format("Red {} : {} Blue · {}", game.score()[0], game.score()[1],
                     game.result() ? "full time" : fmt::format("{}:{:02}", seconds / 60, seconds % 60));
}

class MatchSeat : public Session {
 public:
  ~MatchSeat() override {
    if (network_) network_->leave();
  }

  Result<> join(net::Loop& loop, JoinOptions options) {
    room_ = options.room;
    Result<NetworkClient> network = NetworkClient::join(std::move(options), loop, [this] { poll(); });
    CAROM_TRY(network);
    network_ = std::move(network).value();
    for (poll(); client().shown() == nullptr && !network_->done();) loop.wait();
    if (const std::optional<Error> error = network_->error()) return *error;
    if (client().shown() == nullptr) return Error{"the match is over"};
    Result<Scene> scene = parse_scene(client().spec()->setup.scene);
    CAROM_TRY(scene);
    scene_ = std::move(scene).value();
    return {};
  }

  // Otherwise a player whose page has closed would run on for ever.
  void end_page() override { client().hold({}); }

 private:
  void poll() {
    network_->poll();
    for (const TickEvent& told : client().events()) {
      if (told.first_report) collect_contact(world(), told.event, contacts_);
    }
    for (const ActionReceipt& receipt : client().receipts()) {
      if (receipt.rejection) rejection_ = Error{*receipt.rejection};
    }
    if (!may_shoot()) place_.reset();
  }

  Result<> perform(const Gesture& gesture, const Request& /*request*/, Frame& /*frame*/) override {
    if (gesture.verb == "steer") return steer(gesture.point, gesture.on), Result<>{};
    if (gesture.verb != "place" && gesture.verb != "shoot")
      return Error{"a match cannot " + quote(gesture.verb)};
    if (!may_shoot()) return Error{"It is not your turn."};
    if (gesture.verb == "place") return place_ = gesture.point, Result<>{};
    const Strike strike = strike_of(gesture.aim, EightBall::speed_max);
    CAROM_TRY(client().act(Input::of(EightBall::Shot{strike.direction, strike.speed, strike.tip, place()})));
    return {};
  }

  Result<> play(double /*seconds*/) override {
    poll();
    return std::exchange(rejection_, {});
  }

  void introduce(Frame& frame) override {
    frame.begin_setup(client().seat() ? game_id() : "watch", room_, world(), scene_.names).end_object();
    frame.add_scenery(world(), game_id());
  }

  void show(const Request& request, Frame& frame) override {
    frame.add_state(world());
    frame.add_contacts(std::exchange(contacts_, {}));
    frame.add_players(world(), game_id());
    frame.add_facts("network", describe_network());
    frame.json().field("status", status()).field("own", own_disk());
    if (request.picked) frame.add_facts("picked", describe_disk(*request.picked, scene_.names, world()));
    may_shoot() ? show_table(request, frame) : show_play(frame);
  }

  // The table as it would be with the cue ball where the player has put it.
  void show_table(const Request& request, Frame& frame) {
    table_ = world();
    if (!table_.apply(ChangeDisk{.disk = EightBall::cue_ball, .position = place()})) place_.reset();
    frame.add_disks(table_.disks());
    frame.json().field("cue", EightBall::cue_ball).field("in_hand", game<EightBall>()->state().ball_in_hand);
    if (request.aim) prediction_.show(table_, strike_of(*request.aim, EightBall::speed_max), frame);
  }

  void show_play(Frame& frame) {
    client().drawn_disks(drawn_);
    std::vector<DiskState> disks;
    for (const DrawnDisk& drawn : drawn_) {
      DiskState& disk = disks.emplace_back(world().disk(drawn.id).value_or(DiskState{.id = drawn.id}));
      disk.position = {Fixed::from_double(drawn.x).value(), Fixed::from_double(drawn.y).value()};
    }
    frame.add_disks(disks);
  }

  void steer(Vec direction, bool kick) {
    const auto sign = [](Fixed value) { return int{value > 0_fx} - int{value < 0_fx}; };
    const int x = sign(direction.x);
    const int y = sign(direction.y);
    client().hold(game<Football>() != nullptr ? Input::of(Football::Stick{100 * x, 100 * y, kick})
                                              : steering_input(1000 * x, 1000 * y));
  }

  [[nodiscard]] bool may_shoot() {
    const EightBall* pool = client().phase() == ClientPhase::playing ? game<EightBall>() : nullptr;
    return pool != nullptr && !pool->state().rolling && !pool->state().winner &&
           client().seat() == pool->state().turn;
  }

  // A pocketed cue ball starts out where it was racked.
  [[nodiscard]] std::optional<Vec> place() {
    if (place_ || world().disk(EightBall::cue_ball)->in_play) return place_;
    return scene_.world.disks[EightBall::cue_ball].position;
  }

  [[nodiscard]] std::optional<DiskId> own_disk() {
    const std::optional<Seat> seat = client().seat();
    if (const Football* football = game<Football>(); football != nullptr && seat)
      return football->players()[*seat].disk;
    return game<EightBall>() == nullptr ? seat : std::nullopt;
  }

  [[nodiscard]] std::string status() {
    const std::optional<Outcome>& outcome = client().outcome();
    if (const std::optional<Error> error = network_->error()) return error->text();
    if (outcome && outcome->ending != Ending::result)
      return "The match has ended: " + (outcome->text.empty() ? "time is up" : outcome->text) + ".";
    if (client().phase() == ClientPhase::connecting) return "Reconnecting…";
    if (client().phase() == ClientPhase::gathering) return "Waiting for the other players…";
    if (const EightBall* pool = game<EightBall>()) return eight_ball_status(pool->state(), client().seat());
    if (const Football* football = game<Football>()) return football_status(*football, world().tick_rate());
    return outcome ? outcome->text : "";
  }

  [[nodiscard]] Facts describe_network() {
    const ClientStats stats = client().stats();
    const World& confirmed = client().confirmed()->world();
    return {{"game", game_id()},
            {"seat", client().seat() ? std::to_string(*client().seat()) : "watching"},
            {"confirmed", fmt::format("tick {}\n{}", confirmed.tick(), hash_text(confirmed.hash()))},
            {"round trip", fmt::format("{:.1f} ms", static_cast<double>(stats.round_trip.count()) / 1000)},
            {"loss", fmt::format("{:.1f}%", 100 * stats.loss)},
            {"input delay", count_of(stats.input_delay_ticks, "tick")},
            {"rollbacks", std::to_string(stats.rollbacks)},
            {"desyncs", std::to_string(stats.desyncs)}};
  }

  Client& client() { return network_->client(); }
  const World& world() { return client().shown()->world(); }
  const std::string& game_id() { return client().spec()->setup.game; }
  template <class Kind>
  const Kind* game() {
    return dynamic_cast<const Kind*>(&client().shown()->game());
  }

  std::optional<NetworkClient> network_;
  std::string room_;
  Scene scene_;
  Result<> rejection_;
  std::optional<Vec> place_;
  World table_;
  Prediction prediction_;
  std::vector<Contact> contacts_;
  std::vector<DrawnDisk> drawn_;
};

}  // namespace

Result<std::unique_ptr<Session>> join_match(net::Loop& loop, JoinOptions options) {
  if (options.room.empty()) {
    const Result<std::string> room = options.create ? options.create->game : only_room(options.remote);
    CAROM_TRY(room);
    options.room = *room;
  }
  auto seat = std::make_unique<MatchSeat>();
  CAROM_TRY(seat->join(loop, std::move(options)));
  return std::unique_ptr<Session>{std::move(seat)};
}

}  // namespace carom::viewer
