#include "format/frame.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <system_error>

#include "carom/files.hpp"
#include "carom/replay.hpp"

namespace carom {
namespace {

constexpr std::string_view frame_mark = "\xCAR\x1A";
// A smaller message is stored as it is: zstd would take longer than the rest of a journal's tick.
constexpr std::size_t compressed_bytes_min = 256;

// Bounds what a reader allocates by what the file really holds.
constexpr std::uint64_t message_bytes_max(std::uint64_t stored_bytes) {
  return std::min<std::uint64_t>(limits::replay_frame_bytes_max, (1 << 16) + 256 * stored_bytes);
}

std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span{text}); }

// Little-endian.
void put_number(std::byte* at, std::uint64_t value, int size) {
  for (int index = 0; index < size; ++index) at[index] = static_cast<std::byte>(value >> 8 * index);
}

template <class Number>
Number number_at(std::span<const std::byte> bytes, std::size_t offset) {
  Number value = 0;
  for (std::size_t index = 0; index < sizeof value; ++index) {
    value |= std::to_integer<Number>(bytes[offset + index]) << 8 * index;
  }
  return value;
}

// Contexts are large and slow to make, so all the replays on a thread share one of each.
ZSTD_CCtx* compressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx};
  return context ? context.get() : throw std::bad_alloc{};
}

ZSTD_DCtx* decompressor() {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx};
  return context ? context.get() : throw std::bad_alloc{};
}

}  // namespace

Error damage_at(std::uint64_t offset, std::string_view cause) {
  return {fmt::format("damaged at byte {}: {}", offset, cause)};
}

void append_preamble(Bytes& out) {
  out.resize(out.size() + preamble_bytes);
  std::byte* const preamble = out.data() + out.size() - preamble_bytes;
  std::ranges::copy(bytes_of(replay_signature), preamble);
  put_number(preamble + 8, replay_version, 4);
  put_number(preamble + 12, XXH32(preamble, 12, 0), 4);
}

Result<> append_frame(Bytes& out, const Frame& frame, std::span<const std::byte> message) {
  if (message.size() > limits::replay_frame_bytes_max) {
    return Error{fmt::format("a replay's frame holds at most {} bytes, not {}",
                             limits::replay_frame_bytes_max, message.size())};
  }
  const std::size_t start = out.size();
  out.resize(start + frame_head_bytes + message.size());
  std::byte* const head = out.data() + start;
  std::byte* const body = head + frame_head_bytes;

  std::size_t stored = message.size();
  // The compressor's memory follows the largest message, and the index is the one that grows with a replay.
  if (message.size() >= compressed_bytes_min && frame.kind != FrameKind::end) {
    // It fails if the result would be no smaller.
    stored = ZSTD_compressCCtx(compressor(), body, message.size() - 1, message.data(), message.size(), 1);
    if (ZSTD_isError(stored) != 0 || message.size() > message_bytes_max(stored)) stored = message.size();
  }
  if (stored == message.size()) std::ranges::copy(message, body);

  std::ranges::copy(bytes_of(frame_mark), head);
  head[3] = static_cast<std::byte>(frame.kind);
  put_number(head + 4, stored, 4);
  put_number(head + 8, message.size(), 4);
  put_number(head + 12, frame.tick_count, 4);
  put_number(head + 16, frame.tick, 8);
  put_number(head + 24, XXH3_64bits(body, stored), 8);
  put_number(head + 32, XXH32(head, 32, 0), 4);
  out.resize(start + frame_head_bytes + stored);
  return {};
}

void append_trailer(Bytes& out, std::uint64_t end_frame_bytes) {
  out.resize(out.size() + trailer_bytes);
  put_number(out.data() + out.size() - trailer_bytes, end_frame_bytes, trailer_bytes);
}

Result<FrameSource> FrameSource::open(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) {
    // A pipe cannot be read out of order.
    const Result<std::string> content = read_file(path, limits::replay_frame_bytes_max);
    CAROM_TRY(content);
    const auto bytes = bytes_of(*content);
    return FrameSource{{bytes.begin(), bytes.end()}};
  }
  FrameSource source;
  source.file_.reset(std::fopen(path.string().c_str(), "rb"));
  if (!source.file_) return file_error("open", path);
  CAROM_TRY(source.refresh());
  return source;
}

Result<> FrameSource::append(std::span<const std::byte> bytes) {
  if (file_) return Error{"a replay in a file grows by refresh(), not append()"};
  memory_.insert(memory_.end(), bytes.begin(), bytes.end());
  size_ = memory_.size();
  return {};
}

Result<> FrameSource::refresh() {
  if (!file_) return {};
  struct stat status{};
  if (fstat(fileno(file_.get()), &status) != 0) return file_error("read", {});
  size_ = status.st_size;
  return {};
}

Result<Bytes> FrameSource::read(std::uint64_t offset, std::size_t count) const {
  if (offset > size_ || count > size_ - offset) return damage_at(offset, "it points past the end");
  if (!file_) return Bytes(memory_.data() + offset, memory_.data() + offset + count);
  Bytes bytes(count);
  const ssize_t got = pread(fileno(file_.get()), bytes.data(), count, static_cast<off_t>(offset));
  if (got < 0) return file_error("read", {});
  if (static_cast<std::size_t>(got) != count) return damage_at(offset, "the file shrank while it was read");
  return bytes;
}

Result<std::optional<Error>> FrameSource::check_preamble() const {
  const Result<Bytes> preamble = read(0, std::min<std::uint64_t>(size_, preamble_bytes));
  CAROM_TRY(preamble);
  const std::size_t compared = std::min(preamble->size(), replay_signature.size());
  const int wrong =
      std::inner_product(preamble->data(), preamble->data() + compared, bytes_of(replay_signature).data(), 0,
                         std::plus{}, std::not_equal_to{});
  const bool whole = preamble->size() == preamble_bytes;
  if (whole && std::ranges::equal(std::span{*preamble}.subspan(1, 5), bytes_of("CAROM")) && wrong > 1) {
    return Error{"was copied as text, which changed its line ends; copy it as binary"};
  }
  if (wrong > (whole ? 1 : 0)) return Error{"is not a Carom replay"};
  if (!whole) return std::optional<Error>{};

  const auto version = number_at<std::uint32_t>(*preamble, 8);
  if (number_at<std::uint32_t>(*preamble, 12) != XXH32(preamble->data(), 12, 0) || wrong != 0) {
    return std::optional{
        damage_at(0, fmt::format("wrong checksum on the signature and format version {}", version))};
  }
  if (version != replay_version) {
    return Error{fmt::format("has replay format version {}, but this release reads only up to version {}",
                             version, replay_version)};
  }
  return std::optional<Error>{};
}

Result<std::optional<Frame>> FrameSource::frame_at(std::uint64_t offset) const {
  if (offset > size_ || size_ - offset < frame_head_bytes) return std::optional<Frame>{};
  const Result<Bytes> head = read(offset, frame_head_bytes);
  CAROM_TRY(head);
  if (!std::ranges::equal(std::span{*head}.first(3), bytes_of(frame_mark)) ||
      number_at<std::uint32_t>(*head, 32) != XXH32(head->data(), 32, 0)) {
    return damage_at(offset, "wrong checksum on a frame's head");
  }
  const Frame frame{.kind = static_cast<FrameKind>((*head)[3]),
                    .tick = number_at<std::uint64_t>(*head, 16),
                    .tick_count = number_at<std::uint32_t>(*head, 12),
                    .stored_bytes = number_at<std::uint32_t>(*head, 4),
                    .message_bytes = number_at<std::uint32_t>(*head, 8),
                    .checksum = number_at<std::uint64_t>(*head, 24),
                    .offset = offset};
  if (frame.message_bytes > message_bytes_max(frame.stored_bytes) ||
      frame.stored_bytes > frame.message_bytes || frame.message_bytes % sizeof(Words::value_type) != 0) {
    return damage_at(offset, fmt::format("a frame of {} bytes claims to hold {}, which is outside the limits",
                                         frame.stored_bytes, frame.message_bytes));
  }
  const bool is_chunk = frame.kind == FrameKind::chunk;
  if ((frame.tick_count != 0) != is_chunk || frame.tick_count > chunk_ticks_max || frame.tick > INT64_MAX) {
    return damage_at(offset, "a frame's ticks are outside the limits");
  }
  return frame.end() <= size_ ? std::optional{frame} : std::nullopt;
}

std::optional<Frame> FrameSource::find_frame(std::uint64_t offset) const {
  if (const auto frame = frame_at(offset); frame && *frame) return *frame;
  constexpr std::size_t block_bytes = 1 << 12;
  for (; offset < size_; offset += block_bytes) {
    const Result<Bytes> block = read(offset, std::min<std::uint64_t>(block_bytes + 1, size_ - offset));
    for (std::size_t index = 0; block && index + 1 < block->size(); ++index) {
      if (std::memcmp(block->data() + index, frame_mark.data(), 2) != 0) continue;
      if (const auto frame = frame_at(offset + index); frame && *frame) return *frame;
    }
  }
  return std::nullopt;
}

Result<Bytes> FrameSource::stored_bytes(const Frame& frame) const {
  Result<Bytes> stored = read(frame.offset + frame_head_bytes, frame.stored_bytes);
  if (stored && XXH3_64bits(stored->data(), stored->size()) != frame.checksum) {
    return damage_at(frame.offset, "wrong checksum on a frame's content");
  }
  return stored;
}

Result<Words> FrameSource::message(const Frame& frame) const {
  const Result<Bytes> stored = stored_bytes(frame);
  CAROM_TRY(stored);
  Words words(frame.message_bytes / sizeof(Words::value_type));
  if (frame.stored_bytes == frame.message_bytes) {
    std::ranges::copy(*stored, std::as_writable_bytes(std::span{words}).begin());
  } else if (ZSTD_decompressDCtx(decompressor(), words.data(), frame.message_bytes, stored->data(),
                                 stored->size()) != frame.message_bytes) {
    return damage_at(frame.offset, "a frame does not decompress to the size that it claims");
  }
  return words;
}

Result<std::uint64_t> FrameSource::trailer_at(std::uint64_t offset) const {
  const Result<Bytes> trailer = read(offset, trailer_bytes);
  CAROM_TRY(trailer);
  return number_at<std::uint64_t>(*trailer, 0);
}

}  // namespace carom
