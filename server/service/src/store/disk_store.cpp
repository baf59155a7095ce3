// A store in a folder that one process has locked. Each key is a file.
#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <future>

#include "store/disk_log.hpp"

namespace carom::service {
namespace {

namespace fs = std::filesystem;

class DiskStore final : public Store {
 public:
  explicit DiskStore(const fs::path& folder) : folder_(folder), lock_(folder / "lock", O_RDWR | O_CREAT) {}

  Result<> start() {
    if (!lock_) return lock_.failure("open");
    if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0) return Error{"is in use by another server", folder_};
    // A large store takes long to measure, and its matches should not wait for that.
    survey_ =
        std::async(std::launch::async, [this, start = fs::file_time_type::clock::now()] { survey(start); });
    survey_.wait_for(std::chrono::milliseconds(500));
    return make_folder(folder_ / "logs");
  }

  Result<std::string> get(const std::string& key) override { return read(key, 0, SIZE_MAX, true); }

  Result<> put(const std::string& key, const std::string& value) override {
    const std::scoped_lock lock(mutex_of(key));
    return write(key, value);
  }

  Result<bool> replace(const std::string& key, const std::string& expected,
                       const std::string& value) override {
    const std::scoped_lock lock(mutex_of(key));
    const Result<std::string> held = get(key);
    CAROM_TRY(held);
    if (*held != expected) return false;
    CAROM_TRY(write(key, value));
    return true;
  }

  Result<std::vector<std::string>> list(const std::string& folder) override {
    std::vector<std::string> names;
    CAROM_TRY(each_file(folder_ / folder, [&names](const fs::path& path) {
      if (path.extension() != ".partial") names.push_back(path.filename());
    }));
    return names;
  }

  Result<> put_file(const std::string& key, const std::function<Result<>(const Sink&)>& produce) override {
    const fs::path path = folder_ / key;
    CAROM_TRY(make_folder(path.parent_path()));
    Result<OutputFile> file = OutputFile::create(path);
    CAROM_TRY(file);
    CAROM_TRY(produce(file->sink()));
    const std::int64_t growth = size_of(file->partial_path()) - size_of(path);
    CAROM_TRY(file->commit());
    stored_bytes_ += growth;
    return sync_folder(path.parent_path());
  }

  Result<std::string> read_file(const std::string& key, std::uint64_t offset) override {
    return read(key, offset, 256 << 10, false);
  }

  Result<> erase_file(const std::string& key) override {
    const std::int64_t size = size_of(folder_ / key);
    std::error_code error;
    if (fs::remove(folder_ / key, error)) stored_bytes_ -= size;
    if (error) return Error{"cannot remove: " + error.message(), folder_ / key};
    return {};
  }

  Result<OpenLog> open_log(const std::string& match, LogWriter::OnStored on_stored) override {
    return logs_.open(folder_ / "logs" / match, std::move(on_stored));
  }

  Result<LogPiece> read_log(const std::string& match, std::uint64_t position,
                            std::size_t bytes_max) override {
    return read_log_file(folder_ / "logs" / match, position, bytes_max);
  }

  Result<> erase_log(const std::string& match) override { return erase_file("logs/" + match); }

  // The lock shows that no other node is alive.
  Result<> renew_lease(const std::string& /*node*/, const std::string& /*url*/) override { return {}; }
  Result<Nodes> nodes() override { return Nodes{}; }
  [[nodiscard]] bool shared() const override { return false; }

  Result<std::uint64_t> stored_bytes() override {
    constexpr std::uintmax_t free_bytes_min = 256 << 10;
    std::error_code error;
    if (fs::space(folder_, error).available < free_bytes_min) return Error{"the disk is full", folder_};
    return static_cast<std::uint64_t>(std::max<std::int64_t>(stored_bytes_, 0));
  }

 private:
  // Counts what earlier runs stored, and removes what they left half written.
  void survey(fs::file_time_type start) {
    for (const char* own : {"logs", "desyncs", "history", "live", "matches", "replays", "rooms"}) {
      std::ignore = each_file(folder_ / own, [&](const fs::path& path) {
        std::error_code gone;
        // A file's time may lag the clock a little.
        const bool old = fs::last_write_time(path, gone) < start - std::chrono::milliseconds(20);
        if (path.extension() != ".partial")
          stored_bytes_ += size_of(path);
        else if (old)
          fs::remove(path, gone);
      });
    }
  }

  static std::int64_t size_of(const fs::path& path) {
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(path, absent);
    return absent ? 0 : static_cast<std::int64_t>(size);
  }

  static Result<> each_file(const fs::path& folder, const std::function<void(const fs::path&)>& visit) {
    std::error_code error;
    if (!fs::exists(folder, error) && !error) return {};
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (std::error_code gone; entry->is_regular_file(gone)) visit(entry->path());
    }
    if (error) return Error{"cannot list: " + error.message(), folder};
    return {};
  }

  static Result<> make_folder(const fs::path& folder) {
    std::error_code error;
    if (fs::is_directory(folder, error)) return {};
    CAROM_TRY(make_folder(folder.parent_path()));
    fs::create_directory(folder, error);
    if (error) return Error{"cannot create: " + error.message(), folder};
    // Logs hold the players' secrets.
    fs::permissions(folder, fs::perms::owner_all, error);
    return sync_folder(folder.parent_path());
  }

  Result<std::string> read(const std::string& key, std::uint64_t offset, std::size_t size,
                           bool may_be_absent) {
    const Descriptor file(folder_ / key, O_RDONLY);
    if (!file)
      return may_be_absent && errno == ENOENT ? Result<std::string>(std::string{}) : file.failure("open");
    const Result<Bytes> bytes = file.read(offset, size);
    CAROM_TRY(bytes);
    return std::string(text_of(*bytes));
  }

  Result<> write(const std::string& key, const std::string& value) {
    if (value.empty()) return erase_file(key);
    return put_file(key, [&value](const Sink& sink) { return sink(std::as_bytes(std::span(value))); });
  }

  std::mutex& mutex_of(const std::string& key) {
    return mutexes_[std::hash<std::string>{}(key) % mutexes_.size()];
  }

  fs::path folder_;
  Descriptor lock_;
  std::array<std::mutex, 64> mutexes_;
  std::atomic<std::int64_t> stored_bytes_ = 0;
  DiskLogs logs_{stored_bytes_};
  std::future<void> survey_;
};

}  // namespace

Result<std::unique_ptr<Store>> open_disk_store(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return Error{"cannot create the data folder: " + error.message(), folder};
  auto store = std::make_unique<DiskStore>(fs::absolute(folder));
  CAROM_TRY(store->start());
  return std::unique_ptr<Store>(std::move(store));
}

}  // namespace carom::service
