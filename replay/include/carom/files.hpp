// Reading and writing files so that every failure is reported and none costs an existing file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "carom/result.hpp"

namespace carom {

// Takes bytes, in order. Once it has failed it is not called again.
using Sink = std::function<Result<>(std::span<const std::byte>)>;

// Pipes work too.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t bytes_max);
// Whole or not at all.
Result<> write_file(const std::filesystem::path& path, std::string_view content);

// Bytes go, unbuffered, to a new file named PATH.partial, which commit() renames. A device or a pipe is
// written directly.
class OutputFile {
 public:
  // What becomes of the partial file without a commit(): a recording is worth keeping, a copy is not.
  // One that is to be kept takes its final name from the start, if that name is free.
  enum class Unfinished : std::uint8_t { remove, keep };

  static Result<OutputFile> create(const std::filesystem::path& path,
                                   Unfinished unfinished = Unfinished::remove);

  Result<> write(std::span<const std::byte> bytes);
  Result<> write(std::string_view text) { return write(std::as_bytes(std::span{text})); }
  // Stays valid if this object is moved or destroyed.
  [[nodiscard]] Sink sink() const;
  Result<> commit();

  [[nodiscard]] const std::filesystem::path& partial_path() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace carom
