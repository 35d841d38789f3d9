#include "io/trace/recent_blocks.h"

#include <utility>

namespace afield {

std::shared_ptr<const std::string> RecentBlocks::Find(size_t block) const {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.block == block) return entry.records;
  }
  return nullptr;
}

void RecentBlocks::Keep(size_t block, std::string_view records) {
  constexpr size_t kMostBytes = 2 << 20;
  if (records.size() > kMostBytes) return;
  Entry newest{block, std::make_shared<const std::string>(records)};
  const std::lock_guard lock(mutex_);
  entries_[1] = std::exchange(entries_[0], std::move(newest));
}

}  // namespace afield
