// The golden corpus: runs that between them use every feature of the kernel. It needs nothing but the kernel,
// so that it builds for every target.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "carom/world.hpp"

namespace carom::golden {

struct Run {
  std::string name;
  WorldDef world;
  std::uint64_t ticks = 0;
  // The commands to apply before stepping this tick.
  std::function<std::vector<Command>(std::uint64_t tick)> commands = [](auto) {
    return std::vector<Command>{};
  };

  // A large run is there to give threads and wide vectors work. Only its hashes are stored.
  [[nodiscard]] bool is_large() const { return world.disks.size() > 500; }
};

std::vector<Run> corpus();

// The folder, within `root`, of this build's rules.
inline std::string folder_in(const std::string& root) {
  return root + "/rules-" + std::to_string(rules_version);
}

// SplitMix64, since the standard distributions differ between libraries.
class Dice {
 public:
  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E37'79B9'7F4A'7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
    return bits ^ (bits >> 31);
  }
  Fixed between(Fixed low, Fixed high) {
    return {low.raw + static_cast<std::int64_t>(next() % static_cast<std::uint64_t>((high - low).raw + 1))};
  }
  Vec vector(Fixed size) { return {between(-size, size), between(-size, size)}; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace carom::golden
