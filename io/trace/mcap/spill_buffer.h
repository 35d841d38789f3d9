#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace afield {

// Bytes that grow for as long as a file is written, and are read once at its end. All but the last
// few wait in a file with no name, so memory stays flat. Where no such file can be written, they
// stay in memory.
class SpillBuffer {
 public:
  static constexpr size_t kMostInMemory = 32 << 10;

  // The file is put beside `neighbour` if it can be, since /tmp may be memory too.
  explicit SpillBuffer(std::string neighbour) : neighbour_(std::move(neighbour)) {}

  void Append(std::string_view bytes);
  uint64_t size() const { return spilled_bytes_ + rest_.size(); }
  size_t bytes_in_memory() const { return rest_.size(); }
  // Hands over all of them, in order and in pieces.
  absl::Status Read(const std::function<absl::Status(std::string_view)>& take) const;

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string neighbour_;
  std::unique_ptr<std::FILE, CloseFile> file_;
  bool can_spill_ = true;
  uint64_t spilled_bytes_ = 0;
  std::string rest_;
};

}  // namespace afield
