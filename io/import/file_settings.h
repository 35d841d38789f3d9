// How one file is to be read: the options, laid over its entry in the rig, laid over the rig's "*".
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/role.h"
#include "afield/time.h"
#include "afield/value.h"
#include "io/import/import.h"

namespace afield {

// A device or topic, and the role that it is given. No role leaves the choice to the importer.
struct RoleChoice {
  std::string name;
  std::optional<Role> role{};
  bool left_out = false;
};

struct FileSettings {
  std::string name{};  // Of the file, in the rig.
  std::optional<Role> role{};
  std::string units{};
  double scale = 1;
  std::string axes{};
  std::string body_axes{};
  std::string format{};
  std::string timescale{};
  Duration time_offset{};
  std::vector<RoleChoice> topics{};
  std::vector<RoleChoice> map{};
  std::vector<std::string> columns{};
  std::string time_unit{};
  std::string quat_order{};
  std::string profile{};
  std::string euler{};
  std::string angle_unit{};
  std::string epoch{};
  std::string dates{};
  std::optional<Vec3> up{};
  bool is_placed = false;  // It has an origin, a mount or an up, so its own axes may be anything.
  std::optional<double> rate_hz{};
};

// The options that hold for every file alike, as an entry of the rig. Refuses a value by the name
// of its option.
absl::StatusOr<Value> EntryOfOptions(const ImportOptions& options);

// Only what concerns the importer is checked: the core checks the rest. `name` is for messages.
absl::StatusOr<FileSettings> ReadFileSettings(const Value& entry, std::string_view name,
                                              const ImportOptions& options);

}  // namespace afield
