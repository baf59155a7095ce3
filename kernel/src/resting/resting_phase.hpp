// The part of a tick that deals with lasting contacts: disks held against something by a force, heaps, links
// and overlaps. It also puts them to sleep.
#pragma once

#include <algorithm>
#include <vector>

#include "resting/island_solver.hpp"
#include "resting/row_finder.hpp"

namespace carom {

class RestingPhase {
 public:
  explicit RestingPhase(Stage& stage)
      : state_(stage.state),
        loads_(stage.state),
        finder_(stage, loads_),
        solver_(stage, islands_, rows_, details_) {}

  void run();
  // Whether the solver took care of this contact in the present tick.
  [[nodiscard]] bool has_row(Slot disk, Target other) const;

 private:
  void run_island(const Island& island);
  [[nodiscard]] bool stays_heap(const Island& island, bool was_heap) const;
  [[nodiscard]] bool is_calm(Slot slot, bool is_heap, Int noise) const;

  void put_to_sleep(const Island& island);

  State& state_;
  std::vector<Row> rows_;
  std::vector<RowDetail> details_;
  LoadMemory loads_;
  RowFinder finder_;
  Islands islands_;
  IslandSolver solver_;
};

}  // namespace carom
