#include "client/presenter.hpp"

#include <cmath>
#include <numbers>

namespace carom::netcode {

void Presenter::confirm(const World& world) {
  const std::uint64_t tick = world.tick() - 1;
  if (tick < next_tick_) return;
  next_tick_ = tick + 1;
  for (const Event& event : world.events()) {
    const Key key{tick, event.kind, event.disk, event.other};
    const auto predicted = predictions_.lower_bound(key);
    const bool foreseen = predicted != predictions_.end() && predicted->first == key;
    if (foreseen) predictions_.erase(predicted);
    events_.push_back({tick, event, Certainty::confirmed, !foreseen});
  }
  while (!predictions_.empty() && std::get<0>(predictions_.begin()->first) <= tick)
    cancel(predictions_.begin());
}

void Presenter::predict(const World& world) {
  const std::uint64_t tick = world.tick() - 1;
  if (tick < next_tick_) return;
  for (const Event& event : world.events()) {
    const Key key{tick, event.kind, event.disk, event.other};
    const auto [first, last] = predictions_.equal_range(key);
    const auto again = std::find_if(first, last, [](const auto& entry) { return entry.second.doubted; });
    if (again != last) {
      again->second = {event};
    } else {
      predictions_.emplace(key, Prediction{event});
      events_.push_back({tick, event, Certainty::predicted});
    }
  }
}

void Presenter::doubt_predictions() {
  for (auto& entry : predictions_) entry.second.doubted = true;
}

void Presenter::cancel_doubted() {
  for (auto entry = predictions_.begin(); entry != predictions_.end();) {
    entry = entry->second.doubted ? cancel(entry) : std::next(entry);
  }
}

Presenter::Predictions::iterator Presenter::cancel(Predictions::iterator prediction) {
  events_.push_back({std::get<0>(prediction->first), prediction->second.event, Certainty::cancelled, false});
  return predictions_.erase(prediction);
}

void Presenter::remember(const World& world) {
  world.read_disks(previous_);
  previous_tick_ = world.tick();
}

void Presenter::draw(const World& world, double fraction, std::vector<DrawnDisk>& disks) const {
  world.read_disks(current_);
  disks.clear();
  auto before = previous_tick_ + 1 == world.tick() ? previous_.begin() : previous_.end();
  for (const DiskState& disk : current_) {
    while (before != previous_.end() && before->id < disk.id) ++before;
    const DiskState& from = before != previous_.end() && before->id == disk.id ? *before : disk;
    const double turn = std::remainder((disk.angle - from.angle).to_double(), 2 * std::numbers::pi);
    disks.push_back({.id = disk.id,
                     .x = std::lerp(from.position.x.to_double(), disk.position.x.to_double(), fraction),
                     .y = std::lerp(from.position.y.to_double(), disk.position.y.to_double(), fraction),
                     .angle = from.angle.to_double() + turn * fraction,
                     .radius = disk.radius.to_double(),
                     .tag = disk.tag});
  }
}

}  // namespace carom::netcode
