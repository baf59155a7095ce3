// An open C file, which unlike a stream says why a call failed.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "carom/result.hpp"

namespace carom {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

// "PATH: cannot ACTION: CAUSE", with the cause taken from errno.
Error file_error(std::string_view action, const std::filesystem::path& path);

}  // namespace carom
