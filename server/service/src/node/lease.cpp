#include "node/lease.hpp"

namespace carom::service {

Lease::Lease(Node& node, std::string url) : node_(node), url_(std::move(url)) {
  renew();
  if (node.store->shared()) thread_ = repeat(std::chrono::milliseconds(250), [this] { renew(); });
}

Lease::~Lease() {  // NOLINT(bugprone-exception-escape): only for lack of memory.
  thread_ = {};
  if (const Result<> released = node_.store->renew_lease(node_.id, {}); !released) {
    node_.telemetry.storage_failed(released.error());
  }
}

Nodes Lease::nodes() const {
  const std::scoped_lock lock(mutex_);
  return nodes_;
}

bool Lease::held() const {
  const std::scoped_lock lock(mutex_);
  return !node_.store->shared() || Clock::now() - renewed_ < lease_time;
}

bool Lease::may_take_over() const {
  if (!held()) return false;
  const std::scoped_lock lock(mutex_);
  return !node_.store->shared() || renewed_ - steady_since_ > lease_time + std::chrono::milliseconds(500);
}

void Lease::renew() {
  const Clock::time_point start = Clock::now();
  const Result<> renewed = node_.store->renew_lease(node_.id, url_);
  Result<Nodes> alive = renewed ? node_.store->nodes() : renewed.error();
  if (!alive) return node_.telemetry.storage_failed(alive.error());
  const std::scoped_lock lock(mutex_);
  if (Clock::now() - renewed_ >= lease_time) steady_since_ = Clock::now();
  renewed_ = start;
  nodes_ = std::move(*alive);
}

}  // namespace carom::service
