// One file of a ROS 2 bag, in either of its kinds of storage: MCAP or SQLite.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/ros/ros_decoder.h"

namespace afield {

inline constexpr std::string_view kSqliteMagic = "SQLite format 3";
// No message that afield reads comes near it.
inline constexpr int kLargestRosMessage = 1 << 20;

struct BagTopic {
  int64_t id = 0;
  std::string name;
  std::string type;
  bool is_cdr = false;
};

// Gives messages in order of log time.
class BagCursor {
 public:
  BagCursor() = default;
  BagCursor(const BagCursor&) = delete;
  BagCursor& operator=(const BagCursor&) = delete;
  virtual ~BagCursor() = default;

  // Nothing at the end. The message's data lasts until the next call.
  virtual std::optional<RosMessage> Next() = 0;
  // At the end: what could not be read, and why.
  virtual std::vector<std::string> Losses() const = 0;
};

class BagFile {
 public:
  BagFile() = default;
  BagFile(const BagFile&) = delete;
  BagFile& operator=(const BagFile&) = delete;
  virtual ~BagFile() = default;

  // The topics are among this file's, which must outlive the cursor.
  virtual std::unique_ptr<BagCursor> Read(const std::vector<const BagTopic*>& wanted) const = 0;

  std::vector<BagTopic> topics;
};

absl::StatusOr<std::unique_ptr<BagFile>> OpenMcapBag(const std::string& path);
// It writes nothing, beside the database or in it.
absl::StatusOr<std::unique_ptr<BagFile>> OpenSqliteBag(const std::string& path);

}  // namespace afield
