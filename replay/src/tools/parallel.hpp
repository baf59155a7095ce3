#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <future>
#include <vector>

namespace carom {

// Calls work(index) for each index below `count`, starting them in order, on this thread and up to
// threads - 1 others. A thread stops when its work returns false.
void for_each_in_parallel(std::uint64_t count, unsigned threads, auto&& work) {
  std::atomic<std::uint64_t> next = 0;
  const auto loop = [&] {
    for (std::uint64_t index = next++; index < count && work(index);) index = next++;
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::uint64_t>(threads, count)) {
    others.push_back(std::async(std::launch::async, loop));
  }
  loop();
  for (std::future<void>& other : others) other.get();
}

}  // namespace carom
