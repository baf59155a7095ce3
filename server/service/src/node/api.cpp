#include "node/api.hpp"

#include <charconv>

#include "carom/json.hpp"
#include "carom/text.hpp"
#include "node/answers.hpp"

namespace carom::service {
namespace {

constexpr std::size_t listed_matches_max = 1000;
constexpr std::size_t request_backlog_max = 4096;

net::Response not_covered() { return {403, "the token does not cover this room or match"}; }
net::Response no_such_match() { return {404, "there is no such room or match"}; }
net::Response needs_create_role() { return {403, "this needs a token with the role \"create\""}; }

// A browser cannot set a WebSocket's headers, so it offers the protocols "carom" and "bearer.TOKEN".
std::string token_of(const net::Request& request) {
  const std::string authorization = net::value_of(request.headers, "authorization");
  if (authorization.starts_with("Bearer ")) return authorization.substr(7);
  const std::string protocols = net::value_of(request.headers, "sec-websocket-protocol");
  const std::size_t start = protocols.find("bearer.");
  if (start == std::string::npos) return {};
  return protocols.substr(start + 7, protocols.find(',', start) - (start + 7));
}

// Leaves the number as it is if the parameter is absent.
Result<> read_number(const net::Target& target, const std::string& name,
                     std::unsigned_integral auto& number) {
  if (!target.query.contains(name)) return {};
  const std::string& text = target.query.at(name);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return {};
  return Error{"must be a whole number", name};
}

}  // namespace

void Api::handle(const net::Exchange& exchange, std::size_t connections) {
  const std::vector<std::string>& path = exchange.request().target.path;
  const std::string single = path.size() == 1 ? path[0] : "";
  if (node_.stopping) return exchange.respond({503, "the server is shutting down"});
  if (single == "healthz") return exchange.respond({200, "alive\n"});
  if (single == "readyz") return exchange.respond(readiness());
  if (single == "metrics") {
    const Gauges gauges{connections, node_.directory.unfinished_count(), keeper_.stored_bytes().value_or(0)};
    return exchange.respond({200, node_.telemetry.metrics(gauges), "text/plain; version=0.0.4"});
  }
  const Result<Claims> claims = authenticate(exchange.request());
  if (!claims)
    return respond(
        exchange,
        {.status = 401, .body = claims.error().text(), .headers = {{"www-authenticate", "Bearer"}}});
  route({exchange, *claims});
}

Result<Claims> Api::authenticate(const net::Request& request) const {
  if (node_.options.secret.empty()) return Claims{Role::create, std::string(every_room)};
  const std::string token = token_of(request);
  if (token.empty()) return Error{"this server needs a token"};
  return verify_token(token, node_.options.secret, date_now());
}

net::Response Api::readiness() const {
  if (node_.draining) return {503, "draining\n"};
  if (!keeper_.stored_bytes() || !lease_.held()) return {503, "the storage is full or out of reach\n"};
  return {200, "ready\n"};
}

void Api::route(const Call& call) {
  const std::vector<std::string>& path = call.target().path;
  if (path.size() == 2 && path[0] == "rooms") return route_room(call);
  if (call.exchange.request().method == "GET" && !path.empty()) {
    if (path.size() == 1 && path[0] == "rooms") return defer(call, std::bind_front(&Api::list_rooms, this));
    if (path[0] == "matches")
      return defer(call, std::bind_front(path.size() == 1 ? &Api::list_matches : &Api::about_match, this));
  }
  respond(call.exchange, {404, "this is a Carom server, and it has no such path"});
}

void Api::route_room(const Call& call) {
  const net::Request& request = call.exchange.request();
  const std::string& room = request.target.path[1];
  if (const Result<> valid = validate_name(room); !valid || room == every_room) {
    return respond(call.exchange, {400, "a room's name " + (valid ? "must not be *" : valid.error().text())});
  }
  if (!call.claims.covers_room(room)) return respond(call.exchange, not_covered());
  if (request.method == "GET")
    return request.upgrade ? join(call) : defer(call, std::bind_front(&Api::about_match, this));
  if (call.claims.role != Role::create) return respond(call.exchange, needs_create_role());
  if (request.method == "PUT") return create(call);
  if (request.method != "DELETE") return respond(call.exchange, {405, "a room takes GET, PUT and DELETE"});
  visit_room(call, [exchange = call.exchange](Room& ended) {
    ended.abort("it was ended by request");
    exchange.respond({202, "the match is ending\n"});
  });
}

void Api::respond(const net::Exchange& exchange, const net::Response& response) {
  if (response.status >= 400) node_.telemetry.refused(response.status, response.body);
  exchange.respond(response);
}

void Api::defer(const Call& call, std::function<Answer(const Call&)> handler) {
  if (node_.stopping || node_.requests.backlog() >= request_backlog_max)
    return respond(call.exchange, {503, "the server is busy"});
  node_.requests.post([this, call, handler = std::move(handler)] {
    if (Answer answer = handler(call))
      loop_.post([this, exchange = call.exchange, answer] { respond(exchange, *answer); });
  });
}

void Api::create(const Call& call) {
  if (!call.claims.match.empty()) return respond(call.exchange, not_covered());
  call.exchange.read_body(node_.options.limits.scene_bytes_max, [this, call](std::string body) {
    defer(call, [this, body = std::move(body)](const Call& deferred) -> Answer {
      const Result<RoomSpec> spec = parse_room_spec(body);
      return spec ? host_.create(deferred.target().path[1], *spec) : net::Response{400, spec.error().text()};
    });
  });
}

void Api::visit_room(const Call& call, const std::function<void(Room&)>& visit) {
  const std::string& room = call.target().path[1];
  const std::string id = call.parameter("match");
  const std::optional<Hosted> hosted =
      id.empty() ? node_.directory.unfinished_in(room) : node_.directory.find(id);
  if (!hosted || hosted->info.room != room) return defer(call, std::bind_front(&Api::redirect, this));
  if (!call.claims.covers(hosted->info)) return respond(call.exchange, not_covered());
  call.exchange.move_to(hosted->shard->loop(), [exchange = call.exchange, hosted, visit] {
    Room* const found = hosted->shard->find_room(hosted->info.id);
    found != nullptr ? visit(*found) : exchange.respond({503, "the match has just left this server"});
  });
}

void Api::join(const Call& call) {
  const Grant grant{call.claims.role >= Role::play, call.claims.seat,
                    node_.options.secret.empty() ? call.parameter("player") : call.claims.player,
                    node_.options.datagrams};
  if (const Result<> valid = validate_name(grant.player); !valid && !grant.player.empty()) {
    return respond(call.exchange, {400, "a player's name " + valid.error().text()});
  }
  net::Headers headers;
  if (net::value_of(call.exchange.request().headers, "sec-websocket-protocol").contains("carom")) {
    headers["sec-websocket-protocol"] = "carom";
  }
  // A few other nodes to turn to, should this one die.
  std::size_t count = 0;
  for (const auto& [node, url] : lease_.nodes()) {
    if (node != node_.id && count++ < 8) headers["carom-nodes"] += (count == 1 ? "" : ",") + url;
  }
  visit_room(call, [exchange = call.exchange, grant, headers](Room& room) mutable {
    headers["carom-match"] = room.id();
    room.admit(exchange, grant, headers);
  });
}

Api::Answer Api::redirect(const Call& call) {
  const std::string& room = call.target().path[1];
  const Catalog::Found found =
      call.parameter("match").empty() ? host_.latest(room) : host_.find(call.parameter("match"));
  if (!found) return storage_failure(node_, found.error());
  if (!*found || (*found)->room != room) return no_such_match();
  const MatchInfo& info = **found;
  if (!call.claims.covers(info)) return not_covered();
  if (info.outcome) return net::Response{410, "the match " + info.id + " has finished"};

  const Nodes nodes = lease_.nodes();
  if (info.node != node_.id && nodes.contains(info.node)) {
    const std::string location =
        "http" + nodes.at(info.node).substr(2) + call.target().text();  // From ws or wss.
    return net::Response{
        .status = 307, .body = "the match is on another node", .headers = {{"location", location}}};
  }
  if (const Result<> able = check_build(node_, info); !able && !node_.store->shared()) {
    return net::Response{409, "the match cannot be resumed: " + able.error().text()};
  }
  return net::Response{503, keeper_.stored_bytes() ? "the match is being resumed"
                                                   : "the server's storage is full or out of reach"};
}

Api::Answer Api::list_rooms(const Call& call) {
  std::size_t limit = listed_matches_max;
  if (const Result<> read = read_number(call.target(), "limit", limit); !read)
    return net::Response{400, read.error().text()};
  Result<std::vector<std::string>> ids = std::vector<std::string>{};
  if (call.claims.room == every_room) {
    ids = node_.catalog.live_ids();
  } else {
    const Result<std::string> id = node_.catalog.latest_id(call.claims.room);
    id ? ids->push_back(*id) : void(ids = id.error());
  }
  if (!ids) return storage_failure(node_, ids.error());
  std::ranges::sort(*ids, std::greater{});

  const std::string before = call.parameter("before");
  std::vector<MatchInfo> matches;
  for (const std::string& id : *ids) {
    if (matches.size() == std::min(limit, listed_matches_max)) break;
    if (!before.empty() && id >= before) continue;
    const Catalog::Found found = host_.find(id);
    if (!found) return storage_failure(node_, found.error());
    if (*found && !(*found)->outcome && call.claims.covers(**found)) matches.push_back(**found);
  }
  return json_answer(to_json(matches));
}

Api::Answer Api::list_matches(const Call& call) {
  MatchQuery query{call.parameter("room"), call.parameter("player"), call.parameter("date"),
                   call.parameter("before")};
  for (const Result<>& valid :
       {read_number(call.target(), "limit", query.limit), validate_date(query.date)}) {
    if (!valid) return net::Response{400, valid.error().text()};
  }
  query.limit = std::min(query.limit, listed_matches_max);
  if (query.room.empty() && call.claims.room != every_room) query.room = call.claims.room;
  if (!call.claims.covers_room(query.room)) return not_covered();
  Result<std::vector<MatchInfo>> matches = node_.catalog.search(query);
  if (!matches) return storage_failure(node_, matches.error());
  std::erase_if(*matches, [&call](const MatchInfo& info) { return !call.claims.covers(info); });
  return json_answer(to_json(*matches));
}

Api::Answer Api::about_match(const Call& call) {
  const std::vector<std::string>& path = call.target().path;
  const Catalog::Found found = path[0] == "rooms" ? host_.latest(path[1]) : host_.find(path[1]);
  if (!found) return storage_failure(node_, found.error());
  if (!*found) return no_such_match();
  const MatchInfo& info = **found;
  if (!call.claims.covers(info)) return not_covered();
  if (path.size() == 2) return json_answer(to_json(info));

  if (!info.outcome && info.spectator_delay_ticks != 0 && call.claims.role != Role::create) {
    return net::Response{403, "the match delays its spectators, so it can be read only once it has finished"};
  }
  if (path[2] == "desyncs") return about_desyncs(call, info.id);
  if (path[2] != "replay" || path.size() != 3) return no_such_match();
  std::uint64_t from_tick = 0;
  if (const Result<> read = read_number(call.target(), "from", from_tick); !read)
    return net::Response{400, read.error().text()};
  return download(
      call, [&] { return replay_source(node_, info.id, from_tick, call.parameter("follow") != "false"); });
}

Api::Answer Api::about_desyncs(const Call& call, const std::string& match) {
  const std::vector<std::string>& path = call.target().path;
  const Result<std::vector<std::string>> names = node_.store->list(Catalog::desyncs_folder(match));
  if (!names) return storage_failure(node_, names.error());
  if (path.size() == 3)
    return json_answer(JsonWriter().begin_object().field("desyncs", *names).end_object().take());
  if (!std::ranges::contains(*names, path[3])) return net::Response{404, "there is no such bundle"};
  return download(call, [&] { return file_source(node_, Catalog::desyncs_folder(match) + "/" + path[3]); });
}

Api::Answer Api::download(const Call& call,
                          const std::function<Result<std::unique_ptr<ByteSource>>()>& open) {
  Prefix prefix{.sha256 = call.parameter("sha256")};
  if (const Result<> read = read_number(call.target(), "offset", prefix.size); !read)
    return net::Response{400, read.error().text()};
  const std::size_t downloads_max = node_.options.limits.downloads_max;
  std::shared_ptr<void> ticket = download_tickets_;
  if (std::cmp_greater(ticket.use_count() - 1, downloads_max)) {
    return net::Response{503, "the server is at its limit of " + count_of(downloads_max, "download")};
  }
  Result<std::unique_ptr<ByteSource>> source = open();
  if (!source) return storage_failure(node_, source.error());
  start_download(node_, loop_, call.exchange, std::move(*source), std::move(prefix), std::move(ticket));
  return std::nullopt;
}

}  // namespace carom::service
