// Going past a limit gets a clear refusal, and the other clients play on.
#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "fixtures.hpp"
#include "node/workload.hpp"

namespace carom::test {
namespace {

constexpr std::string_view upgrade_request =
    "GET /rooms/table HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
constexpr std::string_view message_frame = "\x82\x81mask!";
constexpr std::string_view ping_frame = "\x89\x80mask";
constexpr std::string_view close_frame = "\x88\x80mask";

// A bare socket to the test's own server.
class RawSocket {
 public:
  RawSocket(const Remote& remote, int type) : number_(socket(AF_INET, type, 0)) {
    const sockaddr_in address{AF_INET, htons(net::Url::parse(remote.url)->port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(number_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket() { close(number_); }

  void write(std::string_view bytes) const { send(number_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }
  [[nodiscard]] std::string read() const {
    std::string bytes(4096, 0);
    bytes.resize(std::max<ssize_t>(recv(number_, bytes.data(), bytes.size(), MSG_DONTWAIT), 0));
    return bytes;
  }
  [[nodiscard]] bool closed() const {
    pollfd ready{number_, POLLRDHUP};
    return poll(&ready, 1, 0) == 1;
  }

 private:
  int number_;
};

// A game whose every step calls `work`.
GameType working_game(const std::string& id, const std::function<void()>& work) {
  struct Working : Game {
    explicit Working(std::function<void()> given) : step(std::move(given)) {}
    void before_step(Controls& /*controls*/) override { step(); }
    std::function<void()> step;
  };
  return {id, "1", {}, [work](const GameSetup&, const World&) -> Result<std::unique_ptr<Game>> {
            return std::unique_ptr<Game>(std::make_unique<Working>(work));
          }};
}

// A player whose own copy of the game does nothing.
NetworkClient& join_working(Party& party, const Remote& remote, const std::string& id) {
  RoomSpec spec = small_room(0, 1);
  spec.game = id;
  return party.join({remote, id, spec, {}, {{working_game(id, [] {})}}});
}

TEST(Limits, BadBytesCloseOnlyTheirOwnConnection) {
  const LocalServer local({.limits = {.handshake_seconds_max = 1, .match = {.state_bytes_max = 10'000}}});
  Party party;
  party.join(local.remote, "table", small_room(0, 1, 60));
  ASSERT_TRUE(party.play_to(1));

  const RawSocket silent(local.remote, SOCK_STREAM);
  const RawSocket garbled(local.remote, SOCK_STREAM);
  const RawSocket endless(local.remote, SOCK_STREAM);
  garbled.write("\x16\x03\x01 this is not HTTP\r\n\r\n");
  endless.write("GET /" + std::string(100'000, 'a'));
  const RawSocket pinging(local.remote, SOCK_STREAM);
  pinging.write(upgrade_request);
  ASSERT_TRUE(party.play_until([&] { return pinging.read().starts_with("HTTP/1.1 101"); }));
  for (int ping = 0; ping < 1000; ++ping) pinging.write(ping_frame);
  std::size_t pong_bytes = 0;
  EXPECT_TRUE(party.play_until([&] { return pong_bytes += pinging.read().size(), pinging.closed(); }));
  EXPECT_LT(pong_bytes, 1000);
  const RawSocket datagrams(local.remote, SOCK_DGRAM);
  for (const std::size_t size : {0, 1, 8, 1400, 9000}) datagrams.write(std::string(size, '\1'));

  net::Loop loop;
  int closed = 0;
  std::list<net::WebSocket> sockets;
  for (const std::size_t size : {0, 3, 64, 20'000}) {
    const net::Call call{net::Url::parse(local.remote.url)->with({{"rooms", "table"}})};
    sockets.push_back(net::WebSocket::connect(loop, call, {},
                                              {[](auto) {}, [&closed](const net::Response&) { ++closed; }}));
    sockets.back().send(Bytes(size, std::byte{0xFF}));
  }
  EXPECT_TRUE(party.play_until(
      [&] { return loop.poll(), closed == 4 && silent.closed() && garbled.closed() && endless.closed(); }));
  EXPECT_GE(metric(local.remote, "carom_dropped_datagrams_total"), 4);

  end_room(local.remote, "table").value();
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(local.remote);
}

// The server closes on the first message, with the client's own close already in its buffer.
TEST(Limits, AConnectionThatBothEndsCloseAtOnceIsFreed) {
  net::Loop loop;
  net::WebSocket accepted;
  bool answers = false;
  const auto on_message = [&](std::span<const std::byte> message) {
    if (answers) accepted.send(message);
    accepted.close();
  };
  const net::Listener listener = net::Listener::open(loop, {}, [&](const net::Exchange& exchange) {
                                   accepted = exchange.accept({}, {on_message, [](const net::Response&) {}});
                                 }).value();
  for (unsigned variant = 0; variant < 64; ++variant) {
    answers = variant % 2 == 1;
    std::string frames;
    for (unsigned bits = variant / 2; bits > 1; bits /= 2)
      frames += bits % 2 == 0 ? ping_frame : message_frame;
    const RawSocket client({"ws://127.0.0.1:" + std::to_string(listener.port())}, SOCK_STREAM);
    client.write(upgrade_request);
    ASSERT_TRUE(eventually([&] { return loop.poll(), client.read().starts_with("HTTP/1.1 101"); }));
    client.write(frames.append(message_frame).append(close_frame));
    ASSERT_TRUE(eventually([&] { return loop.poll(), listener.connections() == 0; }))
        << "variant " << variant;
  }
}

TEST(Limits, EachIsRefusedByName) {
  LocalServer local(
      {.limits = {.connections_max = 8, .rooms_max = 1, .downloads_max = 0, .scene_bytes_max = 2000}});
  local.remote.first_patience = 0s;
  EXPECT_THAT(failure_of(create_room(local.remote, "big", {.scene = std::string(100'000, ' ')})),
              HasSubstr("limit of 2000 bytes"));
  const std::string id = create_room(local.remote, "first", small_room(1))->id;
  EXPECT_THAT(failure_of(create_room(local.remote, "second", small_room(1))), HasSubstr("limit of 1 room"));
  EXPECT_THAT(failure_of(pull_replay(local.remote, id, local.folder / "replay")),
              HasSubstr("limit of 0 downloads"));
  {
    std::list<RawSocket> crowd;
    while (crowd.size() < 8) crowd.emplace_back(local.remote, SOCK_STREAM);
    EXPECT_THAT(failure_of(list_rooms(local.remote)), HasSubstr("limit of connections"));
  }
  EXPECT_TRUE(eventually([&] { return static_cast<bool>(list_rooms(local.remote)); }));

  local.options.limits = {.stored_bytes_max = 100};
  local.restart();
  EXPECT_THAT(failure_of(create_room(local.remote, "second", small_room(1))),
              HasSubstr("limit of 100 stored bytes"));
  local.options.limits = {.match = {.disks_max = 2}};
  local.restart();
  EXPECT_THAT(failure_of(create_room(local.remote, "second", small_room(1))), HasSubstr("number of disks"));
}

TEST(Limits, AMatchThatOutgrowsItsLogEndsWithItsReplayKept) {
  const LocalServer local({.limits = {.match_bytes_max = 4000}});
  Party party;
  const NetworkClient& network = party.join(local.remote, "table", small_room(0, 1));
  ASSERT_TRUE(party.play_out());
  EXPECT_THAT(network.client().outcome().value().text, HasSubstr("limit of 4000 bytes"));
  party.expect_replay_agrees(local.remote);
}

TEST(Limits, AReaderThatFallsBehindIsCutOff) {
  net::Loop server_loop;
  net::WebSocket accepted;
  std::string cause;
  const net::Listener listener =
      net::Listener::open(server_loop, {}, [&](const net::Exchange& exchange) {
        accepted = exchange.accept({.queue_bytes_max = 1 << 20},
                                   {[](auto) {}, [&](const net::Response& why) { cause = why.body; }});
      }).value();
  net::Loop reader_loop;
  bool open = false;
  const net::WebSocket reader =
      net::WebSocket::connect(reader_loop, {{false, "127.0.0.1", listener.port()}}, {},
                              {.on_open = [&](const auto&, const auto&) { open = true; }});
  ASSERT_TRUE(eventually([&] { return server_loop.poll(), reader_loop.poll(), open; }));
  ASSERT_TRUE(
      eventually([&] { return accepted.send(Bytes(256 << 10)), server_loop.poll(), !cause.empty(); }));
  EXPECT_THAT(cause, HasSubstr("behind"));
  EXPECT_LE(accepted.queued_bytes(), 1 << 20);
}

TEST(Limits, ARoomThatIsSlowOrThrowsStopsNoOther) {
  // One game is slow from its first step, and after its fortieth stuck until the test ends.
  std::atomic<int> steps = 0;
  std::atomic<bool> released = false;
  const auto plod = [] {
    for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 200;) continue;
  };
  const auto crawl = [&] {
    plod();
    if (++steps > 40) released.wait(false);
  };
  LocalServer local({.games = {games()[0], working_game("slow", crawl), working_game("plodding", plod),
                               working_game("throwing", [] { throw std::runtime_error("a bug"); })}});
  local.options.threads = 1;
  local.restart();
  const std::shared_ptr<void> release(nullptr, [&](void*) { released = true, released.notify_all(); });

  Party troubled;
  const NetworkClient& throwing = join_working(troubled, local.remote, "throwing");
  ASSERT_TRUE(troubled.play_out());
  EXPECT_THAT(throwing.client().outcome().value().text, HasSubstr("a bug"));
  Party slow;
  join_working(slow, local.remote, "slow");
  ASSERT_TRUE(slow.play_until([&] { return steps > 40; }));

  Party party;
  party.join(local.remote, "table", small_room(100, 1));
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(local.remote);

  Party also_slow;
  join_working(also_slow, local.remote, "plodding");
  EXPECT_TRUE(also_slow.play_to(20));
}

TEST(Limits, AWorkloadIsHeavyWhileItIsSlowAndEndsOnlyPastItsShare) {
  service::Workload workload(50, false);
  workload.note_light_run(100us);
  EXPECT_FALSE(workload.heavy());
  workload.note_light_run(5ms);  // The thread was only set aside.
  workload.note_heavy_run(1s, 20us, true);
  EXPECT_FALSE(workload.heavy());

  Time now = 1s;
  for (int tick = 0; tick < 1000; ++tick) workload.note_heavy_run(now += 10ms, 4ms, true);
  EXPECT_TRUE(workload.heavy());
  EXPECT_FALSE(workload.over_budget());
  for (int tick = 0; tick < 1000; ++tick) workload.note_heavy_run(now += 10ms, 9ms, true);
  EXPECT_TRUE(workload.over_budget());
}

}  // namespace
}  // namespace carom::test
