#include "node/shard.hpp"

namespace carom::service {
namespace {

// Deadlines are whole microseconds and slots are not, so one that is meant for a slot may lie just past it.
constexpr Time slot_tolerance{4};

Time start_of(Slots slot) { return std::chrono::floor<Time>(slot); }

Time wake_time(Time deadline) {
  return start_of(std::chrono::ceil<Slots>(deadline - slot_tolerance)) + slot_tolerance;
}

}  // namespace

Result<> Shard::bind_datagrams(const std::string& address, std::uint16_t port) {
  auto socket =
      net::DatagramSocket::bind(loop_, address, port, [this](auto datagram, const net::Endpoint& sender) {
        const auto found = rooms_by_peer_.find(datagram_peer(datagram).value_or(0));
        if (found == rooms_by_peer_.end()) return node_.telemetry.count(Count::dropped_datagrams);
        found->second->on_datagram(found->first, datagram, sender);
      });
  CAROM_TRY(socket);
  datagrams_ = std::move(*socket);
  return {};
}

void Shard::start() {
  thread_ = std::thread([this] { run(); });
}

void Shard::stop() {
  if (!thread_.joinable()) return;
  loop_.post([this] {
    const bool had_peers = !rooms_by_peer_.empty();
    while (!rooms_.empty()) rooms_.begin()->second->close("the server is restarting");
    alarm_.set_after(std::chrono::milliseconds(had_peers ? 100 : 0), [this] { loop_.stop(); });
  });
  thread_.join();
}

void Shard::host(std::shared_ptr<Room> room) {
  ++load_;
  loop_.post([this, room = std::move(room)] {
    rooms_[room->id()] = room;
    room->on_deadline();
  });
}

Time Shard::next_start() {
  constexpr unsigned phases = 16;
  const auto now = std::chrono::floor<Slots>(time_now());
  return start_of(now - Slots((now.count() + starts_++) % phases));
}

Room* Shard::find_room(const std::string& id) const {
  const auto found = rooms_.find(id);
  return found == rooms_.end() ? nullptr : found->second.get();
}

PeerId Shard::add_peer(Room& room) {
  for (;;) {
    const PeerId peer = random_number() << 8 | index_;
    if (peer != 0 && rooms_by_peer_.try_emplace(peer, &room).second) return peer;
  }
}

void Shard::schedule(Room& room, Time earlier, Time deadline) {
  auto entry = deadlines_.extract({earlier, &room});
  if (!entry) return void(deadlines_.emplace(deadline, &room));
  entry.value().first = deadline;
  deadlines_.insert(std::move(entry));
}

void Shard::remove_room(Room& room, Time deadline) {
  deadlines_.erase({deadline, &room});
  removed_.push_back(std::move(rooms_.extract(room.id()).mapped()));
  --load_;
}

void Shard::send_datagram(std::span<const std::byte> datagram, const net::Endpoint& receiver) {
  if (datagrams_) datagrams_->send(datagram, receiver);
}

void Shard::note_ticks(Time first_due, std::uint64_t count, std::uint32_t tick_rate) {
  for (std::uint64_t tick = 0; tick < count; ++tick)
    ticks_sent_.push_back(first_due + Time(tick * 1'000'000 / tick_rate));
}

void Shard::run() {
  while (!loop_.stopped()) {
    wait();
    // A room schedules itself again when it has run, which for a busy one is later.
    for (const Time now = time_now(); !deadlines_.empty() && deadlines_.begin()->first <= now;) {
      due_.push_back(deadlines_.begin()->second);
      deadlines_.erase(deadlines_.begin());
    }
    for (Room* const room : due_) room->on_deadline();
    due_.clear();
    flush();
    removed_.clear();
  }
}

void Shard::wait() {
  if (deadlines_.empty()) return loop_.wait();
  const Time wake = wake_time(std::min<Time>(deadlines_.begin()->first, time_now() + std::chrono::hours(1)));
  if (wake - time_now() <= start_of(Slots(1)) + slot_tolerance) {
    // So soon that what arrives meanwhile can wait, instead of waking the thread packet by packet.
    if (drained_) std::this_thread::sleep_until(Clock::time_point(wake));
    drained_ = loop_.poll();
    return;
  }
  if (std::exchange(alarm_time_, wake) != wake) alarm_.set_at(Clock::time_point(wake), [] {});
  loop_.wait();
}

void Shard::flush() {
  if (datagrams_) datagrams_->flush();
  const Time now = time_now();
  for (const Time due : ticks_sent_) node_.telemetry.observe_tick_lateness(now - due);
  ticks_sent_.clear();
}

}  // namespace carom::service
