// A Match and three Clients on a wire that the fuzzer controls. It moves the clock, makes inputs, cuts
// streams, restarts the server, and spoils or invents any message or log record. Real traffic keeps flowing
// in between, so the spoiled bytes reach every decoder in every state.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

#include "carom/match/client.hpp"
#include "carom/match/log.hpp"
#include "carom/match/steering.hpp"

namespace {

using namespace carom;
using namespace std::chrono_literals;

constexpr const char* scene = R"({"tick_rate": 10, "deceleration": 5,
  "disks": [{"position": [2, 2], "radius": 1}, {"position": [4, 2], "radius": 1}],
  "walls": [{"points": [[0, 0], [6, 0], [6, 6], [0, 6]], "closed": true}]})";

class Session {
 public:
  explicit Session(FuzzedDataProvider& data) : data_(data) {
    if (data_.ConsumeBool()) server_games_ = games_;
    const MatchSpec spec{.id = "fuzz",
                         .setup = {games_[0].id, games_[0].build, 2, 0, scene},
                         .players_to_start = pick(3U),
                         .ticks_max = pick(4U) * 25UL,
                         .spectator_delay_ticks = pick(2U) * 15};
    match_ = Match::create(now_, spec, server_games_, limits_).value();
    for (std::size_t index = 0; index < clients_.size(); ++index) restart_client(index);
  }

  void run() {
    for (int step = 0; step < 16 && data_.remaining_bytes() > 0; ++step) {
      const std::size_t index = pick(clients_.size());
      if (clients_[index]->error()) restart_client(index);
      if (data_.ConsumeBool()) spoil_in_ = pick(24);
      switch (pick(12)) {
        case 0:
          clients_[index]->leave(now_);
          break;
        case 1:
          match_->handle_message(now_, peers_[index], any_bytes());
          break;
        case 2:
          clients_[index]->handle_message(now_, any_bytes());
          break;
        case 3:
          match_->handle_datagram(now_, any_bytes()), clients_[index]->handle_datagram(now_, any_bytes());
          break;
        case 4:
          (void)clients_[index]->act(Input::from_bytes(any_bytes()).value());
          break;
        case 5:
          data_.ConsumeBool() ? reconnect(index) : restart_client(index);
          break;
        case 6:
          restart_server();
          break;
        case 7:
          now_ += 1s * pick(40);
          break;
        default:
          break;
      }
      for (int frames = pick(12); frames > 0; --frames) run_frame();
    }
    // Whatever its peers said, a match writes a log that can be read.
    take_server_actions();
    if (!Match::resume(now_, log_, server_games_, limits_) || !convert(log_)) std::abort();
  }

 private:
  template <class T>
  T pick(T count) {
    return data_.ConsumeIntegralInRange<T>(0, count - 1);
  }

  Bytes any_bytes() { return data_.ConsumeBytes<std::byte>(pick(Input::bytes_max + 1)); }

  void spoil(Bytes& bytes) {
    for (int flips = pick(4); flips >= 0 && !bytes.empty(); --flips) {
      bytes[pick(bytes.size())] = std::byte{data_.ConsumeIntegral<std::uint8_t>()};
    }
  }

  Bytes carry(std::span<const std::byte> message) {
    Bytes bytes{message.begin(), message.end()};
    if (spoil_in_-- == 0) spoil(bytes);
    return bytes;
  }

  void reconnect(std::size_t index) {
    match_->disconnect(now_, peers_[index]);
    match_->connect(now_, peers_[index] = ++last_peer_);
    clients_[index]->connected(now_);
  }

  void restart_client(std::size_t index) {
    clients_[index].emplace(ClientOptions{.games = games_,
                                          .spectate = index == 2,
                                          .datagrams = data_.ConsumeBool(),
                                          .ticket = {{static_cast<std::byte>(index)}}});
    reconnect(index);
  }

  void restart_server() {
    take_server_actions();
    std::vector<Bytes> spoiled = log_;
    spoil(spoiled[pick(spoiled.size())]);
    (void)Match::resume(now_, spoiled, server_games_, limits_);
    (void)convert(spoiled);

    log_.resize(log_.size() - pick(std::min<std::size_t>(log_.size(), 8)));
    match_ = Match::resume(now_, log_, server_games_, limits_).value();
    for (std::size_t index = 0; index < clients_.size(); ++index) reconnect(index);
  }

  static Result<> convert(const std::vector<Bytes>& log) {
    LogToReplay converter{[](auto) { return Result<>{}; }};
    for (const Bytes& record : log) CAROM_TRY(converter.add(record));
    return converter.finish();
  }

  void run_frame() {
    now_ += 100ms;
    match_->handle_timeout(now_);
    take_server_actions();
    for (std::size_t index = 0; index < clients_.size(); ++index) {
      Client& client = *clients_[index];
      client.play_scripted(random_);
      client.update(now_);
      while (const auto action = client.poll_action()) {
        if (action->kind == ActionKind::send)
          match_->handle_message(now_, peers_[index], carry(action->bytes));
        if (action->kind == ActionKind::send_datagram) match_->handle_datagram(now_, action->bytes);
      }
    }
  }

  void take_server_actions() {
    while (const auto action = match_->poll_action()) {
      if (action->kind == ActionKind::record || action->kind == ActionKind::record_checkpoint) {
        log_.emplace_back(action->bytes.begin(), action->bytes.end());
      }
      const auto index = static_cast<std::size_t>(std::ranges::find(peers_, action->peer) - peers_.begin());
      if (index == peers_.size()) continue;
      if (action->kind == ActionKind::send) clients_[index]->handle_message(now_, carry(action->bytes));
      if (action->kind == ActionKind::send_datagram) clients_[index]->handle_datagram(now_, action->bytes);
    }
  }

  FuzzedDataProvider& data_;
  std::vector<GameType> games_{steering_game()};
  std::vector<GameType> server_games_;
  MatchLimits limits_{.state_bytes_max = 100'000};
  Time now_{};
  std::optional<Match> match_;
  std::vector<Bytes> log_;
  std::array<std::optional<Client>, 3> clients_;
  std::array<PeerId, 3> peers_{};
  PeerId last_peer_ = 0;
  Random random_;
  int spoil_in_ = -1;  // Messages until the one to spoil. A spoiled datagram would only be dropped.
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  FuzzedDataProvider data{bytes, size};
  Session{data}.run();
  return 0;
}
