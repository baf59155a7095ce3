#include "carom/shrink.hpp"

#include <algorithm>

#include "check/watch.hpp"
#include "fields.hpp"

namespace carom {
namespace {

// Calls visit(number) for each Fixed in a value.
template <class T>
void for_each_number(T& value, auto&& visit) {
  if constexpr (std::same_as<T, Fixed>) {
    visit(value);
  } else if constexpr (std::same_as<T, Vec>) {
    visit(value.x), visit(value.y);
  } else if constexpr (std::same_as<T, Command>) {
    std::visit([&](auto& alternative) { for_each_number(alternative, visit); }, value);
  } else if constexpr (HasFields<T>) {
    T::fields(value, [&](const char*, auto& field) { for_each_number(field, visit); });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) for_each_number(*value, visit);
  }
}

// Takes out as many items as it can: halves first, then quarters, down to single ones. `accepts` is given
// the indices of a run of items to go, and takes them out itself if it agrees.
bool remove_in_runs(std::size_t count, const std::function<bool(std::size_t from, std::size_t to)>& accepts,
                    std::size_t futile_max = 2'000) {
  const std::size_t count_before = count;
  for (std::size_t run = std::bit_ceil(count), futile = 0; run > 0; run /= 2) {
    for (std::size_t from = 0; from < count && futile < futile_max;) {
      const std::size_t to = std::min(count, from + run);
      if (accepts(from, to)) {
        count -= to - from, futile = 0;
      } else {
        from = to, ++futile;
      }
    }
  }
  return count < count_before;
}

CaseSize size_of(const Script& script) {
  return {script.end_tick - script.start.tick(), script.start.disk_count(),
          script.commands.size() + script.inputs.size()};
}

class Shrinker {
 public:
  Shrinker(Script script, const ShrinkOptions& options) : best_(std::move(script)), options_(options) {}

  Result<Shrunk> run() {
    shrunk_.before = size_of(best_);
    CAROM_TRY(find_failure());
    // Half a second before the failure shows its cause. In a crowd, that much can involve many disks.
    for (std::uint64_t lead = best_.start.tick_rate() / 2; lead > 0; lead /= 2) {
      reduce(lead);
      if (best_.game != nullptr || (size_of(best_).disks <= 3 && size_of(best_).inputs <= 2)) break;
    }
    if (best_.game == nullptr) simplify();
    CAROM_TRY(trouble_);

    Result<Bytes> replay = record(best_, shrunk_.violation ? shrunk_.violation->text() : "");
    CAROM_TRY(replay);
    shrunk_.replay = std::move(*replay);
    shrunk_.needs_game = best_.game != nullptr;
    shrunk_.after = size_of(best_);
    return std::move(shrunk_);
  }

 private:
  // Each of these can open the way for the others.
  void reduce(std::uint64_t lead_ticks) {
    for (bool smaller = true; smaller;) {
      smaller = shorten_end();
      smaller = start_later(lead_ticks) || smaller;
      smaller = remove_items(&Script::commands) || smaller;
      smaller = remove_items(&Script::inputs) || smaller;
      smaller = remove_disks() || smaller;
    }
  }

  [[nodiscard]] Result<int> verdict_on(const Script& script) const {
    const Result<Bytes> replay = record(script);
    CAROM_TRY(replay);
    return options_.judge(*replay);
  }

  Result<> find_failure() {
    if (options_.judge) {
      const Result<int> verdict = verdict_on(best_);
      CAROM_TRY(verdict);
      shrunk_.verdict = *verdict;
      return {};
    }
    // A property's default name is its place in the list, which shrinking may change.
    const Monitor monitor{best_.start, best_.header.check};
    std::vector<PropertyDef>& declared = best_.header.check.properties;
    for (std::size_t index = 0; index < declared.size(); ++index)
      declared[index].name = monitor.properties()[index].name;

    const Result<std::optional<Violation>> violation = first_violation(best_);
    CAROM_TRY(violation);
    if (!*violation)
      return Error{"the replay violates no property, so a command must say what its failure is"};
    shrunk_.violation = *violation;
    end_at(best_, shrunk_.violation->tick);
    return {};
  }

  static void end_at(Script& script, std::uint64_t tick) {
    script.end_tick = tick;
    std::erase_if(script.commands, [&](const TimedCommand& timed) { return timed.tick >= tick; });
    std::erase_if(script.inputs, [&](const TimedInput& timed) { return timed.tick >= tick; });
  }

  // Makes it the best if it fails in the same way.
  bool accept(Script candidate) {
    if (!trouble_) return false;
    if (options_.on_trials) options_.on_trials(shrunk_.trials);
    ++shrunk_.trials;
    if (options_.judge) {
      const Result<int> verdict = verdict_on(candidate);
      if (!verdict) trouble_ = verdict.error();
      if (!verdict || *verdict != shrunk_.verdict) return false;
    } else {
      const Result<std::optional<Violation>> violation = first_violation(candidate);
      if (!violation || !*violation || (*violation)->property != shrunk_.violation->property) return false;
      shrunk_.violation = *violation;
      end_at(candidate, shrunk_.violation->tick);
    }
    best_ = std::move(candidate);
    return true;
  }

  // A violation says when it happened. A judge does not, so the tick is found by halving.
  bool shorten_end() {
    const std::uint64_t end_before = best_.end_tick;
    for (std::uint64_t low = best_.start.tick(); options_.judge && low < best_.end_tick;) {
      Script candidate = best_;
      const std::uint64_t middle = low + (best_.end_tick - low) / 2;
      end_at(candidate, middle);
      if (!accept(std::move(candidate))) low = middle + 1;
    }
    return best_.end_tick < end_before;
  }

  // Among many disks, taking out any one changes all that follows. Only just before the failure do most of
  // them stop mattering. At least `lead` ticks are kept and, in a game, the last action.
  bool start_later(std::uint64_t lead) {
    const auto acts = [](const TimedInput& timed) { return !timed.input.action.empty(); };
    const auto last_action = std::find_if(best_.inputs.rbegin(), best_.inputs.rend(), acts);
    if (last_action != best_.inputs.rend()) lead = std::max(lead, best_.end_tick - last_action->tick);
    for (; lead < best_.end_tick - best_.start.tick(); lead += (lead + 1) / 2) {
      if (Result<Script> later = starting_at(best_.end_tick - lead); later && accept(std::move(*later)))
        return true;
    }
    return false;
  }

  [[nodiscard]] Result<Script> starting_at(std::uint64_t tick) const {
    Result<ScriptRun> run = ScriptRun::create(best_);
    CAROM_TRY(run);
    while (run->stepper.world().tick() < tick) CAROM_TRY(run->step());
    Script later = best_;
    later.start = run->stepper.world();
    later.game_state.assign(run->stepper.game_state().begin(), run->stepper.game_state().end());
    std::erase_if(later.commands, [&](const TimedCommand& timed) { return timed.tick < tick; });
    std::erase_if(later.inputs, [&](const TimedInput& timed) { return timed.tick < tick; });
    for (Seat seat = 0; seat < run->inputs().size(); ++seat) {
      const SeatInput held{run->inputs()[seat].present, run->inputs()[seat].held};
      if (held != SeatInput{}) later.inputs.insert(later.inputs.begin(), {tick, seat, held});
    }
    return later;
  }

  template <class Item>
  bool remove_items(std::vector<Item> Script::* list) {
    return remove_in_runs((best_.*list).size(), [&](std::size_t from, std::size_t to) {
      Script candidate = best_;
      std::vector<Item>& items = candidate.*list;
      // An earlier failure may have cut the list short.
      if (from >= items.size()) return false;
      const auto at = [&](std::size_t index) {
        return items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
      };
      items.erase(at(from), at(to));
      return accept(std::move(candidate));
    });
  }

  // The other disks keep their ids. A game counts on all of its disks.
  bool remove_disks() {
    if (best_.game != nullptr) return false;
    return remove_in_runs(best_.start.disk_count(), [&](std::size_t from, std::size_t to) {
      Script candidate = best_;
      const std::vector<DiskState> disks = candidate.start.disks();
      for (std::size_t index = from; index < to; ++index)
        candidate.start.remove_disk(disks[index].id).value();
      return accept(std::move(candidate));
    });
  }

  bool accept(const Scene& scene, std::uint64_t ticks) {
    Result<Script> script = script_of(scene, ticks);
    if (script) script->header.metadata = best_.header.metadata;
    return script && accept(std::move(*script));
  }

  // Turns the case into a scene if it can, and gives its numbers as few digits as will do.
  void simplify() {
    constexpr std::size_t simplified_items_max = 64;
    // A rounder number may put the failure off a little.
    const std::uint64_t ticks = size_of(best_).ticks + (options_.judge ? 0 : best_.start.tick_rate() / 10);
    Scene scene = scene_of(best_);
    const bool is_scene = accept(scene, ticks);
    if (size_of(best_).disks + size_of(best_).inputs <= simplified_items_max) {
      if (is_scene) {
        const auto retry = [&] { return accept(scene, ticks); };
        for (DiskDef& disk : scene.world.disks) simplify_disk(disk, retry);
        for (TimedCommand& timed : scene.commands) simplify_numbers(timed.command, retry);
      } else {
        Script script = best_;
        for (TimedCommand& timed : script.commands)
          simplify_numbers(timed.command, [&] { return accept(script); });
      }
    }
    if (!is_scene) return;
    scene.commands = best_.commands;
    shrunk_.scene = std::move(scene);
  }

  static void simplify_disk(DiskDef& disk, const std::function<bool()>& still_fails) {
    // Moving it far could put it outside a wall, where the failure would mean nothing.
    const Vec start = disk.position;
    const Fixed radius = disk.radius;
    simplify_numbers(disk, [&] {
      const Vec moved = disk.position - start;
      return std::max(abs(moved.x), abs(moved.y)) <= radius / 2 && abs(disk.radius - radius) <= radius / 10 &&
             still_fails();
    });
  }

  static void simplify_numbers(auto& value, const std::function<bool()>& still_fails) {
    for_each_number(value, [&](Fixed& number) {
      const Fixed exact = number;
      std::optional<Fixed> tried;
      for (std::int64_t unit = Fixed::scale * Fixed::scale; unit > 0; unit /= 10) {
        number = exact / unit * unit;
        if (number == exact || (std::exchange(tried, number) != number && still_fails())) return;
      }
    });
  }

  Script best_;
  const ShrinkOptions& options_;
  Shrunk shrunk_;
  Result<> trouble_;  // Of the judge, which ends the search.
};

}  // namespace

Result<Shrunk> shrink(const Replay& replay, const ShrinkOptions& options) {
  Result<Script> script = script_of(replay, options.games);
  CAROM_TRY(script);
  return Shrinker{std::move(*script), options}.run();
}

}  // namespace carom
