// Writing tables row by row, and seeing what an import makes of them once its rig is applied.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "afield/text.h"
#include "core/tracking/rig.h"
#include "io/formats/calendar.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {

class TableFiles : public ::testing::Test {
 protected:
  // The header, and then a line for each of 0, 1, 2 and so on.
  std::string Write(const std::string& name, std::string text,
                    const std::function<std::string(int)>& row, int rows = 20) const {
    for (int i = 0; i < rows; ++i) text += row(i) + "\n";
    std::filesystem::create_directories(std::filesystem::path(folder_.Path(name)).parent_path());
    return folder_.Write(name, text);
  }

  ScratchFolder folder_;
};

// A stream's poses and orientations in the engine's axes. An IMU's is the way that gravity says
// that it is tilted.
inline std::vector<Pose> PosesInWorld(const Imported& import, StreamId stream = 0) {
  EXPECT_THAT(import.status, IsOk());
  if (!import.status.ok()) return {Pose{}};
  const DeviceFrame frame = ReadRigIfSound(import.rig, {})
                                .value_or(Rig{})
                                .ForStream(import.streams.at(stream).name)
                                .Frame();
  std::vector<Pose> poses;
  for (const Sample& sample : import.samples) {
    if (sample.stream != stream) continue;
    if (const auto* pose = std::get_if<PoseSample>(&sample.payload)) {
      poses.push_back({frame.Position(pose->position_m),
                       frame.Orientation(pose->orientation.value_or(Quat{}))});
    } else if (const auto* turn = std::get_if<OrientationSample>(&sample.payload)) {
      poses.push_back({{}, frame.Orientation(turn->orientation)});
    } else if (const auto* imu = std::get_if<ImuSample>(&sample.payload);
               imu != nullptr && imu->accel_mps2) {
      poses.push_back(
          {{}, frame.OfBody(Quat::Between(Normalized(frame.Direction(*imu->accel_mps2)), kUp))});
    }
  }
  return poses;
}

inline double DurationS(const Imported& import) {
  EXPECT_THAT(import.status, IsOk());
  return import.samples.empty() ? -1 : import.samples.back().arrival.seconds();
}

inline std::string SummaryOf(const Imported& import) {
  return import.files.empty() ? std::string(import.status.message()) : import.files[0].summary;
}

// The quaternion of a turn about one of the file's axes, with `between` between its numbers.
inline std::string TurnText(Vec3 axis, double degrees, std::string_view between = ",") {
  const Quat q = Quat::FromAxisAngle(axis, Radians(degrees));
  return Cat(q.x, between, q.y, between, q.z, between, q.w);
}

}  // namespace afield
