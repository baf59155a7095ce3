// What is known of a replay from the frames read so far.
#pragma once

#include "format/messages.hpp"

namespace carom {

struct Replay::Parts {
  FrameSource source;
  std::optional<ReplayHeader> header;
  std::vector<KeyframePlace> keyframes;
  std::uint64_t last_tick = 0;
  std::uint64_t intact_bytes = 0;
  std::string result;
  bool finished = false;
  bool from_index = false;  // Whether frames were passed over unread.
  std::optional<Error> damage;

  // Reads on, to the end of the bytes or to damage. Fails on what this release cannot read.
  Result<> advance(bool trust_index);

 private:
  Result<> take(const Frame& frame);
  Result<> take_end(const Frame& frame);
  bool take_index();
};

}  // namespace carom
