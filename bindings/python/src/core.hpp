// What a Python World or Replay holds.
#pragma once

#include <optional>

#include "carom/player.hpp"
#include "carom/scene_run.hpp"
#include "numbers.hpp"

namespace carom::python {

class Core {
 public:
  // Lets other Python threads run, and keeps them away from this object meanwhile.
  class Unlocked {
   public:
    explicit Unlocked(Core& core) : core_(core.idle()) {
      core_.busy_ = true;
      thread_ = PyEval_SaveThread();
    }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() noexcept(false) {  // At exit, Python ends a daemon thread by unwinding it from here.
      PyEval_RestoreThread(thread_);
      core_.busy_ = false;
    }

   private:
    Core& core_;
    PyThreadState* thread_;
  };

  SceneRun& run() { return idle().run_; }
  Player& player() { return idle().player_.value(); }
  void open(Player player) { idle().player_ = std::move(player); }

  const World& world() { return idle().player_ ? player_->world() : run_.world(); }
  const DiskNames& names() { return idle().player_ ? player_->replay().header().names : run_.names(); }
  const std::vector<DiskState>& disks() { return world().read_disks(disks_), disks_; }

  // Returns how many ticks were stepped: fewer at the end of a replay or, if asked, at rest.
  std::uint64_t step(std::uint64_t ticks, bool until_rest) {
    std::uint64_t done = 0;
    for (bool more = ticks > 0; more;) {
      // In slices of some milliseconds, so that Ctrl-C is heard.
      const std::uint64_t slice = ticks == 1 ? 1 : 1 + 200'000 / (world().disk_count() + 10);
      const std::uint64_t end = done + std::min(slice, ticks - done);
      {
        const Unlocked unlocked{*this};
        for (; done < end && !finished(until_rest); ++done) checked(player_ ? player_->step() : run_.step());
      }
      more = done == end && done < ticks;
      if (more && PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
    return done;
  }

 private:
  Core& idle() {
    if (busy_) throw std::runtime_error("another thread is using this world; give each thread a copy()");
    return *this;
  }
  [[nodiscard]] bool finished(bool until_rest) const {
    return player_ ? player_->at_end() : until_rest && run_.at_rest();
  }

  SceneRun run_{World{}};
  std::optional<Player> player_;
  std::vector<DiskState> disks_;
  bool busy_ = false;  // Guarded by the GIL.
};

}  // namespace carom::python
