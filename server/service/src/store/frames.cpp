#include "store/frames.hpp"

#include <xxhash.h>

#include <boost/endian/conversion.hpp>

namespace carom::service {
namespace {

std::uint32_t load_word(const std::byte* at) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(at));
}

void store_word(std::byte* at, std::size_t word) {
  boost::endian::store_little_u32(reinterpret_cast<unsigned char*>(at), static_cast<std::uint32_t>(word));
}

std::uint32_t checksum_of(std::span<const std::byte> frame) { return XXH32(&frame[4], frame.size() - 4, 0); }

}  // namespace

void append_frame(Bytes& frames, const Frame& frame) {
  const std::size_t start = frames.size();
  frames.resize(start + frame_header_bytes);
  frames.insert(frames.end(), frame.record.begin(), frame.record.end());
  store_word(&frames[start + 4], 2 * frame.record.size() + (frame.checkpoint ? 1 : 0));
  store_word(&frames[start], checksum_of(std::span(frames).subspan(start)));
}

std::size_t frame_bytes(std::span<const std::byte> header) {
  return frame_header_bytes + load_word(&header[4]) / 2;
}

std::optional<Frame> take_frame(std::span<const std::byte>& frames) {
  if (frames.size() < frame_header_bytes || frames.size() < frame_bytes(frames)) return std::nullopt;
  const std::span<const std::byte> frame = frames.first(frame_bytes(frames));
  if (load_word(frame.data()) != checksum_of(frame)) return std::nullopt;
  frames = frames.subspan(frame.size());
  return Frame{frame.subspan(frame_header_bytes), load_word(&frame[4]) % 2 == 1};
}

}  // namespace carom::service
