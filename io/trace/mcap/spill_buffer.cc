#include "io/trace/mcap/spill_buffer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

std::FILE* OpenSpillFile(const std::string& neighbour) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(neighbour, error).parent_path();
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  return descriptor < 0 ? std::tmpfile() : fdopen(descriptor, "w+");
}

}  // namespace

void SpillBuffer::Append(std::string_view bytes) {
  rest_ += bytes;
  if (rest_.size() < kMostInMemory || !can_spill_) return;
  if (file_ == nullptr) file_.reset(OpenSpillFile(neighbour_));
  can_spill_ = file_ != nullptr && pwrite(fileno(file_.get()), rest_.data(), rest_.size(),
                                          static_cast<off_t>(spilled_bytes_)) == std::ssize(rest_);
  if (!can_spill_) return;
  spilled_bytes_ += rest_.size();
  rest_.clear();
}

absl::Status SpillBuffer::Read(const std::function<absl::Status(std::string_view)>& take) const {
  std::string piece;
  for (uint64_t done = 0; done < spilled_bytes_; done += piece.size()) {
    piece.resize(std::min<uint64_t>(spilled_bytes_ - done, kMostInMemory));
    if (pread(fileno(file_.get()), piece.data(), piece.size(), static_cast<off_t>(done)) !=
        std::ssize(piece)) {
      return absl::UnavailableError(Cat(
          neighbour_, ": its index cannot be read back from a temporary file. Check the disk."));
    }
    AFIELD_RETURN_IF_ERROR(take(piece));
  }
  return take(rest_);
}

}  // namespace afield
