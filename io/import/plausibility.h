// Physics as the check on how a file was read: a quaternion has one length, an accelerometer
// averages gravity, a gyroscope agrees with it, a head is upright at a head's height, and nothing
// outruns a car. A reading that fails is refused with the options that would pass. Whatever an
// option, the rig or the file itself states is believed.
#pragma once

#include <span>
#include <string>

#include "absl/status/status.h"
#include "afield/role.h"
#include "io/formats/decoder.h"
#include "io/import/file_settings.h"
#include "io/import/motion_summary.h"

namespace afield {

// One device of a file, as it was read.
struct DeviceReading {
  const std::string& path;
  const MotionSummary& motion;
  const FileSettings& settings;  // From the options and the rig alone.
  const Conventions& stated;
  Role role;
};

// Of units and axes. If the poses are a head's, `hands` are those that go with it.
absl::Status CheckPoses(const DeviceReading& device, std::span<const MotionSummary> hands);

// Of IMU readings, and of a table's quaternions and fixes. `format` is the decoder's.
absl::Status CheckSensors(const DeviceReading& device, std::string_view format);

// For a value of --units. One if it is empty.
double MetresPer(std::string_view units);

// Of the body axes that a device may have, those in which it is most nearly upright. `up` is in the
// device's own axes.
const std::string& MostUpright(std::span<const std::string> body_axes, Vec3 up);

}  // namespace afield
