#include "carom/service/loop.hpp"

#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "net/context.hpp"

namespace carom::net {
namespace {

void await_signal(asio::signal_set& signals, std::function<void()> handler) {
  signals.async_wait([&signals, handler = std::move(handler)](ErrorCode error, int /*number*/) {
    if (error) return;
    await_signal(signals, handler);
    handler();
  });
}

}  // namespace

Loop::Loop() : context_(std::make_unique<Context>()) {}
Loop::~Loop() = default;

void Loop::run() { context_->io.run(); }

bool Loop::poll() {
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(1);
  for (unsigned count = 1; context_->io.poll_one() != 0; ++count) {
    if (count % 8 == 0 && Clock::now() > end) return false;
  }
  return true;
}

void Loop::wait(Clock::time_point deadline) {
  context_->io.run_one_until(deadline);
  poll();
}

void Loop::post(std::function<void()> task) { asio::post(context_->io, std::move(task)); }
void Loop::stop() { context_->io.stop(); }
bool Loop::stopped() const { return context_->io.stopped(); }

void Loop::on_termination(std::function<void()> handler) {
  const auto signals = std::make_shared<asio::signal_set>(context_->io, SIGINT, SIGTERM);
  await_signal(*signals, std::move(handler));
  context_->signals = signals;
}

struct Timer::State {
  explicit State(asio::io_context& io) : timer(io) {}

  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> timer;
  // Asio cannot cancel a wait that has expired but not yet been handled; this tells it from the current one.
  std::uint64_t generation = 0;
};

Timer::Timer(Loop& loop) : state_(std::make_shared<State>(loop.context().io)) {}

void Timer::set_at(Clock::time_point time, std::function<void()> handler) {
  state_->timer.expires_at(time);
  state_->timer.async_wait([weak = std::weak_ptr(state_), generation = ++state_->generation,
                            handler = std::move(handler)](ErrorCode /*error*/) {
    if (const auto state = weak.lock(); state && state->generation == generation) handler();
  });
}

void Timer::cancel() {
  ++state_->generation;
  state_->timer.cancel();
}

}  // namespace carom::net
