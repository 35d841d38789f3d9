// One argument of an import, read through once: what is in it, and what is to be made of that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/warn.h"
#include "io/import/device_roles.h"
#include "io/import/import_format.h"
#include "io/import/track_survey.h"

namespace afield {

struct FileArgument {
  std::string path;
  std::optional<Role> role{};
  std::string name{};  // Its key in the rig, and that of its stream if it has no other.
};

struct PlannedTrack {
  InputPart part;
  TrackSurvey survey{};
};

struct PlannedStream {
  Role role() const { return device.role.value_or(Role{}); }

  std::string name;
  Device device{};
  Value entry{};  // What the rig and the options say of this stream, less the rig's "*".
  FileSettings settings{};
  // From an entry for this device alone. The offset is on top of the file's.
  Duration time_offset{};
  std::string timescale{};
  std::vector<PlannedTrack> tracks{};
};

struct FilePlan {
  bool IsOnGpsTime(const PlannedStream& stream) const;

  FileArgument argument;
  Value entry{};  // What the rig and the options say of the whole file, less the rig's "*".
  FileSettings settings{};
  OpenedInput input{};
  Timescale timescale = Timescale::kUnstated;  // As the file states it.
  int64_t skipped = 0;
  std::vector<PlannedStream> streams{};  // Each has a role and readings.
  std::vector<Channel> channels{};       // Of every device, left out or not.
};

// `entry` has those of the options that are for this file, as EntryOfOptions gives them.
absl::StatusOr<FilePlan> PlanFile(const FileArgument& argument, const Value& rig,
                                  const Value& entry, const ImportOptions& options,
                                  const Warn& warn);

}  // namespace afield
