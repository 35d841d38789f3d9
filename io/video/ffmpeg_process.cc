#include "io/video/ffmpeg_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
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

// Returns zero, or an error number.
int Spawn(std::vector<std::string> words, int input, int output, int errors, pid_t& process) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  const int error = posix_spawnp(&process, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int AwaitExit(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  return status;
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
  // A socket, because writing to a broken pipe would raise a signal.
  std::array<int, 2> ends{};
  if (ffmpeg->complaints_ == nullptr || (encodes && ffmpeg->encoded_ == nullptr) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::UnavailableError(Cat("cannot start ffmpeg: ", std::strerror(errno), "."));
  }
  ffmpeg->socket_ = ends[0];
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-hide_banner", "-loglevel", "error"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  pid_t process = -1;
  const int error = Spawn(std::move(words), ends[1], encodes ? fileno(ffmpeg->encoded_) : ends[1],
                          fileno(ffmpeg->complaints_), process);
  close(ends[1]);
  if (error != 0) return CannotStart(error);
  ffmpeg->process_ = process;
  return ffmpeg;
}

FfmpegProcess::~FfmpegProcess() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    AwaitExit(process_);
  }
  if (socket_ >= 0) close(socket_);
  if (encoded_ != nullptr) std::fclose(encoded_);
  if (complaints_ != nullptr) std::fclose(complaints_);
}

size_t FfmpegProcess::Read(std::span<uint8_t> bytes) {
  const int from = encoded_ != nullptr ? fileno(encoded_) : socket_;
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
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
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
  if (process_ <= 0) return absl::OkStatus();
  close(std::exchange(socket_, -1));
  const int status = AwaitExit(std::exchange(process_, -1));
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return absl::OkStatus();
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
