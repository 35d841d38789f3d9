#include "harness/live/file_syncer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "afield/text.h"
#include "io/base/clock.h"

namespace afield {
namespace {

// A new file's name is in its folder, and would not outlast a power cut without this.
void SyncFolderOf(const std::string& path) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(path, error).parent_path();
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

void FileSyncer::Start(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  Request();
  thread_ = std::thread([this, path, descriptor] { Work(path, descriptor); });
}

void FileSyncer::Work(const std::string& path, int descriptor) {
  SyncFolderOf(path);
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return requested_ || stopping_; });
    if (!requested_) break;
    requested_ = false;
    busy_since_ = SystemClock().Now();
    lock.unlock();
    const int cause = fdatasync(descriptor) == 0 ? 0 : errno;
    lock.lock();
    busy_since_.reset();
    if (cause == 0 || cause == EINVAL) continue;
    status_.Update(absl::UnavailableError(
        Cat(path, ": cannot be written: ", std::generic_category().message(cause),
            ". Check the disk and its free space.")));
  }
  lock.unlock();
  close(descriptor);
}

void FileSyncer::Request() {
  const std::lock_guard lock(mutex_);
  requested_ = true;
  changed_.notify_one();
}

void FileSyncer::Stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
  }
  thread_.join();
}

Duration FileSyncer::delay() const {
  const std::lock_guard lock(mutex_);
  return busy_since_ ? SystemClock().Now() - *busy_since_ : Duration{};
}

absl::Status FileSyncer::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

}  // namespace afield
