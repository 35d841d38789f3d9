// Turns recordings of any known format into one source of samples.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/format.h"
#include "afield/role.h"
#include "afield/source.h"
#include "afield/time.h"
#include "afield/value.h"
#include "io/base/warn.h"

namespace afield {

// The options of `afield import`, as they were typed. Empty text leaves a setting to the rig, and
// then to the file. OpenImport checks them all.
struct ImportOptions {
  std::vector<std::string> files;  // [ROLE=]FILE, where FILE may be a folder.
  std::string format{};            // One of ImportFormatNames().
  std::string units{};             // m, cm, mm or in.
  std::string axes{};              // As in a rig.
  std::string body_axes{};         // The same.
  std::string timescale{};         // utc or gps, for files that do not state theirs.
  std::optional<double> time_offset_s{};
  std::vector<std::string> topics{};  // [ROLE=]TOPIC, of a ROS bag.
  std::vector<std::string> map{};     // DEVICE=ROLE, as in "left=gun".
  std::string columns{};              // A header for a table that has none: "t_ms,x,y,z".
  std::string time_unit{};            // s, ms, us or ns.
  std::string quat_order{};           // xyzw or wxyz.
  std::string profile{};              // A producer's built-in name, or a file.
  std::string euler{};                // The order of three angles, such as zyx, or "vector".
  std::string angle_unit{};           // deg or rad.
  std::string epoch{};                // unix, gps, apple, dotnet, filetime or excel.
  std::string dates{};                // dmy or mdy.
  std::string up{};                   // "X,Y,Z", for poses in a tilted world.
  std::optional<double> rate_hz{};    // Spaces the samples evenly, whatever their times say.
  double max_gap_s = 600;

  // From the program and its game.
  std::vector<FileFormat> extra_formats{};
  std::vector<std::string> role_parts{};  // A device that is named for one of these feeds it.
};

struct ImportedStream {
  std::string name;  // Its key in the rig.
  Role role{};
  std::string kind{};  // "fix", "pose", "imu" and so on, joined by '+' if there are several.
  int64_t samples = 0;
};

struct ImportedFile {
  std::string path;
  std::string format{};   // As --format spells it.
  std::string summary{};  // What it was taken to be, in one line that does not repeat the path.
  std::vector<ImportedStream> streams{};
  int64_t skipped = 0;  // Rows, sentences or messages that could not be used.
};

struct Import {
  // Streams from the files in bounded memory. Its first sample is at time zero.
  std::unique_ptr<Source> source;
  Value rig{};  // The run's rig, with the options and what the files state stored in it.
  std::vector<ImportedFile> files{};
  std::vector<std::string> input_paths{};   // Every file that is read, none to be overwritten.
  Duration duration{};                      // From the first sample to the last.
  std::vector<std::string> idle_entries{};  // Keys of the rig that name nothing in these files.
};

// Reads every file through once, so that each refusal and warning comes before the run begins.
// `warn` is not kept.
absl::StatusOr<Import> OpenImport(const ImportOptions& options, const Value& rig, const Warn& warn);

std::vector<std::string> ImportFormatNames(std::span<const FileFormat> extra_formats = {});

}  // namespace afield
