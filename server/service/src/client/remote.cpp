#include "carom/service/remote.hpp"

#include <charconv>
#include <fstream>
#include <sstream>
#include <thread>

#include "carom/files.hpp"
#include "client/dialer.hpp"
#include "digest.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using service::Dialer;

Result<> pause_to_retry(Dialer& dialer, const net::Response& failure) {
  const Result<net::Clock::duration> pause = dialer.failed(failure);
  CAROM_TRY(pause);
  std::this_thread::sleep_for(*pause);
  return {};
}

Result<std::string> ask(const Remote& remote, const std::string& method, const net::Target& target,
                        const std::string& body = {}) {
  Result<Dialer> dialer = Dialer::create(remote);
  CAROM_TRY(dialer);
  for (;;) {
    net::Response answer = net::fetch(method, dialer->call(target), body);
    if (answer.status / 100 == 2) return std::move(answer.body);
    CAROM_TRY(pause_to_retry(*dialer, answer));
  }
}

template <class T>
Result<T> parsed(const Result<std::string>& answer, Result<T> (*parse)(std::string_view)) {
  return answer ? parse(*answer) : answer.error();
}

// An empty name would leave the path of the list of rooms.
Result<std::string> ask_room(const Remote& remote, const std::string& method, const std::string& room,
                             const std::string& body = {}) {
  if (const Result<> valid = validate_name(room); !valid) return valid.error().within("the room's name");
  return ask(remote, method, {{"rooms", room}}, body);
}

// The bytes of a download so far. The file exists only once there are any.
class PartFile {
 public:
  explicit PartFile(const fs::path& path) : path_(path.string() + ".part") {
    std::ifstream earlier(path_, std::ios::binary);
    for (std::string block(1 << 16, 0); earlier.read(block.data(), std::ssize(block)).gcount() > 0;) {
      count(std::string_view(block).substr(0, earlier.gcount()));
    }
  }

  Result<> append(std::string_view bytes) {
    std::ofstream file(path_, std::ios::binary | (size_ == 0 ? std::ios::trunc : std::ios::app));
    if (!(file << bytes).flush()) return failure("write");
    count(bytes);
    return {};
  }

  void start_again() { size_ = 0, digest_ = {}; }

  // Through OutputFile, which flushes, and copes with links and devices.
  Result<> become(const fs::path& path) {
    Result<OutputFile> output = OutputFile::create(path);
    CAROM_TRY(output);
    std::ifstream file(path_, std::ios::binary);
    for (std::string block(1 << 16, 0); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
      CAROM_TRY(output->write(std::string_view(block).substr(0, file.gcount())));
    }
    if (!file.eof()) return failure("read");
    CAROM_TRY(output->commit());
    std::error_code ignored;
    fs::remove(path_, ignored);
    return {};
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::string sha256() const { return digest_.hex(); }

 private:
  void count(std::string_view bytes) { size_ += bytes.size(), digest_.add(bytes); }

  [[nodiscard]] Error failure(const std::string& action) const {
    return {"cannot " + action + ": " + std::generic_category().message(errno), path_};
  }

  std::string path_;
  std::uint64_t size_ = 0;
  service::Sha256 digest_;
};

}  // namespace

Result<MatchInfo> create_room(const Remote& remote, const std::string& room, const RoomSpec& spec) {
  return parsed(ask_room(remote, "PUT", room, to_json(spec)), parse_match_info);
}

Result<> end_room(const Remote& remote, const std::string& room) {
  CAROM_TRY(ask_room(remote, "DELETE", room));
  return {};
}

Result<std::vector<MatchInfo>> list_rooms(const Remote& remote) {
  return parsed(ask(remote, "GET", {{"rooms"}}), parse_match_list);
}

Result<std::vector<MatchInfo>> list_matches(const Remote& remote, const MatchQuery& query) {
  const net::Target target{{"matches"},
                           {{"room", query.room},
                            {"player", query.player},
                            {"date", query.date},
                            {"before", query.before},
                            {"limit", std::to_string(query.limit)}}};
  return parsed(ask(remote, "GET", target), parse_match_list);
}

Result<MatchInfo> latest_match(const Remote& remote, const std::string& room) {
  return parsed(ask_room(remote, "GET", room), parse_match_info);
}

Result<MatchInfo> find_match(const Remote& remote, const std::string& id) {
  if (id.empty()) return Error{"the match's id is empty"};
  return parsed(ask(remote, "GET", {{"matches", id}}), parse_match_info);
}

Result<Metrics> read_metrics(const Remote& remote) {
  const Result<std::string> text = ask(remote, "GET", {{"metrics"}});
  CAROM_TRY(text);
  Metrics metrics;
  std::istringstream lines(*text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t space = line.rfind(' ');
    if (line.starts_with('#') || space == std::string::npos) continue;
    std::from_chars(&line[space + 1], line.data() + line.size(), metrics[line.substr(0, space)]);
  }
  return metrics;
}

Result<> pull_replay(const Remote& remote, const std::string& match, const fs::path& path,
                     const PullOptions& options) {
  Result<Dialer> dialer = Dialer::create(remote);
  CAROM_TRY(dialer);
  PartFile part(path);
  for (;;) {
    const net::Target target{{"matches", match, "replay"},
                             {{"from", std::to_string(options.from_tick)},
                              {"follow", options.follow ? "true" : "false"},
                              {"offset", std::to_string(part.size())},
                              {"sha256", part.sha256()}}};
    Result<> written;
    const net::Response answer = net::fetch("GET", dialer->call(target), {}, [&](std::string_view piece) {
      dialer->succeeded();
      written = part.append(piece);
      if (options.on_progress) options.on_progress(part.size());
      return static_cast<bool>(written);
    });
    CAROM_TRY(written);
    if (answer.status == 200) return part.become(path);
    if (answer.status == 412 && part.size() != 0) {
      part.start_again();
    } else {
      CAROM_TRY(pause_to_retry(*dialer, answer));
    }
  }
}

}  // namespace carom
