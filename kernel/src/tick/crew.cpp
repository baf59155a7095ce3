#include "tick/crew.hpp"

namespace carom {

void Crew::set_threads(unsigned threads) {
  stop();
  threads_ = std::clamp(threads, 1U, threads_max);
}

void Crew::stop() {
  unclaimed_ = -1;
  unclaimed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
  workers_.clear();
  unclaimed_ = 0;
}

// Whoever is free takes the next share, so a thread that is not running delays nobody. The caller takes from
// the front, and so tends to get the same data each time.
void Crew::take_shares() {
  for (int left = unclaimed_; left > 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    call_(work_, {shares_ - static_cast<unsigned>(left), shares_});
    --unfinished_;
    left = unclaimed_;
  }
}

void Crew::run_shares(unsigned shares, const void* work, Call call) {
  while (workers_.size() + 1 < shares) workers_.emplace_back([this] { serve(); });
  work_ = work;
  call_ = call;
  shares_ = shares;
  unfinished_ = shares;
  unclaimed_ = static_cast<int>(shares);
  unclaimed_.notify_all();
  take_shares();
  for (int spins = 0; unfinished_ != 0; ++spins) {
    if (spins > 10'000) std::this_thread::yield();
  }
}

void Crew::serve() {
  constexpr int spins_max = 1'000'000;  // Some hundreds of microseconds.
  while (unclaimed_ >= 0) {
    take_shares();
    for (int spins = 0; spins < spins_max && unclaimed_.load(std::memory_order_relaxed) == 0;) ++spins;
    unclaimed_.wait(0);
  }
}

}  // namespace carom
