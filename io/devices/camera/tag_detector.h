#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/sample.h"
#include "io/trace/lens.h"

namespace afield {

// The first is the usual one.
std::vector<std::string> TagFamilyNames();

struct DetectedTag {
  int id = 0;
  // Bottom left, bottom right, top right, top left. The picture's top left corner is (0, 0).
  std::array<ImagePoint, 4> corners_px{};
};

// Finds AprilTags. It is slow to make, and is for one thread at a time.
class TagDetector {
 public:
  // `family` is one of TagFamilyNames.
  explicit TagDetector(std::string_view family);
  ~TagDetector();

  // Outlines are sought in a picture `shrink` times smaller, and then placed in the whole one.
  std::vector<DetectedTag> Detect(const Picture& picture, int shrink);

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

// Of a tag in a picture of this size, whose corners are `side_m` apart. The marker is named by the
// tag's number.
std::optional<MarkerSighting> SightingOf(const DetectedTag& tag, PictureSize size, const Lens& lens,
                                         double side_m);

}  // namespace afield
