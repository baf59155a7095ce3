// Any bytes can be opened, read, played and recovered without a crash, and what is recovered is whole.
#include <cstdlib>

#include "carom/replay_tools.hpp"
#include "carom/replay_writer.hpp"
#include "format/frame.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t size_max);

namespace carom {
namespace {

Bytes copy_of(const std::uint8_t* data, std::size_t size) {
  const auto bytes = std::as_bytes(std::span{data, size});
  return {bytes.begin(), bytes.end()};
}

// Mutates the message in one frame and seals it again, since no blind change gets past the checksums.
std::optional<Bytes> with_mutated_frame(const Bytes& bytes, Random random) {
  const FrameSource source{bytes};
  std::optional<Frame> frame = source.find_frame(random.below(4) == 0 ? 0 : random.below(bytes.size()));
  Result<Words> message = frame ? source.message(*frame) : Error{};
  if (!message || message->empty()) return std::nullopt;
  LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(message->data()), frame->message_bytes,
                   frame->message_bytes);
  if (random.below(16) == 0) frame->tick_count += static_cast<std::uint32_t>(random.below(5)) - 2;
  Bytes mutated{bytes.data(), bytes.data() + frame->offset};
  append_frame(mutated, *frame, std::as_bytes(std::span{*message})).value();
  mutated.insert(mutated.end(), bytes.data() + frame->end(), bytes.data() + bytes.size());
  return mutated;
}

void exercise(Replay replay, bool from_last_keyframe) {
  constexpr int steps_max = 12;
  JsonWriter json;
  write_summary(json.begin_object(), replay);
  const std::uint64_t start =
      from_last_keyframe ? replay.keyframe_before(UINT64_MAX).tick : replay.first_tick();
  Result<Player> player = Player::create(replay, {.check_hashes = false}, start);
  for (int step = 0; player && step < steps_max && player->step(); ++step) {
    write_inputs(json, player->record(), replay.header().names);
  }
  if (!replay.scan()) return;
  if (Bytes whole; recover(replay, sink_into(whole))) {
    Result<Replay> again = Replay::from_bytes(whole);
    if (again && (!again->scan() || again->problem())) std::abort();
  }
}

}  // namespace
}  // namespace carom

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t size_max,
                                               unsigned seed) {
  const auto mutated = seed % 8 == 0
                           ? std::nullopt
                           : carom::with_mutated_frame(carom::copy_of(data, size), carom::Random{seed});
  if (!mutated || mutated->size() > size_max) return LLVMFuzzerMutate(data, size, size_max);
  std::ranges::copy(*mutated, reinterpret_cast<std::byte*>(data));
  return mutated->size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const auto replay = carom::Replay::from_bytes(carom::copy_of(data, size)))
    carom::exercise(*replay, size % 2 == 0);
  return 0;
}
