// The live matches that this node must look after, and who is doing so now.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "clock.hpp"

namespace carom::service {

// What the node remembers about one match between visits.
struct Case {
  std::string id;
  Clock::time_point due{};
  bool closed = false;   // Nothing more is to be done here.
  bool yielded = false;  // Another node has had the first chance to take it over.
  unsigned failures = 0;
  std::optional<Clock::time_point> delivered;
  std::optional<Clock::time_point> stranded;  // Since when it has been found impossible to resume.

  // Puts the next visit off, for longer after each failure.
  void back_off() { due = Clock::now() + std::chrono::seconds(1 << std::min(failures++, 6U)); }
};

// While any copy lives, nobody else gets the case. Unless it is closed, it then soon falls due again:
// whatever goes wrong with a match, dropping the claim is enough to have it picked up from the store.
using Claim = std::shared_ptr<Case>;

// Any thread may call it. It must outlive its claims.
class Agenda {
 public:
  // For a match that is not on the agenda yet.
  Claim open(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return hand_out({.id = id});
  }

  // Does nothing if it is on the agenda already.
  void add(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    if (!claimed_.contains(id)) waiting_.try_emplace(id, Case{.id = id});
  }

  std::vector<Claim> claim_due(Clock::time_point now) {
    std::vector<Claim> claims;
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const auto& entry) {
      if (entry.second.due <= now) claims.push_back(hand_out(entry.second));
      return entry.second.due <= now;
    });
    return claims;
  }

 private:
  Claim hand_out(const Case& claimed) {
    return {&(claimed_[claimed.id] = claimed), [this](const Case* released) { take_back(*released); }};
  }

  void take_back(Case released) {
    released.due = std::max(released.due, Clock::now() + std::chrono::milliseconds(250));
    const std::scoped_lock lock(mutex_);
    claimed_.erase(released.id);
    if (!released.closed) waiting_[released.id] = released;
  }

  std::mutex mutex_;
  std::map<std::string, Case> claimed_;
  std::map<std::string, Case> waiting_;
};

}  // namespace carom::service
