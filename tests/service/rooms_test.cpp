// Matches from creation to history, on a server in this process.
#include <future>

#include "carom/service/token.hpp"
#include "digest.hpp"
#include "fixtures.hpp"
#include "store/catalog.hpp"

namespace carom::test {
namespace {

MatchInfo play_alone(const Remote& remote, const std::string& room, const std::string& player,
                     const RoomSpec& spec) {
  Party party;
  const NetworkClient& network = party.join({remote, room, spec, player});
  EXPECT_TRUE(party.play_out());
  EXPECT_TRUE(eventually([&] {
    return !list_matches(remote, {.room = room})->empty() &&
           list_matches(remote, {.room = room})->front().id == network.match_id();
  }));
  return find_match(remote, network.match_id()).value();
}

// Moves its disk by an amount that is not in the game's saved state, so that two copies can be made to
// differ.
GameType drifting_game(Fixed drift, std::string build = "1") {
  struct Drifting : Game {
    explicit Drifting(Fixed given) : amount(given) {}
    void before_step(Controls& controls) override {
      if (controls.world().tick() == 20)
        controls.apply(ChangeDisk{.disk = 1, .impulse = Vec{amount, amount}}).value();
    }
    Fixed amount;
  };
  return {"drifting",
          std::move(build),
          {},
          [drift](const GameSetup&, const World&) -> Result<std::unique_ptr<Game>> {
            return std::unique_ptr<Game>(std::make_unique<Drifting>(drift));
          }};
}

RoomSpec drifting_room(std::uint64_t ticks, Seat players) {
  RoomSpec spec = small_room(ticks, players);
  spec.game = "drifting";
  spec.build = "1";
  return spec;
}

TEST(Rooms, PlayersOnEitherTransportAndALateSpectatorEndOnTheReplaysHash) {
  const LocalServer local;
  Party party;
  const NetworkClient& fast = party.join(local.remote, "table", small_room(400));
  const NetworkClient& plain = party.join({local.remote, "table", small_room(400), {}, {.datagrams = false}});
  ASSERT_TRUE(
      party.play_until([&] { return party.furthest_tick() > 50 && fast.client().stats().datagrams; }));
  EXPECT_FALSE(plain.client().stats().datagrams);
  party.join({local.remote, "table", {}, {}, {.spectate = true}});
  ASSERT_TRUE(party.play_out());
  EXPECT_EQ(party.furthest_tick(), 400);
  party.expect_replay_agrees(local.remote);
  EXPECT_EQ(metric(local.remote, "carom_ticks_total"), 400);
}

TEST(Rooms, DatagramsReachTheRoomsOfEveryThread) {
  const LocalServer local;
  std::array<Party, 2> parties;
  for (Party& party : parties) {
    const NetworkClient& network =
        party.join(local.remote, std::to_string(&party - parties.data()), small_room(0, 1));
    EXPECT_TRUE(party.play_until([&] { return network.client().stats().datagrams; }));
  }
}

TEST(Rooms, AreListedWithTheirSeatsAndRefuseAnotherDescription) {
  const LocalServer local;
  Party party;
  party.join({local.remote, "lobby", small_room(100), "ada"});
  ASSERT_TRUE(party.play_until([&] {
    const std::vector<MatchInfo> rooms = list_rooms(local.remote).value();
    return rooms.size() == 1 && rooms[0].seats.at(0).player == "ada" && !rooms[0].seats.at(1).taken;
  }));
  EXPECT_EQ(create_room(local.remote, "lobby", small_room(100))->id, party.clients.front().match_id());
  EXPECT_THAT(failure_of(create_room(local.remote, "lobby", small_room(200))), HasSubstr("is in use"));
  EXPECT_THAT(party.refusal_of(party.join(local.remote, "nowhere")), HasSubstr("no such room"));

  end_room(local.remote, "lobby").value();
  ASSERT_TRUE(party.play_out());
  EXPECT_EQ(party.clients.front().client().outcome().value().ending, Ending::aborted);
  EXPECT_TRUE(list_rooms(local.remote)->empty());
}

TEST(Rooms, ABrokenDescriptionIsRefusedByName) {
  const LocalServer local;
  const auto refusal = [&](const std::string& body) {
    return http_request(local.remote, "PUT", {{"rooms", "a"}}, body).body;
  };
  EXPECT_THAT(refusal("{"), HasSubstr("is not JSON"));
  EXPECT_THAT(refusal(R"({"player": 2})"), HasSubstr(R"(did you mean "players")"));
  EXPECT_THAT(refusal(R"({"ticks": -1})"), HasSubstr("ticks: must be a whole number"));
  EXPECT_THAT(refusal(to_json(RoomSpec{.scene = R"({"disks": [{"position": [0, 0], "radius": -1}]})"})),
              HasSubstr("disks[0].radius"));
  EXPECT_TRUE(list_rooms(local.remote)->empty());
}

TEST(History, IsSearchedByPlayerRoomAndDateAndOutlivesTheServer) {
  LocalServer local;
  const MatchInfo first = play_alone(local.remote, "one", "ada", small_room(5, 1));
  const MatchInfo second = play_alone(local.remote, "one", "bob", small_room(6, 1));
  const MatchInfo third = play_alone(local.remote, "two", "ada", small_room(7, 1));
  local.restart();

  using Ids = std::vector<std::string>;
  const auto found = [&](const MatchQuery& query) {
    Ids ids;
    for (const MatchInfo& info : list_matches(local.remote, query).value()) ids.push_back(info.id);
    return ids;
  };
  EXPECT_EQ(found({}), (Ids{third.id, second.id, first.id}));
  EXPECT_EQ(found({.player = "ada"}), (Ids{third.id, first.id}));
  EXPECT_EQ(found({.room = "one", .player = "ada"}), Ids{first.id});
  EXPECT_EQ(found({.before = third.id, .limit = 1}), Ids{second.id});
  const std::string day = third.id.substr(0, 4) + "-" + third.id.substr(4, 2) + "-" + third.id.substr(6, 2);
  EXPECT_THAT(found({.date = day}), ::testing::Contains(third.id));
  EXPECT_EQ(found({.player = "ada", .date = "1999"}), Ids{});
  EXPECT_THAT(failure_of(list_matches(local.remote, {.date = "../.."})), HasSubstr("YYYY"));
  EXPECT_EQ(latest_match(local.remote, "one")->outcome.value().tick, 6);
}

TEST(History, RetentionErasesOnlyWhatEndedBeforeTheDate) {
  LocalServer local;
  const MatchInfo match = play_alone(local.remote, "old", "ada", small_room(5, 1));
  local.server.reset();
  const auto store = service::open_disk_store(local.options.data).value();
  service::Catalog catalog(*store);
  EXPECT_EQ(catalog.expire(*match.finished).value(), 0);
  EXPECT_EQ(catalog.expire(*match.finished + 1s).value(), 1);
  for (const char* folder : {"history", "live", "logs", "matches", "replays", "rooms"}) {
    EXPECT_THAT(store->list(folder).value(), ::testing::IsEmpty()) << folder;
  }
}

TEST(Results, ReachTheBackendSignedEvenIfItIsDownUntilAfterARestart) {
  net::Loop loop;
  bool up = false;
  std::vector<std::pair<std::string, std::string>> posts;  // Bodies and signatures.
  const net::Listener backend =
      net::Listener::open(loop, {}, [&](const net::Exchange& exchange) {
        exchange.read_body(1 << 20, [&, exchange](std::string body) {
          posts.emplace_back(std::move(body), net::value_of(exchange.request().headers, "carom-signature"));
          exchange.respond({up ? 204U : 500U});
        });
      }).value();
  LocalServer local({.secret = test_secret,
                     .result_url = "http://127.0.0.1:" + std::to_string(backend.port()) + "/results"});
  local.remote.token =
      mint_token({Role::create, "*", {}, "ada", {}, Date(50'000 * 24h)}, test_secret).value();

  const MatchInfo match = play_alone(local.remote, "table", {}, small_room(5, 1));
  ASSERT_TRUE(
      eventually([&] { return loop.poll(), metric(local.remote, "carom_delivery_failures_total") > 0; }));
  local.server.reset();
  up = true;
  posts.clear();
  local.restart();
  ASSERT_TRUE(eventually([&] { return loop.poll(), !posts.empty(); }));
  const auto& [body, signature] = posts[0];
  EXPECT_EQ(signature, "sha256=" + service::hmac_sha256(test_secret, body));
  EXPECT_EQ(parse_match_info(body)->outcome, match.outcome);
  EXPECT_EQ(parse_match_info(body)->players, std::vector<std::string>{"ada"});
}

TEST(Results, AreNotDeliveredAgainAfterACleanStop) {
  std::atomic<int> deliveries = 0;
  LocalServer local({.on_result = [&](const MatchInfo&) { return ++deliveries, Result<>{}; }});
  play_alone(local.remote, "table", "ada", small_room(5, 1));
  local.restart();
  local.server.reset();
  EXPECT_EQ(deliveries, 1);
}

TEST(Replays, AreStreamedWhileRunningAndFromATickAndResumeWhereTheyBroke) {
  const LocalServer local;
  const ScratchFolder files;
  const std::string id = create_room(local.remote, "long", small_room(0, 1, 1000))->id;
  auto follower =
      std::async(std::launch::async, [&] { return pull_replay(local.remote, id, files / "followed"); });
  Party party;
  party.join(local.remote, "long");
  ASSERT_TRUE(party.play_to(600));  // Far enough for a second keyframe.
  pull_replay(local.remote, id, files / "so-far", {.follow = false}).value();
  EXPECT_GE(verify_file(files / "so-far").tick, 600);
  end_room(local.remote, "long").value();
  ASSERT_TRUE(party.play_out());
  follower.get().value();

  const auto bytes_of = [&](const std::string& name) { return read_file(files / name, 1 << 24).value(); };
  const std::string whole = bytes_of("followed");
  EXPECT_EQ(whole, read_file(local.options.data / "replays" / (id + ".carom"), 1 << 24).value());

  const std::string half = whole.substr(0, whole.size() / 2);
  for (const std::string& kept : {half, whole, "not " + half, whole + "more"}) {
    write_file(files / "resumed.part", kept).value();
    std::uint64_t progress = 0;
    pull_replay(local.remote, id, files / "resumed",
                {.on_progress = [&](std::uint64_t bytes) { progress = bytes; }})
        .value();
    EXPECT_EQ(bytes_of("resumed"), whole);
    EXPECT_EQ(progress, kept == whole ? 0 : whole.size());
    EXPECT_FALSE(std::filesystem::exists(files / "resumed.part"));
  }
  const net::Target rest{
      {"matches", id, "replay"},
      {{"offset", std::to_string(half.size())}, {"sha256", service::Sha256().add(half).hex()}}};
  EXPECT_EQ(half + http_request(local.remote, "GET", rest).body, whole);

  pull_replay(local.remote, id, files / "tail", {.from_tick = party.furthest_tick()}).value();
  const Verdict tail = verify_file(files / "tail");
  EXPECT_GT(tail.first_tick, 0);
  EXPECT_EQ(tail.hashes, verify_file(files / "followed").hashes);
}

TEST(Games, OneThatTheServerDoesNotHaveIsRelayed) {
  const LocalServer local;
  Party party;
  for (int seat = 0; seat < 2; ++seat)
    party.join({local.remote, "own", drifting_room(100, 2), {}, {{drifting_game(1_fx)}}});
  ASSERT_TRUE(party.play_out());
  const MatchInfo match = latest_match(local.remote, "own").value();
  EXPECT_TRUE(match.relayed);
  EXPECT_EQ(match.outcome.value().world_hash, party.clients.front().client().confirmed()->world().hash());
}

TEST(Games, ADesyncLeavesABundleToDownload) {
  const LocalServer local({.games = {drifting_game(1_fx)}});
  Party party;
  const NetworkClient& wrong =
      party.join({local.remote, "own", drifting_room(0, 1), {}, {{drifting_game(2_fx)}}});
  std::string listing;
  ASSERT_TRUE(party.play_until([&] { return wrong.client().stats().desyncs > 0; }));
  ASSERT_TRUE(party.play_until([&] {
    listing = http_request(local.remote, "GET", {{"matches", wrong.match_id(), "desyncs"}}).body;
    return listing.contains(".carom");
  }));
  const std::size_t start = listing.find("[\"") + 2;
  const std::string name = listing.substr(start, listing.find('"', start) - start);
  const std::string bundle =
      http_request(local.remote, "GET", {{"matches", wrong.match_id(), "desyncs", name}}).body;
  const auto bytes = std::as_bytes(std::span(bundle));
  const auto [first, second] = split_bundle(Replay::from_bytes({bytes.begin(), bytes.end()}).value()).value();
  EXPECT_EQ(diff(first, second)->value().what.disk, 1);
}

TEST(Games, AMatchResumesOnlyUnderItsOwnBuild) {
  LocalServer local({.games = {drifting_game(1_fx)}});
  Party party;
  const JoinOptions join{local.remote, "own", drifting_room(0, 1), {}, {{drifting_game(1_fx)}}};
  party.join(join);
  ASSERT_TRUE(party.play_to(30));
  const std::string id = party.clients.front().match_id();

  local.options.games = {drifting_game(1_fx, "2")};
  local.restart();
  EXPECT_THAT(party.refusal_of(party.clients.front()),
              ::testing::AllOf(HasSubstr("cannot be resumed"), HasSubstr("\"2\"")));

  local.options.games = {drifting_game(1_fx)};
  local.restart();
  EXPECT_EQ(metric(local.remote, "carom_matches_resumed_total"), 1);

  local.options.games = {drifting_game(1_fx, "2")};
  local.options.limits.match.absence_max = 0s;
  local.restart();
  ASSERT_TRUE(eventually([&] { return find_match(local.remote, id)->outcome.has_value(); }));
  pull_replay(local.remote, id, local.folder / "kept").value();
  EXPECT_GE(verify_file(local.folder / "kept").tick, party.furthest_tick());
}

}  // namespace
}  // namespace carom::test
