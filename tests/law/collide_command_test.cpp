// `carom collide`, run as a user would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <string>

namespace carom {
namespace {

using testing::HasSubstr;

// What it printed on both streams, followed by "exit N".
std::string collide_command(const std::string& arguments) {
  const std::string line = "'" CAROM_PROGRAM "' collide " + arguments + " 2>&1; echo exit $?";
  FILE* const pipe = popen(line.c_str(), "r");  // NOLINT(bugprone-command-processor): as a user types it.
  std::array<char, 4096> output{};
  const std::size_t size = std::fread(output.data(), 1, output.size(), pipe);
  pclose(pipe);
  return {output.data(), size};
}

TEST(CollideCommand, PrintsDecimals) {
  EXPECT_EQ(collide_command("--velocity-a 5,0 --mass-a 3 --mass-b 7 --normal 4,-3 --restitution 0.5"),
            "velocity_a       1.64, 2.52\n"
            "velocity_b       1.44, -1.08\n"
            "impulse          -10.08, 7.56\n"
            "momentum_before  15, 0\n"
            "momentum_after   15, 0\n"
            "energy_before    37.5\n"
            "energy_after     24.9\n"
            "exit 0\n");
}

TEST(CollideCommand, ReadsAndPrintsFractions) {
  EXPECT_THAT(collide_command("--velocity-a 1 --mass-b 2 --exact --json"),
              testing::ContainsRegex(R"("velocity_a": ?\["-1/3", ?"0"\])"));
  EXPECT_THAT(collide_command("--velocity-a 1/3 --velocity-b -0.25e-10 --exact"),
              HasSubstr("-1/40000000000, 0\nvelocity_b       1/3, 0\n"));
}

TEST(CollideCommand, TakesAnglesAndFlipsY) {
  EXPECT_THAT(collide_command("--speed-a 20 --contact-angle 0.5 --flip-y"),
              HasSubstr("heading_b        -0.5\n"));
}

TEST(CollideCommand, NamesTheOptionThatIsWrong) {
  for (const auto& [arguments, message] :
       {std::pair{"--velocity-a 1 --mass-b 0", "--mass-b: must be from 0.001"},
        {"--velocity-a 1 --restitution 3/2 --exact", "--restitution: must"},
        {"--velocity-a 1/0", "divide by zero"},
        {"--velocity-a 1e-999", "exponent"},
        {"--velocity-a 1 --normal 0,0", "--normal: must not be zero"},
        {"--speed-a 1 --exact", "--exact needs vectors"},
        {"--speed-a 1 --normal 1,1", "not both"},
        {"", "give --velocity-a"}}) {
    EXPECT_THAT(collide_command(arguments), testing::AllOf(HasSubstr(message), HasSubstr("exit 2")));
  }
}

}  // namespace
}  // namespace carom
