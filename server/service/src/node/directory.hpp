// Which matches this node hosts, as last reported by their rooms. Any thread may call it.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "carom/service/rooms.hpp"

namespace carom::service {

class Shard;

struct Hosted {
  MatchInfo info;
  Shard* shard = nullptr;
};

class Directory {
 public:
  void add(const Hosted& hosted) {
    const std::scoped_lock lock(mutex_);
    matches_[hosted.info.id] = hosted;
    if (!hosted.info.outcome) unfinished_[hosted.info.room] = hosted.info.id;
  }

  void update(const MatchInfo& info) {
    const std::scoped_lock lock(mutex_);
    matches_.at(info.id).info = info;
    changed_.insert(info.id);
    if (info.outcome) vacate(info);
  }

  void remove(const MatchInfo& info) {
    const std::scoped_lock lock(mutex_);
    matches_.erase(info.id);
    changed_.erase(info.id);
    vacate(info);
  }

  // It may have ended, and be waiting for its players to hear of that.
  std::optional<Hosted> find(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto found = matches_.find(id);
    return found == matches_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Hosted> unfinished_in(const std::string& room) {
    const std::scoped_lock lock(mutex_);
    const auto found = unfinished_.find(room);
    return found == unfinished_.end() ? std::nullopt : std::optional(matches_.at(found->second));
  }

  std::size_t unfinished_count() {
    const std::scoped_lock lock(mutex_);
    return unfinished_.size();
  }

  std::map<std::string, Shard*> shards_by_match() {
    const std::scoped_lock lock(mutex_);
    std::map<std::string, Shard*> shards;
    for (const auto& [id, hosted] : matches_) shards[id] = hosted.shard;
    return shards;
  }

  // The ids of those updated since the last call.
  std::set<std::string> take_changed() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(changed_, {});
  }

 private:
  void vacate(const MatchInfo& info) {
    const auto found = unfinished_.find(info.room);
    if (found != unfinished_.end() && found->second == info.id) unfinished_.erase(found);
  }

  std::mutex mutex_;
  std::map<std::string, Hosted> matches_;
  std::map<std::string, std::string> unfinished_;  // Ids by room.
  std::set<std::string> changed_;
};

}  // namespace carom::service
