// A picture in memory, as cameras, video files and the frontend pass it to one another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace afield {

struct PictureSize {
  int width = 0;
  int height = 0;

  size_t pixels() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  friend bool operator==(PictureSize, PictureSize) = default;
};

struct Picture {
  PictureSize size{};
  std::vector<uint8_t> rgb{};  // Three bytes a pixel, from the top left, with no padding.
};

}  // namespace afield
