#include "node/results.hpp"

#include "carom/json.hpp"
#include "carom/service/http.hpp"

namespace carom::service {
namespace {

Result<> post_result(const ServerOptions& options, const MatchInfo& info) {
  const std::string body = to_json(info);
  net::Call call{.url = net::Url::parse(options.result_url).value(),
                 .headers = {{"content-type", "application/json"}},
                 .timeout = std::chrono::seconds(5)};
  if (!options.secret.empty())
    call.headers["carom-signature"] = "sha256=" + hmac_sha256(options.secret, body);
  if (call.url.secure) call.tls = net::client_tls({}).value();
  const net::Response answer = net::fetch("POST", call, body);
  if (answer.status / 100 == 2) return {};
  return Error{answer.status < 100 ? answer.body : "the backend answered " + std::to_string(answer.status)};
}

Result<> hand_over(const ServerOptions& options, const MatchInfo& info) {
  try {
    if (options.on_result) CAROM_TRY(options.on_result(info));
    return options.result_url.empty() ? Result<>{} : post_result(options, info);
  } catch (const std::exception& failure) {
    return Error{failure.what()};
  }
}

}  // namespace

void finish_match(Node& node, Claim claim, MatchInfo info) {
  node.replays.post([&node, claim = std::move(claim), info = std::move(info)] {
    if (const Result<> stored = node.catalog.archive(info); !stored) {
      claim->back_off();
      return node.telemetry.storage_failed(stored.error(), info.id);
    }
    const Outcome& outcome = *info.outcome;
    node.telemetry.count(Count::matches_finished);
    node.telemetry.log(Level::info, "match_finished",
                       {{"match", info.id},
                        {"room", info.room},
                        {"ending", to_string(outcome.ending)},
                        {"tick", std::to_string(outcome.tick)},
                        {"hash", hash_text(outcome.world_hash)}});
    deliver_result(node, claim, info);
  });
}

void deliver_result(Node& node, Claim claim, MatchInfo info) {
  node.deliveries.post([&node, claim = std::move(claim), info = std::move(info)] {
    // After one failure, a backend that is down does not hold up the stop.
    if (node.draining && node.backend_failing) return;
    const Result<> delivered = hand_over(node.options, info);
    node.backend_failing = !delivered;
    if (delivered) return void(claim->delivered = Clock::now());
    claim->back_off();
    node.telemetry.count(Count::delivery_failures);
    node.telemetry.log(Level::warning, "delivery_failed",
                       {{"match", info.id}, {"cause", delivered.error().text()}});
  });
}

void save_desync(Node& node, const std::string& match, std::uint64_t tick,
                 std::span<const std::byte> bundle) {
  const std::string key =
      Catalog::desyncs_folder(match) + "/" + std::to_string(tick) + "-" + random_hex(4) + ".carom";
  node.replays.post([&node, match, key, bytes = Bytes(bundle.begin(), bundle.end())] {
    const Result<> stored = node.store->put_file(key, [&bytes](const Sink& sink) { return sink(bytes); });
    if (!stored) return node.telemetry.storage_failed(stored.error(), match);
    node.telemetry.log(Level::warning, "desync", {{"match", match}, {"bundle", key}});
  });
}

}  // namespace carom::service
