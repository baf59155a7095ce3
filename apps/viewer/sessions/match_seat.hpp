// A match on a server. This process is the lockstep client; the page only draws it and passes the inputs on.
#pragma once

#include <memory>

#include "carom/service/network_client.hpp"
#include "sessions/session.hpp"

namespace carom::viewer {

// Returns once the server has let it in. With no room named, it takes the server's only one.
Result<std::unique_ptr<Session>> join_match(net::Loop& loop, JoinOptions options);

}  // namespace carom::viewer
