#include "node/download.hpp"

#include "carom/match/log.hpp"
#include "carom/replay.hpp"
#include "node/answers.hpp"

namespace carom::service {
namespace {

// A stored file, without the bytes from gap_start up to gap_end.
class FileSource final : public ByteSource {
 public:
  FileSource(Store& store, std::string key, std::uint64_t gap_start = 0, std::uint64_t gap_end = 0)
      : store_(store), key_(std::move(key)), gap_start_(gap_start), gap_end_(gap_end) {}

  Result<Piece> next() override {
    if (offset_ == gap_start_) offset_ = gap_end_;
    Result<std::string> bytes = store_.read_file(key_, offset_);
    CAROM_TRY(bytes);
    if (offset_ < gap_start_) bytes->resize(std::min<std::uint64_t>(bytes->size(), gap_start_ - offset_));
    offset_ += bytes->size();
    const bool last = bytes->empty();
    return Piece{std::move(*bytes), last};
  }

 private:
  Store& store_;
  std::string key_;
  std::uint64_t gap_start_;
  std::uint64_t gap_end_;
  std::uint64_t offset_ = 0;
};

// The replay of a log that may still grow. From tick 0 it has the very bytes that will be stored.
class LogSource final : public ByteSource {
 public:
  LogSource(Node& node, std::string match, std::uint64_t from_tick, bool follow)
      : node_(node),
        match_(std::move(match)),
        follow_(follow),
        converter_(
            [this](std::span<const std::byte> bytes) { return converted_ += text_of(bytes), Result<>{}; },
            from_tick) {}

  Result<Piece> next() override {
    // Asked first: the log of a match that has finished is complete.
    const Catalog::Found finished = node_.catalog.finished(match_);
    CAROM_TRY(finished);
    while (converted_.empty()) {
      const auto piece = visit_log(*node_.store, match_, position_, 1 << 20,
                                   [this](auto record) { return converter_.add(record); });
      CAROM_TRY(piece);
      if (!piece->exists) return Error{"the match's log is gone"};
      position_ = piece->next;
      if (!piece->frames.empty()) continue;
      if (follow_ && !*finished) return Piece{};
      CAROM_TRY(converter_.finish());
      return Piece{std::move(converted_), true};
    }
    return Piece{std::exchange(converted_, {})};
  }

 private:
  Node& node_;
  std::string match_;
  bool follow_;
  std::string converted_;
  LogToReplay converter_;
  std::uint64_t position_ = 0;
};

class Download : public std::enable_shared_from_this<Download> {
 public:
  Download(Node& node, net::Loop& loop, net::Exchange exchange, std::unique_ptr<ByteSource> source,
           Prefix prefix, std::shared_ptr<void> ticket)
      : node_(node),
        loop_(loop),
        exchange_(std::move(exchange)),
        source_(std::move(source)),
        prefix_(std::move(prefix)),
        ticket_(std::move(ticket)) {}

  void fetch_next() {
    if (node_.stopping) return;
    node_.replays.post([self = shared_from_this()]() mutable {
      std::optional<Result<ByteSource::Piece>> piece =
          self->begun_ ? self->source_->next() : self->skip_prefix();
      net::Loop& loop = self->loop_;
      loop.post([download = std::move(self), piece = std::move(piece)] { download->send(piece); });
    });
  }

 private:
  // What follows the prefix, or nothing if the stream does not begin with it.
  std::optional<Result<ByteSource::Piece>> skip_prefix() {
    Sha256 digest;
    for (std::uint64_t left = prefix_.size;;) {
      Result<ByteSource::Piece> piece = source_->next();
      if (!piece || prefix_.size == 0) return piece;
      if (piece->bytes.empty()) return std::nullopt;
      const std::size_t skipped = std::min<std::uint64_t>(left, piece->bytes.size());
      digest.add(std::string_view(piece->bytes).substr(0, skipped));
      piece->bytes.erase(0, skipped);
      left -= skipped;
      if (left == 0 && digest.hex() == prefix_.sha256) return piece;
      if (left == 0 || piece->last) return std::nullopt;
    }
  }

  void send(const std::optional<Result<ByteSource::Piece>>& fetched) {
    if (!fetched) return exchange_.respond({412, "the stream does not begin with the bytes that you have"});
    if (!*fetched) {
      // Half way, a stream without its last piece tells the client to resume.
      const net::Response failure = storage_failure(node_, fetched->error());
      return begun_ ? exchange_.break_off() : exchange_.respond(failure);
    }
    const ByteSource::Piece& piece = fetched->value();
    const auto go_on = [self = shared_from_this(), last = piece.last, idle = piece.bytes.empty()] {
      if (last) return self->exchange_.send_piece({}, {});
      if (self->exchange_.abandoned()) return;
      const int poll_ms = self->node_.store->shared() ? 1000 : 100;  // A read from NATS is dearer.
      self->pause_.set_after(std::chrono::milliseconds(idle ? poll_ms : 0), [self] { self->fetch_next(); });
    };
    if (!std::exchange(begun_, true))
      return exchange_.begin_stream({200, piece.bytes, "application/octet-stream"}, go_on);
    piece.bytes.empty() ? go_on() : exchange_.send_piece(piece.bytes, go_on);
  }

  Node& node_;
  net::Loop& loop_;
  net::Timer pause_{loop_};
  net::Exchange exchange_;
  std::unique_ptr<ByteSource> source_;
  Prefix prefix_;
  std::shared_ptr<void> ticket_;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> file_source(Node& node, std::string key) {
  return std::make_unique<FileSource>(*node.store, std::move(key));
}

Result<std::unique_ptr<ByteSource>> replay_source(Node& node, const std::string& match,
                                                  std::uint64_t from_tick, bool follow) {
  using Source = std::unique_ptr<ByteSource>;
  const Catalog::Found finished = node.catalog.finished(match);
  CAROM_TRY(finished);
  if (!*finished) return Source(std::make_unique<LogSource>(node, match, from_tick, follow));

  // A replay's header, followed by everything from one of its keyframes on, is a replay too.
  const std::string key = Catalog::replay_key(match);
  Replay start;
  for (FileSource file(*node.store, key); start.last_tick() <= from_tick && from_tick != 0;) {
    const Result<ByteSource::Piece> piece = file.next();
    CAROM_TRY(piece);
    if (piece->last) break;
    CAROM_TRY(start.append(std::as_bytes(std::span(piece->bytes))));
  }
  if (!start.playable()) return file_source(node, key);
  return Source(std::make_unique<FileSource>(*node.store, key, start.keyframes().front().offset,
                                             start.keyframe_before(from_tick).offset));
}

void start_download(Node& node, net::Loop& loop, net::Exchange exchange, std::unique_ptr<ByteSource> source,
                    Prefix prefix, std::shared_ptr<void> ticket) {
  std::make_shared<Download>(node, loop, std::move(exchange), std::move(source), std::move(prefix),
                             std::move(ticket))
      ->fetch_next();
}

}  // namespace carom::service
