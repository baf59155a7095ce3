// The threads that share the loops of a tick. Each loop's result is the same however it is shared.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

namespace carom {

// One of several equal parts of a loop.
struct Share {
  unsigned index = 0;
  unsigned count = 1;

  template <class Element>
  [[nodiscard]] std::span<Element> of(std::span<Element> all) const {
    return all.subspan(begin(all.size()), end(all.size()) - begin(all.size()));
  }

  [[nodiscard]] std::size_t begin(std::size_t total) const {
    return count == 1 ? 0 : static_cast<std::size_t>(std::uint64_t{total} * index / count);
  }
  [[nodiscard]] std::size_t end(std::size_t total) const {
    return count == 1 ? total : Share{index + 1, count}.begin(total);
  }
};

// A tick has dozens of short loops in a row, so between them the threads spin for a while before they sleep.
class Crew {
 public:
  static constexpr unsigned threads_max = 64;

  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { stop(); }

  // Including the caller's. The others start when they are first needed.
  void set_threads(unsigned threads);

  // How many threads a loop of this many steps is worth.
  [[nodiscard]] unsigned shares_for(std::size_t steps) const {
    constexpr std::size_t steps_min = 1024;
    return threads_ == 1 ? 1 : static_cast<unsigned>(std::clamp<std::size_t>(steps / steps_min, 1, threads_));
  }

  // Calls work(Share) for each share, and waits for them all.
  template <class Work>
  void run(unsigned shares, const Work& work) {
    if (shares == 1) return work(Share{});
    run_shares(shares, &work,
               [](const void* erased, Share share) { (*static_cast<const Work*>(erased))(share); });
  }
  // Calls work(begin, end) to cover that many steps.
  void split(std::size_t steps, const auto& work) {
    run(shares_for(steps), [&](Share share) { work(share.begin(steps), share.end(steps)); });
  }

 private:
  using Call = void (*)(const void*, Share);

  void run_shares(unsigned shares, const void* work, Call call);
  void take_shares();
  void serve();
  void stop();

  unsigned threads_ = 1;
  std::vector<std::thread> workers_;
  const void* work_ = nullptr;
  Call call_ = nullptr;
  unsigned shares_ = 0;
  std::atomic<int> unclaimed_ = 0;  // Negative tells the workers to stop.
  std::atomic<unsigned> unfinished_ = 0;
};

}  // namespace carom
