// Whole matches through seeded faults. CAROM_STORMS sets how many, and CAROM_FIRST_STORM the first seed.
#include <cstdlib>

#include "carom/games/stock.hpp"
#include "match/fixtures.hpp"

namespace carom::fixtures {
namespace {

std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread runs.
  return text == nullptr ? otherwise : std::stoull(text);
}

Result<> storm_of(std::uint64_t seed) {
  const std::vector<GameType> stock = stock_games();
  switch (seed % 40) {
    case 0:
      return weather_storm(stock[0], seed, {.scene = box_scene(30)});
    case 1:
      return weather_storm(stock[1], seed, {.faults_max = 8s});
    case 2:
      return weather_storm(stock[2], seed, {.seats_max = 6, .faults_max = 6s});
    default:
      return weather_storm(churn(seed % 8 == 3 ? 60 : 20), seed, {.options = seed % 3 == 0 ? "12" : ""});
  }
}

TEST(Storms, EachEndsOnOneHash) {
  const std::uint64_t first = number_from_environment("CAROM_FIRST_STORM", 0);
  const std::uint64_t count = number_from_environment("CAROM_STORMS", 10);
  for (std::uint64_t seed = first; seed < first + count; ++seed) EXPECT_EQ(problem(storm_of(seed)), "");
}

TEST(Storms, CatchAGameThatDoesNotRepeatItselfAndNameTheSeed) {
  struct Unsteady : Churn {
    using Churn::Churn;
    void after_step(const World& /*world*/) override {
      static std::uint64_t calls = 0;
      impacts_ += ++calls % 97 == 0 ? 1 : 0;
    }
  };
  EXPECT_THAT(problem(weather_storm(game_type<Unsteady>("unsteady", "1", box_scene()), 7)),
              HasSubstr("seed 7: "));
}

TEST(Storms, RepeatFromTheirSeed) {
  const auto final_hash = [](std::uint64_t seed) {
    auto match = SimulatedMatch::create(churn_spec(2, 120), {churn()}, seed).value();
    join(match, lossy), join(match, lossy);
    EXPECT_EQ(finish(match), "");
    return match.server()->outcome()->world_hash;
  };
  EXPECT_EQ(final_hash(5), final_hash(5));
  EXPECT_NE(final_hash(5), final_hash(6));
}

}  // namespace
}  // namespace carom::fixtures
