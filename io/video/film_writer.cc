#include "io/video/film_writer.h"

#include <cerrno>
#include <cstring>

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {

absl::Status FilmWriter::AddSound(std::span<const float> samples) {
  if (!sound_) sound_.reset(std::tmpfile());
  if (!sound_ ||
      std::fwrite(samples.data(), sizeof(float), samples.size(), sound_.get()) < samples.size() ||
      std::fflush(sound_.get()) != 0) {
    return absl::UnavailableError(
        Cat("cannot keep the sound in /tmp: ", std::strerror(errno), ". Make room there."));
  }
  return absl::OkStatus();
}

absl::Status FilmWriter::Start(PictureSize size) {
  std::vector<std::string> arguments;
  const auto add = [&arguments](std::initializer_list<std::string> words) {
    arguments.insert(arguments.end(), words);
  };
  add({"-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", Cat(size.width, "x", size.height),
       "-framerate", Cat(frames_per_second_), "-i", "pipe:0"});
  if (sound_) {
    // ffmpeg inherits the nameless file.
    add({"-f", "f32le", "-ar", Cat(sound_rate_hz_), "-ac", "2", "-i",
         Cat("file:/dev/fd/", fileno(sound_.get()))});
  }
  add({"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-preset", "veryfast",
       "-movflags", "+faststart", "-f", "mp4", "-y", FfmpegProcess::kEncoderOutput});
  AFIELD_ASSIGN_OR_RETURN(ffmpeg_,
                          FfmpegProcess::Start(arguments, FfmpegProcess::Direction::kEncode));
  return absl::OkStatus();
}

absl::Status FilmWriter::AddFrame(const Picture& frame) {
  if (!ffmpeg_) AFIELD_RETURN_IF_ERROR(Start(frame.size));
  return ffmpeg_->Write(frame.rgb);
}

absl::Status FilmWriter::Finish(OutputFile& file) {
  AFIELD_RETURN_IF_ERROR(ffmpeg_->Finish());
  std::vector<uint8_t> piece(size_t{1} << 20);
  while (const size_t count = ffmpeg_->Read(piece)) {
    AFIELD_RETURN_IF_ERROR(file.Write({reinterpret_cast<const char*>(piece.data()), count}));
  }
  return absl::OkStatus();
}

}  // namespace afield
