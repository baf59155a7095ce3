// This node's lease, and its view of the others'. Any thread may call it.
#pragma once

#include "node/node.hpp"

namespace carom::service {

// Renews the lease until it is destroyed, and then gives it up.
class Lease {
 public:
  Lease(Node& node, std::string url);
  ~Lease();

  [[nodiscard]] Nodes nodes() const;
  // Whether the other nodes take this one to be alive.
  [[nodiscard]] bool held() const;
  // When NATS itself was away, every lease has lapsed. A missing one means a dead node only once this node's
  // own renewals have gone through for long enough that the others' would have too.
  [[nodiscard]] bool may_take_over() const;

 private:
  void renew();

  Node& node_;
  std::string url_;
  mutable std::mutex mutex_;
  Nodes nodes_;
  Clock::time_point renewed_{};
  Clock::time_point steady_since_{};
  std::jthread thread_;
};

}  // namespace carom::service
