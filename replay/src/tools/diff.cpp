#include <fmt/core.h>

#include <algorithm>

#include "carom/replay_tools.hpp"
#include "carom/text.hpp"

namespace carom {
namespace {

constexpr std::size_t shown_inputs_max = 8;

struct Parting {
  std::uint64_t tick;
  Difference what;
  std::uint64_t values_tick;
};
using MaybeParting = Result<std::optional<Parting>>;

Difference hash_difference(std::string field, std::uint64_t first, std::uint64_t second) {
  return {{}, std::move(field), hash_text(first), hash_text(second)};
}

std::optional<Difference> state_difference(const Player& first, const Player& second) {
  if (first.simulation() != nullptr && second.simulation() != nullptr) {
    if (first.world().hash() == second.world().hash() &&
        std::ranges::equal(first.game_state(), second.game_state())) {
      return std::nullopt;
    }
    return first_difference(*first.simulation(), *second.simulation());
  }
  if (first.world().hash() == second.world().hash()) return std::nullopt;
  return first_difference(first.world(), second.world());
}

class Comparison {
 public:
  Comparison(const Replay& first, const Replay& second, const PlayOptions& options)
      : first_(first),
        second_(second),
        options_{options.games, options.execution, false},
        both_have_games_(first.header().game && second.header().game),
        shared_{std::max(first.first_tick(), second.first_tick()),
                std::min(first.last_tick(), second.last_tick())} {}

  [[nodiscard]] TickRange shared() const { return shared_; }

  [[nodiscard]] bool can_play() const {
    return game_for(first_.header(), options_.games) && game_for(second_.header(), options_.games);
  }

  [[nodiscard]] MaybeParting play(const OnProgress& on_ticks) const {
    Result<Player> first = Player::create(first_, options_, shared_.first);
    CAROM_TRY(first);
    Result<Player> second = Player::create(second_, options_, shared_.first);
    CAROM_TRY(second);
    for (std::uint64_t tick = shared_.first;; ++tick) {
      if (auto what = state_difference(*first, *second)) return std::optional{Parting{tick, *what, tick}};
      if (auto what = stored_difference(first->record(), second->record()); what && tick > shared_.first) {
        MaybeParting later = compare_keyframes(tick, shared_.last);
        CAROM_TRY(later);
        return std::optional{*later ? Parting{tick, (*later)->what, (*later)->tick}
                                    : Parting{tick, *what, tick}};
      }
      if (MaybeParting here = compare_keyframes(tick, tick); !here || *here || tick == shared_.last)
        return here;
      CAROM_TRY(first->step());
      CAROM_TRY(second->step());
      if (on_ticks) on_ticks(tick - shared_.first);
    }
  }

  // The stored states, at the ticks in this range where both replays have one.
  [[nodiscard]] MaybeParting compare_keyframes(std::uint64_t from, std::uint64_t to) const {
    const auto places = first_.keyframes();
    auto place = std::ranges::lower_bound(places, from, {}, &KeyframePlace::tick);
    for (; place != places.end() && place->tick <= to; ++place) {
      const KeyframePlace other = second_.keyframe_before(place->tick);
      if (other.tick != place->tick) continue;
      const Result<std::optional<Difference>> what = keyframe_difference(*place, other);
      CAROM_TRY(what);
      if (*what) return std::optional{Parting{place->tick, **what, place->tick}};
    }
    return std::optional<Parting>{};
  }

  // Fills in the inputs of the steps that lead to the difference's tick.
  Result<> collect_inputs(ReplayDifference& difference) const {
    TickReader first{first_, first_.keyframe_before(shared_.first)};
    TickReader second{second_, second_.keyframe_before(shared_.first)};
    TickRecord first_before;
    TickRecord second_before;
    for (std::uint64_t tick = shared_.first; tick < difference.tick; ++tick) {
      CAROM_TRY(read_up_to(first, tick, first_before, difference.first_inputs));
      CAROM_TRY(read_up_to(second, tick, second_before, difference.second_inputs));
      const bool commands_known = !first_.header().inputs_only && !second_.header().inputs_only;
      const bool differ = (both_have_games_ && first.record().inputs != second.record().inputs) ||
                          (commands_known && first.record().commands != second.record().commands);
      if (differ && !difference.inputs_differ_at) difference.inputs_differ_at = tick;
    }
    return {};
  }

 private:
  static Result<> read_up_to(TickReader& reader, std::uint64_t tick, TickRecord& before,
                             std::vector<TickRecord>& recent) {
    do {
      CAROM_TRY(reader.next());
    } while (reader.record().tick < tick);
    const TickRecord& now = reader.record();
    if (now.inputs != before.inputs || (!now.commands.empty() && now.commands != before.commands)) {
      if (recent.size() == shown_inputs_max) recent.erase(recent.begin());
      recent.push_back(now);
    }
    before = now;
    for (SeatInput& input : before.inputs) input.action = {};
    return {};
  }

  [[nodiscard]] std::optional<Difference> stored_difference(const TickRecord& a, const TickRecord& b) const {
    const std::uint64_t mask = a.hash_mask & b.hash_mask;
    if (((a.hashes.world ^ b.hashes.world) & mask) != 0) {
      return hash_difference("hash", a.hashes.world & mask, b.hashes.world & mask);
    }
    if (!both_have_games_ || ((a.hashes.game ^ b.hashes.game) & mask) == 0) return std::nullopt;
    return hash_difference("game", a.hashes.game & mask, b.hashes.game & mask);
  }

  [[nodiscard]] Result<std::optional<Difference>> keyframe_difference(KeyframePlace a,
                                                                      KeyframePlace b) const {
    const Result<Keyframe> first = first_.read_keyframe(a);
    CAROM_TRY(first);
    const Result<Keyframe> second = second_.read_keyframe(b);
    CAROM_TRY(second);
    const bool games_differ = both_have_games_ && first->hashes.game != second->hashes.game;
    if (games_differ && can_play()) {
      const Result<Player> ours = Player::create(first_, options_, a.tick);
      CAROM_TRY(ours);
      const Result<Player> theirs = Player::create(second_, options_, b.tick);
      CAROM_TRY(theirs);
      if (auto what = state_difference(*ours, *theirs)) return what;
    }
    if (first->hashes.world != second->hashes.world) {
      const Result<World> ours = restore_world(*first);
      CAROM_TRY(ours);
      const Result<World> theirs = restore_world(*second);
      CAROM_TRY(theirs);
      return first_difference(*ours, *theirs);
    }
    if (!games_differ) return std::optional<Difference>{};
    return std::optional{hash_difference("game", first->hashes.game, second->hashes.game)};
  }

  const Replay& first_;
  const Replay& second_;
  PlayOptions options_;
  bool both_have_games_;
  TickRange shared_;
};

}  // namespace

Result<std::optional<ReplayDifference>> diff(const Replay& first, const Replay& second,
                                             const PlayOptions& options, const OnProgress& on_ticks) {
  for (const Replay* replay : {&first, &second}) {
    if (!replay->playable()) return *replay->problem();
    if (!replay->header().inputs_only) CAROM_TRY(game_for(replay->header(), options.games));
  }
  const Comparison comparison{first, second, options};
  const TickRange shared = comparison.shared();
  if (shared.first > shared.last) {
    return Error{fmt::format("the replays share no tick: one runs from {} to {}, the other from {} to {}",
                             first.first_tick(), first.last_tick(), second.first_tick(), second.last_tick())};
  }
  const bool plays = comparison.can_play();
  const MaybeParting parting =
      plays ? comparison.play(on_ticks) : comparison.compare_keyframes(shared.first, shared.last);
  CAROM_TRY(parting);
  if (!*parting && plays && first.last_tick() == second.last_tick()) return std::optional<ReplayDifference>{};

  const Difference length{
      {}, "length", std::to_string(first.last_tick()), std::to_string(second.last_tick())};
  const Parting found = parting->value_or(Parting{shared.last, length, shared.last});
  ReplayDifference difference{.tick = found.tick, .what = found.what, .values_tick = found.values_tick};
  CAROM_TRY(comparison.collect_inputs(difference));
  if (!*parting && !plays && difference.inputs_differ_at) {
    difference.tick = difference.values_tick = *difference.inputs_differ_at + 1;
    difference.what = {.field = "inputs"};
    difference.first_inputs = difference.second_inputs = {};
    CAROM_TRY(comparison.collect_inputs(difference));
  } else if (!*parting && first.last_tick() == second.last_tick()) {
    return std::optional<ReplayDifference>{};
  }
  return std::optional{std::move(difference)};
}

}  // namespace carom
