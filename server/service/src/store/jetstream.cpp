#include "store/jetstream.hpp"

#include <nats/nats.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>

namespace carom::service {
namespace {

constexpr std::int64_t request_timeout_ms = 2000;
constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

// Owns what a call of the C client hands out.
template <class T, void (*destroy)(T*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy(pointer_); }

  T** out() { return &pointer_; }
  T* operator->() const { return pointer_; }
  operator T*() const { return pointer_; }

 private:
  T* pointer_ = nullptr;
};

using OwnedMessage = Owned<natsMsg, natsMsg_Destroy>;
using OwnedStreamInfo = Owned<jsStreamInfo, jsStreamInfo_Destroy>;

Result<> checked(natsStatus status, jsErrCode code = {}) {
  if (status == NATS_OK) return {};
  return Error{
      natsStatus_GetText(status) + (code == 0 ? "" : " (JetStream error " + std::to_string(code) + ")"),
      "NATS"};
}

std::string stream_of(const std::string& subject) { return subject.substr(0, subject.find('.')); }

std::string data_of(const natsMsg* message) {
  const int size = natsMsg_GetDataLength(message);
  return size == 0 ? std::string{} : std::string(natsMsg_GetData(message), size);
}

jsPubOptions expecting(std::optional<std::uint64_t> expected) {
  return {.MaxWait = request_timeout_ms,
          .ExpectLastSubjectSeq = expected.value_or(0),
          .ExpectNoMessage = expected == std::uint64_t{0}};
}

JetStream::Published published(natsStatus status, jsErrCode code, const jsPubAck* acknowledgement) {
  if (code == JSStreamWrongLastSequenceErr) return std::uint64_t{0};
  CAROM_TRY(checked(status, code));
  return acknowledgement->Sequence;
}

// The C client calls back from threads that outlive a connection, so what they touch belongs to none.
class Awaited {
 public:
  using Handler = std::function<void(JetStream::Published)>;

  static void add(const natsMsg* message, const void* owner, Handler handler) {
    const std::scoped_lock lock(instance().mutex_);
    instance().entries_[message] = {owner, std::move(handler)};
  }

  static void forget(const natsMsg* message) {
    const std::scoped_lock lock(instance().mutex_);
    instance().entries_.erase(message);
  }

  // No handler of this owner runs afterwards.
  static void forget_owner(const void* owner) {
    const std::scoped_lock lock(instance().calling_, instance().mutex_);
    std::erase_if(instance().entries_, [owner](const auto& entry) { return entry.second.owner == owner; });
  }

  static void on_answer(jsCtx* /*context*/, natsMsg* message, jsPubAck* done, jsPubAckErr* failure,
                        void* /*closure*/) {
    const std::scoped_lock calling(instance().calling_);
    std::unique_lock lock(instance().mutex_);
    const auto entry = instance().entries_.extract(message);
    lock.unlock();
    if (entry) {
      entry.mapped().handler(failure != nullptr ? published(failure->Err, failure->ErrCode, nullptr)
                                                : published(NATS_OK, {}, done));
    }
    natsMsg_Destroy(message);
  }

 private:
  struct Entry {
    const void* owner = nullptr;
    Handler handler;
  };

  static Awaited& instance() {
    static auto* const awaited = new Awaited;
    return *awaited;
  }

  std::mutex calling_;
  std::mutex mutex_;
  std::map<const natsMsg*, Entry> entries_;
};

struct NatsInbox {
  Owned<natsInbox, natsInbox_Destroy> subject;
  Owned<natsSubscription, natsSubscription_Destroy> subscription;
};

}  // namespace

struct JetStream::State {
  // It is a reader's own, and NATS removes it once it is left alone.
  [[nodiscard]] Result<std::string> add_consumer(const std::string& subject, std::uint64_t first) const {
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.DeliverPolicy = js_DeliverByStartSequence;
    config.OptStartSeq = std::max<std::uint64_t>(first, 1);
    config.FilterSubject = subject.c_str();
    config.AckPolicy = js_AckNone;
    config.InactiveThreshold = 3 * nanoseconds_per_second;
    config.Replicas = 1;
    config.MemoryStorage = true;
    // NATS may place it on a server that has died, which only silence shows.
    for (jsOptions options{.Wait = 300};; options.Wait += 300) {
      Owned<jsConsumerInfo, jsConsumerInfo_Destroy> info;
      jsErrCode code{};
      const natsStatus status =
          js_AddConsumer(info.out(), context, stream_of(subject).c_str(), &config, &options, &code);
      if (status == NATS_OK) return std::string(info->Name);
      if (status != NATS_TIMEOUT || options.Wait > request_timeout_ms) return checked(status, code).error();
    }
  }

  // Inboxes are reused, never dropped: before version 3.6.1, the C client can crash on a message that arrives
  // while its subscription is being destroyed.
  Result<std::shared_ptr<NatsInbox>> borrow_inbox() {
    const std::scoped_lock lock(inboxes_mutex);
    for (const std::shared_ptr<NatsInbox>& inbox : inboxes) {
      if (inbox.use_count() == 1) return inbox;
    }
    const auto inbox = std::make_shared<NatsInbox>();
    CAROM_TRY(checked(natsInbox_Create(inbox->subject.out())));
    CAROM_TRY(checked(natsConnection_SubscribeSync(inbox->subscription.out(), connection, inbox->subject)));
    natsSubscription_SetPendingLimits(inbox->subscription, -1, -1);  // A batch bounds them.
    return inboxes.emplace_back(inbox);
  }

  int replicas = 1;
  Owned<natsConnection, natsConnection_Destroy> connection;
  Owned<jsCtx, jsCtx_Destroy> context;
  std::mutex inboxes_mutex;
  std::vector<std::shared_ptr<NatsInbox>> inboxes;
};

JetStream::JetStream() : state_(std::make_unique<State>()) {}

JetStream::~JetStream() {
  Awaited::forget_owner(this);
  natsConnection_Close(state_->connection);
}

Result<std::unique_ptr<JetStream>> JetStream::connect(const NatsOptions& options) {
  Owned<natsOptions, natsOptions_Destroy> settings;
  CAROM_TRY(checked(natsOptions_Create(settings.out())));
  std::vector<const char*> urls;
  urls.reserve(options.urls.size());
  for (const std::string& url : options.urls) urls.push_back(url.c_str());
  CAROM_TRY(checked(natsOptions_SetServers(settings, urls.data(), static_cast<int>(urls.size()))));
  natsOptions_SetMaxReconnect(settings, -1);
  natsOptions_SetReconnectWait(settings, 100);
  natsOptions_SetPingInterval(settings, 1000);
  if (!options.credentials_file.empty()) {
    CAROM_TRY(checked(
        natsOptions_SetUserCredentialsFromFiles(settings, options.credentials_file.c_str(), nullptr)));
  }
  if (!options.authorities_file.empty()) {
    CAROM_TRY(checked(natsOptions_SetSecure(settings, true)));
    CAROM_TRY(checked(natsOptions_LoadCATrustedCertificates(settings, options.authorities_file.c_str())));
  }

  std::unique_ptr<JetStream> jet(new JetStream);
  State& state = *jet->state_;
  state.replicas = static_cast<int>(options.replicas);
  CAROM_TRY(checked(natsConnection_Connect(state.connection.out(), settings)));
  jsOptions defaults{.Wait = request_timeout_ms, .PublishAsync = {.AckHandler = Awaited::on_answer}};
  CAROM_TRY(checked(natsConnection_JetStream(state.context.out(), state.connection, &defaults)));
  return jet;
}

Result<> JetStream::ensure_stream(const StreamDef& stream) {
  const std::string pattern = stream.name + ".>";
  const char* subjects = pattern.c_str();
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = stream.name.c_str();
  config.Subjects = &subjects;
  config.SubjectsLen = 1;
  config.Replicas = state_->replicas;
  config.MaxMsgsPerSubject = stream.last_only ? 1 : -1;
  config.MaxAge = stream.age_max.count() * nanoseconds_per_second;

  // A cluster that has just started takes some seconds to elect its leaders.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    jsErrCode code{};
    natsStatus status =
        js_GetStreamInfo(OwnedStreamInfo().out(), state_->context, config.Name, nullptr, &code);
    if (status == NATS_NOT_FOUND) status = js_AddStream(nullptr, state_->context, &config, nullptr, &code);
    if (code == JSStreamReplicasNotSupportedErr) {
      config.Replicas = state_->replicas = 1;
    } else if (status == NATS_OK) {
      return {};
    } else if (std::chrono::steady_clock::now() > deadline) {
      return Error{checked(status, code).error().message + "; is JetStream enabled, and has it a leader?",
                   "NATS"};
    }
  }
}

Result<std::uint64_t> JetStream::stream_bytes(const std::string& stream) {
  OwnedStreamInfo info;
  jsErrCode code{};
  const natsStatus status = js_GetStreamInfo(info.out(), state_->context, stream.c_str(), nullptr, &code);
  CAROM_TRY(checked(status, code));
  return info->State.Bytes;
}

Result<std::vector<std::string>> JetStream::subjects(const std::string& pattern) {
  jsOptions options{.Stream = {.Info = {.SubjectsFilter = pattern.c_str()}}};
  OwnedStreamInfo info;
  jsErrCode code{};
  const natsStatus status =
      js_GetStreamInfo(info.out(), state_->context, stream_of(pattern).c_str(), &options, &code);
  CAROM_TRY(checked(status, code));
  std::vector<std::string> found;
  if (const jsStreamStateSubjects* listed = info->State.Subjects) {
    for (const jsStreamStateSubject& entry : std::span(listed->List, listed->Count))
      found.emplace_back(entry.Subject);
  }
  return found;
}

JetStream::Published JetStream::publish(const std::string& subject, std::string_view data,
                                        std::optional<std::uint64_t> expected) {
  Owned<jsPubAck, jsPubAck_Destroy> acknowledgement;
  jsPubOptions options = expecting(expected);
  jsErrCode code{};
  const natsStatus status = js_Publish(acknowledgement.out(), state_->context, subject.c_str(), data.data(),
                                       static_cast<int>(data.size()), &options, &code);
  return published(status, code, acknowledgement);
}

Result<> JetStream::publish_async(const std::string& subject, std::string_view data, std::uint64_t expected,
                                  std::function<void(Published)> then) {
  OwnedMessage message;  // The client takes it over if the call succeeds.
  CAROM_TRY(checked(
      natsMsg_Create(message.out(), subject.c_str(), nullptr, data.data(), static_cast<int>(data.size()))));
  Awaited::add(message, this, std::move(then));
  jsPubOptions options = expecting(expected);
  const natsStatus status = js_PublishMsgAsync(state_->context, message.out(), &options);
  if (status != NATS_OK) Awaited::forget(message);
  return checked(status);
}

Result<JetStream::Message> JetStream::last(const std::string& subject) {
  OwnedMessage message;
  jsErrCode code{};
  const natsStatus status = js_GetLastMsg(message.out(), state_->context, stream_of(subject).c_str(),
                                          subject.c_str(), nullptr, &code);
  if (code == JSNoMessageFoundErr) return Message{};
  CAROM_TRY(checked(status, code));
  return Message{natsMsg_GetSequence(message), data_of(message)};
}

Result<> JetStream::read(const std::string& subject, std::uint64_t first,
                         const std::function<bool(const Message&)>& visit) {
  const std::string stream = stream_of(subject);
  const Result<std::string> consumer = state_->add_consumer(subject, first);
  CAROM_TRY(consumer);
  const Result<std::shared_ptr<NatsInbox>> inbox = state_->borrow_inbox();
  CAROM_TRY(inbox);
  const std::string next = "$JS.API.CONSUMER.MSG.NEXT." + stream + "." + *consumer;
  std::uint64_t asked = 0;
  for (std::uint64_t received = 0;;) {
    if (received == asked) {
      const std::uint64_t batch = std::clamp<std::uint64_t>(8 * asked, 2, 2048);
      CAROM_TRY(checked(natsConnection_PublishRequestString(
          state_->connection, next.c_str(), (*inbox)->subject, std::to_string(batch).c_str())));
      asked += batch;
    }
    OwnedMessage message;
    Owned<jsMsgMetaData, jsMsgMetaData_Destroy> details;
    CAROM_TRY(checked(natsSubscription_NextMsg(message.out(), (*inbox)->subscription, request_timeout_ms)));
    // An earlier read may have left some behind.
    if (natsMsg_GetMetaData(details.out(), message) != NATS_OK || details->Consumer != *consumer) continue;
    if (details->Sequence.Consumer != ++received) return Error{"a message was lost on the way", "NATS"};
    if (!visit({details->Sequence.Stream, data_of(message)})) return {};
  }
}

Result<> JetStream::purge(const std::string& pattern, std::uint64_t through) {
  jsOptions options{
      .Stream = {.Purge = {.Subject = pattern.c_str(), .Sequence = through == 0 ? 0 : through + 1}}};
  jsErrCode code{};
  const natsStatus status = js_PurgeStream(state_->context, stream_of(pattern).c_str(), &options, &code);
  return checked(status, code);
}

}  // namespace carom::service
