// A store in four JetStream streams, shared by the nodes of a cluster: values, files, logs and leases.
#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <mutex>

#include "store/jetstream.hpp"
#include "store/store.hpp"

namespace carom::service {
namespace {

constexpr std::size_t part_bytes_max = 512 << 10;  // Half of what NATS takes by default.

// A message of a log. One append is stored as one or more parts.
struct LogMessage {
  enum class Kind : char { fence = 'f', part = 'p', last_part = 'l' };
  static constexpr std::size_t header_bytes = 9;

  Kind kind = Kind::fence;
  std::uint64_t checkpoint = 0;  // Where the last append before this one that held a checkpoint begins.
  std::string_view frames;

  static LogMessage decode(std::string_view data) {
    if (data.size() < header_bytes) return {};
    return {static_cast<Kind>(data[0]),
            boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(&data[1])),
            data.substr(header_bytes)};
  }

  [[nodiscard]] std::string encode() const {
    std::string data(header_bytes, static_cast<char>(kind));
    boost::endian::store_little_u64(reinterpret_cast<unsigned char*>(&data[1]), checkpoint);
    return data.append(frames);
  }
};

// Each message is accepted only if the log still ends with this writer's last. That is the fence: once
// another node has written, this one never can again.
class NatsLogWriter final : public LogWriter {
 public:
  struct Cursor {
    JetStream& jet;
    std::string subject;
    OnStored on_stored;
    std::uint64_t last = 0;
    std::uint64_t checkpoint = 0;
    // Of the append under way.
    std::string unsent;
    std::uint64_t first = 0;
    bool has_checkpoint = false;
  };

  explicit NatsLogWriter(Cursor cursor) : cursor_(std::make_shared<Cursor>(std::move(cursor))) {}

  Result<bool> append(std::span<const std::byte> frames, bool has_checkpoint) override {
    cursor_->unsent = text_of(frames);
    cursor_->first = 0;
    cursor_->has_checkpoint = has_checkpoint;
    CAROM_TRY(send_part(cursor_));
    return false;
  }

 private:
  static Result<> send_part(const std::shared_ptr<Cursor>& cursor) {
    const std::string rest = cursor->unsent.substr(std::min(cursor->unsent.size(), part_bytes_max));
    const std::string data =
        LogMessage{rest.empty() ? LogMessage::Kind::last_part : LogMessage::Kind::part, cursor->checkpoint,
                   std::string_view(cursor->unsent).substr(0, part_bytes_max)}
            .encode();
    std::string(rest).swap(cursor->unsent);
    return cursor->jet.publish_async(
        cursor->subject, data, cursor->last, [cursor](const JetStream::Published& sequence) {
          if (!sequence) return cursor->on_stored(sequence.error());
          if (*sequence == 0) return cursor->on_stored(Error{"another node has taken the match over"});
          cursor->last = *sequence;
          if (cursor->first == 0) cursor->first = *sequence;
          if (cursor->unsent.empty()) {
            if (cursor->has_checkpoint) cursor->checkpoint = cursor->first;
            cursor->on_stored({});
          } else if (const Result<> sent = send_part(cursor); !sent) {
            cursor->on_stored(sent);
          }
        });
  }

  std::shared_ptr<Cursor> cursor_;
};

class NatsStore final : public Store {
 public:
  NatsStore(std::unique_ptr<JetStream> jet, const std::string& name)
      : jet_(std::move(jet)),
        values_(name + "-values"),
        files_(name + "-files"),
        logs_(name + "-logs"),
        leases_(name + "-leases") {}

  Result<> start() {
    CAROM_TRY(jet_->ensure_stream({values_, true}));
    CAROM_TRY(jet_->ensure_stream({files_, true}));
    CAROM_TRY(jet_->ensure_stream({logs_}));
    return jet_->ensure_stream({leases_, true, lease_time});
  }

  Result<std::string> get(const std::string& key) override { return last_data(subject(values_, key)); }

  Result<> put(const std::string& key, const std::string& value) override {
    return set(subject(values_, key), value);
  }

  Result<bool> replace(const std::string& key, const std::string& expected,
                       const std::string& value) override {
    const std::string target = subject(values_, key);
    const Result<JetStream::Message> held = jet_->last(target);
    CAROM_TRY(held);
    if (held->data != expected) return false;
    const JetStream::Published sequence = jet_->publish(target, value, held->sequence);
    CAROM_TRY(sequence);
    if (*sequence != 0 && value.empty()) CAROM_TRY(jet_->purge(target, *sequence));
    return *sequence != 0;
  }

  Result<std::vector<std::string>> list(const std::string& folder) override {
    return last_names(subject(values_, folder) + ".>");
  }

  // A file is numbered parts, and then a value under its key that holds its size.
  Result<> put_file(const std::string& key, const std::function<Result<>(const Sink&)>& produce) override {
    std::string unsent;
    std::uint64_t sent = 0;
    const auto send_parts = [&](std::size_t bytes_min) -> Result<> {
      while (unsent.size() >= bytes_min) {
        const std::size_t size = std::min(unsent.size(), part_bytes_max);
        CAROM_TRY(set(part_subject(key, sent), unsent.substr(0, size)));
        unsent.erase(0, size);
        sent += size;
      }
      return {};
    };
    CAROM_TRY(produce([&](std::span<const std::byte> bytes) {
      unsent += text_of(bytes);
      return send_parts(part_bytes_max);
    }));
    CAROM_TRY(send_parts(1));
    return put(key, std::to_string(sent));
  }

  Result<std::string> read_file(const std::string& key, std::uint64_t offset) override {
    const Result<std::string> part = last_data(part_subject(key, offset));
    CAROM_TRY(part);
    if (part->size() > offset % part_bytes_max) return part->substr(offset % part_bytes_max);
    const Result<std::string> size = get(key);
    CAROM_TRY(size);
    if (size->empty() || offset < std::stoull(*size)) return Error{"is missing from NATS", key};
    return std::string{};
  }

  Result<> erase_file(const std::string& key) override {
    CAROM_TRY(jet_->purge(subject(files_, key) + ".*"));
    return put(key, {});
  }

  Result<OpenLog> open_log(const std::string& match, LogWriter::OnStored on_stored) override {
    const std::string target = subject(logs_, match);
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Result<JetStream::Message> last = jet_->last(target);
      CAROM_TRY(last);
      const std::uint64_t checkpoint = LogMessage::decode(last->data).checkpoint;
      const JetStream::Published fence =
          jet_->publish(target, LogMessage{.checkpoint = checkpoint}.encode(), last->sequence);
      CAROM_TRY(fence);
      if (*fence == 0) continue;
      NatsLogWriter::Cursor cursor{*jet_, target, std::move(on_stored), *fence, checkpoint};
      return OpenLog{std::make_unique<NatsLogWriter>(std::move(cursor)), checkpoint};
    }
    return Error{"another node keeps writing the match's log"};
  }

  Result<LogPiece> read_log(const std::string& match, std::uint64_t position,
                            std::size_t bytes_max) override {
    // The leader names the end, since the replica that is read from may lag.
    const Result<JetStream::Message> last = jet_->last(subject(logs_, match));
    CAROM_TRY(last);
    LogPiece piece{.exists = last->sequence != 0, .next = position};
    if (!piece.exists || last->sequence < position) return piece;

    std::size_t whole = 0;
    CAROM_TRY(jet_->read(subject(logs_, match), position, [&](const JetStream::Message& stored) {
      const LogMessage message = LogMessage::decode(stored.data);
      const std::span<const std::byte> frames = std::as_bytes(std::span(message.frames));
      if (message.kind == LogMessage::Kind::fence) piece.frames.resize(whole);  // Drops an unfinished append.
      piece.frames.insert(piece.frames.end(), frames.begin(), frames.end());
      if (message.kind != LogMessage::Kind::part) {
        whole = piece.frames.size();
        piece.next = stored.sequence + 1;
      }
      return stored.sequence < last->sequence && whole < bytes_max;
    }));
    piece.frames.resize(whole);
    return piece;
  }

  Result<> erase_log(const std::string& match) override { return jet_->purge(subject(logs_, match)); }

  Result<> renew_lease(const std::string& node, const std::string& url) override {
    return set(subject(leases_, node), url);
  }

  Result<Nodes> nodes() override {
    const Result<std::vector<std::string>> holders = last_names(leases_ + ".*");
    CAROM_TRY(holders);
    const std::scoped_lock lock(nodes_mutex_);
    Nodes now;
    for (const std::string& node : *holders) {
      const Result<std::string> url =
          nodes_.contains(node) ? nodes_[node] : last_data(subject(leases_, node));
      CAROM_TRY(url);
      if (!url->empty()) now[node] = *url;
    }
    return nodes_ = now;
  }

  [[nodiscard]] bool shared() const override { return true; }

  Result<std::uint64_t> stored_bytes() override {
    std::uint64_t total = 0;
    for (const std::string& stream : {values_, files_, logs_}) {
      const Result<std::uint64_t> bytes = jet_->stream_bytes(stream);
      CAROM_TRY(bytes);
      total += *bytes;
    }
    return total;
  }

 private:
  static std::string subject(const std::string& stream, std::string key) {
    std::ranges::replace(key, '.', '~');
    std::ranges::replace(key, '/', '.');
    return stream + "." + key;
  }

  [[nodiscard]] std::string part_subject(const std::string& key, std::uint64_t offset) const {
    return subject(files_, key) + "." + std::to_string(offset / part_bytes_max);
  }

  Result<> set(const std::string& target, const std::string& value) {
    if (value.empty()) return jet_->purge(target);
    CAROM_TRY(jet_->publish(target, value, std::nullopt));
    return {};
  }

  Result<std::string> last_data(const std::string& target) {
    Result<JetStream::Message> message = jet_->last(target);
    CAROM_TRY(message);
    return std::move(message->data);
  }

  Result<std::vector<std::string>> last_names(const std::string& pattern) {
    Result<std::vector<std::string>> names = jet_->subjects(pattern);
    CAROM_TRY(names);
    for (std::string& name : *names) {
      name.erase(0, name.rfind('.') + 1);
      std::ranges::replace(name, '~', '.');
    }
    return names;
  }

  std::unique_ptr<JetStream> jet_;
  std::string values_;
  std::string files_;
  std::string logs_;
  std::string leases_;
  std::mutex nodes_mutex_;
  Nodes nodes_;  // As last seen. A node's URL never changes.
};

}  // namespace

Result<std::unique_ptr<Store>> open_nats_store(const NatsOptions& options) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  if (options.name.empty() || !std::ranges::all_of(options.name, plain)) {
    return Error{"the cluster's name must be letters, digits, - and _"};
  }
  Result<std::unique_ptr<JetStream>> jet = JetStream::connect(options);
  CAROM_TRY(jet);
  auto store = std::make_unique<NatsStore>(std::move(*jet), options.name);
  CAROM_TRY(store->start());
  return std::unique_ptr<Store>(std::move(store));
}

}  // namespace carom::service
