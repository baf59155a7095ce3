#pragma once

#include "carom/check.hpp"
#include "tools/script.hpp"

namespace carom {

// The name under which Game::violation() is reported.
inline constexpr std::string_view game_property = "game";

// Plays a script under a Monitor. `before_step` may add to the script.
Result<std::optional<Violation>> first_violation(
    const Script& script, const std::function<void(const ScriptRun&)>& before_step = {});

}  // namespace carom
