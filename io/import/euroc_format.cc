// EuRoC's ASL layout: tables whose names give their frames, in a folder for each sensor.
#include <unistd.h>

#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/words.h"
#include "io/import/import_format.h"

namespace afield {
namespace {

// The path of a sensor's table, from the sequence's folder or the mav0 in it. Empty if it has none.
std::string EurocTable(const std::string& folder, std::string_view sensor) {
  for (const char* between : {"/mav0/", "/"}) {
    std::string path = Cat(folder, between, sensor, "/data.csv");
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return {};
}

// Each path with its device: the best source of poses that there is, and the IMU.
std::vector<std::pair<std::string, std::string>> EurocTables(const Probe& probe) {
  if (!probe.is_folder) return {{probe.path, ""}};
  std::vector<std::pair<std::string, std::string>> tables;
  for (const char* sensor : {"state_groundtruth_estimate0", "mocap0", "vicon0", "leica0"}) {
    const std::string path = EurocTable(probe.path, sensor);
    if (!path.empty() && tables.empty()) tables.emplace_back(path, sensor);
  }
  if (const std::string path = EurocTable(probe.path, "imu0"); !path.empty()) {
    tables.emplace_back(path, "imu0");
  }
  return tables;
}

bool IsEuroc(const Probe& probe) {
  if (probe.is_folder) return !EurocTables(probe).empty();
  const std::string start = Lowered(std::string_view(probe.text).substr(0, 4096));
  return start.find("_rs_r_x") != std::string::npos || start.find("_rs_s_x") != std::string::npos;
}

absl::StatusOr<OpenedInput> OpenEuroc(const Probe& probe, const FileSettings& settings) {
  OpenedInput input{.format = "euroc", .description = "EuRoC recording", .is_z_up = true};
  TableOptions options = TableOptionsOf(settings);
  if (options.quat_order.empty()) options.quat_order = "wxyz";
  for (const auto& [path, device] : EurocTables(probe)) {
    AFIELD_ASSIGN_OR_RETURN(InputPart part, TablePart(path, options));
    part.device = device;
    input.parts.push_back(std::move(part));
  }
  if (input.parts.empty()) {
    return BadInput(probe.path,
                    ": it has no mav0/imu0/data.csv and no ground truth. Name the "
                    "folder that holds mav0.");
  }
  return input;
}

}  // namespace

constinit const ImportFormat kEurocFormat{"euroc", IsEuroc, OpenEuroc};

}  // namespace afield
