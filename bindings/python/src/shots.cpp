#include "shots.hpp"

#include <algorithm>
#include <future>

namespace carom::python {
namespace {

Result<> play_shot(SceneRun& run, std::span<const DiskState> disks, Shots& shots, std::size_t index) {
  const World& world = run.world();
  const Strike& strike = shots.strikes[index];
  const std::span<ShotOutcome::Disk> row = shots.disks.subspan(index * disks.size(), disks.size());
  ShotOutcome outcome;
  std::ranges::fill(row, ShotOutcome::Disk{});
  CAROM_TRY(run.apply(strike));
  for (; std::cmp_less(outcome.ticks, shots.ticks_max) && !run.at_rest() && !shots.cancelled;
       ++outcome.ticks) {
    CAROM_TRY(run.step());
    for (const Event& event : world.events()) {
      if (event.kind == EventKind::pocket) {
        const auto disk = std::ranges::lower_bound(disks, event.disk, {}, &DiskState::id);
        if (disk != disks.end() && disk->id == event.disk)
          row[disk - disks.begin()].pocket = event.other.index;
      } else if (outcome.first_hit < 0 && event.kind == EventKind::impact &&
                 event.other.kind == PartKind::disk) {
        if (event.disk == strike.disk) outcome.first_hit = event.other.index;
        if (event.other.index == strike.disk) outcome.first_hit = event.disk;
      }
    }
  }
  for (std::size_t at = 0; at < disks.size(); ++at) {
    row[at].position = world.disk(disks[at].id).value_or(disks[at]).position;
  }
  outcome.at_rest = run.at_rest() ? 1 : 0;
  outcome.hash = world.hash();
  shots.outcomes[index] = outcome;
  return {};
}

}  // namespace

Result<> play_shots(const SceneRun& start, Shots& shots, unsigned threads,
                    const std::function<bool()>& keep_going) {
  const std::vector<DiskState> disks = start.world().disks();
  std::atomic<std::size_t> next = 0;
  const auto work = [&]() -> Result<> {
    SceneRun run{World{}};
    for (std::size_t index = next++; index < shots.strikes.size() && !shots.cancelled; index = next++) {
      CAROM_TRY(run.assign(start));
      if (const Result<> played = play_shot(run, disks, shots, index); !played) {
        shots.cancelled = true;
        return Error{played.error().text(), "shot " + std::to_string(index)};
      }
    }
    return {};
  };
  std::vector<std::future<Result<>>> workers(std::min<std::size_t>(threads, shots.strikes.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds{50}) != std::future_status::ready) {
      if (!shots.cancelled && !keep_going()) shots.cancelled = true;
    }
    CAROM_TRY(worker.get());
  }
  return {};
}

}  // namespace carom::python
