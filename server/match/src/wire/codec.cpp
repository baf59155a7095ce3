#include "wire/codec.hpp"

namespace carom {

const char* to_string(MatchPhase phase) {
  return std::array{"gathering", "running", "idle", "ended"}.at(static_cast<std::size_t>(phase));
}

const char* to_string(Ending ending) {
  return std::array{"result", "tick_limit", "abandoned", "aborted"}.at(static_cast<std::size_t>(ending));
}

namespace netcode {

void expect(bool holds, const char* rule) {
  if (!holds) throw kj::Exception{kj::Exception::Type::FAILED, "", 0, kj::str(rule)};
}

kj::ArrayPtr<capnp::word> builder_scratch() {
  thread_local std::array<capnp::word, 1024> scratch{};
  return {scratch.data(), scratch.size()};
}

void append_packed(capnp::MessageBuilder& message, Bytes& out) {
  // Packing adds at most two bytes to a word, and writes in place only with ten to spare.
  const std::size_t start = out.size();
  out.resize(start + 10 * (capnp::computeSerializedSizeInWords(message) + 1));
  kj::ArrayOutputStream stream{kj::arrayPtr(reinterpret_cast<kj::byte*>(&out[start]), out.size() - start)};
  capnp::writePackedMessage(stream, message);
  out.resize(start + stream.getArray().size());
}

capnp::ReaderOptions reader_options(std::size_t packed_bytes, std::size_t bytes_max) {
  // The limit also bounds what a reader allocates. Two packed bytes stand for at most 256 words, and some
  // fields are read twice.
  return {.traversalLimitInWords = 1024 + 2 * std::min(packed_bytes * 128, bytes_max / 8), .nestingLimit = 8};
}

Error malformed(const kj::Exception& exception) {
  return {std::string{"malformed message: "} + exception.getDescription().cStr()};
}

void write(protocol::Spec::Builder out, const MatchSpec& spec) {
  out.setId(spec.id);
  out.setGame(spec.setup.game);
  out.setBuild(spec.setup.build);
  out.setSeats(spec.setup.seats);
  out.setSeed(spec.setup.seed);
  out.setScene(spec.setup.scene);
  out.setOptions(spec.setup.options);
  out.setPlayersToStart(spec.players_to_start);
  out.setTicksMax(spec.ticks_max);
  out.setSpectatorDelayTicks(spec.spectator_delay_ticks);
}

MatchSpec read(protocol::Spec::Reader in) {
  expect(in.getSeats() >= 1 && in.getSeats() <= seats_max, "the number of seats is out of range");
  return {.id = copy_of(in.getId()),
          .setup = {.game = copy_of(in.getGame()),
                    .build = copy_of(in.getBuild()),
                    .seats = in.getSeats(),
                    .seed = in.getSeed(),
                    .scene = copy_of(in.getScene()),
                    .options = copy_of(in.getOptions())},
          .players_to_start = in.getPlayersToStart(),
          .ticks_max = in.getTicksMax(),
          .spectator_delay_ticks = in.getSpectatorDelayTicks()};
}

void write(protocol::Outcome::Builder out, const Outcome& outcome) {
  out.setEnding(static_cast<protocol::Outcome::Ending>(outcome.ending));
  out.setTick(outcome.tick);
  out.setWorldHash(outcome.world_hash);
  out.setGameHash(outcome.game_hash);
  out.setText(outcome.text);
}

Outcome read(protocol::Outcome::Reader in) {
  expect(in.getEnding() <= protocol::Outcome::Ending::ABORTED, "unknown kind of ending");
  return {static_cast<Ending>(in.getEnding()), in.getTick(), in.getWorldHash(), in.getGameHash(),
          copy_of(in.getText())};
}

Input read_input(capnp::Data::Reader in) {
  expect(in.size() <= Input::bytes_max, "an input is too long");
  return Input::from_bytes(view_of(in)).value();
}

}  // namespace netcode
}  // namespace carom
