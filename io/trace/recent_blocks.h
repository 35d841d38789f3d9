#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace afield {

// The last blocks that any of a file's cursors read and checked. A replay has two cursors, for
// inputs and for outputs, at most a block apart, which would otherwise decompress everything twice.
class RecentBlocks {
 public:
  // Null if the block is not among them.
  std::shared_ptr<const std::string> Find(size_t block) const;
  // Passes over a block so large that a copy of it would matter.
  void Keep(size_t block, std::string_view records);

 private:
  struct Entry {
    size_t block = 0;
    std::shared_ptr<const std::string> records;
  };

  mutable std::mutex mutex_;
  std::array<Entry, 2> entries_;  // The newest first.
};

}  // namespace afield
