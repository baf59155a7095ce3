// Streams a replay or a desync bundle to one client, a piece at a time, as fast as that client takes it.
#pragma once

#include "carom/service/http.hpp"
#include "node/node.hpp"

namespace carom::service {

// Its calls may block.
class ByteSource {
 public:
  struct Piece {
    std::string bytes;  // Empty, without `last`, if there is nothing more yet.
    bool last = false;
  };

  virtual ~ByteSource() = default;
  virtual Result<Piece> next() = 0;
};

std::unique_ptr<ByteSource> file_source(Node& node, std::string key);
// Starts at a keyframe at or before the tick. A match that is still being played is followed to its end, or
// else given as far as it has got.
Result<std::unique_ptr<ByteSource>> replay_source(Node& node, const std::string& match,
                                                  std::uint64_t from_tick, bool follow);

// What a client has already. The download leaves that out if it is truly how the stream begins, and is
// refused with 412 otherwise. So no two different streams are ever joined.
struct Prefix {
  std::uint64_t size = 0;
  std::string sha256;
};

// Any thread may call it. `loop` is the exchange's, and `ticket` is held until the download ends.
void start_download(Node& node, net::Loop& loop, net::Exchange exchange, std::unique_ptr<ByteSource> source,
                    Prefix prefix, std::shared_ptr<void> ticket);

}  // namespace carom::service
