#include "carom/testing/replays.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

#include "carom/replay_tools.hpp"

namespace carom::testing {
namespace {

class FunctionTest : public ::testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}

 private:
  void TestBody() override { body_(); }

  std::function<void()> body_;
};

void register_test(const char* suite, std::string name, const std::function<void()>& body) {
  // Anything else has a meaning in --gtest_filter.
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, '_');
  ::testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body] { return new FunctionTest{body}; });
}

}  // namespace

::testing::AssertionResult ReplayVerifies(const std::filesystem::path& path,
                                          const std::vector<GameType>& games) {
  const Result<Verdict> verdict = verify_files({&path, 1}, {.games = games}).front();
  if (!verdict) return ::testing::AssertionFailure() << verdict.error().text();
  if (verdict->problem) return ::testing::AssertionFailure() << verdict->problem->text();
  return ::testing::AssertionSuccess() << "it verifies up to tick " << verdict->tick;
}

bool register_replay_tests(const char* suite, const std::filesystem::path& folder,
                           const std::vector<GameType>& games) {
  const auto paths = find_replays(folder);
  if (!paths || paths->empty()) {
    const std::string why = paths ? folder.string() + " has no replays" : paths.error().text();
    register_test(suite, "FolderHasReplays", [why] { FAIL() << why; });
    return false;
  }
  for (const std::filesystem::path& path : *paths) {
    register_test(suite, path.lexically_relative(folder).replace_extension().string(),
                  [path, games] { EXPECT_TRUE(ReplayVerifies(path, games)); });
  }
  return true;
}

}  // namespace carom::testing
