// How a client finds that its confirmed state is not everyone's: by the hash that comes with each tick or,
// in a relayed match, by the verdict on a vote.
#include "client/machine.hpp"

namespace carom {

using namespace netcode;

void Client::Machine::check_state(std::uint32_t check) {
  if (sync_ != Sync::agreed) return;
  if (relayed_) return cast_vote();
  if (check != check_of(confirmed_->world().hash(), confirmed_->game_hash()))
    report_desync(save(*confirmed_));
}

void Client::Machine::cast_vote() {
  if (!is_vote_tick(confirmed_->tick(), confirmed_->world().tick_rate(), *spec_)) return;
  constexpr std::size_t votes_kept = 3;
  if (votes_.size() == votes_kept) votes_.pop_front();
  votes_.push_back({vote_of(*confirmed_), save(*confirmed_)});
  const auto& result = votes_.back().vote.result;
  if (result && result->size() > Vote::result_bytes_max) {
    return fail(
        {"a relayed game's result holds at most " + std::to_string(Vote::result_bytes_max) + " bytes"});
  }
  halted_ = result.has_value();
  send_vote();
  compare_votes();
}

void Client::Machine::send_vote() {
  if (seat_) send([&](auto root) { write(root.initVote(), votes_.back().vote); });
}

void Client::Machine::handle_verdict(Vote agreed, bool upload) {
  for (const OwnVote& own : votes_) {
    if (upload && own.vote == agreed) send([&](auto root) { write(root.initUpload(), own.state); });
  }
  // A delayed spectator hears verdicts long before it reaches their ticks.
  constexpr std::size_t verdicts_kept = 1024;
  if (verdicts_.size() == verdicts_kept) verdicts_.pop_front();
  verdicts_.push_back(std::move(agreed));
  compare_votes();
}

void Client::Machine::compare_votes() {
  while (sync_ == Sync::agreed && !verdicts_.empty() &&
         (verdicts_.front().tick <= confirmed_->tick() || halted_)) {
    const Vote agreed = std::move(verdicts_.front());
    verdicts_.pop_front();
    // Where the others have played on, this client's result was wrong.
    if (agreed.tick > confirmed_->tick()) return report_desync(votes_.back().state);
    for (const OwnVote& own : votes_) {
      if (own.vote.tick != agreed.tick) continue;
      if (own.vote.world_hash != agreed.world_hash || own.vote.game_hash != agreed.game_hash) {
        report_desync(own.state);
      }
    }
  }
}

void Client::Machine::report_desync(const SavedState& state) {
  if (state.tick <= reset_tick_) return fail({"the game does not load the server's state as it was saved"});
  sync_ = Sync::strayed;
  ++stats_.desyncs;
  strayed_state_ = state;
  send_desync();
}

void Client::Machine::send_desync() {
  send([&](auto root) { write(root.initDesync(), strayed_state_); });
}

}  // namespace carom
