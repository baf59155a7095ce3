#include "sessions/scouts.hpp"

#include <algorithm>

#include "sessions/playhead.hpp"

namespace carom::viewer {

const std::vector<Sample>& Survey::advance() {
  constexpr std::uint64_t samples_max = 600;
  const std::uint64_t first = player_.replay().first_tick();
  const std::uint64_t stride = 1 + (player_.replay().last_tick() - first) / samples_max;
  if (samples_.empty()) samples_.push_back(Sample::of(player_.world()));
  for (const Budget budget{std::chrono::milliseconds{5}}; !failed_ && !player_.at_end() && !budget.spent();) {
    failed_ = !player_.step();
    if (!failed_ && ((player_.tick() - first) % stride == 0 || player_.at_end())) {
      samples_.push_back(Sample::of(player_.world()));
    }
  }
  return samples_;
}

Result<std::optional<std::uint64_t>> EventSearch::advance() { return forward_ ? look_ahead() : look_back(); }

Result<std::optional<std::uint64_t>> EventSearch::look_ahead() {
  CAROM_TRY(player_.seek(reached_));
  for (const Budget budget{std::chrono::milliseconds{25}}; !budget.spent(); reached_ = player_.tick()) {
    if (player_.at_end()) return Error{"There is no later event."};
    CAROM_TRY(player_.step());
    if (has_event()) return std::optional{player_.tick()};
  }
  return std::optional<std::uint64_t>{};
}

// Goes through the stretch from the keyframe before, and keeps its last event.
Result<std::optional<std::uint64_t>> EventSearch::look_back() {
  if (reached_ <= player_.replay().first_tick() + 1) return Error{"There is no earlier event."};
  const std::uint64_t start = player_.replay().keyframe_before(reached_ - 2).tick;
  std::optional<std::uint64_t> found;
  CAROM_TRY(player_.seek(start));
  while (player_.tick() + 1 < reached_) {
    CAROM_TRY(player_.step());
    if (has_event()) found = player_.tick();
  }
  reached_ = start + 1;
  return found;
}

bool EventSearch::has_event() const {
  return std::ranges::any_of(player_.world().events(), [&](const Event& event) {
    return !disk_ || event.disk == *disk_ || event.other == Part{PartKind::disk, *disk_};
  });
}

}  // namespace carom::viewer
