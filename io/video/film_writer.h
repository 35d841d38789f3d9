// The output of `afield render`, when it is a film.
#pragma once

#include <cstdio>
#include <memory>
#include <span>

#include "io/base/output_file.h"
#include "io/trace/picture.h"
#include "io/video/ffmpeg_process.h"

namespace afield {

// Makes an MP4 file through ffmpeg: first all of its sound, and then its frames.
class FilmWriter {
 public:
  FilmWriter(double frames_per_second, int sound_rate_hz)
      : frames_per_second_(frames_per_second), sound_rate_hz_(sound_rate_hz) {}

  // Left and right in turn.
  absl::Status AddSound(std::span<const float> samples);
  // All of one size. An odd width or height gains a black line, which H.264 needs.
  absl::Status AddFrame(const Picture& frame);
  // After at least one frame. The caller commits the file.
  absl::Status Finish(OutputFile& file);

 private:
  absl::Status Start(PictureSize size);

  double frames_per_second_;
  int sound_rate_hz_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> sound_{nullptr, std::fclose};
  std::unique_ptr<FfmpegProcess> ffmpeg_;
};

}  // namespace afield
