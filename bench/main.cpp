#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <thread>

#include "harness.hpp"

namespace carom::bench {
namespace {

std::string processor_name() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

int run_suites(int argc, char** argv) {
  std::vector<std::string> known;
  std::string footer = "Suites:\n";
  for (const Suite* suite : Suite::all()) {
    known.emplace_back(suite->name);
    footer += fmt::format("  {:<12}{}\n", suite->name, suite->description);
  }

  Options options;
  std::vector<std::string> chosen;
  CLI::App app{"Times Carom beside the installed peers."};
  app.footer(footer + "\nExample: ./dev bench physics --case gas --no-peers");
  app.add_option("suite", chosen, "The suites to run; all if none is named")->check(CLI::IsMember(known));
  app.add_option("--case", options.cases, "Run this case alone; may be repeated")->allow_extra_args(false);
  app.add_flag("--tiny", options.tiny, "Shrink every case, to check only that it runs");
  app.add_flag("!--no-peers", options.peers, "Run Carom alone, as for profiling");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  fmt::print("Processor: {}, {} threads\nCompiler: {}\n", processor_name(),
             std::thread::hardware_concurrency(), CAROM_COMPILER);
  Bench bench{options};
  for (const Suite* suite : Suite::all()) {
    if (!chosen.empty() && !std::ranges::contains(chosen, suite->name)) continue;
    fmt::print("\n== {}: {}\n", suite->name, suite->description);
    suite->body(bench);
  }
  return bench.finish();
}

}  // namespace
}  // namespace carom::bench

int main(int argc, char** argv) {
  try {
    return carom::bench::run_suites(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
