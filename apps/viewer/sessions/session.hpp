// What the page is showing: a scene, replays, or a match.
#pragma once

#include <utility>

#include "frame.hpp"
#include "request.hpp"

namespace carom::viewer {

class Session {
 public:
  virtual ~Session() = default;

  void begin_page() { end_page(), reintroduce(); }
  virtual void end_page() {}
  // An error is shown on the page, and the session goes on.
  Frame answer(const Request& request);

 protected:
  // Has the setup and the scenery sent again.
  void reintroduce() { introduced_ = false; }

 private:
  virtual Result<> perform(const Gesture& gesture, const Request& request, Frame& frame) = 0;
  virtual Result<> play(double seconds) = 0;
  virtual void introduce(Frame& frame) = 0;
  virtual void show(const Request& request, Frame& frame) = 0;

  bool introduced_ = false;
};

}  // namespace carom::viewer
