#include "tick/impact_phase.hpp"

#include "contacts/touching.hpp"

namespace carom {
namespace {

std::uint8_t add_up_to_255(std::uint8_t count, Int more) {
  return static_cast<std::uint8_t>(std::min<Int>(count + more, 255));
}

// A held disk has had all of this tick's field, and stays held after an impact unless that would let it climb
// for free. Drag alone can always start again.
void release_after_impact(State& state, Slot slot) {
  Motion& motion = state.motions[slot];
  if (!motion.is(flag::held) || motion.is(flag::heap)) return;
  const Raw field = state.extras[slot].field;
  const bool climbs = !state.settings.drag && wide_dot(field, motion.velocity) * 8 < -wide_dot(field, field);
  if (climbs || !motion.is(flag::forced)) motion.clear(flag::held);
}

}  // namespace

void ImpactPhase::meet(const Meeting& meeting) {
  // A stamp can come round again.
  if (state_.motions[meeting.disk].is(flag::out) ||
      (meeting.target.is_disk() && state_.motions[meeting.target.index()].is(flag::out)))
    return;
  if (meeting.target.is_disk()) return meet_disk(meeting.disk, meeting.target.index(), meeting.instant);
  if (meeting.target) return meet_part(meeting.disk, meeting.target, meeting.instant);
  stage_.advance(meeting.disk, meeting.instant);
  forecaster_.restart({&meeting.disk, 1}, meeting.instant);
}

void ImpactPhase::meet_disk(Slot first, Slot second, Instant now) {
  const std::array slots{first, second};
  const std::optional<Contact> contact = contact_between(state_, first, second, now);
  const Pose a = pose_at(state_, first, now);
  const Pose b = pose_at(state_, second, now);
  const bool closing = contact && grid::approaching(contact->axis, a.velocity - b.velocity);
  if (contact && !closing && a.bend == b.bend) return;  // A graze.

  bring(slots, now);
  if (!within_budget(slots, now)) return freeze(slots, now);
  if (closing) return collide(*contact, slots, now);
  if (contact && gap_between(a, b, 0).is_pressed()) return settle(*contact, slots, now);
  forecaster_.restart(slots, now);
}

void ImpactPhase::meet_part(Slot slot, Target part, Instant now) {
  const std::array slots{slot};
  Motion& motion = state_.motions[slot];
  const Raw before = motion.position;
  bring(slots, now);
  const Gap gap = gap_of(state_, slot, part, now);
  const std::optional<Contact> contact = contact_with_part(state_, slot, part, gap, now);
  if (contact && state_.part_of(part).kind == PartKind::pocket)
    return stage_.take_out(slot, EventKind::pocket, state_.part_of(part), now);
  if (!within_budget(slots, now)) return freeze(slots, now);
  if (!contact) return forecaster_.restart(slots, now);

  constexpr std::uint8_t rattles_max = 64;
  const bool rattling =
      motion.impacts >= rattles_max && taxicab(motion.position - before) < motion.radius / 8;
  if (rattling && wide_dot(contact->surface, contact->axis) > 0) {
    motion.set(flag::crushed);
  } else if (gap.is_closing()) {
    return collide(*contact, slots, now);
  } else if (gap.is_pressed()) {
    return settle(*contact, slots, now);
  } else if (gap.is_hugged()) {
    glide(state_, *contact, gap);
  }
  forecaster_.restart(slots, now);
}

inline void ImpactPhase::bring(std::span<const Slot> slots, Instant now) {
  for (const Slot slot : slots) {
    state_.rouse(slot, flag::held);
    stage_.advance(slot, now);
  }
}

inline bool ImpactPhase::within_budget(std::span<const Slot> slots, Instant now) {
  bool busy = false;
  for (const Slot slot : slots) {
    Motion& motion = state_.motions[slot];
    if (motion.is(flag::frozen)) return false;
    motion.impacts = add_up_to_255(motion.impacts, 1);
    busy |= motion.impacts > WorkBudget::free_impacts;
  }
  if (!busy) return true;
  const WorkBudget::Verdict verdict = budget_.charge(slots.front(), slots.back(), 1);
  if (verdict == WorkBudget::Verdict::just_spent) report_jam(slots.front(), now);
  return verdict == WorkBudget::Verdict::within;
}

void ImpactPhase::report_jam(Slot slot, Instant now) {
  stage_.log.add({EventKind::jam, state_.ids[slot], {}, now, state_.motions[slot].position});
}

// They stand still for the rest of the tick, and then have their velocities back.
void ImpactPhase::freeze(std::span<const Slot> slots, Instant now) {
  for (const Slot slot : slots) {
    Motion& motion = state_.motions[slot];
    if (motion.is(flag::frozen)) continue;
    frozen_.push_back({slot, std::exchange(motion.velocity, {})});
    motion.set(flag::frozen | flag::held);
    if (state_.bodies[slot].restitution < grid::elastic) motion.set(flag::heap);
    forecaster_.restart({&slot, 1}, now);
  }
}

void ImpactPhase::thaw() {
  for (const auto [slot, velocity] : frozen_) {
    if (state_.motions[slot].is(flag::out)) {
      state_.ledger[Source::pockets].add_impulse(-grid::momentum_of(velocity, state_.bodies[slot].mass));
    } else {
      stage_.advance(slot, tick_end);
      state_.motions[slot].velocity = velocity;
    }
  }
  frozen_.clear();
  stage_.neighbours.forget_paths();
}

inline bool ImpactPhase::touches_others(Slot slot, Target partner, Instant now) {
  bool any = false;
  for_each_contact(
      stage_, slot, now, [&](Target other) { return other == partner; }, [&](const Contact&) { any = true; });
  return any;
}

void ImpactPhase::collide(const Contact& contact, std::span<const Slot> slots, Instant now) {
  if (touches_others(contact.disk, contact.other, now) ||
      (contact.other.is_disk() && touches_others(contact.other.index(), Target::disk(contact.disk), now)))
    return resolve_cluster(contact, now, 0);
  const Impulse impulse = strike(state_, contact, contact.material.restitution);
  record(contact, impulse, 1, now);
  for (const Slot slot : slots) release_after_impact(state_, slot);
  forecaster_.restart(slots, now);
}

void ImpactPhase::settle(const Contact& contact, std::span<const Slot> slots, Instant now) {
  Int hush = 4 * grid::closing_noise;
  for (const Slot slot : slots) {
    hush += 4 * taxicab(state_.extras[slot].bend);
    hold(state_, slot);
    stage_.neighbours.refile(slot, now);
  }
  stage_.neighbours.forget_paths();
  resolve_cluster(contact, now, hush);
}

void ImpactPhase::resolve_cluster(const Contact& seed, Instant now, Int hush) {
  const Cluster::Outcome outcome = cluster_.resolve(seed, now, hush);
  for (const Cluster::Touch& touch : cluster_.touches()) {
    if (touch.impacts > 0) record(touch.contact, touch.impulse, touch.impacts, now);
  }
  bool jammed = outcome.jammed;
  for (const Slot slot : cluster_.struck()) {
    if (hush == 0) release_after_impact(state_, slot);
    if (outcome.work <= WorkBudget::free_impacts) continue;
    state_.motions[slot].impacts = std::max(state_.motions[slot].impacts, WorkBudget::free_impacts);
    // The group has its whole allowance only once the last disk has joined it.
    const Int work = slot == cluster_.struck().back() ? outcome.work : 0;
    jammed |= budget_.charge(seed.disk, slot, work) == WorkBudget::Verdict::just_spent;
  }
  if (jammed) report_jam(seed.disk, now);
  forecaster_.restart(cluster_.struck(), now);
}

// Disks that lose so much in one tick are packing together, and taking each impact in turn would not end.
void ImpactPhase::note_loss(const Contact& contact) {
  for (const Slot slot : {contact.disk, contact.other.index()}) {
    Motion& motion = state_.motions[slot];
    motion.loss =
        add_up_to_255(motion.loss, (grid::elastic - contact.material.restitution) * 16 / grid::elastic);
    if (motion.loss >= (motion.is(flag::forced) ? 48 : 128)) motion.set(flag::heap);
  }
}

}  // namespace carom
