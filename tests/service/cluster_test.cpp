// Three nodes on three NATS servers, with both kinds killed while a match is played.
#include <csignal>

#include "fixtures.hpp"

namespace carom::test {
namespace {

class Cluster : public ::testing::Test {
 protected:
  void SetUp() override {
    while (nodes_.size() < 3) add_node();
  }

  void TearDown() override {
    if (HasFailure()) std::cerr << read_file(folder_ / "server.log", 1 << 24).value();
  }

  void add_node() {
    nodes_.emplace_back(folder_, "127.0.0.1:0", std::vector<std::string>{"--nats", nats_.urls});
  }

  // Each player knows of one node, which is not the one where the room is made.
  void start_match() {
    create_room(nodes_.front().remote, "table", small_room(0, 2, 120)).value();
    party_.join(nodes_.back().remote, "table");
    party_.join({std::next(nodes_.begin())->remote, "table", {}, {}, {.datagrams = false}});
    ASSERT_NO_FATAL_FAILURE(play_on());
  }

  void play_on() { ASSERT_TRUE(party_.play_to(party_.furthest_tick() + 60)); }

  // Takes the node that hosts the match out of the list.
  std::list<ServerProcess> take_owner() {
    std::list<ServerProcess> taken;
    const auto owner = std::ranges::find_if(
        nodes_, [](const ServerProcess& node) { return metric(node.remote, "carom_rooms") == 1; });
    if (owner == nodes_.end()) throw std::runtime_error("no node hosts the match");
    taken.splice(taken.end(), nodes_, owner);
    return taken;
  }

  void expect_one_history() {
    end_room(nodes_.back().remote, "table").value();
    ASSERT_TRUE(party_.play_out());
    for (const ServerProcess& node : nodes_) party_.expect_replay_agrees(node.remote);
    EXPECT_EQ(list_matches(nodes_.front().remote)->size(), 1);
  }

  ScratchFolder folder_;
  NatsCluster nats_{folder_};
  std::list<ServerProcess> nodes_;
  Party party_;
};

TEST_F(Cluster, AMatchOutlivesKilledPausedAndStoppedNodesWithOneHistory) {
  ASSERT_NO_FATAL_FAILURE(start_match());
  EXPECT_TRUE(
      party_.play_until([&] { return list_rooms(nodes_.back().remote)->at(0).seats.at(1).connected; }));

  take_owner();  // Which kills it.
  ASSERT_NO_FATAL_FAILURE(play_on());
  add_node();

  const std::list<ServerProcess> paused = take_owner();
  paused.front().process.signal(SIGSTOP);
  ASSERT_NO_FATAL_FAILURE(play_on());
  paused.front().process.signal(SIGCONT);
  EXPECT_TRUE(party_.play_until([&] { return metric(paused.front().remote, "carom_rooms") == 0; }));
  ASSERT_NO_FATAL_FAILURE(play_on());

  std::list<ServerProcess> stopped = take_owner();
  stopped.front().process.signal(SIGTERM);
  EXPECT_EQ(stopped.front().process.wait(), 0);
  ASSERT_NO_FATAL_FAILURE(play_on());
  expect_one_history();
}

TEST_F(Cluster, AMatchOutlivesTheNatsServerThatLeadsItsLogAndThenItsNode) {
  ASSERT_NO_FATAL_FAILURE(start_match());
  std::size_t index = 0;
  ASSERT_EQ(nats_.servers.remove_if([&](const NatsProcess&) {
    const std::string log = read_file(folder_ / ("nats" + std::to_string(index++) + ".log"), 1 << 20).value();
    return log.contains("new stream leader for '$G > carom-logs'");
  }),
            1);
  ASSERT_NO_FATAL_FAILURE(play_on());
  take_owner();
  ASSERT_NO_FATAL_FAILURE(play_on());
  expect_one_history();
}

}  // namespace
}  // namespace carom::test
