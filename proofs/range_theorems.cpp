// No overflow, and the size of the rounding errors, by running the kernel's templates on whole ranges.
#include <sstream>

#include "bounded.hpp"
#include "carom/definitions.hpp"
#include "carom/grid_steps.hpp"
#include "numbers/first_root.hpp"
#include "theorem.hpp"

// The one step that is assumed here, and shown by share_is_a_fraction instead.
template <>
inline carom::proofs::Bounded64 carom::law::share<carom::grid::Rounded<carom::proofs::Bounded64>>(
    const proofs::Bounded64& mass, const proofs::Bounded64& other_mass) {
  static_cast<void>(proofs::Bounded128{mass + other_mass} << grid::fraction_bits);
  return proofs::Bounded64{proofs::Range{0, 0x1p62, 1}};
}

namespace carom::proofs {
namespace {

using Failure = std::optional<std::string>;
using BoundedVec = Vector<Bounded64>;
using BoundedMover = grid::BasicMover<Bounded64>;

constexpr double velocity_max = 0x1p51;
constexpr double carry_max = 0x1p120;
constexpr Range any_mass{limits::mass_min.raw, limits::mass_max.raw};

Bounded64 up_to(double size) { return Bounded64{Range{-size, size}}; }
BoundedVec vector_up_to(double size) { return {up_to(size), up_to(size)}; }

BoundedMover mover_of(const Range& mass, double speed = velocity_max) {
  return {vector_up_to(speed), Bounded64{mass}, vector_up_to(mass.high / 2),
          Bounded128{Range{-carry_max, carry_max}}};
}

Failure on_every_path(const std::function<void()>& code) {
  Paths paths;
  open_comparisons = &paths;
  Failure failure;
  try {
    do code();
    while (paths.advance());
  } catch (const OutOfBounds& error) {
    failure = std::string{" "} + error.what();
  }
  open_comparisons = nullptr;
  return failure;
}

// A range forgets that d is the same in each place where it is used, so wide ones are halved until they pass.
Failure for_normals_in(const Range& x, const Range& y, const std::function<void(const BoundedVec&)>& code,
                       int depth = 0) {
  constexpr int depth_max = 16;
  const Failure failure = on_every_path([&] { code({Bounded64{x}, Bounded64{y}}); });
  if (!failure) return {};
  if (depth == depth_max)
    return (std::ostringstream{} << *failure << " near d = " << x.low << ", " << y.low).str();
  const bool across = x.high - x.low > y.high - y.low;
  const Range& wider = across ? x : y;
  const double middle = (wider.low + wider.high) / 2;
  for (const Range& half : {Range{wider.low, middle}, Range{middle, wider.high}}) {
    if (Failure inner = for_normals_in(across ? half : x, across ? y : half, code, depth + 1)) return inner;
  }
  return {};
}

// Every d whose larger component is from half of `size` to all of it.
Failure for_every_normal(double size, const std::function<void(const BoundedVec&)>& code) {
  for (const Range& larger : {Range{size / 2, size}, Range{-size, -size / 2}}) {
    if (Failure failure = for_normals_in(larger, {-size, size}, code)) return failure;
    if (Failure failure = for_normals_in({-size, size}, larger, code)) return failure;
  }
  return {};
}

// settle_fits takes these sizes from here.
constexpr double rebound_max = 0x1.4p61;

Failure proposal_error(bool broken) {
  return for_every_normal(broken ? 0x1p61 : 0x1p62, [](const BoundedVec& d) {
    BoundedMover light = mover_of(any_mass);
    BoundedMover heavy = mover_of(any_mass);
    const auto [rebound, change] =
        grid::propose(grid::DiskPair<Bounded64>{light, heavy}, d, Bounded64{Range{0, grid::elastic}});
    for (const Bounded64& part : {rebound.x, rebound.y, change.x, change.y}) {
      if (part.range.error > guard_error)
        throw OutOfBounds{"an error of " + std::to_string(part.range.error)};
      if (part.range.size() > rebound_max) throw OutOfBounds{"a rebound that is too large"};
    }
  });
}

// The lighter mass is taken a few octaves at a time, so that the ranges see that it is the lighter.
Failure settle_fits(bool broken) {
  constexpr double octaves = 16;
  const grid::Proposal<Bounded64> proposal{vector_up_to(rebound_max), vector_up_to(rebound_max)};
  const BoundedVec d = vector_up_to(0x1p62);
  for (int band = 0; any_mass.low * std::pow(octaves, band) < any_mass.high; ++band) {
    const double least = any_mass.low * std::pow(octaves, band);
    Failure failure = on_every_path([&] {
      const bool is_elastic = open_comparisons->take_branch();
      BoundedMover light =
          mover_of(broken ? any_mass : Range{least, std::min(least * octaves, any_mass.high)});
      BoundedMover heavy = mover_of({least, any_mass.high});
      const BoundedVec change =
          open_comparisons->take_branch()
              ? grid::settle(grid::DiskPair<Bounded64>{light, heavy}, d, proposal, is_elastic)
              : grid::settle(grid::DiskAndSurface<Bounded64>{light, heavy.velocity}, d, proposal, is_elastic);
      grid::momentum_of(change, light.mass);
    });
    if (failure) return failure;
  }
  return {};
}

Failure root_fits(bool broken) {
  const double size = std::ldexp(1.0, root_steps::coefficient_bits + (broken ? 1 : 0));
  return on_every_path([&] { root_steps::lower_bound(up_to(size), up_to(size), Bounded64{Range{0, size}}); });
}

}  // namespace

std::vector<RangeTheorem> range_theorems() {
  return {
      {"proposal_error", "d is stretched a bit too little", proposal_error},
      {"settle_fits", "the heavier disk may be rounded first", settle_fits},
      {"root_fits", "the coefficients keep another bit", root_fits},
  };
}

}  // namespace carom::proofs
