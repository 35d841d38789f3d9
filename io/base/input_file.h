// Reading files that users name, with limits and with errors that give the path and a remedy.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"

namespace afield {

// A regular file that is read at any offset. Errors name the path and a remedy.
class InputFile {
 public:
  static absl::StatusOr<InputFile> Open(const std::string& path);
  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&& other) noexcept;
  ~InputFile();

  const std::string& path() const { return path_; }
  // When it was opened.
  uint64_t size() const { return size_; }
  // Fills `buffer`, or as much of it as the file has left, and returns the number of bytes.
  absl::StatusOr<size_t> Read(uint64_t offset, std::span<char> buffer) const;

 private:
  InputFile(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::string path_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

// For files that are not streamed. Refuses one of more than `max_bytes`.
absl::StatusOr<std::string> ReadWholeFile(const std::string& path, uint64_t max_bytes);

// Whether a link takes `path`, which seems to be in `folder` or below, to a file elsewhere.
bool LeadsOutOf(const std::string& folder, const std::string& path);

}  // namespace afield
