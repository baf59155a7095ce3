#include "sessions/playhead.hpp"

namespace carom::viewer {

void collect_contact(const World& world, const Event& event, std::vector<Contact>& contacts) {
  constexpr std::size_t contacts_max = 1000;
  if (event.kind != EventKind::impact || contacts.size() >= contacts_max) return;
  const Fixed radius = world.disk(event.disk).value_or(DiskState{}).radius;
  contacts.push_back({to_point(event.position - event.normal * radius), to_point(event.normal)});
}

Result<> Playhead::play(const World& world, double seconds, const std::function<Result<bool>()>& step) {
  const Budget budget{std::chrono::milliseconds{25}};
  double owed = seconds > 0 ? seconds * world.tick_rate() - behind_ticks_ : 0;
  behind_ticks_ = 0;
  while (owed > 0 && !budget.spent()) {
    if (owed <= 1) world.read_disks(before_);
    const Result<bool> stepped = step();
    CAROM_TRY(stepped);
    if (!*stepped) return {};
    collect_contacts(world);
    owed -= 1;
  }
  behind_ticks_ = std::max(0.0, -owed);
  return {};
}

void Playhead::land(const World& world) {
  behind_ticks_ = 0;
  contacts_.clear();
  collect_contacts(world);
}

void Playhead::show(const World& world, Frame& frame, const World* second) {
  if (second != nullptr) {
    second->read_disks(disks_);
    frame.add_ghosts(disks_);
    before_.clear();
  }
  world.read_disks(disks_);
  const auto back = [&](Fixed& now, Fixed then) {
    now.raw += static_cast<std::int64_t>(static_cast<double>(then.raw - now.raw) * behind_ticks_);
  };
  auto earlier = before_.begin();
  for (DiskState& disk : disks_) {
    while (earlier != before_.end() && earlier->id < disk.id) ++earlier;
    if (earlier == before_.end() || earlier->id != disk.id) continue;
    back(disk.position.x, earlier->position.x), back(disk.position.y, earlier->position.y);
  }
  frame.add_state(world);
  frame.add_disks(disks_);
  frame.add_contacts(std::exchange(contacts_, {}));
}

void Playhead::collect_contacts(const World& world) {
  for (const Event& event : world.events()) collect_contact(world, event, contacts_);
}

}  // namespace carom::viewer
