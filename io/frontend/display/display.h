// What the player looks through or at. docs/frontend.md describes the file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/math.h"
#include "io/host/documents.h"
#include "io/trace/lens.h"

namespace afield {
std::span<const EmbeddedFile> BuiltInDisplays();
}  // namespace afield

namespace afield::frontend {

// What is shown where the real world is: black, video, or a drawing of it.
enum class Reality : uint8_t { kOptical, kVideo, kVr };
enum class Stereo : uint8_t { kOff, kSideBySide, kAnaglyph, kLeft, kRight, kQuadBuffer };

// As files and flags spell them, in the order of their values.
std::vector<std::string> RealityNames();
std::vector<std::string> StereoNames();

// A part of the output, from its top left, in shares of its width and height.
struct Region {
  double left = 0;
  double top = 0;
  double width = 1;
  double height = 1;
};

// A view that turns with the head.
struct Camera {
  Pose head_from_camera{};
  double fov_rad = Radians(80);  // Horizontal. A lens has its own.
  std::optional<Lens> lens{};
};

// A rectangle that stands in the room.
struct Screen {
  std::string name{};
  Pose room_from_screen{};  // At its centre, facing the way that its viewers do.
  double width_m = 1;
  double height_m = 1;
  Vec3 offset_m{};  // It shows what would be seen if it and the eye were moved by this.
  Region region{};
};

struct Display {
  std::optional<Reality> reality{};
  std::optional<PictureSize> size{};
  Stereo stereo = Stereo::kOff;
  double eye_separation_m = 0.064;
  Camera camera{};  // Used if there are no screens.
  std::vector<Screen> screens{};
  Vec3 eye_m{0, 0, 1.65};  // The viewer's place in the room, when their head is not followed.
  bool follows_head = true;
};

absl::StatusOr<Display> ReadDisplay(const Value& document, const std::string& origin);
absl::StatusOr<Display> LoadDisplay(const std::string& name_or_path);

}  // namespace afield::frontend
