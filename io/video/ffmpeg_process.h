// afield links no video codec. Films, video files and cameras all go through ffmpeg, by this class.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/child_process.h"
#include "io/trace/picture.h"

namespace afield {

// The ffmpeg program, started without a shell. Destroying this ends it.
class FfmpegProcess {
 public:
  enum class Direction : uint8_t {
    kDecode,  // Its output, "pipe:1", is read while it runs.
    kEncode,  // Its input, "pipe:0", is written. Its output, kEncoderOutput, is read after Finish.
  };
  // A file that can be sought in, as MP4 needs, and that has no name.
  static constexpr const char* kEncoderOutput = "file:/dev/stdout";

  // `arguments` follow those that keep it quiet. NotFound, with the remedy, if there is no ffmpeg.
  // Put "file:" before a user's path, or ffmpeg may take it for a URL.
  static absl::StatusOr<std::unique_ptr<FfmpegProcess>> Start(
      const std::vector<std::string>& arguments, Direction direction);
  FfmpegProcess(const FfmpegProcess&) = delete;
  FfmpegProcess& operator=(const FfmpegProcess&) = delete;
  ~FfmpegProcess();

  // The socket to it, for poll(2) and for reading without blocking.
  int descriptor() const { return process_.socket(); }
  // Waits until `bytes` is full or the output ends, and returns how many were read.
  size_t Read(std::span<uint8_t> bytes);
  // The next of its pictures, which are to be in PPM. Nothing at the end.
  std::optional<Picture> ReadPicture();
  // If ffmpeg has stopped, the error has its last words.
  absl::Status Write(std::span<const uint8_t> bytes);
  // Closes the socket and waits. If ffmpeg failed, the error has its last words.
  absl::Status Finish();

 private:
  FfmpegProcess() = default;
  std::string LastWords() const;

  ChildProcess process_;
  std::FILE* encoded_ = nullptr;
  std::FILE* complaints_ = nullptr;
};

}  // namespace afield
