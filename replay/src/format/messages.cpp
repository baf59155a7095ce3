#include "format/messages.hpp"

#include <capnp/message.h>
#include <capnp/serialize.h>
#include <kj/debug.h>

#include <algorithm>
#include <array>

#include "format/words.hpp"
#include "replay.capnp.h"

namespace carom {
namespace {

constexpr std::size_t snapshot_piece_bytes = std::size_t{1} << 26;
// Cap'n Proto's own bound on a list or a text.
constexpr std::size_t list_items_max = (std::size_t{1} << 29) - 2;

template <class Root>
Result<> append_message(Bytes& out, const Frame& frame, auto&& fill) {
  try {
    // A journal writes a message per tick; those fit here, without a visit to the heap.
    std::array<capnp::word, 128> scratch{};
    capnp::MallocMessageBuilder builder{kj::arrayPtr(scratch.data(), scratch.size())};
    fill(builder.initRoot<Root>());
    const kj::Array<capnp::word> words = capnp::messageToFlatArray(builder);
    return append_frame(out, frame, std::as_bytes(std::span{words.begin(), words.size()}));
  } catch (const kj::Exception& error) {
    return Error{std::string{"too large for a replay: "} + error.getDescription().cStr()};
  }
}

// `take` returns whether the message makes sense.
template <class Root, class Value>
Result<Value> read_message(const FrameSource& source, const Frame& frame, FrameKind kind, auto&& take) {
  if (frame.kind != kind) return damage_at(frame.offset, "a frame is out of place");
  const Result<Words> words = source.message(frame);
  CAROM_TRY(words);
  try {
    // Each part is read once, so pointers that share their target cannot make it seem larger than it is.
    const capnp::ReaderOptions options{.traversalLimitInWords = words->size() + 8, .nestingLimit = 8};
    capnp::FlatArrayMessageReader reader{
        kj::arrayPtr(reinterpret_cast<const capnp::word*>(words->data()), words->size()), options};
    if (Value value; take(reader.getRoot<Root>(), value)) return value;
  } catch (const kj::Exception&) {
    return damage_at(frame.offset, "a frame holds no valid message");
  }
  return damage_at(frame.offset, "a frame holds values outside their limits");
}

unsigned list_size(const auto& items) {
  if (items.size() > list_items_max)
    kj::throwFatalException(KJ_EXCEPTION(FAILED, "a list has too many items"));
  return static_cast<unsigned>(items.size());
}

capnp::Text::Reader stored_text(const std::string& text) { return {text.c_str(), list_size(text)}; }
capnp::Data::Reader stored_data(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const kj::byte*>(bytes.data()), list_size(bytes)};
}
template <class T>
kj::ArrayPtr<const T> stored_list(const std::vector<T>& items) {
  return {items.data(), list_size(items)};
}

std::string plain_text(capnp::Text::Reader text) { return {text.begin(), text.size()}; }
void append_data(Bytes& out, capnp::Data::Reader data) {
  const auto bytes = std::as_bytes(std::span{data.begin(), data.size()});
  out.insert(out.end(), bytes.begin(), bytes.end());
}
template <class T>
std::vector<T> plain_list(typename capnp::List<T>::Reader list) {
  std::vector<T> items(list.size());
  for (unsigned index = 0; index < list.size(); ++index) items[index] = list[index];
  return items;
}

bool any_set(const std::vector<std::uint16_t>& hashes) {
  return std::ranges::any_of(hashes, [](std::uint16_t hash) { return hash != 0; });
}

}  // namespace

Result<> append_header(Bytes& out, const ReplayHeader& header) {
  return append_message<stored::Header>(out, {.kind = FrameKind::header}, [&](stored::Header::Builder root) {
    root.setRulesVersion(header.rules_version);
    root.setInputsOnly(header.inputs_only);
    if (header.game) {
      auto game = root.initGame();
      game.setId(stored_text(header.game->game));
      game.setBuild(stored_text(header.game->build));
      game.setSeats(header.game->seats);
      game.setSeed(header.game->seed);
      game.setScene(stored_text(header.game->scene));
      game.setOptions(stored_text(header.game->options));
    }
    auto names = root.initNames(list_size(header.names));
    for (unsigned index = 0; const auto& [disk, name] : header.names) {
      names[index].setDisk(disk);
      names[index++].setName(stored_text(name));
    }
    Words check;
    append_words(check, header.check);
    root.setCheck(stored_list(check));
    auto metadata = root.initMetadata(list_size(header.metadata));
    for (unsigned index = 0; const auto& [key, value] : header.metadata) {
      metadata[index].setKey(stored_text(key));
      metadata[index++].setValue(stored_text(value));
    }
  });
}

Result<ReplayHeader> read_header(const FrameSource& source, const Frame& frame) {
  const auto take = [](stored::Header::Reader root, ReplayHeader& header) {
    header.rules_version = root.getRulesVersion();
    header.inputs_only = root.getInputsOnly();
    if (root.hasGame()) {
      const auto game = root.getGame();
      header.game = {plain_text(game.getId()), plain_text(game.getBuild()), game.getSeats(),
                     game.getSeed(),           plain_text(game.getScene()), plain_text(game.getOptions())};
      if (header.game->seats > seats_max) return false;
    }
    for (const auto named : root.getNames())
      header.names.emplace(named.getDisk(), plain_text(named.getName()));
    for (const auto entry : root.getMetadata()) {
      header.metadata.emplace(plain_text(entry.getKey()), plain_text(entry.getValue()));
    }
    const Words check = plain_list<std::uint64_t>(root.getCheck());
    std::span<const std::uint64_t> unread = check;
    // Newer rules may bring new properties; the caller refuses those rules by name.
    if (header.rules_version > rules_version) return true;
    return take_words(unread, header.check) && validate(header.check) && (header.game || !header.inputs_only);
  };
  return read_message<stored::Header, ReplayHeader>(source, frame, FrameKind::header, take);
}

Result<> append_keyframe(Bytes& out, const Keyframe& keyframe) {
  const Frame frame{.kind = FrameKind::keyframe, .tick = keyframe.tick};
  return append_message<stored::Keyframe>(out, frame, [&](stored::Keyframe::Builder root) {
    root.setWorldHash(keyframe.hashes.world);
    root.setGameHash(keyframe.hashes.game);
    root.setGame(stored_data(keyframe.game_state));
    auto pieces = root.initWorld(static_cast<unsigned>(keyframe.world.size() / snapshot_piece_bytes + 1));
    for (unsigned index = 0; index < pieces.size(); ++index) {
      const auto rest = std::span{keyframe.world}.subspan(index * snapshot_piece_bytes);
      pieces.set(index, stored_data(rest.first(std::min(rest.size(), snapshot_piece_bytes))));
    }
  });
}

Result<Keyframe> read_keyframe(const FrameSource& source, const Frame& frame) {
  const auto take = [&](stored::Keyframe::Reader root, Keyframe& keyframe) {
    keyframe.tick = frame.tick;
    keyframe.hashes = {root.getWorldHash(), root.getGameHash()};
    for (const auto piece : root.getWorld()) append_data(keyframe.world, piece);
    append_data(keyframe.game_state, root.getGame());
    return true;
  };
  return read_message<stored::Keyframe, Keyframe>(source, frame, FrameKind::keyframe, take);
}

Result<> append_chunk(Bytes& out, std::uint64_t first_tick, const ChunkContent& chunk) {
  const Frame frame{.kind = FrameKind::chunk,
                    .tick = first_tick,
                    .tick_count = static_cast<std::uint32_t>(chunk.world_hashes.size())};
  return append_message<stored::Chunk>(out, frame, [&](stored::Chunk::Builder root) {
    if (any_set(chunk.world_hashes)) root.setWorldHashes(stored_list(chunk.world_hashes));
    if (any_set(chunk.game_hashes)) root.setGameHashes(stored_list(chunk.game_hashes));
    if (chunk.last_hashes) {
      root.setHasLastHashes(true);
      root.setLastWorldHash(chunk.last_hashes->world);
      root.setLastGameHash(chunk.last_hashes->game);
    }
    if (chunk.changes.empty()) return;
    auto changes = root.initChanges(list_size(chunk.changes));
    for (unsigned index = 0; const ChunkChange& change : chunk.changes) {
      auto item = changes[index++];
      item.setGap(change.gap);
      item.setKind(static_cast<stored::Chunk::Kind>(change.kind));
      item.setIndex(change.index);
    }
    root.setInputBytes(stored_data(chunk.input_bytes));
    root.setCommandWords(stored_list(chunk.command_words));
  });
}

Result<ChunkContent> read_chunk(const FrameSource& source, const Frame& frame) {
  const auto take = [&](stored::Chunk::Reader root, ChunkContent& chunk) {
    chunk.world_hashes = plain_list<std::uint16_t>(root.getWorldHashes());
    chunk.game_hashes = plain_list<std::uint16_t>(root.getGameHashes());
    for (auto* hashes : {&chunk.world_hashes, &chunk.game_hashes}) {
      if (hashes->empty()) hashes->resize(frame.tick_count);
      if (hashes->size() != frame.tick_count) return false;
    }
    if (root.getHasLastHashes()) chunk.last_hashes = {root.getLastWorldHash(), root.getLastGameHash()};
    std::uint64_t last_change = 0;
    for (const auto change : root.getChanges()) {
      last_change += change.getGap();
      if (change.getKind() > stored::Chunk::Kind::COMMAND || last_change >= frame.tick_count) return false;
      chunk.changes.push_back(
          {change.getGap(), static_cast<ChangeKind>(change.getKind()), change.getIndex()});
    }
    append_data(chunk.input_bytes, root.getInputBytes());
    chunk.command_words = plain_list<std::uint64_t>(root.getCommandWords());
    return true;
  };
  return read_message<stored::Chunk, ChunkContent>(source, frame, FrameKind::chunk, take);
}

Result<> append_end(Bytes& out, std::uint64_t last_tick, std::uint64_t offset, const ReplayEnd& end) {
  const std::size_t start = out.size();
  const auto fill = [&](stored::End::Builder root) {
    root.setResult(stored_text(end.result));
    auto places = root.initKeyframes(list_size(end.keyframes));
    for (unsigned index = 0; const KeyframePlace& place : end.keyframes) {
      places[index].setTick(place.tick);
      places[index++].setDistance(offset - place.offset);
    }
  };
  CAROM_TRY(append_message<stored::End>(out, {.kind = FrameKind::end, .tick = last_tick}, fill));
  append_trailer(out, out.size() - start);
  return {};
}

Result<ReplayEnd> read_end(const FrameSource& source, const Frame& frame, std::uint64_t first_tick) {
  const auto take = [&](stored::End::Reader root, ReplayEnd& end) {
    end.result = plain_text(root.getResult());
    for (const auto place : root.getKeyframes()) {
      if (place.getTick() < first_tick) continue;
      const bool ascends = end.keyframes.empty() || place.getTick() > end.keyframes.back().tick;
      if (!ascends || place.getTick() > frame.tick) return false;
      end.keyframes.push_back({place.getTick(), frame.offset - place.getDistance()});
    }
    return true;
  };
  return read_message<stored::End, ReplayEnd>(source, frame, FrameKind::end, take);
}

}  // namespace carom
