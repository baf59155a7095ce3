// Cap'n Proto messages to bytes and back. A small message touches no heap in either direction.
#pragma once

#include <capnp/message.h>
#include <capnp/serialize-packed.h>

#include <string_view>

#include "carom/match/match.hpp"
#include "protocol.capnp.h"

namespace carom::netcode {

using ByteView = std::span<const std::byte>;

inline ByteView view_of(capnp::Data::Reader data) {
  return std::as_bytes(std::span{data.begin(), data.size()});
}
inline std::string_view view_of(capnp::Text::Reader text) { return {text.begin(), text.size()}; }
inline Bytes copy_of(capnp::Data::Reader data) { return {view_of(data).begin(), view_of(data).end()}; }
inline std::string copy_of(capnp::Text::Reader text) { return std::string{view_of(text)}; }
inline capnp::Data::Reader data_of(ByteView bytes) {
  return {reinterpret_cast<const kj::byte*>(bytes.data()), bytes.size()};
}

// Throws, to the decode() that is under way, if a message breaks a rule that its schema cannot state.
void expect(bool holds, const char* rule);

// Zeroed, and left so by each builder.
kj::ArrayPtr<capnp::word> builder_scratch();
void append_packed(capnp::MessageBuilder& message, Bytes& out);

// Appends a message that `fill` builds, and returns it. `fill` must not encode another.
template <class Root>
ByteView encode(Bytes& out, auto&& fill) {
  const std::size_t start = out.size();
  capnp::MallocMessageBuilder message{builder_scratch()};
  fill(message.initRoot<Root>());
  append_packed(message, out);
  return ByteView{out}.subspan(start);
}

// For a message that this program stored, or that came from the server it chose to trust.
inline constexpr std::size_t trusted_bytes_max = std::size_t{1} << 29;

capnp::ReaderOptions reader_options(std::size_t packed_bytes, std::size_t bytes_max);
Error malformed(const kj::Exception& exception);

// Hands the message to `use`. Cap'n Proto checks each pointer as it is followed, so `use` may be cut short.
template <class Root>
Result<> decode(ByteView bytes, std::size_t bytes_max, auto&& use) {
  try {
    std::array<capnp::word, 128> scratch;
    kj::ArrayInputStream stream{data_of(bytes)};
    capnp::PackedMessageReader message{stream, reader_options(bytes.size(), bytes_max),
                                       kj::arrayPtr(scratch.data(), scratch.size())};
    use(message.getRoot<Root>());
    return {};
  } catch (const kj::Exception& exception) {
    return malformed(exception);
  }
}

void write(protocol::Spec::Builder out, const MatchSpec& spec);
MatchSpec read(protocol::Spec::Reader in);
void write(protocol::Outcome::Builder out, const Outcome& outcome);
Outcome read(protocol::Outcome::Reader in);
Input read_input(capnp::Data::Reader in);

}  // namespace carom::netcode
