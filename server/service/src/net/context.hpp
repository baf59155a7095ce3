#pragma once

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <memory>

#include "carom/service/loop.hpp"

namespace carom::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
// Naming the executor spares each operation a type-erased one.
using Executor = asio::io_context::executor_type;

struct Loop::Context {
  asio::io_context io{1};
  asio::executor_work_guard<Executor> keep_running{io.get_executor()};
  std::shared_ptr<void> signals;
};

}  // namespace carom::net
