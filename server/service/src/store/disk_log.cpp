#include "store/disk_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/frames.hpp"

namespace carom::service {
namespace {

constexpr auto flush_period = std::chrono::milliseconds(250);
// When the disk is further behind than this, a write counts as stored only once it has been flushed.
constexpr auto unflushed_time_max = std::chrono::seconds(1);
// Past this many files, one flush of the whole file system is quicker than one of each.
constexpr std::size_t single_flushes_max = 16;

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : path_(path), number_(::open(path.c_str(), flags | O_CLOEXEC, 0600)) {}

Descriptor::~Descriptor() {
  if (*this) ::close(number_);
}

std::uint64_t Descriptor::size() const {
  struct stat status{};
  return fstat(number_, &status) == 0 ? status.st_size : 0;
}

Result<Bytes> Descriptor::read(std::uint64_t offset, std::size_t size) const {
  const std::uint64_t end = this->size();
  Bytes bytes(std::min<std::uint64_t>(size, end - std::min(offset, end)));
  const ssize_t count = pread(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (count < 0) return failure("read");
  bytes.resize(count);
  return bytes;
}

Error Descriptor::failure(std::string_view action) const {
  return {"cannot " + std::string(action) + ": " + std::generic_category().message(errno), path_};
}

Result<> sync_folder(const std::filesystem::path& folder) {
  const Descriptor entries(folder, O_RDONLY | O_DIRECTORY);
  if (!entries || fsync(entries.number()) != 0) return entries.failure("flush");
  return {};
}

Result<LogPiece> read_log_file(const std::filesystem::path& path, std::uint64_t position,
                               std::size_t bytes_max) {
  const Descriptor file(path, O_RDONLY);
  if (!file) return errno == ENOENT ? Result<LogPiece>(LogPiece{}) : file.failure("open");
  Result<Bytes> bytes = file.read(position, std::max(bytes_max, frame_header_bytes));
  CAROM_TRY(bytes);
  if (bytes->size() >= frame_header_bytes && frame_bytes(*bytes) > bytes->size()) {
    bytes = file.read(position, frame_bytes(*bytes));
    CAROM_TRY(bytes);
  }
  std::span<const std::byte> rest = *bytes;
  while (take_frame(rest)) continue;
  const std::size_t whole = bytes->size() - rest.size();
  bytes->resize(whole);
  return LogPiece{true, std::move(*bytes), position + whole};
}

struct DiskLogs::File {
  File(const std::filesystem::path& path, LogWriter::OnStored handler)
      : descriptor(path, O_WRONLY | O_CREAT | O_APPEND), on_stored(std::move(handler)) {}

  Descriptor descriptor;
  LogWriter::OnStored on_stored;
  std::atomic<bool> listed = false;  // In unflushed_.
  bool awaited = false;              // Guarded by mutex_.
};

class DiskLogs::Writer final : public LogWriter {
 public:
  Writer(DiskLogs& logs, std::shared_ptr<File> file) : logs_(logs), file_(std::move(file)) {}

  Result<bool> append(std::span<const std::byte> frames, bool /*has_checkpoint*/) override {
    while (!frames.empty()) {
      const ssize_t written = ::write(file_->descriptor.number(), frames.data(), frames.size());
      if (written < 0) return file_->descriptor.failure("write");
      logs_.stored_bytes_.fetch_add(written, std::memory_order_relaxed);
      frames = frames.subspan(written);
    }
    const bool timely = Clock::now() - logs_.flushed_until_.load() < unflushed_time_max;
    if (timely && file_->listed) return true;

    const std::scoped_lock lock(logs_.mutex_);
    if (!file_->listed.exchange(true)) logs_.unflushed_.push_back(file_);
    file_->awaited = !timely;
    return timely;
  }

 private:
  DiskLogs& logs_;
  std::shared_ptr<File> file_;
};

DiskLogs::DiskLogs(std::atomic<std::int64_t>& stored_bytes)
    : stored_bytes_(stored_bytes), thread_([this] { keep_flushing(); }) {}

DiskLogs::~DiskLogs() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

Result<OpenLog> DiskLogs::open(const std::filesystem::path& path, LogWriter::OnStored on_stored) {
  auto file = std::make_shared<File>(path, std::move(on_stored));
  if (!file->descriptor) return file->descriptor.failure("open");

  std::uint64_t end = 0;
  std::uint64_t checkpoint = 0;
  for (bool more = true; more;) {
    const Result<LogPiece> piece = read_log_file(path, end, 1 << 20);
    CAROM_TRY(piece);
    std::span<const std::byte> rest = piece->frames;
    more = !rest.empty();
    while (const std::optional<Frame> frame = take_frame(rest)) {
      if (frame->checkpoint) checkpoint = end;
      end += frame_header_bytes + frame->record.size();
    }
  }

  // What follows the last whole frame is a write that a crash or a full disk cut short, and was never
  // confirmed. Anything longer than that is damage, so the log is copied before it is cut.
  if (const std::uint64_t size = file->descriptor.size(); size > end) {
    const Result<Bytes> header = Descriptor(path, O_RDONLY).read(end, frame_header_bytes);
    CAROM_TRY(header);
    if (header->size() == frame_header_bytes &&
        size - end > std::min<std::size_t>(frame_bytes(*header) - 1, 4096)) {
      std::error_code error;
      std::filesystem::copy_file(path, path.string() + ".damaged",
                                 std::filesystem::copy_options::skip_existing, error);
      if (error) return Error{"is damaged, and cannot be copied: " + error.message(), path};
    }
    if (ftruncate(file->descriptor.number(), static_cast<off_t>(end)) != 0)
      return file->descriptor.failure("cut");
    stored_bytes_ -= static_cast<std::int64_t>(size - end);
  }
  if (end == 0) CAROM_TRY(sync_folder(path.parent_path()));
  return OpenLog{std::make_unique<Writer>(*this, std::move(file)), checkpoint};
}

void DiskLogs::keep_flushing() {
  for (bool last = false; !last;) {
    std::vector<std::shared_ptr<File>> files;
    std::vector<bool> awaited;
    std::unique_lock lock(mutex_);
    last = wake_.wait_until(lock, flushed_until_.load() + flush_period, [this] { return stopping_; });
    const Clock::time_point start = Clock::now();
    files.swap(unflushed_);
    for (const auto& file : files) {
      file->listed = false;
      awaited.push_back(std::exchange(file->awaited, false));
    }
    lock.unlock();

    const bool all_at_once = files.size() > single_flushes_max && syncfs(files[0]->descriptor.number()) == 0;
    for (std::size_t index = 0; index < files.size(); ++index) {
      const File& file = *files[index];
      if (!all_at_once && fdatasync(file.descriptor.number()) != 0) {
        file.on_stored(file.descriptor.failure("flush"));
      } else if (awaited[index]) {
        file.on_stored({});
      }
    }
    flushed_until_ = start;
  }
}

}  // namespace carom::service
