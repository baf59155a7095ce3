#include "carom/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "file_handle.hpp"

namespace carom {

namespace fs = std::filesystem;

Error file_error(std::string_view action, const fs::path& path) {
  return {fmt::format("cannot {}: {}", action, std::generic_category().message(errno)), path.string()};
}

Result<std::string> read_file(const fs::path& path, std::size_t bytes_max) {
  const FileHandle file{std::fopen(path.string().c_str(), "rb")};
  if (!file) return file_error("open", path);
  const Error too_large{fmt::format("is larger than the limit of {} bytes", bytes_max), path.string()};

  std::error_code unknown_size;
  const std::uintmax_t expected = fs::file_size(path, unknown_size);
  if (!unknown_size && expected > bytes_max) return too_large;
  std::string content;
  // One byte more than expected, so that the first read already meets the end.
  for (std::size_t block = unknown_size ? 1 << 16 : expected + 1;; block = 1 << 16) {
    const std::size_t had = content.size();
    content.resize(had + block);
    content.resize(had + std::fread(content.data() + had, 1, block, file.get()));
    if (std::ferror(file.get()) != 0) return file_error("read", path);
    if (content.size() > bytes_max) return too_large;
    if (content.size() < had + block) return content;
  }
}

Result<> write_file(const fs::path& path, std::string_view content) {
  Result<OutputFile> file = OutputFile::create(path);
  CAROM_TRY(file);
  CAROM_TRY(file->write(content));
  return file->commit();
}

struct OutputFile::State {
  fs::path path;
  fs::path partial;  // Equal to `path` if it is written directly.
  FileHandle file;
  Unfinished unfinished = Unfinished::keep;

  ~State() {
    std::error_code ignored;
    if (unfinished == Unfinished::remove) fs::remove(partial, ignored);
  }
};

Result<OutputFile> OutputFile::create(const fs::path& path, Unfinished unfinished) {
  OutputFile output;
  output.state_ = std::make_shared<State>();
  State& state = *output.state_;
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  const bool direct = fs::exists(status) ? !fs::is_regular_file(status) : unfinished == Unfinished::keep;
  // Replace what a link points to, not the link.
  state.partial = state.path =
      fs::is_regular_file(status) && fs::is_symlink(path) ? fs::canonical(path) : path;

  if (direct) state.file.reset(std::fopen(path.string().c_str(), "wb"));
  // An earlier run's partial file may be all that is left of that run.
  for (unsigned attempt = 1; !direct && !state.file && (attempt == 1 || errno == EEXIST); ++attempt) {
    state.partial = state.path.string() + (attempt == 1 ? ".partial" : fmt::format(".{}.partial", attempt));
    state.file.reset(std::fopen(state.partial.string().c_str(), "wbx"));
  }
  if (!state.file) return file_error("create", path);
  std::setvbuf(state.file.get(), nullptr, _IONBF, 0);
  if (!direct) state.unfinished = unfinished;
  if (fs::is_regular_file(status)) fs::permissions(state.partial, status.permissions(), absent);
  return output;
}

Result<> OutputFile::write(std::span<const std::byte> bytes) {
  if (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, state_->file.get()) == 1) return {};
  return file_error("write", state_->partial);
}

Sink OutputFile::sink() const {
  return [file = *this](std::span<const std::byte> bytes) mutable { return file.write(bytes); };
}

Result<> OutputFile::commit() {
  State& state = *state_;
  if (state.partial == state.path) return {};
  // Without this, a power cut could leave an empty file in place of the old one.
  if (fsync(fileno(state.file.get())) != 0) return file_error("write", state.partial);
  std::error_code error;
  fs::rename(state.partial, state.path, error);
  if (error) return Error{"cannot replace: " + error.message(), state.path.string()};
  state.partial = state.path;
  state.unfinished = Unfinished::keep;
  return {};
}

const fs::path& OutputFile::partial_path() const { return state_->partial; }

}  // namespace carom
