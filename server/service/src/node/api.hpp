// The HTTP interface that docs/server.md describes: who may ask what, and where it is answered.
#pragma once

#include "carom/service/token.hpp"
#include "node/download.hpp"
#include "node/keeper.hpp"

namespace carom::service {

class Api {
 public:
  Api(Node& node, net::Loop& loop, Host& host, const Lease& lease, const Keeper& keeper)
      : node_(node), loop_(loop), host_(host), lease_(lease), keeper_(keeper) {}

  // On the loop's thread.
  void handle(const net::Exchange& exchange, std::size_t connections);

 private:
  // A request whose token has been checked.
  struct Call {
    net::Exchange exchange;
    Claims claims;

    [[nodiscard]] const net::Target& target() const { return exchange.request().target; }
    [[nodiscard]] std::string parameter(const std::string& name) const {
      return net::value_of(target().query, name);
    }
  };
  // Empty if the request is answered in some other way.
  using Answer = std::optional<net::Response>;

  void route(const Call& call);
  void route_room(const Call& call);
  void respond(const net::Exchange& exchange, const net::Response& response);
  // Runs the handler on a worker, since it may block.
  void defer(const Call& call, std::function<Answer(const Call&)> handler);
  [[nodiscard]] Result<Claims> authenticate(const net::Request& request) const;
  [[nodiscard]] net::Response readiness() const;

  void create(const Call& call);
  // Passes the request to the room's shard, or says where else to go.
  void visit_room(const Call& call, const std::function<void(Room&)>& visit);
  void join(const Call& call);
  Answer redirect(const Call& call);

  Answer list_rooms(const Call& call);
  Answer list_matches(const Call& call);
  Answer about_match(const Call& call);
  Answer about_desyncs(const Call& call, const std::string& match);
  Answer download(const Call& call, const std::function<Result<std::unique_ptr<ByteSource>>()>& open);

  Node& node_;
  net::Loop& loop_;
  Host& host_;
  const Lease& lease_;
  const Keeper& keeper_;
  std::shared_ptr<void> download_tickets_ = std::make_shared<char>();  // Each download holds a copy.
};

}  // namespace carom::service
