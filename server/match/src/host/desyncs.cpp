// How a match learns the right state when it only relays, and mends a peer that has strayed from it.
#include "host/machine.hpp"
#include "host/replays.hpp"

namespace carom {

using namespace netcode;

void Match::Machine::handle_vote(Time now, Peer& peer, Vote vote) {
  expect(peer.seat && !simulation_, "only the players of a relayed match vote");
  expect(is_vote_tick(vote.tick, tick_rate_, spec_) && vote.tick <= timeline_.tick(),
         "no vote is held on that tick");
  if (referee_.agreed() && vote.tick <= referee_.agreed()->tick) return send_verdict(peer, false);
  if (!outcome_ && vote.tick >= timeline_.newest().state.tick)
    referee_.count(now, *peer.seat, std::move(vote));
}

void Match::Machine::run_ballot(Time now) {
  const auto donor = referee_.decide(now, roster_);
  if (!donor && (!ask_again_at_ || now < *ask_again_at_)) return;
  ask_again_at_ = now + std::chrono::seconds{1};
  for (const Peer& peer : peers_) {
    if (peer.stage == Peer::Stage::welcomed)
      send_verdict(peer, donor ? peer.seat == donor : peer.seat.has_value());
  }
}

void Match::Machine::send_verdict(const Peer& peer, bool upload) {
  // A delayed spectator must not learn the result early.
  Vote agreed = *referee_.agreed();
  if (!peer.seat) agreed.result.reset();
  send(peer, [&](auto root) {
    auto verdict = root.initVerdict();
    write(verdict.initAgreed(), agreed);
    verdict.setUpload(upload);
  });
}

void Match::Machine::handle_upload(Time now, SavedState state) {
  if (!ask_again_at_ || !referee_.vouches_for(state, limits_.disks_max)) return;
  ask_again_at_.reset();
  add_checkpoint(std::move(state));
  end_if_over(now, *referee_.agreed());
}

void Match::Machine::handle_desync(Peer& peer, SavedState state) {
  expect(state.tick <= horizon(peer), "that tick has not been sent");
  // A reset has crossed this on the way, or is about to. So a peer gets at most one for each checkpoint.
  if (state.tick <= peer.feed.last_reset_tick() || peer.feed.awaits_reset()) return;
  ++counters_.desyncs;
  peer.feed.reset_from(state.tick);
  peer.desync = std::move(state);
}

void Match::Machine::mend(Peer& peer) {
  const std::uint64_t tick = peer.desync->tick;
  const std::uint64_t newest = timeline_.newest().state.tick;
  if (newest < tick && !outcome_) {
    // A peer need not wait for the next regular checkpoint, nor can it force one on every tick.
    const bool too_soon = phase_ == MatchPhase::running && timeline_.tick() - newest < tick_rate_ / 4;
    if (!simulation_ || too_soon) return;
    add_checkpoint(save(*simulation_));
  }
  const SavedState theirs = *std::exchange(peer.desync, std::nullopt);
  if (bundles_saved_ >= limits_.desync_bundles_max) return;
  ++bundles_saved_;
  const auto ours = state_at(tick);
  if (!ours) return;
  if (const auto bundle = desync_bundle(spec_, *ours, theirs)) {
    outbox_.push(ActionKind::save_desync, peer.id, outbox_.copy(*bundle));
  }
}

Result<SavedState> Match::Machine::state_at(std::uint64_t tick) const {
  const Checkpoint* checkpoint = timeline_.checkpoint_before(tick);
  if (checkpoint != nullptr && checkpoint->state.tick == tick) return checkpoint->state;
  const auto simulation = simulation_at(tick);
  CAROM_TRY(simulation);
  return save(*simulation);
}

Result<Simulation> Match::Machine::simulation_at(std::uint64_t tick) const {
  const Checkpoint* checkpoint = timeline_.checkpoint_before(tick);
  if (checkpoint == nullptr || !type_) return Error{"that state is no longer known"};
  auto simulation = simulation_of(*type_, spec_.setup, checkpoint->state);
  if (!simulation || timeline_.replay(*simulation, tick)) return simulation;
  return Error{"tick " + std::to_string(simulation->tick() - 1) +
               " does not give the hash that it gave before: \"" + type_->id +
               "\" has changed under the same build, or keeps state outside its fields"};
}

}  // namespace carom
