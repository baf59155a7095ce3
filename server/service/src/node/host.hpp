// Puts matches on shards: new ones, and those that the store holds. Its calls block.
#pragma once

#include "node/shard.hpp"

namespace carom::service {

// Fails, by name, unless the node has the very build that hosted the match.
Result<> check_build(const Node& node, const MatchInfo& info);

class Host {
 public:
  Host(Node& node, std::span<const std::unique_ptr<Shard>> shards) : node_(node), shards_(shards) {}

  // The answer to a request for a room: the match that it has or now has, or a refusal.
  net::Response create(const std::string& room, const RoomSpec& spec);
  // The match must be this node's in the store. An error is the store's; the Error inside means that the
  // match can never be resumed here.
  Result<std::optional<Error>> resume(const Claim& claim, MatchInfo info);

  // The room's latest match, as fresh as this node knows it.
  Catalog::Found latest(const std::string& room);
  Catalog::Found find(const std::string& id);

 private:
  struct Placement;

  [[nodiscard]] std::optional<net::Response> refusal_of_new_room();
  Result<bool> record_new(const Claim& claim, const MatchInfo& info, const std::string& previous, Match match,
                          Shard& shard);
  Result<Placement> open_log(const std::string& id, Shard& shard) const;
  void place(Placement placement, const Claim& claim, const MatchInfo& info, Match match);
  [[nodiscard]] Shard& least_loaded() const;

  Node& node_;
  std::span<const std::unique_ptr<Shard>> shards_;
  std::array<std::mutex, 64> room_mutexes_;  // Spare the loser of a race on this node its wasted work.
  std::atomic<std::size_t> creating_ = 0;
};

}  // namespace carom::service
