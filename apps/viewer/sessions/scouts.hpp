// Work that reads through a whole replay. It is done a little in each frame, on a player of its own.
#pragma once

#include "carom/player.hpp"
#include "frame.hpp"

namespace carom::viewer {

// Samples the totals at even steps, for the plots.
class Survey {
 public:
  explicit Survey(Player player) : player_(std::move(player)) {}

  // All the samples so far, with some more if there are any.
  const std::vector<Sample>& advance();

 private:
  Player player_;
  std::vector<Sample> samples_;
  bool failed_ = false;  // The timeline reports the cause when it gets there.
};

// Looks for the nearest tick before or after another whose step had an event, of one disk or of any.
class EventSearch {
 public:
  EventSearch(Player player, std::uint64_t from, bool forward, std::optional<DiskId> disk)
      : player_(std::move(player)), reached_(from), forward_(forward), disk_(disk) {}

  // The tick, or nothing yet. An error if there is none.
  Result<std::optional<std::uint64_t>> advance();

 private:
  Result<std::optional<std::uint64_t>> look_ahead();
  Result<std::optional<std::uint64_t>> look_back();
  [[nodiscard]] bool has_event() const;

  Player player_;
  std::uint64_t reached_;
  bool forward_;
  std::optional<DiskId> disk_;
};

}  // namespace carom::viewer
