#pragma once

#include <memory>

#include "harness/live/live_recorder.h"
#include "harness/live/viewing/game_window.h"
#include "io/devices/devices.h"

namespace afield {

class CameraDriver;

// Takes the frames of the first camera among the devices, if there is one, to the window and the
// recording. The devices must outlive it.
class CameraFeed {
 public:
  CameraFeed(const Devices& devices, bool recorded);

  bool exists() const { return camera_ != nullptr; }
  // Unless the options choose a view of their own, the world is drawn as the camera's lens sees it.
  ViewOptions ThroughLens(ViewOptions view) const;

  void Show(GameWindow& window);
  // Before a tick, which the frames that have come since the last then go with.
  void Record(LiveRecorder& recorder) const;

 private:
  CameraDriver* camera_ = nullptr;
  std::shared_ptr<const Picture> shown_;
};

}  // namespace afield
