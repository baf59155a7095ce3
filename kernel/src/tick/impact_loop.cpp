// The loop over a tick's meetings, with the commonest kind done in place. The rest are in impact_phase.cpp.
#include "contacts/touching.hpp"
#include "tick/impact_phase.hpp"

namespace carom {

// An impact of two smooth disks in straight flight, with nothing else touching either. One search serves both
// to check that and to forecast, so the bounce comes first and is undone if the check fails.
inline bool ImpactPhase::meet_plainly(Slot first, Slot second, Instant now) {
  constexpr Flags special = flag::stored | flag::passing | flag::curved;
  constexpr std::uint8_t loss_max = 64;  // One more impact cannot make a heap of them.
  Motion& a = state_.motions[first];
  Motion& b = state_.motions[second];
  if (((a.flags | b.flags) & special) != 0 || state_.settings.drag || a.is(flag::forced) ||
      b.is(flag::forced))
    return false;
  if (std::max(a.impacts, b.impacts) >= WorkBudget::free_impacts || (a.loss | b.loss) >= loss_max)
    return false;
  const std::optional<Contact> contact = contact_between(state_, first, second, now);
  if (!contact || contact->material.friction != 0 ||
      !grid::approaching(contact->axis, a.velocity - b.velocity))
    return false;

  stage_.advance(first, now);
  stage_.advance(second, now);
  const std::array before{state_.mover(first), state_.mover(second)};
  std::array after = before;
  const Impulse impulse = grid::bounce(after[0], after[1], contact->axis, contact->material.restitution);
  state_.store(first, after[0]);
  state_.store(second, after[1]);

  nearby_.size = 0;
  stage_.neighbours.add_disks_ahead(first, now, second, nearby_);
  const std::size_t near_first = nearby_.size;
  stage_.neighbours.add_disks_ahead(second, now, first, nearby_);
  const auto owner = [&](std::size_t index) { return index < near_first ? first : second; };
  bool alone = stage_.is_within_limits(first) && stage_.is_within_limits(second) &&
               !touches_part(stage_, first, now) && !touches_part(stage_, second, now);
  for (std::size_t index = 0; index < nearby_.size; ++index)
    alone &= !contact_with_disk(state_, owner(index), nearby_.room[index], now);
  if (!alone) {
    state_.store(first, before[0]);
    state_.store(second, before[1]);
    stage_.neighbours.refile(first, now);
    stage_.neighbours.refile(second, now);
    return false;
  }

  record(*contact, impulse, 1, now);
  for (const Slot slot : {first, second}) {
    ++state_.motions[slot].impacts;
    forecaster_.drop_forecasts(slot);
    stage_.neighbours.refile(slot, now);
    forecaster_.forecast_parts(slot);
  }
  for (std::size_t index = 0; index < nearby_.size; ++index)
    forecaster_.forecast_pair(owner(index), nearby_.room[index]);
  return true;
}

[[gnu::flatten]] void ImpactPhase::run() {
  budget_.reset();
  forecaster_.forecast_all();
  const auto expect = [this](const Meeting& meeting) {
    const Slot other = meeting.target.is_disk() ? meeting.target.index() : meeting.disk;
    for (const Slot slot : {meeting.disk, other}) {
      prefetch(&state_.motions[slot]);
      prefetch(&state_.bodies[slot]);
      prefetch(&state_.ids[slot]);
    }
    stage_.neighbours.expect(meeting.disk, other);
  };
  forecaster_.agenda.run(expect, [this](const Meeting& meeting) {
    if (state_.motions[meeting.disk].stamp != meeting.disk_stamp) return;
    if (meeting.target.is_disk()) {
      const Slot second = meeting.target.index();
      if (state_.motions[second].stamp != meeting.target_stamp ||
          meet_plainly(meeting.disk, second, meeting.instant))
        return;
    }
    meet(meeting);
  });
  if (!frozen_.empty()) thaw();
}

}  // namespace carom
