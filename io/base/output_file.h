#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "afield/output.h"
#include "io/base/spare_copy.h"

namespace afield {

// A file that appears whole or not at all: nothing is at the path until Commit, and a process that
// dies first leaves nothing behind. Writes are not buffered.
class OutputFile {
 public:
  // Without `force`, it replaces only an empty file, or one that it wrote as the same `kind` and
  // that nobody has edited since. The kind is a noun for messages, such as "a level"; a file of no
  // kind is never replaced. It never replaces one of `inputs`, under any name. A device or pipe,
  // such as /dev/null, is written directly.
  static absl::StatusOr<OutputFile> Create(const Output& output, std::string_view kind = {},
                                           std::span<const std::string> inputs = {});
  // For a recording, which must survive a crash. The path must be new. The file appears with its
  // first write, and a write that fails leaves none of its bytes. If it is deleted or replaced, it
  // goes on under another name: see SpareCopy.
  static absl::StatusOr<OutputFile> CreateInPlace(const std::string& path);
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&& other) noexcept;
  ~OutputFile();

  const std::string& path() const { return path_; }
  // Null unless it was created in place.
  std::shared_ptr<const SpareCopy> spare() const { return spare_; }
  absl::Status Write(std::string_view bytes);
  // Syncs the file and puts it in place, unless another has come there since Create.
  absl::Status Commit();

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  absl::Status Failure() const;

  std::string path_;
  std::string target_;     // The path with links followed. Empty if written in place.
  std::string temporary_;  // Empty while the file has no name.
  std::string kind_;
  uint64_t replaced_inode_ = 0;  // Zero if nothing was there.
  int descriptor_ = -1;
  std::shared_ptr<SpareCopy> spare_;
};

// The refusal to replace a file. `what` completes "PATH: ", as in "is a live recording".
absl::Status WouldBeLost(const std::string& path, std::string_view what);

}  // namespace afield
