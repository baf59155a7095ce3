#include "contacts/cluster.hpp"

#include <algorithm>

#include "contacts/touching.hpp"
#include "tick/work_budget.hpp"

namespace carom {

std::uint32_t Cluster::member_of(Slot slot) {
  std::uint32_t& member = member_by_slot_[slot];
  if (member >= members_.size() || members_[member].slot != slot) {
    member = static_cast<std::uint32_t>(members_.size());
    members_.push_back({slot});
  }
  return member;
}

void Cluster::add_touch(const Contact& contact) {
  Touch touch{contact};
  touch.members = {member_of(contact.disk),
                   contact.other.is_disk() ? member_of(contact.other.index()) : JointImpact::fixed};
  for (const std::size_t side : {0, 1})
    touch.next[side] =
        std::exchange(members_[touch.members[side]].first_touch, static_cast<std::uint32_t>(touches_.size()));
  touches_.push_back(touch);
}

// Brings a disk to the instant, and finds what it touches.
void Cluster::explore(std::uint32_t member) {
  const Slot slot = members_[member].slot;
  members_[member].explored = true;
  state_.rouse(slot, flag::held);
  stage_.advance(slot, now_);
  struck_.push_back(slot);

  const auto is_explored = [this](Target other) {
    if (!other.is_disk()) return false;
    const std::uint32_t known = member_by_slot_[other.index()];
    return known < members_.size() && members_[known].slot == other.index() && members_[known].explored;
  };
  found_.clear();
  for_each_contact(stage_, slot, now_, is_explored,
                   [this](const Contact& contact) { found_.push_back(contact); });
  std::sort(found_.begin(), found_.end(), [](const Contact& a, const Contact& b) {
    return std::tie(a.disk, a.other) < std::tie(b.disk, b.other);
  });
  for (const Contact& contact : found_) add_touch(contact);
}

void Cluster::enlist(std::uint32_t member) {
  if (member == JointImpact::fixed || members_[member].last_round == round_) return;
  members_[member].last_round = round_;
  members_[member].active_touches = 0;
  frontier_.push_back(member);
}

Raw Cluster::velocity_across(const Touch& touch) const {
  const Contact& contact = touch.contact;
  const Raw other =
      contact.other.is_disk() ? pose_at(state_, contact.other.index(), now_).velocity : contact.surface;
  return pose_at(state_, contact.disk, now_).velocity - other;
}

// An inelastic contact that keeps closing is collapsing. From then on it stays shut, and is part of every
// round.
bool Cluster::is_stuck(const Touch& touch) const {
  const Int restitution = touch.contact.material.restitution;
  if (touch.contact.material.kick >= 0) return touch.rounds > 0;
  return outcome_.jammed || restitution == 0 ||
         (restitution < grid::elastic && touch.rounds * (grid::elastic - restitution) >= 2 * restitution + 1);
}

// Collects the touches of this round, outward from the disks of the last. Returns whether any is closing.
bool Cluster::gather_round() {
  ++round_;
  active_.clear();
  std::erase_if(frontier_,
                [this](std::uint32_t member) { return round_ > 1 && members_[member].active_touches == 0; });
  for (const std::uint32_t member : frontier_) {
    members_[member].last_round = round_;
    members_[member].active_touches = 0;
  }
  bool any_closing = false;
  for (std::size_t at = 0; at < frontier_.size(); ++at) {  // NOLINT(modernize-loop-convert): it grows.
    const std::uint32_t member = frontier_[at];
    if (!members_[member].explored) explore(member);
    for (std::uint32_t index = members_[member].first_touch; index != none;) {
      Touch& touch = touches_[index];
      const std::uint32_t current = std::exchange(index, touch.next[touch.members[0] == member ? 0 : 1]);
      const bool released =
          touch.contact.other.is_paddle() && state_.motions[touch.contact.disk].is(flag::crushed);
      if (std::exchange(touch.last_round, round_) == round_ || released) continue;
      const bool closing = grid::approaching(touch.contact.axis, velocity_across(touch));
      if (!closing && !is_stuck(touch)) continue;
      any_closing |= closing;
      active_.push_back(current);
      for (const std::uint32_t end : touch.members) {
        enlist(end);
        members_[end].active_touches += end == JointImpact::fixed ? 0 : 1;
      }
    }
  }
  return any_closing;
}

// Counts a touch's part in this round.
Int Cluster::restitution_for(Touch& touch) {
  const Contact& contact = touch.contact;
  const Raw velocity = relative_velocity(state_, contact);
  if (!grid::approaching(contact.axis, velocity)) return 0;
  const bool stuck = is_stuck(touch);
  any_stuck_ |= stuck;
  const bool is_first = ++touch.rounds == 1;
  // The resting solver leaves its contacts closing or opening very slightly.
  const bool is_seed = contact.disk == seed_.disk && contact.other == seed_.other;
  const Int hush = std::max(hush_, is_seed ? 0 : taxicab(state_.extras[contact.disk].field) / 512);
  if (contact.material.kick < 0 && !grid::closes_faster_than(hush, contact.axis, velocity)) return 0;
  if (is_first || !stuck) ++touch.impacts;
  return stuck ? 0 : contact.material.restitution;
}

// Lets go of the disks that a paddle has trapped against something fixed. Returns whether there were any.
bool Cluster::crush(bool at_once) {
  constexpr std::uint32_t squeezes_max = 8;
  if (members_[JointImpact::fixed].first_touch == none ||
      touches_[members_[JointImpact::fixed].first_touch].next[1] == none)
    return false;
  bool any = false;
  for (const std::uint32_t index : active_) {
    const Contact& contact = touches_[index].contact;
    if (wide_dot(contact.surface, contact.axis) <= 0 || (!at_once && touches_[index].rounds < squeezes_max))
      continue;
    state_.motions[contact.disk].set(flag::crushed);
    any = true;
  }
  return any;
}

void Cluster::play_round() {
  if (crush(false)) return;
  for (const std::uint32_t index : active_) {
    Touch& touch = touches_[index];
    // A kick takes no notice of other contacts, so it has a round to itself.
    if (touch.contact.material.kick < 0 || touch.rounds > 0) continue;
    restitution_for(touch);
    touch.impulse += strike(state_, touch.contact, 0);
    touch.contact.material.kick = -1;
    touch.contact.material.restitution = 0;
    return;
  }
  joint_.clear();
  bool driven = false;
  for (const std::uint32_t index : active_) {
    Touch& touch = touches_[index];
    const bool closing = grid::approaching(touch.contact.axis, relative_velocity(state_, touch.contact));
    const Int restitution = restitution_for(touch);
    if (members_[touch.members[0]].active_touches > 1 || members_[touch.members[1]].active_touches > 1) {
      joint_.add(touch.contact, touch.members[0], touch.members[1], restitution, touch.impulse);
      driven |= !is_zero(touch.contact.surface);
    } else if (closing) {
      touch.impulse += strike(state_, touch.contact, restitution);
    }
  }
  if (joint_.empty()) return;
  const auto sweeps_max =
      driven ? 512 : static_cast<int>(std::clamp<std::size_t>(1'000'000 / active_.size(), 64, 16'384));
  const JointImpact::Effort effort = joint_.solve(state_, sweeps_max);
  outcome_.work += effort.work;
  if (effort.converged || !crush(true)) joint_.apply(state_);
}

bool Cluster::should_stop() {
  const auto disks = static_cast<Int>(struck_.size());
  if (outcome_.jammed) return round_ >= last_round_;
  if (any_stuck_ && disks > 2 &&
      outcome_.work > (state_.motions[seed_.disk].is(flag::forced) ? 64 + 8 * disks : 4'000 + 64 * disks)) {
    for (const Slot slot : struck_) state_.motions[slot].set(flag::heap);
    return true;
  }
  if (outcome_.work > work_allowance(struck_.size()) / 2) {
    outcome_.jammed = true;
    last_round_ = round_ + 3;
  }
  return false;
}

Cluster::Outcome Cluster::resolve(const Contact& seed, Instant now, Int hush) {
  now_ = now;
  hush_ = hush;
  seed_ = seed;
  round_ = 0;
  any_stuck_ = false;
  outcome_ = {};
  members_.assign(1, {});
  member_by_slot_.resize(state_.ids.size());
  touches_.clear();
  struck_.clear();
  frontier_.assign(1, member_of(seed.disk));
  if (seed.other.is_disk()) frontier_.push_back(member_of(seed.other.index()));

  bool finite = true;
  while (finite && gather_round()) {
    play_round();
    outcome_.work += static_cast<Int>(active_.size());
    finite = std::all_of(frontier_.begin(), frontier_.end(), [this](std::uint32_t member) {
      return taxicab(state_.motions[members_[member].slot].velocity) <= 2 * limits::speed_max.raw;
    });
    if (should_stop()) break;
  }
  return outcome_;
}

}  // namespace carom
