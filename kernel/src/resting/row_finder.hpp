// Finds the rows of a tick, and wakes the sleepers that they reach.
#pragma once

#include <span>
#include <vector>

#include "resting/row.hpp"
#include "tick/stage.hpp"

namespace carom {

// Only disks with one of these, and linked ones, start rows.
inline constexpr Flags needs_rows = flag::forced | flag::heap | flag::overlapped | flag::crushed;

class RowFinder {
 public:
  explicit RowFinder(Stage& stage) : stage_(stage), state_(stage.state) {}

  // Rows come sorted by disk and then by the other.
  void find(std::vector<Row>& rows, std::vector<RowDetail>& details);
  // Replaces State::loads with those of the rows whose disks are still awake.
  void keep_loads(std::span<const Row> rows);

 private:
  struct Candidate {
    Slot disk;
    Target other;
  };

  void gather();
  void sort_candidates();
  [[nodiscard]] std::uint64_t key_of(Target other) const;
  [[nodiscard]] Slot partner_by_link(const Row& row) const;
  void recall_load(Row& row);
  [[nodiscard]] bool measure_disks(Row& row);
  [[nodiscard]] bool measure_part(Row& row, RowDetail& detail);
  void measure_link(Row& row, RowDetail& detail);
  [[nodiscard]] bool classify(Row& row, Flags flags, Raw velocity, Int reach, Int curl) const;

  Stage& stage_;
  State& state_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> sorted_;
  std::vector<std::uint32_t> ends_;  // By slot.
  std::size_t next_load_ = 0;
};

}  // namespace carom
