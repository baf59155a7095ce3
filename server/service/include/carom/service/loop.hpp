// An event loop and its timers: Asio behind an interface that is quick to compile.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace carom::net {

using Clock = std::chrono::steady_clock;

// Calls the handlers of everything made on it, from whichever one thread runs it. It must outlive them all.
// Only post() and stop() may be called from other threads.
class Loop {
 public:
  Loop();
  ~Loop();

  // Until stop().
  void run();
  // Runs what is ready, without waiting. So that no flood can hold the caller, it stops after a millisecond,
  // and then returns false.
  bool poll();
  // Waits until something is ready, but not past the deadline, and then polls.
  void wait(Clock::time_point deadline = Clock::time_point::max());

  void post(std::function<void()> task);
  void stop();
  [[nodiscard]] bool stopped() const;

  // Calls the handler at each SIGINT or SIGTERM.
  void on_termination(std::function<void()> handler);

  struct Context;
  [[nodiscard]] Context& context() const { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

// After cancel(), another set or destruction, the earlier handler is never called.
class Timer {
 public:
  explicit Timer(Loop& loop);
  Timer(Timer&&) noexcept = default;
  Timer& operator=(Timer&&) noexcept = default;

  void set_at(Clock::time_point time, std::function<void()> handler);
  void set_after(Clock::duration delay, std::function<void()> handler) {
    set_at(Clock::now() + delay, std::move(handler));
  }
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace carom::net
