#include "io/devices/camera/tag_detector.h"

#include <apriltag/apriltag.h>
#include <apriltag/tag16h5.h>
#include <apriltag/tag25h9.h>
#include <apriltag/tag36h11.h>
#include <apriltag/tagStandard41h12.h>

#include <algorithm>

#include "afield/text.h"
#include "io/devices/camera/tag_pose.h"

namespace afield {
namespace {

struct TagFamily {
  std::string_view name;
  apriltag_family_t* (*create)();
  void (*destroy)(apriltag_family_t*);
  // More would see tags in clutter, or in a large family take hundreds of megabytes.
  int bits_corrected;
};

constexpr std::array<TagFamily, 4> kTagFamilies{{
    {"tag36h11", tag36h11_create, tag36h11_destroy, 2},
    {"tagStandard41h12", tagStandard41h12_create, tagStandard41h12_destroy, 1},
    {"tag25h9", tag25h9_create, tag25h9_destroy, 1},
    {"tag16h5", tag16h5_create, tag16h5_destroy, 0},
}};

double PixelsApart(ImagePoint a, ImagePoint b) { return std::hypot(a.x - b.x, a.y - b.y); }

double CornersApartPx(const DetectedTag& a, const DetectedTag& b) {
  double furthest_px = 0;
  for (size_t i = 0; i < 4; ++i)
    furthest_px = std::max(furthest_px, PixelsApart(a.corners_px[i], b.corners_px[i]));
  return furthest_px;
}

std::vector<DetectedTag> TagsIn(image_u8_t& image, apriltag_detector_t& detector) {
  const std::unique_ptr<zarray_t, void (*)(zarray_t*)> found(
      apriltag_detector_detect(&detector, &image), apriltag_detections_destroy);
  std::vector<DetectedTag> tags;
  for (int i = 0; found && i < zarray_size(found.get()); ++i) {
    const apriltag_detection_t* detection = nullptr;
    zarray_get(found.get(), i, static_cast<void*>(&detection));
    DetectedTag& tag = tags.emplace_back(DetectedTag{detection->id});
    for (size_t k = 0; k < 4; ++k) tag.corners_px[k] = {detection->p[k][0], detection->p[k][1]};
  }
  return tags;
}

// A rough outline is good to about a pixel, so a fit that is further from it has gone astray.
void AddRoughTag(const DetectedTag& rough, std::vector<DetectedTag>& fitted) {
  constexpr double kAstrayPx = 1.5;
  const double same_px = PixelsApart(rough.corners_px[0], rough.corners_px[2]) / 4;
  for (DetectedTag& tag : fitted) {
    const double apart_px = CornersApartPx(tag, rough);
    if (tag.id != rough.id || apart_px > same_px) continue;
    if (apart_px > kAstrayPx) tag = rough;
    return;
  }
  fitted.push_back(rough);
}

}  // namespace

std::vector<std::string> TagFamilyNames() {
  std::vector<std::string> names;
  names.reserve(kTagFamilies.size());
  for (const TagFamily& family : kTagFamilies) names.emplace_back(family.name);
  return names;
}

struct TagDetector::Library {
  // The detector goes first, since it keeps its tables in the family.
  std::unique_ptr<apriltag_family_t, void (*)(apriltag_family_t*)> family{nullptr, nullptr};
  std::unique_ptr<apriltag_detector_t, void (*)(apriltag_detector_t*)> detector{
      apriltag_detector_create(), apriltag_detector_destroy};
  std::vector<uint8_t> grey;
};

TagDetector::TagDetector(std::string_view family) : library_(std::make_unique<Library>()) {
  const TagFamily* chosen = kTagFamilies.data();
  for (const TagFamily& known : kTagFamilies) {
    if (known.name == family) chosen = &known;
  }
  library_->family = {chosen->create(), chosen->destroy};
  apriltag_detector_add_family_bits(library_->detector.get(), library_->family.get(),
                                    chosen->bits_corrected);
}

TagDetector::~TagDetector() = default;

std::vector<DetectedTag> TagDetector::Detect(const Picture& picture, int shrink) {
  // The library reads outside a picture of less than a few of its tiles.
  constexpr int kLeastSidePx = 16;
  const auto [width, height] = picture.size;
  if (std::min(width, height) < kLeastSidePx * shrink) return {};
  std::vector<uint8_t>& grey = library_->grey;
  grey.resize(picture.size.pixels());
  for (size_t i = 0; i < grey.size(); ++i) {
    const uint8_t* rgb = &picture.rgb[3 * i];
    grey[i] = static_cast<uint8_t>((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8);
  }
  image_u8_t image{width, height, width, grey.data()};
  apriltag_detector_t& detector = *library_->detector;
  detector.quad_decimate = static_cast<float>(shrink);
  // Fitting outlines to the picture's edges is what makes a pose good to millimetres. But the fit
  // of a small tag may be drawn to the wrong edge, so a search at full size also tries them rough.
  detector.refine_edges = true;
  std::vector<DetectedTag> tags = TagsIn(image, detector);
  if (shrink > 1) return tags;
  detector.refine_edges = false;
  for (const DetectedTag& rough : TagsIn(image, detector)) AddRoughTag(rough, tags);
  return tags;
}

std::optional<MarkerSighting> SightingOf(const DetectedTag& tag, PictureSize size, const Lens& lens,
                                         double side_m) {
  constexpr double kCornerSigmaPx = 0.25;
  std::array<ImagePoint, 4> rays;
  for (size_t i = 0; i < 4; ++i) {
    const auto [x, y] = tag.corners_px[i];
    const std::optional<ImagePoint> ray = lens.RayAt({x / size.width, y / size.height});
    if (!ray) return std::nullopt;
    rays[i] = *ray;
  }
  const std::optional<Pose> pose = CameraFromSquare(rays, side_m);
  if (!pose) return std::nullopt;
  // The distance is the least certain part, since it goes by the tag's size in the picture.
  const double distance_m = Length(pose->position_m);
  const double side_px = lens.focal_px.x * size.width / lens.size.width * side_m / distance_m;
  return MarkerSighting{Cat(tag.id), *pose, distance_m * kCornerSigmaPx / side_px};
}

}  // namespace afield
