#include "io/base/spare_copy.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "afield/text.h"

namespace afield {

SpareCopy::SpareCopy(std::string path) : first_path_(std::move(path)), path_(first_path_) {
  std::string name = first_path_ + ".XXXXXX";
  spare_ = mkostemp(name.data(), O_CLOEXEC);
  if (spare_ >= 0) unlink(name.c_str());
}

SpareCopy::~SpareCopy() { Drop(); }

bool SpareCopy::Drop() { return spare_ >= 0 && close(std::exchange(spare_, -1)) == 0; }

void SpareCopy::Append(std::string_view bytes) {
  size_ += std::ssize(bytes);
  if (spare_ >= 0 && write(spare_, bytes.data(), bytes.size()) != std::ssize(bytes)) Drop();
}

std::string SpareCopy::rescued_as() const {
  const std::lock_guard lock(mutex_);
  return path_ == first_path_ ? "" : path_;
}

bool SpareCopy::IsInPlace(int descriptor) const {
  struct stat ours {};
  struct stat there {};
  return fstat(descriptor, &ours) == 0 && stat(path_.c_str(), &there) == 0 &&
         there.st_dev == ours.st_dev && there.st_ino == ours.st_ino && there.st_size == size_;
}

int SpareCopy::CopyTo(const std::string& name, int source) const {
  const int copy = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (copy < 0) return -1;
  off_t done = 0;
  while (done < size_ && sendfile(copy, source, &done, static_cast<size_t>(size_ - done)) > 0) {
  }
  if (done == size_) return copy;
  close(copy);
  unlink(name.c_str());
  errno = EIO;
  return -1;
}

bool SpareCopy::Guard(int& descriptor) {
  namespace fs = std::filesystem;
  if (size_ == 0 || IsInPlace(descriptor)) return true;
  const fs::path first(first_path_);
  std::error_code error;
  // The folder may have gone too.
  for (const fs::path& folder :
       {first.parent_path(), fs::path("."), fs::temp_directory_path(error)}) {
    errno = EEXIST;
    for (int number = 1; errno == EEXIST; ++number) {
      const std::string name =
          folder / Cat(first.stem().string(), "-rescued", number > 1 ? Cat("-", number) : "",
                       first.extension().string());
      const int copy = CopyTo(name, spare_ >= 0 ? spare_ : descriptor);
      if (copy < 0) continue;
      close(std::exchange(descriptor, copy));
      const std::lock_guard lock(mutex_);
      path_ = name;
      return true;
    }
  }
  return false;
}

}  // namespace afield
