// The part of IslandSolver that keeps a taut chain from shaking itself apart.
//
// Tension straightens a kink in a chain. When it would do so within a tick, it overshoots instead, and the
// kink grows. Evening out the sideways velocities along each link, in proportion to its tension, is what an
// implicit step would do. It only takes energy, and leaves alone a link that is slow enough to be followed.
#include <algorithm>

#include "contacts/contact.hpp"
#include "resting/island_solver.hpp"

namespace carom {
namespace {

constexpr int stiffness_bits = 16;
constexpr Int whole_pass = Int{1} << stiffness_bits;
constexpr Int stiffness_followed = whole_pass / 4;

// The speed that its tension gives in a tick, over its length.
Int stiffness_of(const State& state, const Row& row) {
  constexpr Int stiffness_max = 64 * whole_pass;
  if (!row.is_link() || row.load <= 0) return 0;
  const Int span = state.settings.length(*state.links[row.other.index()].definition.length) - row.gap;
  return narrow(std::min<Wide>(wide_product(row.load, whole_pass) / (span + 1), stiffness_max));
}

}  // namespace

void IslandSolver::steady_links() {
  bool again = !state_.links.empty();
  for (Int done = stiffness_followed; std::exchange(again, false); done += whole_pass) {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const Row& row = rows_[island_.rows[index]];
      const Int left = stiffness_of(state_, row) - done;
      if (left <= 0) continue;
      again = true;
      const Raw other = row.partner == no_slot ? Raw{} : state_.motions[row.partner].velocity;
      const Int across = row.part_across(state_.motions[row.disk].velocity - other);
      const Int change = -multiply_shift(across, std::min(left, whole_pass), stiffness_bits);
      const Raw tangent = perpendicular(row.axis()) * (Int{1} << (unit_bits - lane_bits));
      const Int mass = nodes_[lines_[index].node].mass;
      const Int other_mass = nodes_[lines_[index].other_node].mass;
      const Int reduced_mass =
          other_mass == 0 ? mass : divide_down(wide_product(mass, other_mass), mass + other_mass);
      const Impulse impulse = grid::momentum_of(times(tangent, change), reduced_mass);
      state_.give(row.disk, impulse);
      if (row.partner == no_slot) {
        book_part_impulse(state_, row.other, impulse, {});
      } else {
        state_.give(row.partner, -impulse);
      }
    }
  }
}

}  // namespace carom
