// One match with its connections and its log. It lives on one shard's thread.
#pragma once

#include <unordered_map>

#include "carom/service/http.hpp"
#include "node/driver.hpp"
#include "node/node.hpp"
#include "node/workload.hpp"

namespace carom::service {

// A room goes round: run the match on what has arrived, store its records, and only then carry out its
// orders. So nobody sees a tick that is not in the log. Meanwhile arrivals wait in the inbox.
class Room : public std::enable_shared_from_this<Room> {
 public:
  Room(Node& node, Shard& shard, Claim claim, MatchInfo info, Match match, std::unique_ptr<LogWriter> log);

  void admit(const net::Exchange& exchange, const Grant& grant, const net::Headers& headers);
  void on_datagram(PeerId peer, std::span<const std::byte> datagram, const net::Endpoint& sender);
  void on_deadline();
  void on_stored(const Result<>& stored);
  void abort(const std::string& reason);
  // Hangs up on everyone and leaves the shard. An unfinished match can be resumed from its log.
  void close(std::string_view reason);

  [[nodiscard]] const std::string& id() const { return info_.id; }

 private:
  enum class Stage : std::uint8_t { waiting, running, storing, closed };

  struct Peer {
    net::WebSocket socket;
    net::Endpoint endpoint;
    std::size_t inbox_cost = 0;  // Of what it has sent since run number `run`.
    std::uint64_t run = 0;
    bool greeted = false;
  };

  void on_message(PeerId id, std::span<const std::byte> message);
  [[nodiscard]] bool has_inbox_space(Peer& peer, std::size_t size, std::size_t cost_max) const;
  void hang_up(PeerId id, std::uint16_t code, std::string_view reason);

  void advance();
  void run_on_worker();
  void store();
  void carry_out();
  void report();
  void refresh_info();

  Node& node_;
  Shard& shard_;
  Claim claim_;
  MatchInfo info_;
  Driver driver_;
  std::unique_ptr<LogWriter> log_;
  Workload workload_;
  std::unordered_map<PeerId, Peer> peers_;

  Stage stage_ = Stage::waiting;
  Inbox inbox_;
  Outbox outbox_;
  std::uint64_t runs_ = 0;
  std::uint64_t logged_bytes_ = 0;
  MatchCounters reported_;
  Time deadline_{};  // As the shard has it.
  Time info_due_{};  // When info_ should next be compared with the match.
  bool seats_may_change_ = true;
  bool aborted_ = false;
};

}  // namespace carom::service
