// Match logs as files. A write survives the process at once, and a power cut within a second.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "store/store.hpp"

namespace carom::service {

class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::uint64_t size() const;
  // Shorter than asked only at the end of the file.
  [[nodiscard]] Result<Bytes> read(std::uint64_t offset, std::size_t size) const;
  // Describes errno.
  [[nodiscard]] Error failure(std::string_view action) const;

 private:
  std::string path_;
  int number_;
};

// Makes a new, renamed or removed entry last.
Result<> sync_folder(const std::filesystem::path& folder);

Result<LogPiece> read_log_file(const std::filesystem::path& path, std::uint64_t position,
                               std::size_t bytes_max);

// Opens logs, and flushes them to the disk from a thread of its own. It must outlive their writers.
class DiskLogs {
 public:
  explicit DiskLogs(std::atomic<std::int64_t>& stored_bytes);
  ~DiskLogs();

  Result<OpenLog> open(const std::filesystem::path& path, LogWriter::OnStored on_stored);

 private:
  using Clock = std::chrono::steady_clock;
  struct File;
  class Writer;

  void keep_flushing();

  std::atomic<std::int64_t>& stored_bytes_;
  std::atomic<Clock::time_point> flushed_until_{Clock::now()};  // All written before it is on the disk.
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::shared_ptr<File>> unflushed_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace carom::service
