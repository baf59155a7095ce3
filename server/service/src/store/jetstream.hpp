// The few JetStream calls that the cluster's store is made of, over the NATS C client.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/service/server.hpp"

namespace carom::service {

// A stream takes the subjects that begin with its name and a dot. Any thread may call these.
class JetStream {
 public:
  struct StreamDef {
    std::string name;
    bool last_only = false;             // Keeps one message per subject, like a key-value bucket.
    std::chrono::seconds age_max = {};  // Zero for no limit.
  };
  struct Message {
    std::uint64_t sequence = 0;  // Zero if there is none.
    std::string data;
  };
  // The new message's sequence, or zero if the subject's last was not the expected one.
  using Published = Result<std::uint64_t>;

  static Result<std::unique_ptr<JetStream>> connect(const NatsOptions& options);
  ~JetStream();

  Result<> ensure_stream(const StreamDef& stream);
  Result<std::uint64_t> stream_bytes(const std::string& stream);
  Result<std::vector<std::string>> subjects(const std::string& pattern);

  // An expected sequence of zero means that the subject has no message.
  Published publish(const std::string& subject, std::string_view data, std::optional<std::uint64_t> expected);
  // Unless it fails at once, `then` is called from another thread.
  Result<> publish_async(const std::string& subject, std::string_view data, std::uint64_t expected,
                         std::function<void(Published)> then);

  Result<Message> last(const std::string& subject);
  // Shows `visit` the subject's messages from the sequence `first` on, until it returns false. It must do so
  // by the last message.
  Result<> read(const std::string& subject, std::uint64_t first,
                const std::function<bool(const Message&)>& visit);
  // Removes the messages that match, up to a sequence or, given zero, all of them.
  Result<> purge(const std::string& pattern, std::uint64_t through = 0);

 private:
  struct State;
  JetStream();
  std::unique_ptr<State> state_;
};

}  // namespace carom::service
