// What becomes of a match that has ended. These return at once, and leave the work to the node's workers.
#pragma once

#include "node/node.hpp"

namespace carom::service {

// Stores its replay, and then delivers its result.
void finish_match(Node& node, Claim claim, MatchInfo info);
// Hands the result to the user's backend, and notes on the claim how that went.
void deliver_result(Node& node, Claim claim, MatchInfo info);

void save_desync(Node& node, const std::string& match, std::uint64_t tick, std::span<const std::byte> bundle);

}  // namespace carom::service
