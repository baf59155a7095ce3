// What a match writes to its log, and how it resumes from it.
#include "carom/match/log.hpp"
#include "host/machine.hpp"
#include "host/opening.hpp"

namespace carom {

using namespace netcode;

namespace {

std::uint64_t new_epoch() {
  std::uint64_t epoch = 0;
  fill_randomly(std::as_writable_bytes(std::span{&epoch, 1}));
  return epoch | 1;  // Zero means none.
}

bool is_checkpoint(ByteView record) {
  bool found = false;
  return decode<protocol::Record>(record, trusted_bytes_max,
                                  [&](auto root) { found = root.isCheckpoint(); }) &&
         found;
}

}  // namespace

Result<Opening> netcode::read_opening(ByteView record) {
  Opening opening;
  std::uint32_t version = 0;
  CAROM_TRY(decode<protocol::Record>(record, trusted_bytes_max, [&](auto root) {
    expect(root.isOpening(), "a match's log must begin with its opening");
    const auto in = root.getOpening();
    version = in.getProtocolVersion();
    if (version != protocol_version) return;
    opening = {read(in.getSpec()), in.getRulesVersion(), in.getRelayed(), in.getEpoch(),
               copy_of(in.getGame())};
  }));
  if (version == protocol_version) return opening;
  return Error{"the log has version " + std::to_string(version) + ", but this program reads version " +
               std::to_string(protocol_version)};
}

Result<MatchSpec> logged_spec(std::span<const std::byte> first_record) {
  auto opening = read_opening(first_record);
  CAROM_TRY(opening);
  return std::move(opening->spec);
}

void Match::Machine::record_opening() {
  epoch_ = new_epoch();
  record(ActionKind::record_checkpoint, [&](auto root) {
    auto opening = root.initOpening();
    opening.setProtocolVersion(protocol_version);
    opening.setRulesVersion(rules_version);
    write(opening.initSpec(), spec_);
    opening.setRelayed(!simulation_);
    opening.setEpoch(epoch_);
    if (simulation_) opening.setGame(data_of(simulation_->game_state()));
  });
}

void Match::Machine::record_tick(const Vote& after) {
  packed_commands_.clear();
  if (simulation_) pack_commands(simulation_->commands(), packed_commands_);
  record(ActionKind::record, [&](auto root) {
    auto tick = root.initTick();
    timeline_.ticks().write(tick.initTicks(), timeline_.tick() - 1, timeline_.tick());
    tick.setWorldHash(after.world_hash);
    tick.setGameHash(after.game_hash);
    if (!packed_commands_.empty()) tick.setCommands(data_of(packed_commands_));
  });
}

void Match::Machine::record_checkpoint() {
  logged_checkpoint_ = timeline_.newest().state.tick;
  record(ActionKind::record_checkpoint, [&](auto root) {
    auto out = root.initCheckpoint();
    write(out.initCheckpoint(), timeline_.newest());
    timeline_.ticks().write(out.initSince(), logged_checkpoint_, timeline_.tick());
    auto claims = out.initClaims(spec_.setup.seats);
    for (Seat seat = 0; seat < claims.size(); ++seat) roster_.write(claims[seat], seat);
    out.setEpoch(epoch_);
  });
}

// The outcome is a log's last record.
void Match::Machine::record_claim(Seat seat) {
  if (!outcome_) record(ActionKind::record, [&](auto root) { roster_.write(root.initClaim(), seat); });
}

Result<Match> Match::resume(Time now, std::span<const Bytes> records, std::span<const GameType> games,
                            const MatchLimits& limits) {
  if (records.empty()) return Error{"the match's log is empty"};
  auto opening = read_opening(records.front());
  CAROM_TRY(opening);
  if (opening->rules != rules_version) {
    return Error{"the match began under rules version " + std::to_string(opening->rules) +
                 ", but this program has " + std::to_string(rules_version)};
  }
  const auto type = opening->relayed ? nullptr : find_game(games, opening->spec.setup);
  CAROM_TRY(type);
  auto started = Machine::start(now, std::move(opening->spec), *type, limits);
  CAROM_TRY(started);
  Machine& match = **started;
  match.epoch_ = opening->epoch;

  std::size_t first = std::max<std::size_t>(records.size() - 1, 1);
  while (first > 1 && !is_checkpoint(records[first])) --first;
  for (std::size_t index = first; index < records.size(); ++index) {
    const auto restored =
        decode<protocol::Record>(records[index], trusted_bytes_max, [&](auto root) { match.restore(root); });
    if (!restored) return restored.error().within("record " + std::to_string(index));
  }
  CAROM_TRY(match.finish_resuming(now));
  return Match{std::move(*started)};
}

void Match::Machine::restore(protocol::Record::Reader record) {
  switch (record.which()) {
    case protocol::Record::CHECKPOINT: {
      const auto in = record.getCheckpoint();
      timeline_ = {read(in.getCheckpoint(), spec_.setup.seats), tick_rate_, spec_.spectator_delay_ticks};
      logged_checkpoint_ = timeline_.tick();
      timeline_.append(in.getSince());
      for (const auto claim : in.getClaims()) roster_.restore(claim);
      epoch_ = in.getEpoch();
      return;
    }
    case protocol::Record::TICK:
      return timeline_.append(record.getTick().getTicks());
    case protocol::Record::CLAIM:
      return roster_.restore(record.getClaim());
    case protocol::Record::RESUMED:
      epoch_ = record.getResumed();
      return;
    case protocol::Record::END:
      outcome_ = read(record.getEnd());
      return;
    case protocol::Record::OPENING:
      break;
  }
  expect(false, "unexpected kind of record");
}

Result<> Match::Machine::finish_resuming(Time now) {
  resumed_at_ = quiet_since_ = timeline_.tick();
  spectator_may_return_ = true;
  if (type_) {
    auto simulation = simulation_at(resumed_at_);
    CAROM_TRY(simulation);
    simulation_ = std::move(*simulation);
    add_checkpoint(save(*simulation_));
  }
  if (outcome_) {
    phase_ = MatchPhase::ended;
    return {};
  }
  previous_epoch_ = std::exchange(epoch_, new_epoch());
  record(ActionKind::record, [&](auto root) { root.setResumed(epoch_); });
  patient_until_ = now + limits_.silence_max;
  if (resumed_at_ > 0) {
    phase_ = MatchPhase::idle;
  } else {
    roster_ = Roster{spec_.setup.seats};
  }
  if (simulation_ && resumed_at_ > 0) end_if_over(now, vote_of(*simulation_));
  return {};
}

}  // namespace carom
