// What a theorem is. Each is checked twice: on the kernel's code, where it must hold, and with a deliberate
// fault, where it must be refuted.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "term.hpp"

namespace carom::proofs {

// The most by which a proposal's guard bits are wrong. One theorem shows it, and the later ones assume it.
inline constexpr std::int64_t guard_error = 12;

struct SolverTheorem {
  const char* name;
  Rounding rounding;
  const char* fault;  // What `broken` changes.
  // Declares its unknowns, assumes its premises, runs the code and returns the claim.
  std::function<Fact(bool broken)> claim;
};

struct RangeTheorem {
  const char* name;
  const char* fault;
  // Returns where the claim fails, if it does.
  std::function<std::optional<std::string>(bool broken)> failure;
};

std::vector<SolverTheorem> real_theorems();
std::vector<SolverTheorem> friction_theorems();
std::vector<SolverTheorem> grid_theorems();
std::vector<SolverTheorem> carry_theorems();
std::vector<SolverTheorem> root_theorems();
std::vector<RangeTheorem> range_theorems();

}  // namespace carom::proofs
