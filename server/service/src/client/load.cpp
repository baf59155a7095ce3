#include "carom/service/bot.hpp"
#include "digest.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t rooms_starting_max = 64;  // Opening all at once would measure the listener's backlog.

ServerLoad load_between(Metrics& before, Metrics& after) {
  const auto growth = [&](const std::string& name) { return after[name] - before[name]; };
  return {growth("process_cpu_seconds_total") / growth("carom_client_ticks_total"),
          growth("carom_tick_lateness_seconds_bucket{le=\"0.002\"}") /
              growth("carom_tick_lateness_seconds_count"),
          after["process_resident_memory_bytes"]};
}

class Load {
 public:
  explicit Load(const LoadOptions& options)
      : options_(options), random_{options.seed}, tables_(options.rooms) {}

  Result<LoadReport> run() {
    report_.clients = options_.rooms * options_.room.players;
    // Beforehand, since bots that already play would slow this down.
    for (; created_ < tables_.size(); ++created_) {
      const Result<MatchInfo> match = create_room(options_.remote, name_of(created_), options_.room);
      if (!match) return end_rooms(), match.error();
    }
    while (opened_ < std::min(rooms_starting_max, tables_.size())) CAROM_TRY(open(opened_++));
    while (playing_ < tables_.size() && !report_.first_failure) loop_.wait();
    if (report_.first_failure) return end_rooms(), *report_.first_failure;

    Result<Metrics> before = read_metrics(options_.remote);
    play();
    Result<Metrics> after = read_metrics(options_.remote);

    LoadReport report = report_;
    if (before && after) report.server = load_between(*before, *after);
    for (const Table& table : tables_) {
      for (const Player& player : table.players) {
        report.clients_on_datagrams += player.bot->network().client().stats().datagrams ? 1 : 0;
      }
    }
    end_rooms();
    return report;
  }

 private:
  struct Player {
    std::unique_ptr<Bot> bot;
    ClientStats counted;
  };
  struct Table {
    std::vector<Player> players;
    std::size_t done = 0;
    bool has_played = false;
  };

  void play() {
    report_.client_ticks = report_.bytes_received = report_.bytes_sent = 0;
    const auto start = net::Clock::now();
    for (std::chrono::seconds second{0}; second < options_.duration; ++second) {
      if (options_.on_second) options_.on_second(second.count());
      const auto until = start + std::min<std::chrono::milliseconds>(second + 1s, options_.duration);
      while (net::Clock::now() < until) loop_.wait(until);
    }
    report_.seconds = std::chrono::duration<double>(net::Clock::now() - start).count();
  }

  [[nodiscard]] std::string name_of(std::size_t table) const { return prefix_ + std::to_string(table); }

  Result<> open(std::size_t index) {
    Table& table = tables_[index];
    table.players.clear();
    table.done = 0;
    const JoinOptions join{options_.remote,
                           name_of(index),
                           table.has_played ? std::optional(options_.room) : std::nullopt,
                           {},
                           {.games = options_.games,
                            .datagrams = options_.datagrams,
                            .prediction_ticks_max = options_.prediction_ticks}};
    for (Seat seat = 0; seat < options_.room.players; ++seat) {
      auto bot = Bot::start(loop_, join, random_.next(),
                            [this, index, seat](NetworkClient& network) { observe(index, seat, network); });
      CAROM_TRY(bot);
      table.players.push_back({std::move(*bot)});
    }
    return {};
  }

  void observe(std::size_t index, Seat seat, const NetworkClient& network) {
    Table& table = tables_[index];
    Player& player = table.players[seat];
    const ClientStats stats = network.client().stats();
    const ClientStats before = std::exchange(player.counted, stats);
    report_.client_ticks += stats.received_tick - std::min(before.received_tick, stats.received_tick);
    report_.bytes_received += stats.bytes_received - before.bytes_received;
    report_.bytes_sent += stats.bytes_sent - before.bytes_sent;
    report_.desyncs += stats.desyncs - before.desyncs;
    if (stats.received_tick > 0 && !std::exchange(table.has_played, true)) {
      ++playing_;
      if (opened_ < tables_.size()) open(opened_++).value();
    }
    if (!network.done()) return;

    std::optional<Error> failure = network.error();
    if (const auto& outcome = network.client().outcome(); outcome && outcome->ending == Ending::aborted)
      failure = {outcome->text};
    if (failure) {
      ++report_.failures;
      if (!report_.first_failure) report_.first_failure = failure;
    } else if (++table.done == table.players.size()) {
      ++report_.matches_finished;
      loop_.post([this, index] { open(index).value(); });  // Not from within the bot that it replaces.
    }
  }

  void end_rooms() {
    tables_.clear();
    Remote impatient = options_.remote;
    impatient.first_patience = 0s;
    // One that this misses ends by itself for lack of players.
    for (std::size_t index = 0; index < created_; ++index) std::ignore = end_room(impatient, name_of(index));
  }

  const LoadOptions& options_;
  std::string prefix_ = "load-" + service::random_hex(4) + "-";
  Random random_;
  net::Loop loop_;
  std::vector<Table> tables_;
  std::size_t created_ = 0;
  std::size_t opened_ = 0;
  std::size_t playing_ = 0;
  LoadReport report_;
};

}  // namespace

Result<LoadReport> run_load(const LoadOptions& options) {
  if (options.rooms == 0 || options.room.players == 0)
    return Error{"a load needs at least one room and one player"};
  return Load(options).run();
}

}  // namespace carom
