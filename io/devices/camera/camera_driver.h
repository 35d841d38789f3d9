#pragma once

#include <memory>
#include <optional>

#include "io/devices/camera/camera_settings.h"
#include "io/devices/camera/capture.h"
#include "io/devices/camera/frame_shelf.h"
#include "io/devices/camera/tag_detector.h"
#include "io/devices/device_driver.h"

namespace afield {

// A camera, a pipe or a video file, read through ffmpeg. The tags in its frames become sightings,
// and the frames themselves are left on a shelf.
class CameraDriver final : public DeviceDriver {
 public:
  static absl::StatusOr<std::unique_ptr<DeviceDriver>> Make(DevicePlan& plan);
  explicit CameraDriver(CameraSettings settings) : settings_(std::move(settings)) {}

  absl::Status Serve(DeviceLink& link) override;

  // Any thread may use these two.
  const CameraSettings& settings() const { return settings_; }
  FrameShelf& shelf() { return shelf_; }

 private:
  absl::Status Watch(Capture& capture, Capture::Origin origin, DeviceLink& link);
  void Search(const Picture& frame, int shrink, Time read, DeviceLink& link);

  const CameraSettings settings_;
  FrameShelf shelf_;
  std::optional<TagDetector> detector_;
  bool has_frames_ = false;  // In this call of Serve.
};

}  // namespace afield
