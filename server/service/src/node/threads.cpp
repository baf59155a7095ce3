#include "node/threads.hpp"

#include <unistd.h>

#include <utility>

namespace carom::service {

void Workers::post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  if (++unfinished_ > threads_.size() && threads_.size() < threads_max_)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  task_added_.notify_one();
}

void Workers::wait_until_idle() {
  std::unique_lock lock(mutex_);
  task_done_.wait(lock, [this] { return unfinished_ == 0; });
}

std::size_t Workers::backlog() {
  const std::scoped_lock lock(mutex_);
  return tasks_.size();
}

void Workers::work(const std::stop_token& stop) {
  std::ignore = nice(niceness_);  // On Linux, of this thread alone.
  std::unique_lock lock(mutex_);
  while (task_added_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
    --unfinished_;
    task_done_.notify_all();
  }
}

std::jthread repeat(std::chrono::milliseconds pause, std::function<void()> task) {
  return std::jthread([pause, task = std::move(task)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!never.wait_for(lock, stop, pause, [&stop] { return stop.stop_requested(); })) task();
  });
}

}  // namespace carom::service
