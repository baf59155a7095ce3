// The replay files that come of a match.
#pragma once

#include "wire/states.hpp"

namespace carom::netcode {

// The agreed state and a peer's own, of one tick, as `carom diff` reads them.
Result<Bytes> desync_bundle(const MatchSpec& spec, const SavedState& agreed, const SavedState& strayed);

}  // namespace carom::netcode
