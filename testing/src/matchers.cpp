#include "carom/testing/matchers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <sstream>

namespace carom::testing {
namespace {

std::string sentence(const auto&... pieces) {
  std::ostringstream out;
  out.precision(15);
  (out << ... << pieces);
  return out.str();
}

// Matches a world in which `find_fault` has nothing to report.
class WorldClaim {
 public:
  using is_gtest_matcher = void;

  WorldClaim(std::string claim, std::function<std::string(const World&)> find_fault)
      : claim_(std::move(claim)), find_fault_(std::move(find_fault)) {}

  bool MatchAndExplain(const World& world, std::ostream* explanation) const {
    const std::string fault = find_fault_(world);
    if (explanation != nullptr) *explanation << fault;
    return fault.empty();
  }
  void DescribeTo(std::ostream* out) const { *out << claim_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "not (" << claim_ << ")"; }

 private:
  std::string claim_;
  std::function<std::string(const World&)> find_fault_;
};

std::string momentum_fault(const World& world, const TotalVec& expected) {
  return world.momentum() == expected ? "" : sentence("its momentum is off by ", world.momentum() - expected);
}

Total energy_lost(const World& world) { return world.accounts().total().work - world.energy(); }

struct AngularMomentum {
  double sum = 0;
  double sum_of_sizes = 0;
};

AngularMomentum angular_momentum_of(const World& world) {
  const double inertia_share = world.layout().cloth ? 0.4 : 0.5;
  AngularMomentum total;
  for (const DiskState& disk : world.disks()) {
    const double radius = disk.radius.to_double();
    for (const double per_mass : {disk.position.x.to_double() * disk.velocity.y.to_double(),
                                  -disk.position.y.to_double() * disk.velocity.x.to_double(),
                                  inertia_share * radius * radius * disk.spin.to_double()}) {
      total.sum += disk.mass.to_double() * per_mass;
      total.sum_of_sizes += disk.mass.to_double() * std::abs(per_mass);
    }
  }
  return total;
}

bool polygon_holds(const std::vector<Vec>& polygon, Vec point) {
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec a = polygon[i] - point;
    const Vec b = polygon[(i + 1) % polygon.size()] - point;
    const bool rises = b.y > 0_fx;
    if ((a.y > 0_fx) != rises && (wide_product(a.x.raw, b.y.raw) > wide_product(a.y.raw, b.x.raw)) == rises) {
      inside = !inside;
    }
  }
  return inside;
}

}  // namespace

WorldMatcher BalancesMomentum() {
  return WorldClaim{"has the momentum that its accounts show", [](const World& world) {
                      return momentum_fault(world, world.accounts().total().impulse);
                    }};
}

WorldMatcher CreatesNoEnergySince(const World& before) {
  return WorldClaim{sentence("has created no energy since tick ", before.tick()),
                    [lost = energy_lost(before), tolerance = before.energy_tolerance(),
                     tick = before.tick()](const World& world) {
                      const auto ticks =
                          std::max<std::int64_t>(1, static_cast<std::int64_t>(world.tick() - tick));
                      const Total allowed = std::max(tolerance, world.energy_tolerance()) * ticks;
                      const Total created = lost - energy_lost(world);
                      return created <= allowed ? ""
                                                : sentence("it created ", created.to_double(),
                                                           " where rounding explains ", allowed.to_double());
                    }};
}

WorldMatcher IsSameAs(const World& other) {
  return WorldClaim{sentence("is the same as ", other), [other](const World& world) -> std::string {
                      const std::optional<Difference> difference = first_difference(world, other);
                      if (!difference) return world.hash() == other.hash() ? "" : "its hash differs";
                      return sentence(difference->disk ? sentence("disk ", *difference->disk, "'s ") : "its ",
                                      difference->field, " is ", difference->first, ", not ",
                                      difference->second);
                    }};
}

WorldMatcher ConservesMomentumOf(const World& before) {
  const TotalVec expected = before.momentum();
  return WorldClaim{sentence("has momentum ", expected),
                    [expected](const World& world) { return momentum_fault(world, expected); }};
}

WorldMatcher ConservesEnergyOf(const World& before, double relative_error) {
  const Total expected = before.energy();
  return WorldClaim{sentence("has energy ", expected.to_double(), " to a relative ", relative_error),
                    [=](const World& world) {
                      const double change = (world.energy() - expected).to_double();
                      const bool holds = std::abs(change) <= relative_error * expected.to_double();
                      return holds ? "" : sentence("its energy is off by ", change);
                    }};
}

WorldMatcher ConservesAngularMomentumOf(const World& before, double relative_error) {
  const AngularMomentum expected = angular_momentum_of(before);
  return WorldClaim{
      sentence("has angular momentum ", expected.sum), [=](const World& world) {
        const AngularMomentum found = angular_momentum_of(world);
        const double allowed = relative_error * std::max(found.sum_of_sizes, expected.sum_of_sizes);
        return std::abs(found.sum - expected.sum) <= allowed ? "" : sentence("it has ", found.sum);
      }};
}

WorldMatcher OverlapsAtMost(Fixed depth) {
  return WorldClaim{sentence("has no overlap deeper than ", depth), [depth](const World& world) {
                      const Fixed worst = world.worst_overlap();
                      return worst <= depth ? "" : sentence("its deepest is ", worst);
                    }};
}

WorldMatcher StaysInside(std::vector<Vec> polygon) {
  return WorldClaim{"has every disk inside the polygon", [polygon = std::move(polygon)](const World& world) {
                      for (const DiskState& disk : world.disks()) {
                        if (polygon_holds(polygon, disk.position)) continue;
                        return sentence("disk ", disk.id, " is outside, at ", disk.position);
                      }
                      return std::string{};
                    }};
}

WorldMatcher IsAtRest() {
  return WorldClaim{
      "is at rest", [](const World& world) {
        return world.at_rest() ? "" : sentence("it is moving, with energy ", world.energy().to_double());
      }};
}

std::string mismatch(const World& world, const WorldMatcher& matcher) {
  ::testing::StringMatchResultListener explanation;
  if (matcher.MatchAndExplain(world, &explanation)) return "";
  return sentence("Expected ", world, " that ", ::testing::DescribeMatcher<const World&>(matcher), ", but ",
                  explanation.str());
}

}  // namespace carom::testing
