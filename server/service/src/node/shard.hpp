// One thread and the rooms that it serves, with their connections, their deadlines and a UDP socket.
#pragma once

#include <set>
#include <thread>
#include <unordered_map>

#include "node/room.hpp"

namespace carom::service {

// Waking a thread costs as much as serving a client. So a shard wakes for deadlines only at the start of a
// slot, and serves all that are due together. The ticks of 30, 60, 120 and 240 Hz fall on slots exactly.
using Slots = std::chrono::duration<std::int64_t, std::ratio<1, 960>>;

// Only loop(), load() and host() may be called from other threads once it has started.
class Shard {
 public:
  static constexpr unsigned count_max = 256;  // The first byte of a PeerId is its shard's index.

  Shard(Node& node, std::uint8_t index) : node_(node), index_(index) {}

  // The shards must do this in the order of their indices.
  Result<> bind_datagrams(const std::string& address, std::uint16_t port);
  void start();
  // Closes the rooms, and ends the thread once their clients have been told.
  void stop();

  [[nodiscard]] net::Loop& loop() { return loop_; }
  [[nodiscard]] std::size_t load() const { return load_; }
  void host(std::shared_ptr<Room> room);
  // The slot at which a new match should take itself to begin, so that the rooms' ticks are spread evenly.
  Time next_start();

  [[nodiscard]] Room* find_room(const std::string& id) const;

  // For its rooms.
  PeerId add_peer(Room& room);
  void remove_peer(PeerId peer) { rooms_by_peer_.erase(peer); }
  void schedule(Room& room, Time earlier, Time deadline);
  void remove_room(Room& room, Time deadline);
  void send_datagram(std::span<const std::byte> datagram, const net::Endpoint& receiver);
  void note_ticks(Time first_due, std::uint64_t count, std::uint32_t tick_rate);

 private:
  void run();
  void wait();
  void flush();

  Node& node_;
  std::uint8_t index_;
  net::Loop loop_;
  net::Timer alarm_{loop_};
  Time alarm_time_{};
  bool drained_ = true;  // Whether the last poll got through all that had arrived.
  std::optional<net::DatagramSocket> datagrams_;
  std::unordered_map<std::string, std::shared_ptr<Room>> rooms_;
  std::vector<std::shared_ptr<Room>> removed_;  // Kept until none of their calls is under way.
  std::unordered_map<PeerId, Room*> rooms_by_peer_;
  std::set<std::pair<Time, Room*>> deadlines_;
  std::vector<Room*> due_;
  std::vector<Time> ticks_sent_;  // When each was due.
  std::atomic<std::size_t> load_ = 0;
  std::atomic<unsigned> starts_ = 0;
  std::thread thread_;
};

}  // namespace carom::service
