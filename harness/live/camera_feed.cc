#include "harness/live/camera_feed.h"

#include "io/devices/camera/camera_driver.h"
#include "io/trace/trace_writer.h"

namespace afield {

CameraFeed::CameraFeed(const Devices& devices, bool recorded) {
  for (DeviceDriver* driver : devices.drivers()) {
    if (!exists()) camera_ = dynamic_cast<CameraDriver*>(driver);
  }
  if (exists() && recorded) camera_->shelf().KeepForRecording();
}

ViewOptions CameraFeed::ThroughLens(ViewOptions view) const {
  const bool shown = exists() && (view.mode.empty() || view.mode == "video");
  if (!shown || !view.display.empty() || view.fov_deg) return view;
  const CameraSettings& settings = camera_->settings();
  if (settings.lens) {
    view.display = settings.display;
  } else {
    view.fov_deg = settings.fov_deg.value_or(CameraSettings::kUsualFovDeg);
    if (!view.size && view.stereo.empty()) view.size = settings.size;
  }
  return view;
}

void CameraFeed::Show(GameWindow& window) {
  if (!exists()) return;
  std::shared_ptr<const Picture> newest = camera_->shelf().newest();
  if (newest == shown_) return;
  shown_ = std::move(newest);
  window.ShowCamera(*shown_);
}

void CameraFeed::Record(LiveRecorder& recorder) const {
  if (!exists()) return;
  for (const FrameShelf::Recordable& frame : camera_->shelf().TakeRecordable()) {
    recorder.Attach(frame->jpeg.size(),
                    [frame](TraceWriter& writer) { return writer.WriteFrame(*frame); });
  }
}

}  // namespace afield
