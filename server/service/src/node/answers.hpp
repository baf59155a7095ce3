// HTTP answers that several parts give.
#pragma once

#include "carom/service/http.hpp"
#include "node/node.hpp"

namespace carom::service {

inline net::Response json_answer(std::string json, unsigned status = 200) {
  return {status, std::move(json), "application/json"};
}

// The cause, which may name the server's paths, goes only to the log.
inline net::Response storage_failure(Node& node, const Error& error) {
  node.telemetry.storage_failed(error);
  return {503, "the server's storage is full or out of reach"};
}

}  // namespace carom::service
