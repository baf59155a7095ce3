// A Match and a Client joined by hand, to see the bytes between them and to spoil some.

#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

class Wire : public testing::Test {
 protected:
  static constexpr PeerId peer = 0x0102'0304'0506'0708;

  void SetUp() override {
    match.connect(now, peer);
    client.connected(now);
    for (int frame = 0; frame < 30; ++frame) exchange();
    ASSERT_TRUE(client.stats().datagrams);
  }

  void exchange() {
    now += 17ms;
    match.handle_timeout(now);
    deliver();
    client.play_scripted(random);
    client.update(now);
    while (const auto action = client.poll_action()) {
      if (action->kind == ActionKind::send) match.handle_message(now, peer, action->bytes);
      if (action->kind == ActionKind::send_datagram) match.handle_datagram(now, action->bytes);
    }
  }

  void deliver() {
    while (const auto action = match.poll_action()) {
      if (action->peer != peer) continue;
      if (action->kind == ActionKind::send) client.handle_message(now, action->bytes);
      if (action->kind != ActionKind::send_datagram) continue;
      last_down.assign(action->bytes.begin(), action->bytes.end());
      client.handle_datagram(now, action->bytes);
    }
  }

  // The client's next datagram, kept from the server.
  Bytes withhold_datagram() {
    now += 10ms;
    client.act(Input::of(std::string{"top secret"})).value();
    client.update(now);
    const Action action = client.poll_action().value();
    EXPECT_EQ(action.kind, ActionKind::send_datagram);
    return {action.bytes.begin(), action.bytes.end()};
  }

  // What a new peer is told after it sends these messages.
  std::string answer_to(const std::vector<Bytes>& messages) {
    Client stranger{{.games = {churn()}}};
    stranger.connected(now);
    deliver();
    match.connect(now, 2);
    for (const Bytes& message : messages) match.handle_message(now, 2, message);
    while (const auto action = match.poll_action()) {
      if (action->peer == 2 && action->kind == ActionKind::send) stranger.handle_message(now, action->bytes);
    }
    return stranger.error() ? stranger.error()->text() : "";
  }

  Time now = 1s;
  Random random{1};
  Match match =
      Match::create(now, churn_spec(1, 0), std::vector{churn()}, {.state_bytes_max = 10'000}).value();
  Client client{{.games = {churn()}}};
  Bytes last_down;
};

TEST_F(Wire, ADatagramWithAnyBitFlippedOrCutShortIsDropped) {
  Bytes datagram = withhold_datagram();
  EXPECT_EQ(datagram_peer(datagram), peer);
  for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
    datagram[bit / 8] ^= std::byte{1} << (bit % 8);
    EXPECT_FALSE(match.handle_datagram(now, datagram)) << bit;
    datagram[bit / 8] ^= std::byte{1} << (bit % 8);
    EXPECT_FALSE(match.handle_datagram(now, std::span{datagram}.first(bit / 8)));
  }
  EXPECT_EQ(match.counters().dropped_datagrams, 16 * datagram.size());
  EXPECT_TRUE(match.handle_datagram(now, datagram));
}

TEST_F(Wire, ARepeatedDatagramIsDroppedAndAnOvertakenOneIsNotTheNewest) {
  const Bytes first = withhold_datagram();
  const Bytes second = withhold_datagram();
  EXPECT_TRUE(match.handle_datagram(now, second));
  EXPECT_FALSE(match.handle_datagram(now, first));
  EXPECT_EQ(match.counters().dropped_datagrams, 0);
  EXPECT_FALSE(match.handle_datagram(now, first));
  EXPECT_FALSE(match.handle_datagram(now, second));
  EXPECT_EQ(match.counters().dropped_datagrams, 2);
}

TEST_F(Wire, ADatagramHidesItsInputAndCannotBeSentBack) {
  const Bytes up = withhold_datagram();
  EXPECT_TRUE(std::ranges::search(up, Input::of(std::string{"top secret"}).bytes().subspan(9, 6)).empty());
  const std::uint64_t received = client.stats().bytes_received;
  client.handle_datagram(now, std::span{up}.subspan(8));
  client.handle_datagram(now, last_down);
  EXPECT_EQ(client.stats().bytes_received, received);
}

TEST_F(Wire, BadBytesCloseOnlyTheirOwnConnection) {
  EXPECT_THAT(answer_to({Bytes{}}), HasSubstr("malformed message"));
  EXPECT_THAT(answer_to({Bytes(40, std::byte{0xFF})}), HasSubstr("malformed message"));
  EXPECT_THAT(answer_to({Bytes(10'001)}), HasSubstr("longer than 10000 bytes"));
  const std::uint64_t tick = client.confirmed()->tick();
  for (int frame = 0; frame < 10; ++frame) exchange();
  EXPECT_GE(client.confirmed()->tick(), tick + 9);
}

TEST_F(Wire, AnotherProtocolOrRulesVersionIsRefusedByName) {
  Client newcomer{{.games = {churn()}, .spectate = true}};
  newcomer.connected(now);
  const auto hello = newcomer.poll_action().value().bytes;
  std::string answers;
  for (std::size_t index = 0; index < hello.size(); ++index) {
    Bytes changed{hello.begin(), hello.end()};
    changed[index] = std::byte{99};
    answers += answer_to({changed}) + '\n';
    match.disconnect(now, 2);
  }
  for (const auto& [what, version] : {std::pair{"protocol", protocol_version}, {"rules", rules_version}}) {
    EXPECT_THAT(answers,
                HasSubstr(what + (" version " + std::to_string(version)) + ", but the client has 99"));
  }
}

TEST_F(Wire, AFloodOnTheStreamIsRefused) {
  Client watcher{{.games = {churn()}, .spectate = true, .datagrams = false}};
  std::vector<Bytes> messages;
  const auto keep_next_message = [&] {
    const auto bytes = watcher.poll_action().value().bytes;
    messages.emplace_back(bytes.begin(), bytes.end());
  };
  watcher.connected(now);
  keep_next_message();
  deliver();
  match.connect(now, 3);
  match.handle_message(now, 3, messages[0]);
  while (const auto action = match.poll_action()) watcher.handle_message(now, action->bytes);
  watcher.update(now);
  keep_next_message();
  messages.resize(800, messages[1]);
  EXPECT_EQ(answer_to(messages), "");
  match.disconnect(now, 2);
  messages.resize(1000, messages[1]);
  EXPECT_THAT(answer_to(messages), HasSubstr("too many messages a second"));
}

TEST_F(Wire, AfterAStallTheClockSlipsAndNobodyIsDropped) {
  const std::uint64_t tick = match.tick();
  now += 20s;
  match.handle_timeout(now);
  EXPECT_LE(match.tick(), tick + 1);
  EXPECT_GT(match.next_deadline(), now);
  EXPECT_TRUE(match.seats()[0].connected);
}

}  // namespace
}  // namespace carom::fixtures
