// A replay to scrub through, with a second laid over it if there is one.
#pragma once

#include <memory>

#include "carom/player.hpp"
#include "sessions/session.hpp"

namespace carom::viewer {

// One replay, or two to compare, which start at their first difference. `games` must outlive the session.
Result<std::unique_ptr<Session>> open_timeline(std::string title, const std::vector<Replay>& replays,
                                               std::span<const GameType> games);

}  // namespace carom::viewer
