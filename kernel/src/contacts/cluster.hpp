// An impact among touching disks, by generalised reflections (Smith and others, 2012): the contacts that are
// closing bounce together, and then those that this has made close, until none does. That sends an impulse
// along a row, and spreads it evenly through a rack.
#pragma once

#include <span>
#include <vector>

#include "contacts/joint_impact.hpp"
#include "tick/stage.hpp"

namespace carom {

class Cluster {
 public:
  explicit Cluster(Stage& stage) : stage_(stage), state_(stage.state) {}

  struct Touch {
    Contact contact;
    Impulse impulse = {};       // In all.
    std::uint32_t impacts = 0;  // Times that it closed fast enough to count.
    std::uint32_t rounds = 0;   // Times that it closed at all.
    std::uint32_t last_round = 0;
    std::array<std::uint32_t, 2> members{};
    std::array<std::uint32_t, 2> next{};  // The next touch of each member.
  };

  struct Outcome {
    Int work = 0;
    bool jammed = false;
  };

  // Starts from a contact whose disks are at `now`. Contacts that close no faster than `hush` come to rest
  // without an impact.
  Outcome resolve(const Contact& seed, Instant now, Int hush);

  // Those whose velocity may have changed, which are now at that instant.
  [[nodiscard]] std::span<const Slot> struck() const { return struck_; }
  [[nodiscard]] std::span<const Touch> touches() const { return touches_; }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Member {
    Slot slot = no_slot;
    std::uint32_t first_touch = none;
    std::uint32_t last_round = 0;
    std::uint32_t active_touches = 0;
    bool explored = false;
  };

  std::uint32_t member_of(Slot slot);
  void explore(std::uint32_t member);
  void add_touch(const Contact& contact);
  void enlist(std::uint32_t member);
  [[nodiscard]] Raw velocity_across(const Touch& touch) const;
  [[nodiscard]] bool is_stuck(const Touch& touch) const;
  [[nodiscard]] bool gather_round();
  Int restitution_for(Touch& touch);
  void play_round();
  bool crush(bool at_once);
  [[nodiscard]] bool should_stop();

  Stage& stage_;
  State& state_;
  JointImpact joint_;
  Instant now_ = 0;
  Int hush_ = 0;
  Contact seed_;
  std::uint32_t round_ = 0;
  std::uint32_t last_round_ = 0;  // Set when it jams.
  bool any_stuck_ = false;
  Outcome outcome_;
  std::vector<Member> members_;  // The first stands for all that is not a disk.
  std::vector<std::uint32_t> member_by_slot_;
  std::vector<Touch> touches_;
  std::vector<std::uint32_t> frontier_;
  std::vector<std::uint32_t> active_;
  std::vector<Slot> struck_;
  std::vector<Contact> found_;
};

}  // namespace carom
