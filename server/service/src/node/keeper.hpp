// Sees every live match through that no room is hosting: after a restart, a dead node or a storage fault.
// Also watches the store's health, and erases what is past retention.
#pragma once

#include "node/host.hpp"
#include "node/lease.hpp"

namespace carom::service {

class Keeper {
 public:
  Keeper(Node& node, Host& host, const Lease& lease);
  // Takes up no more work. The node's workers must be idle before it is destroyed.
  void stop() { thread_ = {}; }
  // Closes the cases whose result has been delivered, so that the next start does not deliver them again.
  void close_delivered();

  // Absent while the store cannot be written.
  [[nodiscard]] std::optional<std::uint64_t> stored_bytes() const;

 private:
  void make_round();
  void check_storage();
  void scan();
  void publish_changes();
  void drop_lost_rooms();
  void expire();

  Result<> attend(const Claim& claim);
  Result<bool> take_over(Case& visit, MatchInfo& info, bool finished);
  Result<> resume(const Claim& claim, MatchInfo info);
  bool waited_in_vain(Case& visit, const Error& cause);

  Node& node_;
  Host& host_;
  const Lease& lease_;
  std::atomic<std::int64_t> stored_bytes_ = 0;  // Negative for absent.
  Nodes known_nodes_;
  Clock::time_point next_check_{};
  Clock::time_point next_scan_{};
  Clock::time_point next_trim_{};
  Clock::time_point next_expiry_{};
  std::jthread thread_;
};

}  // namespace carom::service
