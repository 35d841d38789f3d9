#include "io/video/video_file.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"

namespace afield {
namespace {

// Whatever its own rate, a video is read at this one.
constexpr int64_t kFramesPerSecond = 30;
constexpr int64_t kFramesWorthASeek = 2 * kFramesPerSecond;

}  // namespace

absl::StatusOr<VideoFile> VideoFile::Open(const std::string& path, Warn warn) {
  AFIELD_RETURN_IF_ERROR(InputFile::Open(path).status());
  VideoFile video(path, std::move(warn));
  if (const absl::Status status = video.Start("", 0); !status.ok()) {
    return BadInput(path, ": cannot be played: ", status.message());
  }
  if (!video.ReadFrame()) {
    return BadInput(path, ": there is no video in it. Give a video or a picture. ",
                    video.ffmpeg_->Finish().message());
  }
  // A second frame tells a video from a still picture. Asking for the first then starts afresh.
  video.still_ = !video.ReadFrame();
  video.index_ = 1;
  return video;
}

absl::Status VideoFile::Start(const std::string& seek_option, double seconds) {
  // A playlist must not lead ffmpeg on to the network.
  std::vector<std::string> arguments{"-protocol_whitelist", "file"};
  if (!seek_option.empty()) {
    arguments.insert(arguments.end(), {seek_option, Cat(SaturatingCast(seconds * 1000), "ms")});
  }
  arguments.insert(arguments.end(),
                   {"-i", Cat("file:", path_), "-an", "-vf", Cat("fps=", kFramesPerSecond), "-f",
                    "image2pipe", "-c:v", "ppm", "-pix_fmt", "rgb24", "pipe:1"});
  AFIELD_ASSIGN_OR_RETURN(ffmpeg_,
                          FfmpegProcess::Start(arguments, FfmpegProcess::Direction::kDecode));
  return absl::OkStatus();
}

bool VideoFile::ReadFrame() {
  std::optional<Picture> next = ffmpeg_->ReadPicture();
  if (!next) return false;
  frame_ = *std::move(next);
  return true;
}

void VideoFile::Seek(int64_t index) {
  index_ = index;
  ended_ = !Start("-ss", static_cast<double>(index) / kFramesPerSecond).ok() || !ReadFrame();
  if (!ended_ || !Start("-sseof", -1).ok()) return;
  while (ReadFrame()) continue;
}

const Picture& VideoFile::At(Duration time) {
  if (still_) return frame_;
  const int64_t index =
      std::max<int64_t>(SaturatingCast(time.seconds() * kFramesPerSecond + 1e-3), 0);
  if (index < index_ || (!ended_ && index > index_ + kFramesWorthASeek)) Seek(index);
  for (; index_ < index && !ended_; ++index_) ended_ = !ReadFrame();
  if (ended_ && !warned_) {
    warned_ = true;
    warn_(Cat(path_, ": the video has ended by ", time.seconds(), " s, so its last frame stays."));
  }
  return frame_;
}

}  // namespace afield
