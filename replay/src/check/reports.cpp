// What check and shrink write for other tools: JUnit XML and GoogleTest source.
#include <fmt/format.h>

#include "carom/shrink.hpp"

namespace carom {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view{"<>&\"'"}.contains(letter)) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;  // XML cannot hold most of those.
    }
  }
  return escaped;
}

std::string raw_string(std::string_view text) {
  std::string fence;
  while (text.contains(")" + fence + "\""))
    fence = std::to_string(fence.empty() ? 1 : std::stoull(fence) + 1);
  return fmt::format("R\"{0}({1}){0}\"", fence, text);
}

std::string byte_list(const Bytes& bytes) {
  std::string list;
  for (std::size_t at = 0; at < bytes.size(); at += 24) {
    const auto row = std::span{bytes}.subspan(at, std::min<std::size_t>(24, bytes.size() - at));
    list += fmt::format("      {},\n", fmt::join(row, ","));
  }
  return fmt::format("  const unsigned char stored[] = {{\n{}  }};\n", list) +
         "  const auto bytes = std::as_bytes(std::span{stored});\n"
         "  const auto replay = carom::Replay::from_bytes({bytes.begin(), bytes.end()}).value();\n"
         "  carom::Bytes again;\n";
}

}  // namespace

std::string to_junit(const CheckReport& report, std::string_view suite) {
  std::string cases;
  int skipped = 0;
  for (const PropertyStatus& property : report.properties) {
    std::string outcome;
    if (report.failure && report.failure->violation.property == property.name) {
      outcome = fmt::format(R"(<failure message="{}">seed {}</failure>)",
                            xml_text(report.failure->violation.text()), report.failure->seed);
    } else if (property.skipped) {
      outcome = fmt::format(R"(<skipped message="{}"/>)", xml_text(*property.skipped));
      ++skipped;
    }
    cases += fmt::format(R"(    <testcase classname="{}" name="{}">{}</testcase>)", xml_text(suite),
                         xml_text(property.name), outcome) +
             "\n";
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     xml_text(suite), report.properties.size(), report.failure ? 1 : 0, skipped, cases);
}

std::string to_gtest(const Shrunk& shrunk, std::string_view command) {
  const std::string_view games = shrunk.needs_game ? "games_under_test()" : "{}";
  std::string body;
  if (shrunk.scene && shrunk.violation) {
    body = fmt::format(
        "  const carom::Scene scene = carom::parse_scene({}).value();\n"
        "  const auto violation = carom::first_violation(scene, {}).value();\n",
        raw_string(to_json(*shrunk.scene)), shrunk.after.ticks);
  } else {
    body = byte_list(shrunk.replay) +
           fmt::format("  carom::rerun(replay, carom::sink_into(again), {{.games = {}}}).value();\n", games);
    if (shrunk.violation) {
      body += fmt::format(
          "  const auto violation = carom::first_violation(carom::Replay::from_bytes(again).value(), "
          "{}).value();\n",
          games);
    }
  }
  body += shrunk.violation ? "  EXPECT_FALSE(violation) << violation->text();\n"
                           : fmt::format("  EXPECT_NE(carom::command_judge({})(again).value(), {});\n",
                                         raw_string(command), shrunk.verdict);
  return fmt::format(
      R"(// Link with carom::replay and GTest::gtest_main.
#include <gtest/gtest.h>

#include "carom/replay_writer.hpp"
#include "carom/shrink.hpp"

{}TEST(Shrunk, NoLongerFails) {{
{}}}
)",
      shrunk.needs_game
          ? "// Define this to return your game.\nstd::span<const carom::GameType> games_under_test();\n\n"
          : "",
      body);
}

}  // namespace carom
