// GoogleTest matchers for the conservation laws, and for what else should hold of a world:
//
//   const World before = world;
//   world.step();
//   EXPECT_THAT(world, ConservesMomentumOf(before));
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "carom/testing/printers.hpp"
#include "carom/world.hpp"

namespace carom::testing {

using WorldMatcher = ::testing::Matcher<const World&>;

// These hold in any world, whatever acts on it from outside.

// Its momentum is, to the bit, the sum of the impulses that it has booked.
WorldMatcher BalancesMomentum();
// It has gained no energy, beyond rounding, that no source has paid for.
WorldMatcher CreatesNoEnergySince(const World& before);
// It has the same state, to the bit. A failure names the first disk and field that differ.
WorldMatcher IsSameAs(const World& other);

// These hold where only the disks act on each other.

WorldMatcher ConservesMomentumOf(const World& before);
// Needs a restitution of 1 and no friction. Elastic walls are allowed.
WorldMatcher ConservesEnergyOf(const World& before, double relative_error = 1e-9);
// About the origin, spin included. The error is relative to the sum of the sizes of all its terms.
WorldMatcher ConservesAngularMomentumOf(const World& before, double relative_error = 1e-7);

// These depend on the scene.

WorldMatcher OverlapsAtMost(Fixed depth);
// The centre of every disk in play is inside the polygon, such as a closed wall's points.
WorldMatcher StaysInside(std::vector<Vec> polygon);
WorldMatcher IsAtRest();

// Why the world does not match, or empty if it does.
std::string mismatch(const World& world, const WorldMatcher& matcher);

}  // namespace carom::testing

// ASSERT_THAT for use inside a RapidCheck property, where a failure has to start the shrinking.
#define CAROM_RC_ASSERT_THAT(world, matcher)                                       \
  do {                                                                             \
    const std::string carom_mismatch = ::carom::testing::mismatch(world, matcher); \
    if (!carom_mismatch.empty()) RC_FAIL(carom_mismatch);                          \
  } while (false)
