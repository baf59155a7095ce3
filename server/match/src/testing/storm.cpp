#include "carom/match/self_check.hpp"
#include "carom/match/simulated_match.hpp"
#include "carom/player.hpp"

namespace carom {
namespace {

// The user's game on a machine that goes wrong once each time that `strays` is set.
class Unreliable final : public Game {
 public:
  Unreliable(std::unique_ptr<Game> game, bool& strays) : game_(std::move(game)), strays_(strays) {}

  void before_step(Controls& controls) override {
    game_->before_step(controls);
    if (!std::exchange(strays_, false)) return;
    (void)controls.apply(SetGravity{controls.world().layout().gravity + Vec{0_fx, 0.001_fx}});
  }
  void after_step(const World& world) override { game_->after_step(world); }
  void fields(Fields& visit) override { game_->fields(visit); }
  [[nodiscard]] std::optional<std::string> result() const override { return game_->result(); }
  [[nodiscard]] bool waiting() const override { return game_->waiting(); }
  void play(const World& world, Seat seat, Random& random, SeatInput& input) const override {
    game_->play(world, seat, random, input);
  }

 private:
  std::unique_ptr<Game> game_;
  bool& strays_;
};

GameType unreliable(GameType type, bool& strays) {
  type.create = [create = type.create, &strays](const GameSetup& setup, const World& world) {
    auto game = create(setup, world);
    if (game) *game = std::make_unique<Unreliable>(std::move(*game), strays);
    return game;
  };
  return type;
}

class Storm {
 public:
  Storm(const GameType& game, std::uint64_t seed) : game_(game), random_{seed} {}

  Result<> run(const StormOptions& options) {
    const Time faults = time_below(options.faults_max);
    CAROM_TRY(begin(options, faults));
    while (match_->now() < faults && !has_ended()) {
      CAROM_TRY(strike());
      match_->run_until([&] { return has_ended(); },
                        std::min(faults - match_->now(), pause_between_faults()));
    }
    CAROM_TRY(calm());
    return check();
  }

 private:
  enum class Fault : std::uint8_t {
    arrival,
    weather,
    partition,
    pause,
    skew,
    timing,
    cut_stream,
    restart,
    desync,
    server,
    count
  };

  bool one_in(std::uint64_t odds) { return random_.below(odds) == 0; }
  Time time_below(Time bound) { return Time{random_.below(bound.count())}; }
  // Now and then longer than any timeout.
  Time pause_between_faults() { return time_below(std::chrono::milliseconds{one_in(10) ? 9'000 : 700}); }
  bool has_ended() { return match_->server() != nullptr && match_->server()->outcome(); }

  Result<> begin(const StormOptions& options, Time faults) {
    const Seat most = std::max(game_.seats_min, std::min(game_.seats_max, options.seats_max));
    const auto seats = static_cast<Seat>(game_.seats_min + random_.below(most - game_.seats_min + 1));
    MatchSpec spec{"storm", setup_for(game_, seats, random_.next())};
    if (spec.setup.scene.empty()) spec.setup.scene = options.scene;
    spec.setup.options = options.options;
    const auto scene = parse_scene(spec.setup.scene);
    CAROM_TRY(scene);
    const std::uint32_t rate = scene->world.tick_rate;
    spec.players_to_start = one_in(2) ? seats : 1 + static_cast<Seat>(random_.below(seats));
    spec.ticks_max = (faults + std::chrono::seconds{2}).count() * rate / 1'000'000;
    spec.spectator_delay_ticks =
        one_in(2) ? 0 : static_cast<std::uint32_t>(random_.below(3 * std::uint64_t{rate}));
    length_ = faults + std::chrono::seconds{2};

    relayed_ = one_in(3);
    auto match = SimulatedMatch::create(spec, relayed_ ? std::vector<GameType>{} : std::vector{game_},
                                        random_.next(), {.lingering = std::chrono::seconds{60}});
    CAROM_TRY(match);
    match_ = std::move(*match);
    seats_ = seats;
    while (seated_ < spec.players_to_start) add_client();
    return {};
  }

  Link any_link() {
    const Time round_trip = time_below(std::chrono::milliseconds{one_in(4) ? 600 : 150});
    return {.round_trip = round_trip,
            .jitter = time_below(round_trip / 2 + Time{1}),
            .loss = one_in(3) ? 0_fx : random_.between(0_fx, one_in(4) ? 0.5_fx : 0.1_fx),
            .duplication = one_in(2) ? 0_fx : 0.2_fx,
            .blocks_datagrams = one_in(5)};
  }

  // The next player or, once all are there, a spectator.
  void add_client() {
    ClientOptions options{.games = {game_}, .spectate = seated_ == seats_};
    if (!options.spectate) options.seat = seated_++;
    options.prediction_ticks_max = one_in(3) ? 0 : static_cast<std::uint32_t>(random_.below(12));
    options.presenting = one_in(2);
    // The players of a relayed match could agree on a wrong state.
    const bool will_stray = straying_ == nullptr && (options.spectate || !relayed_) && one_in(3);
    if (will_stray) options.games = {unreliable(game_, strays_)};
    SimulatedPlayer& player = match_->add_player(std::move(options), any_link());
    player.frame_period = one_in(3) ? Time{0} : Time{15'000} + time_below(Time{40'000});
    if (will_stray) straying_ = &player;
    player.after_update = [this, will_stray](const Client& client) {
      if (will_stray) return;
      if (client.confirmed() != nullptr)
        seen_[client.confirmed()->tick()] = client.confirmed()->world().hash();
    };
    players_.push_back(&player);
  }

  Result<> strike() {
    SimulatedPlayer& player = *players_[random_.below(players_.size())];
    switch (static_cast<Fault>(random_.below(static_cast<std::uint64_t>(Fault::count)))) {
      case Fault::arrival:
        if (players_.size() < seats_ + 2) add_client();
        break;
      case Fault::weather:
        player.link = any_link();
        break;
      case Fault::partition:
        player.link.partitioned = !player.link.partitioned;
        break;
      case Fault::pause:
        player.paused = !player.paused;
        break;
      case Fault::skew:
        player.clock_speed = random_.between(0.8_fx, 1.25_fx).to_double();
        break;
      case Fault::timing: {
        const auto prediction = static_cast<std::uint32_t>(random_.below(12));
        player.client.set_timing(prediction, static_cast<std::uint32_t>(random_.below(8)));
        break;
      }
      case Fault::cut_stream:
        match_->cut_stream(player);
        break;
      case Fault::restart:
        match_->restart_player(player);
        break;
      case Fault::desync:
        strays_ = true;
        break;
      case Fault::server:
      case Fault::count:
        return strike_server();
    }
    return {};
  }

  Result<> strike_server() {
    if (match_->server() != nullptr) {
      const Time lost = one_in(3) ? time_below(std::chrono::seconds{1}) : Time{0};
      power_was_cut_ = power_was_cut_ || lost > Time{0};
      match_->crash_server(lost);
      if (one_in(3)) return {};
      match_->run_for(time_below(std::chrono::milliseconds{500}));
    }
    return match_->restart_server();
  }

  Result<> calm() {
    CAROM_TRY(match_->restart_server());
    while (seated_ < seats_ && !has_ended()) add_client();
    for (SimulatedPlayer* player : players_) {
      player->link = {.round_trip = std::chrono::milliseconds{40},
                      .blocks_datagrams = player->link.blocks_datagrams};
      player->paused = false;
    }
    // A turn-based game stops the clock for a round trip at each turn.
    if (match_->run_to_end(2 * length_ + std::chrono::seconds{20})) return {};
    const Match& server = *match_->server();
    if (server.outcome()) return {};
    return Error{std::string{"the match is still "} + to_string(server.phase()) + " at tick " +
                 std::to_string(server.tick()) + ", long after the faults stopped"};
  }

  Result<> check() {
    const Outcome& outcome = *match_->server()->outcome();
    if (outcome.ending > Ending::tick_limit) return Error{"the match was cut short: " + outcome.text};
    for (std::size_t index = 0; index < players_.size(); ++index) {
      if (players_[index] == straying_ || players_[index]->client.stats().desyncs == 0) continue;
      return Error{"client " + std::to_string(index) + " had a desync; self_check() may name the cause"};
    }
    CAROM_TRY(match_->check_agreement(game_));
    return power_was_cut_ ? Result<>{} : check_nothing_confirmed_was_lost();
  }

  Result<> check_nothing_confirmed_was_lost() {
    auto replay = match_->replay();
    CAROM_TRY(replay);
    auto player = Player::create(std::move(*replay), {.games = {&game_, 1}});
    CAROM_TRY(player);
    for (const auto& [tick, hash] : seen_) {
      while (player->tick() < tick && !player->at_end()) CAROM_TRY(player->step());
      if (player->world().hash() == hash) continue;
      return Error{"a client confirmed a state of tick " + std::to_string(tick) +
                   " that is not in the replay"};
    }
    return {};
  }

  const GameType& game_;
  Random random_;
  std::optional<SimulatedMatch> match_;
  std::vector<SimulatedPlayer*> players_;
  Seat seats_ = 0;
  Seat seated_ = 0;
  Time length_{};
  bool relayed_ = false;
  bool power_was_cut_ = false;
  const SimulatedPlayer* straying_ = nullptr;  // The one whose game is Unreliable.
  bool strays_ = false;
  std::map<std::uint64_t, std::uint64_t> seen_;  // The world's hash by tick, as clients confirmed it.
};

}  // namespace

Result<> weather_storm(const GameType& game, std::uint64_t seed, const StormOptions& options) {
  const auto result = Storm{game, seed}.run(options);
  if (result) return {};
  return Error{result.error().text(), "seed " + std::to_string(seed)};
}

}  // namespace carom
