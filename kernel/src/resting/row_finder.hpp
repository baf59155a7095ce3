// Finds the rows of a tick, and wakes the sleepers that they reach.
#pragma once

#include <span>
#include <vector>

#include "resting/load_memory.hpp"
#include "tick/stage.hpp"

namespace carom {

// Only disks with one of these, and linked ones, start rows.
inline constexpr Flags needs_rows = flag::forced | flag::heap | flag::overlapped | flag::crushed;

class RowFinder {
 public:
  RowFinder(Stage& stage, LoadMemory& loads) : stage_(stage), state_(stage.state), loads_(loads) {}

  // Rows come sorted by disk and then by the other.
  void find(std::vector<Row>& rows, std::vector<RowDetail>& details);

 private:
  struct Candidate {
    Slot disk;
    Target other;
  };

  void gather();
  void sort_candidates_by(const auto& slot_of);
  [[nodiscard]] Int margin_of(Slot slot) const {
    return state_.motions[slot].is(flag::parked) ? resting_margin(state_, slot) : margins_[slot];
  }
  [[nodiscard]] bool measure(std::vector<Row>& rows, std::vector<RowDetail>& details);
  [[nodiscard]] bool measure_other(Row& row, std::vector<RowDetail>& details);

  [[nodiscard]] bool measure_disks(Row& row);
  [[nodiscard]] bool measure_part(Row& row, RowDetail& detail);
  void measure_link(Row& row, RowDetail& detail);
  [[nodiscard]] bool classify(Row& row, Flags flags, Raw velocity, Int reach, Int curl) const;

  Stage& stage_;
  State& state_;
  LoadMemory& loads_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> sorted_;
  std::vector<std::uint32_t> starts_;  // By slot,
  std::vector<Int> margins_;           // like these.
};

}  // namespace carom
