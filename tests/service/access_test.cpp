// Who gets in: tokens, TLS, origins, and the settings that the server refuses to start with.
#include "carom/service/token.hpp"
#include "clock.hpp"
#include "fixtures.hpp"

namespace carom::test {
namespace {

Remote bearing(Remote remote, Claims claims) {
  claims.expires = service::date_now() + 1h;
  remote.token = mint_token(claims, test_secret).value();
  return remote;
}

TEST(Tokens, CarryTheirClaimsUntilTheyExpire) {
  const Date now = service::date_now();
  const std::string token = mint_token({Role::play, "table", 3, "ada", "m", now + 10s}, test_secret).value();
  const Claims claims = verify_token(token, test_secret, now + 9s).value();
  EXPECT_EQ(std::tie(claims.role, claims.room, claims.seat, claims.player, claims.match),
            std::tuple(Role::play, "table", 3U, "ada", "m"));
  EXPECT_THAT(failure_of(verify_token(token, test_secret, now + 10s)), HasSubstr("expired"));
  EXPECT_THAT(failure_of(verify_token(token, test_secret + "?", now)), HasSubstr("not signed"));
  EXPECT_THAT(failure_of(mint_token({Role::play, "table"}, test_secret)), HasSubstr("seat"));
  EXPECT_THAT(failure_of(mint_token({Role::watch, "table"}, "short")), HasSubstr("32"));
}

TEST(Tokens, FromAnotherLibraryAreReadAndBrokenOnesRefused) {
  // Made by PyJWT from {"role": "play", "room": "table", "seat": 1, "sub": "ada", "exp": 4102444800.5}: with
  // HS256, with HS512, with no signature, and with HS256 but no "exp".
  const std::string good =
      "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb2xlIjoicGxheSIsInJvb20iOiJ0YWJsZSIsInNlYXQiOjEsInN1YiI"
      "6ImFkYSIsImV4cCI6NDEwMjQ0NDgwMC41fQ.QCnmyugMCraAXv1cCSve8X0w-eoQujUNSkFL75fmqg0";
  const std::array<std::string, 3> refused{
      "eyJhbGciOiJIUzUxMiIsInR5cCI6IkpXVCJ9.eyJyb2xlIjoicGxheSIsInJvb20iOiJ0YWJsZSIsInNlYXQiOjEsInN1YiI"
      "6ImFkYSIsImV4cCI6NDEwMjQ0NDgwMC41fQ.UbQK_S_xGgku_3NudjGHsAygihzRHOv073sMLCZLG0FPnk5u8ZX2JjbEGrcU"
      "_9WMR9spIK8GjUSuRS9PS5uFOg",
      "eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0.eyJyb2xlIjoicGxheSIsInJvb20iOiJ0YWJsZSIsInNlYXQiOjEsInN1YiI6"
      "ImFkYSIsImV4cCI6NDEwMjQ0NDgwMC41fQ.",
      "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb2xlIjoicGxheSIsInJvb20iOiJ0YWJsZSIsInNlYXQiOjEsInN1YiI"
      "6ImFkYSJ9.bWpyL2UBtvhH-QpWJEqpXKR4KKtziLr-bnK2o-nZkuA"};
  EXPECT_EQ(verify_token(good, test_secret, Date{})->seat, 1);
  for (const std::string& token : refused) EXPECT_FALSE(verify_token(token, test_secret, Date{})) << token;
  for (std::size_t index = 0; index + 1 < good.size(); ++index) {
    EXPECT_FALSE(verify_token(good.substr(0, index), test_secret, Date{})) << index;
    for (const char letter : {'\xFF', '.', good[index] == 'A' ? 'B' : 'A'}) {
      if (letter == good[index]) continue;
      EXPECT_FALSE(verify_token(std::string(good).replace(index, 1, 1, letter), test_secret, Date{}))
          << index;
    }
  }
}

TEST(Access, ATokenOpensOnlyItsRoomItsSeatAndItsRole) {
  const LocalServer local({.secret = test_secret});
  const Remote backend = bearing(local.remote, {Role::create, "*"});
  const Remote ada = bearing(local.remote, {Role::play, "table", 1, "ada"});
  const Remote watcher = bearing(local.remote, {Role::watch, "table"});
  const Remote outsider = bearing(local.remote, {Role::create, "elsewhere"});

  EXPECT_THAT(failure_of(list_rooms(local.remote)), HasSubstr("needs a token"));
  EXPECT_THAT(failure_of(create_room(ada, "table", small_room(50))), HasSubstr("\"create\""));
  EXPECT_THAT(failure_of(create_room(outsider, "table", small_room(50))), HasSubstr("does not cover"));
  const std::string id = create_room(backend, "table", small_room(50))->id;
  EXPECT_THAT(failure_of(end_room(ada, "table")), HasSubstr("\"create\""));

  Party party;
  const NetworkClient& seated = party.join({ada, "table", small_room(50), "an impostor"});
  ASSERT_TRUE(party.play_until([&] { return seated.client().seat().has_value(); }));
  EXPECT_EQ(seated.client().seat(), 1);
  EXPECT_THAT(party.refusal_of(party.join(local.remote, "table")), HasSubstr("needs a token"));
  EXPECT_THAT(party.refusal_of(party.join(outsider, "table")), HasSubstr("does not cover"));
  EXPECT_THAT(party.refusal_of(party.join(watcher, "table")), HasSubstr("watch"));
  EXPECT_THAT(party.refusal_of(party.join({ada, "table", {}, {}, {.seat = 0}})), HasSubstr("seat"));
  EXPECT_THAT(party.refusal_of(party.join(bearing(local.remote, {Role::play, "table", 1, "eve"}), "table")),
              HasSubstr("seat"));
  EXPECT_EQ(list_rooms(watcher)->size(), 1);
  EXPECT_EQ(list_rooms(outsider)->size(), 0);

  party.join({watcher, "table", {}, {}, {.spectate = true}});
  ASSERT_TRUE(party.play_until([&] { return party.clients.back().client().confirmed() != nullptr; }));
  party.join(bearing(local.remote, {Role::play, "table", 0, "bob"}), "table");
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(watcher);

  EXPECT_EQ(list_matches(watcher)->at(0).players, (std::vector<std::string>{"ada", "bob"}));
  for (const Remote& other :
       {outsider, bearing(local.remote, {Role::watch, "table", {}, {}, "another match"})}) {
    EXPECT_EQ(list_matches(other, {.player = "ada"})->size(), 0);
    EXPECT_THAT(failure_of(find_match(other, id)), HasSubstr("does not cover"));
    EXPECT_THAT(failure_of(pull_replay(other, id, local.folder / "taken")), HasSubstr("does not cover"));
  }
  EXPECT_THAT(failure_of(list_matches(outsider, {.room = "table"})), HasSubstr("does not cover"));
}

TEST(Access, ARunningReplayDoesNotUndoTheSpectatorsDelay) {
  const LocalServer local({.secret = test_secret});
  RoomSpec spec = small_room(0);
  spec.spectator_delay_ticks = 100;
  const std::string id = create_room(bearing(local.remote, {Role::create, "table"}), "table", spec)->id;
  const Remote watcher = bearing(local.remote, {Role::watch, "table"});
  EXPECT_THAT(failure_of(pull_replay(watcher, id, local.folder / "early", {.follow = false})),
              HasSubstr("delays"));
}

TEST(Access, TlsIsCheckedForTheAuthorityAndTheHostName) {
  const ScratchFolder files;
  const std::string own = make_certificate(files, "own", "IP:127.0.0.1");
  LocalServer local({.certificate_file = own, .key_file = own + ".key"});
  local.remote.ca_file = own;
  Party party;
  for (int seat = 0; seat < 2; ++seat)
    party.join({local.remote, "table", small_room(50), {}, {.datagrams = seat == 0}});
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(local.remote);

  EXPECT_THAT(party.refusal_of(party.join({local.remote.url}, "table")), HasSubstr("not trusted"));
  const std::string by_name = "wss://localhost:" + std::to_string(net::Url::parse(local.remote.url)->port);
  EXPECT_THAT(failure_of(list_rooms({by_name, {}, own})), HasSubstr("mismatch"));

  const std::string named = make_certificate(files, "named", "DNS:localhost");
  local.options.certificate_file = named;
  local.options.key_file = named + ".key";
  local.restart();
  EXPECT_TRUE(list_rooms({by_name, {}, named}));
  EXPECT_THAT(failure_of(list_rooms({local.remote.url, {}, named})), HasSubstr("mismatch"));
}

TEST(Access, AWebPageFromAnotherOriginCannotConnect) {
  const LocalServer local({.origins = {"https://game.example"}});
  const auto status = [&](const net::Headers& headers) {
    return http_request(local.remote, "GET", {{"rooms"}}, {}, headers).status;
  };
  EXPECT_EQ(status({{"origin", "https://game.example"}}), 200);
  EXPECT_EQ(status({{"origin", "https://other.example"}}), 403);
  EXPECT_EQ(status({{"origin", "http://127.0.0.1:1"}}), 403);
  EXPECT_EQ(status({{"origin", "null"}}), 403);
  EXPECT_EQ(status({{"host", "rebound.example"}, {"origin", "http://rebound.example"}}), 403);
}

TEST(Access, TheServerDoesNotStartExposed) {
  const ScratchFolder folder;
  // Its data folder cannot be made, so even with the checks broken it would listen nowhere.
  write_file(folder / "file", "").value();
  const auto refusal = [&](ServerOptions options) {
    options.data = folder / "file/data";
    return failure_of(Server::start(std::move(options)));
  };
  EXPECT_THAT(refusal({.listen = "0.0.0.0:0"}), HasSubstr("needs a signing secret"));
  EXPECT_THAT(refusal({.listen = "[::]:0", .secret = test_secret}), HasSubstr("needs TLS"));
  EXPECT_THAT(refusal({.listen = "127.0.0.1:0", .behind_proxy = true}), HasSubstr("needs a signing secret"));
  EXPECT_THAT(refusal({.listen = "127.0.0.1:0", .secret = "short"}), HasSubstr("32"));
  EXPECT_THAT(refusal({.listen = "127.0.0.1:99999"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(refusal({.listen = "0.0.0.0:0", .secret = test_secret, .behind_proxy = true}),
              HasSubstr("data folder"));
}

TEST(Access, ARoomsNameStaysText) {
  const LocalServer local;
  for (const std::string name : {"../../escaped", "a/b?c#d%2F e", "\"</script>", "бильярд"}) {
    EXPECT_EQ(create_room(local.remote, name, small_room(1))->room, name);
    EXPECT_EQ(latest_match(local.remote, name)->room, name);
  }
  for (const std::string name : {"line\nbreak", "\xFF", "*"}) {
    EXPECT_EQ(http_request(local.remote, "PUT", {{"rooms", name}}, to_json(small_room(1))).status, 400);
  }
  EXPECT_EQ(http_request(local.remote, "GET", {{"matches", "../format"}}).status, 404);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(local.folder / "")) {
    EXPECT_THAT(entry.path().string(), ::testing::Not(HasSubstr("escaped")));
  }
}

}  // namespace
}  // namespace carom::test
