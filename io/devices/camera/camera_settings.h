// What a camera:// URI says. docs/devices.md describes its parameters.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/devices/device_uri.h"
#include "io/trace/lens.h"

namespace afield {

inline constexpr std::string_view kCameraParameters =
    "size fps format loop fov_deg display family tag_m tag_up names shrink";

struct CameraSettings {
  static constexpr double kUsualFovDeg = 65;
  static constexpr double kUsualTagM = 0.1;

  // Reads the display's file, if one is named, but does not touch the camera.
  static absl::StatusOr<CameraSettings> Of(const DeviceUri& uri);

  Lens LensFor(PictureSize frame) const;
  // A file is searched more closely than a camera, whose sightings must be prompt.
  int ShrinkFor(PictureSize frame, bool of_file) const;

  std::string path{};
  std::optional<PictureSize> size{};
  std::optional<double> frames_per_second{};
  std::string format{};  // What to ask a device for, such as "mjpeg".
  bool loop = false;
  std::optional<double> fov_deg{};
  std::string display{};  // The file that `lens` came from.
  std::optional<Lens> lens{};
  std::string family{};  // Empty if no tags are sought.
  std::optional<double> tag_m{};
  bool faces_are_up = false;
  std::map<int, std::string> names{};  // By the tags' numbers.
  std::optional<int> shrink{};
};

}  // namespace afield
