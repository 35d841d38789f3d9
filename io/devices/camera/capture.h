#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>

#include "io/devices/camera/camera_settings.h"
#include "io/devices/camera/frame_shelf.h"
#include "io/devices/descriptor.h"
#include "io/video/ffmpeg_process.h"

namespace afield {

// One run of ffmpeg, and a thread that takes each of its frames at once. Frames that queued behind
// a slow search for tags would show the player the past.
class Capture {
 public:
  enum class Origin : uint8_t {
    kDevice,  // Video4Linux.
    kPipe,    // Another program writes a video to it, at its own pace.
    kFile,    // Paced in real time.
  };
  struct News {
    std::shared_ptr<const Picture> frame{};  // The newest, if it has not been taken before.
    Time read{};                             // When it came, by a SystemClock.
    bool ended = false;
  };

  // The settings and the shelf must outlive it.
  static absl::StatusOr<std::unique_ptr<Capture>> Start(const CameraSettings& settings,
                                                        Origin origin, FrameShelf& shelf);
  ~Capture();

  // Can be read while there is news.
  int descriptor() const { return wake_.get(); }
  News Take();
  // Once it has ended. If ffmpeg failed, the error has its last words.
  absl::Status Finish();

 private:
  explicit Capture(std::unique_ptr<FfmpegProcess> ffmpeg);
  void ReadFrames(const CameraSettings& settings, FrameShelf& shelf);

  const std::unique_ptr<FfmpegProcess> ffmpeg_;
  const Descriptor wake_;
  std::mutex mutex_;
  News news_;
  std::thread thread_;
};

}  // namespace afield
