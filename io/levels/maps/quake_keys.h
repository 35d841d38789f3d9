#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "afield/math.h"
#include "io/levels/maps/quake_map.h"
#include "io/levels/maps/remarks.h"

namespace afield {

// Reads an entity's keys and spawn flags, and remembers which, so that the rest can be reported.
class QuakeKeys {
 public:
  QuakeKeys(const QuakeEntity& entity, std::string_view path) : entity_(entity), path_(path) {}

  const QuakeEntity& entity() const { return entity_; }
  const std::string& classname() const { return entity_.classname; }
  std::string place() const;

  // Empty if it is missing.
  std::string Text(std::string_view key);
  // In Quake, zero also selects the default.
  double Number(std::string_view key, double fallback = 0);
  Vec3 Vector(std::string_view key);
  bool Flag(uint32_t bit);
  // From `angle` or `angles`, in (-180, 180].
  double YawDeg();
  // The same as a unit vector, where angles of -1 and -2 mean up and down.
  Vec3 Direction();

  void ListUnread(Remarks& unsupported);
  // The first value that was not the number or vector asked for.
  const absl::Status& status() const { return status_; }

 private:
  std::vector<double> Numbers(std::string_view key, size_t count);

  const QuakeEntity& entity_;
  std::string_view path_;
  std::set<std::string, std::less<>> read_keys_;
  uint32_t read_flags_ = 0;
  absl::Status status_;
};

}  // namespace afield
