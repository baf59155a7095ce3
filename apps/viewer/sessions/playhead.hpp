// Turns the page's seconds into ticks, and shows the disks between the last two.
#pragma once

#include <chrono>
#include <functional>

#include "frame.hpp"

namespace carom::viewer {

// Limits optional work, so that the page stays responsive however heavy the world is.
class Budget {
 public:
  explicit Budget(std::chrono::milliseconds time) : end_(std::chrono::steady_clock::now() + time) {}
  [[nodiscard]] bool spent() const { return std::chrono::steady_clock::now() >= end_; }

 private:
  std::chrono::steady_clock::time_point end_;
};

// Adds the contact if the event is an impact, up to as many as the page can use.
void collect_contact(const World& world, const Event& event, std::vector<Contact>& contacts);

class Playhead {
 public:
  // `step` moves `world` on by a tick, or returns false if there is nothing more to play. Time that the
  // machine cannot keep up with is dropped. With no seconds, the newest tick is shown exactly.
  Result<> play(const World& world, double seconds, const std::function<Result<bool>()>& step);
  // Call after the world was changed or stepped by other means.
  void land(const World& world);
  // Two worlds are compared only at whole ticks.
  void show(const World& world, Frame& frame, const World* second = nullptr);

 private:
  void collect_contacts(const World& world);

  double behind_ticks_ = 0;  // How far the picture is behind the world, from 0 to 1.
  std::vector<DiskState> before_;
  std::vector<DiskState> disks_;
  std::vector<Contact> contacts_;
};

}  // namespace carom::viewer
