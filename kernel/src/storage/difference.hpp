// Names the first stored value in which two states differ.
#pragma once

#include "state/state.hpp"

namespace carom {

std::optional<Difference> difference_between(const State& first, const State& second);

}  // namespace carom
