#include "io/devices/camera/camera_settings.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"
#include "io/devices/camera/tag_detector.h"
#include "io/video/jpeg.h"

namespace afield {
namespace {

absl::StatusOr<std::optional<double>> OptionalNumber(const DeviceUri& uri, std::string_view name,
                                                     Range range) {
  if (uri.Find(name) == nullptr) return std::optional<double>();
  AFIELD_ASSIGN_OR_RETURN(const double number, uri.NumberOr(name, 0, range));
  return std::optional(number);
}

absl::StatusOr<std::optional<PictureSize>> FrameSizeOf(const DeviceUri& uri) {
  const std::string* text = uri.Find("size");
  if (text == nullptr) return std::optional<PictureSize>();
  const size_t cross = text->find('x');
  PictureSize size;
  if (cross == text->npos || !ParseInto(text->substr(0, cross), size.width) ||
      !ParseInto(text->substr(cross + 1), size.height) || std::min(size.width, size.height) < 16 ||
      std::max(size.width, size.height) > kMaxFrameSidePx) {
    return uri.Mistake("size must be like 640x480, and each side from 16 to ", kMaxFrameSidePx,
                       ".");
  }
  return std::optional(size);
}

absl::StatusOr<std::map<int, std::string>> TagNamesOf(const DeviceUri& uri) {
  std::map<int, std::string> names;
  for (const std::string& item : SplitList(uri.TextOr("names", ""), ',')) {
    const std::vector<std::string> parts = SplitList(item, ':');
    int id = 0;
    if (parts.size() != 2 || !ParseInto(parts[0], id) || id < 0 ||
        !Role::Parse(Cat("marker/", parts[1])).ok() || !names.emplace(id, parts[1]).second) {
      return uri.Mistake("names must be like 0:door,1:left-tray, with each number once.");
    }
  }
  return names;
}

// The rest of the display is for the window to check.
absl::StatusOr<Lens> LensOfDisplay(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(const Value display, ReadJsonFile(path));
  const Value* camera = display.Find("camera");
  const Value* intrinsics = camera != nullptr ? camera->Find("intrinsics") : nullptr;
  if (intrinsics == nullptr) {
    return BadInput(path, ": camera.intrinsics: is missing. Add the lens's calibration there, or ",
                    "give the camera fov_deg instead.");
  }
  const ValueReader reader(*intrinsics, Cat(path, ": camera.intrinsics"));
  const Lens lens = ReadLens(reader);
  AFIELD_RETURN_IF_ERROR(reader.Finish());
  return lens;
}

}  // namespace

absl::StatusOr<CameraSettings> CameraSettings::Of(const DeviceUri& uri) {
  CameraSettings settings{.path = uri.path, .display = uri.TextOr("display", "")};
  AFIELD_ASSIGN_OR_RETURN(settings.size, FrameSizeOf(uri));
  AFIELD_ASSIGN_OR_RETURN(settings.frames_per_second, OptionalNumber(uri, "fps", {1, 240}));
  AFIELD_ASSIGN_OR_RETURN(settings.format, uri.Choice("format", "mjpeg h264 yuyv422 nv12 gray"));
  AFIELD_ASSIGN_OR_RETURN(settings.loop, uri.FlagOr("loop", false));
  AFIELD_ASSIGN_OR_RETURN(settings.fov_deg, OptionalNumber(uri, "fov_deg", {20, 150}));
  AFIELD_ASSIGN_OR_RETURN(settings.tag_m, OptionalNumber(uri, "tag_m", {0.005, 10}));
  AFIELD_ASSIGN_OR_RETURN(const std::string tag_up, uri.Choice("tag_up", "top face"));
  settings.faces_are_up = tag_up == "face";
  AFIELD_ASSIGN_OR_RETURN(settings.names, TagNamesOf(uri));
  AFIELD_ASSIGN_OR_RETURN(const int shrink, uri.IntegerOr("shrink", 0, {1, 8}));
  if (shrink > 0) settings.shrink = shrink;
  const std::vector<std::string> families = TagFamilyNames();
  AFIELD_ASSIGN_OR_RETURN(const std::string family,
                          uri.Choice("family", Cat(absl::StrJoin(families, " "), " none")));
  if (family != "none") settings.family = family.empty() ? families[0] : family;
  if (settings.display.empty()) return settings;
  if (settings.fov_deg) return uri.Mistake("display and fov_deg both give the lens. Keep one.");
  AFIELD_ASSIGN_OR_RETURN(settings.lens, LensOfDisplay(settings.display));
  return settings;
}

Lens CameraSettings::LensFor(PictureSize frame) const {
  return lens.value_or(Lens::Pinhole(frame, Radians(fov_deg.value_or(kUsualFovDeg))));
}

int CameraSettings::ShrinkFor(PictureSize frame, bool of_file) const {
  constexpr int kLongestSearchedPx = 1000;
  const int enough = 1 + (std::max(frame.width, frame.height) - 1) / kLongestSearchedPx;
  return shrink.value_or(std::max(enough, of_file ? 1 : 2));
}

}  // namespace afield
