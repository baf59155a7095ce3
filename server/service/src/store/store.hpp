// Where a server keeps what must outlive it: a folder, or NATS JetStream for a cluster.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "carom/files.hpp"
#include "carom/service/server.hpp"

namespace carom::service {

// Appends to one match's log, and does not wait for the network or the disk.
class LogWriter {
 public:
  // Called from any thread, also after the writer is gone.
  using OnStored = std::function<void(Result<>)>;

  virtual ~LogWriter() = default;
  // Takes whole frames. True if they are stored already; otherwise OnStored follows, and until then there may
  // be no other call. After an error the writer is of no more use.
  virtual Result<bool> append(std::span<const std::byte> frames, bool has_checkpoint) = 0;
};

struct OpenLog {
  std::unique_ptr<LogWriter> writer;
  std::uint64_t checkpoint = 0;  // A position at or before the last checkpoint.
};

struct LogPiece {
  bool exists = false;
  Bytes frames;            // Whole ones. Empty at the end.
  std::uint64_t next = 0;  // The position that follows them.
};

// The nodes that hold a lease: the URL of each, by its id.
using Nodes = std::map<std::string, std::string>;

// Any thread may call it, and each call may block. A key is a path of names made by the server, never by a
// user.
class Store {
 public:
  virtual ~Store() = default;

  // Small values. An empty one is absent.
  virtual Result<std::string> get(const std::string& key) = 0;
  virtual Result<> put(const std::string& key, const std::string& value) = 0;
  // Puts the value only if the key holds `expected`, and says whether it did.
  virtual Result<bool> replace(const std::string& key, const std::string& expected,
                               const std::string& value) = 0;
  // The last names of the values and files at any depth in a folder.
  virtual Result<std::vector<std::string>> list(const std::string& folder) = 0;

  // A file appears whole or not at all.
  virtual Result<> put_file(const std::string& key, const std::function<Result<>(const Sink&)>& produce) = 0;
  // Some of the bytes from the offset on. Empty at the end.
  virtual Result<std::string> read_file(const std::string& key, std::uint64_t offset) = 0;
  virtual Result<> erase_file(const std::string& key) = 0;

  // Makes the log if there is none. No writer that was opened earlier can append afterwards.
  virtual Result<OpenLog> open_log(const std::string& match, LogWriter::OnStored on_stored) = 0;
  // Reads about bytes_max bytes, and at least one frame if there is one. The first position is 0.
  virtual Result<LogPiece> read_log(const std::string& match, std::uint64_t position,
                                    std::size_t bytes_max) = 0;
  virtual Result<> erase_log(const std::string& match) = 0;

  // A lease lapses after lease_time. An empty URL gives it up.
  virtual Result<> renew_lease(const std::string& node, const std::string& url) = 0;
  virtual Result<Nodes> nodes() = 0;

  // Whether other processes use it too.
  [[nodiscard]] virtual bool shared() const = 0;
  // Fails if nothing more could be stored now.
  virtual Result<std::uint64_t> stored_bytes() = 0;
};

inline constexpr auto lease_time = std::chrono::seconds(2);

inline std::string_view text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Result<std::unique_ptr<Store>> open_disk_store(const std::filesystem::path& folder);

Result<std::unique_ptr<Store>> open_nats_store(const NatsOptions& options);

}  // namespace carom::service
