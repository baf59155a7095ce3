#include "sessions/session.hpp"

namespace carom::viewer {

Frame Session::answer(const Request& request) {
  Frame frame;
  Result<> outcome;
  for (const Gesture& gesture : request.gestures) {
    if (Result<> performed = perform(gesture, request, frame); !performed) outcome = std::move(performed);
  }
  if (Result<> played = play(request.seconds); !played) outcome = std::move(played);
  if (!outcome) frame.json().field("error", outcome.error().text());
  if (!std::exchange(introduced_, true)) introduce(frame);
  show(request, frame);
  return frame;
}

}  // namespace carom::viewer
