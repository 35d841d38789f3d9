#include "io/video/ffmpeg_process.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

std::FILE* NamelessFile() {
  std::FILE* file = std::tmpfile();
  if (file != nullptr) fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  return file;
}

absl::Status CannotStart(int error) {
  if (error == ENOENT) {
    return absl::NotFoundError(
        "the ffmpeg program is not on the PATH. Install it, as with `apt-get install ffmpeg`.");
  }
  return absl::UnavailableError(Cat("cannot start ffmpeg: ", std::strerror(error), "."));
}

// Up to the next space or end of line, which is taken too.
std::string ReadWord(FfmpegProcess& ffmpeg) {
  std::string word;
  for (uint8_t byte = 0; ffmpeg.Read({&byte, 1}) == 1 && byte > ' ';)
    word += static_cast<char>(byte);
  return word;
}

}  // namespace

absl::StatusOr<std::unique_ptr<FfmpegProcess>> FfmpegProcess::Start(
    const std::vector<std::string>& arguments, Direction direction) {
  std::unique_ptr<FfmpegProcess> ffmpeg(new FfmpegProcess());
  const bool encodes = direction == Direction::kEncode;
  ffmpeg->complaints_ = NamelessFile();
  if (encodes) ffmpeg->encoded_ = NamelessFile();
  if (ffmpeg->complaints_ == nullptr || (encodes && ffmpeg->encoded_ == nullptr)) {
    return absl::UnavailableError(Cat("cannot start ffmpeg: ", std::strerror(errno), "."));
  }
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-hide_banner", "-loglevel", "error"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const auto output = encodes ? std::optional(fileno(ffmpeg->encoded_)) : std::nullopt;
  const int error = ffmpeg->process_.Spawn(std::move(words), output, fileno(ffmpeg->complaints_));
  if (error != 0) return CannotStart(error);
  return ffmpeg;
}

FfmpegProcess::~FfmpegProcess() {
  if (encoded_ != nullptr) std::fclose(encoded_);
  if (complaints_ != nullptr) std::fclose(complaints_);
}

size_t FfmpegProcess::Read(std::span<uint8_t> bytes) {
  const int from = encoded_ != nullptr ? fileno(encoded_) : descriptor();
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = read(from, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    done += static_cast<size_t>(count);
  }
  return done;
}

std::optional<Picture> FfmpegProcess::ReadPicture() {
  constexpr int kLargestSidePx = 16384;
  Picture picture;
  auto& [width, height] = picture.size;
  if (ReadWord(*this) != "P6" || !ParseInto(ReadWord(*this), width) ||
      !ParseInto(ReadWord(*this), height) || ReadWord(*this) != "255" ||
      std::min(width, height) < 1 || std::max(width, height) > kLargestSidePx) {
    return std::nullopt;
  }
  picture.rgb.resize(3 * picture.size.pixels());
  if (Read(picture.rgb) != picture.rgb.size()) return std::nullopt;
  return picture;
}

absl::Status FfmpegProcess::Write(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) {
      const absl::Status status = Finish();
      return status.ok() ? absl::UnavailableError("ffmpeg stopped reading.") : status;
    }
    bytes = bytes.subspan(static_cast<size_t>(count));
  }
  return absl::OkStatus();
}

absl::Status FfmpegProcess::Finish() {
  if (process_.pid() < 0 || process_.Wait() == 0) return absl::OkStatus();
  const std::string words = LastWords();
  return absl::UnavailableError(words.empty() ? "ffmpeg stopped." : Cat("ffmpeg says: ", words));
}

std::string FfmpegProcess::LastWords() const {
  constexpr off_t kMost = 1000;
  const int file = fileno(complaints_);
  std::string text(kMost, '\0');
  const off_t from = std::max<off_t>(lseek(file, 0, SEEK_END) - kMost, 0);
  text.resize(static_cast<size_t>(std::max<ssize_t>(pread(file, text.data(), kMost, from), 0)));
  absl::StripAsciiWhitespace(&text);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace afield
