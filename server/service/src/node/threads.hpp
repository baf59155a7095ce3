// Threads for what may block or take long, so that the threads of the rooms never do.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace carom::service {

// Destroying it waits for the tasks that have begun, and drops the rest.
class Workers {
 public:
  // A thread starts when a task finds none free. A niceness above zero lets the other threads go first.
  explicit Workers(unsigned threads_max, int niceness = 0) : threads_max_(threads_max), niceness_(niceness) {}

  void post(std::function<void()> task);
  void wait_until_idle();
  [[nodiscard]] std::size_t backlog();

 private:
  void work(const std::stop_token& stop);

  unsigned threads_max_;
  int niceness_;
  std::mutex mutex_;
  std::condition_variable_any task_added_;
  std::condition_variable task_done_;
  std::deque<std::function<void()>> tasks_;
  std::size_t unfinished_ = 0;
  std::vector<std::jthread> threads_;
};

// Runs the task again and again, each time after a pause, until the thread is destroyed.
std::jthread repeat(std::chrono::milliseconds pause, std::function<void()> task);

}  // namespace carom::service
