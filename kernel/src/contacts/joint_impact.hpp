// One round of a simultaneous impact: the impulses that several contacts give together.
//
// It finds the least impulses that stop all of them closing, and then gives each again in proportion to its
// own restitution (Poisson's rule). The answer is unique, so it has the symmetry of the scene whatever the
// order.
#pragma once

#include <span>
#include <vector>

#include "contacts/contact.hpp"

namespace carom {

class JointImpact {
 public:
  static constexpr std::uint32_t fixed = 0;  // The node of all that is not a disk.

  void clear();
  // Nodes number the disks from 1. `total` has the momentum that `disk` gains added to it.
  void add(const Contact& contact, std::uint32_t node, std::uint32_t other_node, Int restitution,
           Impulse& total);
  [[nodiscard]] bool empty() const { return rows_.empty(); }

  struct Effort {
    Int work;        // In impacts.
    bool converged;  // It cannot when a paddle crushes a disk.
  };
  Effort solve(State& state, int sweeps_max);
  void apply(State& state);

 private:
  // Speeds are relative to the fastest closing speed, which is about 2^40.
  struct Row {
    const Contact* contact;
    std::uint32_t node;
    std::uint32_t other_node;
    Int restitution;
    Impulse* total;
    Raw normal = {};
    Int share = 0;    // The fraction of a change that falls to `node`.
    Int speed = 0;    // At which it opened before.
    Int impulse = 0;  // Over the reduced mass.
    Raw rub = {};
  };
  struct Node {
    Raw change;
    std::uint32_t rough_rows = 0;
  };

  void prepare(const State& state);
  void push(Row& row, Int impulse);
  [[nodiscard]] Int speed_change(const Row& row) const;
  [[nodiscard]] Int sweep(Int relaxation);
  void rebound(const State& state);
  void rub(State& state);

  std::vector<Row> rows_;
  std::vector<Node> nodes_;
  int scale_bits_ = 0;  // From a velocity to a speed here; negative for the very fastest.
};

}  // namespace carom
