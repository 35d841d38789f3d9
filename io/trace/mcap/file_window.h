#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/base/input_file.h"

namespace afield {

// Looks at any part of a file, reading a little ahead. Bytes that the disk cannot give are treated
// as if the file ended there, so that one bad sector costs no more than any other damage.
class FileWindow {
 public:
  explicit FileWindow(const InputFile& file) : file_(&file) {}

  uint64_t file_size() const { return file_->size(); }
  // As many of the bytes as there are. They last until the next call.
  std::string_view At(uint64_t offset, uint64_t count);
  // Of the bytes from `begin` up to `end`, in bounded memory.
  uint32_t CrcOf(uint64_t begin, uint64_t end);

 private:
  const InputFile* file_;
  uint64_t offset_ = 0;
  std::string bytes_;
};

}  // namespace afield
