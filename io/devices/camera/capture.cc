#include "io/devices/camera/capture.h"

#include <sys/eventfd.h>
#include <sys/socket.h>

#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/video/jpeg.h"

namespace afield {
namespace {

std::vector<std::string> CaptureArguments(const CameraSettings& settings, Capture::Origin origin) {
  std::vector<std::string> arguments;
  const auto add = [&arguments](std::initializer_list<std::string> words) {
    arguments.insert(arguments.end(), words);
  };
  const std::optional<PictureSize> size = settings.size;
  const std::optional<double> rate = settings.frames_per_second;
  const bool is_device = origin == Capture::Origin::kDevice;
  // Each further thread of a decoder or an encoder holds a frame back.
  if (origin != Capture::Origin::kFile) add({"-threads", "1", "-analyzeduration", "100000"});
  if (is_device) {
    add({"-f", "v4l2"});
    if (!settings.format.empty()) add({"-input_format", settings.format});
    if (size) add({"-video_size", Cat(size->width, "x", size->height)});
    if (rate) add({"-framerate", Cat(*rate)});
    // A device's name is not a URL, but ffmpeg would look for a protocol before a colon.
    add({"-i", settings.path.starts_with('/') ? settings.path : Cat("./", settings.path)});
  } else {
    if (origin == Capture::Origin::kFile) add({"-re", "-stream_loop", settings.loop ? "-1" : "0"});
    // A playlist must not lead ffmpeg on to the network.
    add({"-protocol_whitelist", "file", "-i", Cat("file:", settings.path)});
  }
  std::string filters = rate && !is_device ? Cat("fps=", *rate, ":eof_action=pass,") : "";
  filters += size && !is_device ? Cat("scale=", size->width, ":", size->height)
                                : Cat("scale='min(iw,", kMaxFrameSidePx, ")':'min(ih,",
                                      kMaxFrameSidePx, ")':force_original_aspect_ratio=decrease");
  add({"-an", "-vf", filters, "-fps_mode", "passthrough", "-threads", "1", "-f", "image2pipe",
       "-c:v", "ppm", "-pix_fmt", "rgb24", "-flush_packets", "1", "pipe:1"});
  return arguments;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Capture>> Capture::Start(const CameraSettings& settings,
                                                        Origin origin, FrameShelf& shelf) {
  AFIELD_ASSIGN_OR_RETURN(
      std::unique_ptr<FfmpegProcess> ffmpeg,
      FfmpegProcess::Start(CaptureArguments(settings, origin), FfmpegProcess::Direction::kDecode));
  std::unique_ptr<Capture> capture(new Capture(std::move(ffmpeg)));
  capture->thread_ =
      std::thread(&Capture::ReadFrames, capture.get(), std::cref(settings), std::ref(shelf));
  return capture;
}

Capture::Capture(std::unique_ptr<FfmpegProcess> ffmpeg)
    : ffmpeg_(std::move(ffmpeg)), wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Capture::~Capture() {
  if (!thread_.joinable()) return;
  shutdown(ffmpeg_->descriptor(), SHUT_RDWR);
  thread_.join();
}

void Capture::ReadFrames(const CameraSettings& settings, FrameShelf& shelf) {
  SystemClock clock;
  while (std::optional<Picture> picture = ffmpeg_->ReadPicture()) {
    const Time read = clock.Now();
    const auto frame = std::make_shared<const Picture>(*std::move(picture));
    shelf.Put(frame, settings.LensFor(frame->size));
    const std::lock_guard lock(mutex_);
    news_ = {frame, read};
    eventfd_write(wake_.get(), 1);
  }
  const std::lock_guard lock(mutex_);
  news_.ended = true;
  eventfd_write(wake_.get(), 1);
}

Capture::News Capture::Take() {
  const std::lock_guard lock(mutex_);
  eventfd_t count = 0;
  eventfd_read(wake_.get(), &count);
  return std::exchange(news_, {});
}

absl::Status Capture::Finish() {
  thread_.join();
  return ffmpeg_->Finish();
}

}  // namespace afield
