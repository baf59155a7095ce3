// Unknown disks, for the theorems about the integer law.
#pragma once

#include "carom/grid_steps.hpp"
#include "term.hpp"

namespace carom::proofs {

using AnyMover = grid::BasicMover<Term>;
using AnyPair = grid::DiskPair<Term>;

inline constexpr std::int64_t guard = std::int64_t{1} << grid::guard_bits;

inline Fact remainder_is_small(const Term& remainder, const Term& mass) {
  return remainder * 2 <= mass && remainder * 2 >= -mass;
}

inline AnyMover any_mover(const std::string& name) {
  AnyMover mover{any_vector(name), any_positive(name + "_mass"), any_vector(name + "_remainder"),
                 any(name + "_carry")};
  assume(remainder_is_small(mover.remainder.x, mover.mass) &&
         remainder_is_small(mover.remainder.y, mover.mass));
  return mover;
}

inline TermVec momentum(const AnyMover& mover) { return mover.velocity * mover.mass + mover.remainder; }
inline Term twice_energy(const AnyMover& mover) {
  return dot(mover.velocity, momentum(mover) + mover.remainder);
}

// What propose() may give for a component whose exact value is this.
inline Term any_guarded(const std::string& name, const Term& exact, std::int64_t error) {
  return exact * guard + any_between(name + "_error", -error, error);
}

inline Term any_sign(const std::string& name) {
  Term number = any(name);
  assume(number == -1 || number == 0 || number == 1);
  return number;
}

}  // namespace carom::proofs
