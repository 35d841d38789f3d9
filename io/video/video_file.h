// Reads a video or picture through ffmpeg, to be shown behind a game.
#pragma once

#include <memory>
#include <string>

#include "afield/time.h"
#include "io/base/warn.h"
#include "io/trace/picture.h"
#include "io/video/ffmpeg_process.h"

namespace afield {

// The frames of a video or a still picture, by time. Going forward a little at a time is quickest.
class VideoFile {
 public:
  // Refuses a file in which ffmpeg finds no picture.
  static absl::StatusOr<VideoFile> Open(const std::string& path, Warn warn);

  PictureSize size() const { return frame_.size; }
  // Before the start it is the first frame. After the end it is the last, with one warning.
  const Picture& At(Duration time);

 private:
  VideoFile(std::string path, Warn warn) : path_(std::move(path)), warn_(std::move(warn)) {}
  absl::Status Start(const std::string& seek_option, double seconds);
  bool ReadFrame();
  void Seek(int64_t index);

  std::string path_;
  Warn warn_;
  std::unique_ptr<FfmpegProcess> ffmpeg_;
  Picture frame_;
  int64_t index_ = 0;  // Of that frame.
  bool ended_ = false;
  bool still_ = false;
  bool warned_ = false;
};

}  // namespace afield
