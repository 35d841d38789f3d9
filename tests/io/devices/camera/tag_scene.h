// Draws a tag as a camera would see it, by casting rays. It shares no geometry with the detector.
#pragma once

#include <apriltag/apriltag.h>
#include <apriltag/tag36h11.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>

#include "afield/math.h"
#include "afield/random.h"
#include "afield/text.h"
#include "io/trace/picture.h"

namespace afield {

struct TagScene {
  PictureSize size{640, 480};
  double focal_px = 550;
  double k1 = 0;     // Radial distortion.
  double noise = 0;  // The standard deviation of a pixel, in levels.
  int id = 7;
  double side_m = 0.1;
  Pose camera_from_tag{{1, 0, 0}};  // Both are forward, left, up, and forward is into the tag.

  double fov_deg() const { return Degrees(2 * std::atan(size.width / 2.0 / focal_px)); }

  Picture Draw() const {
    constexpr int kRays = 4;
    const Cells cells = CellsOf(id);
    const Pose eye = Inverse(camera_from_tag);
    const Vec3 centre = camera_from_tag.position_m / camera_from_tag.position_m.x * focal_px;
    const double reach_px = 1.5 * side_m / camera_from_tag.position_m.x * focal_px;
    Random random(1, "noise");
    Picture picture{size, std::vector<uint8_t>(3 * size.pixels())};
    uint8_t* rgb = picture.rgb.data();
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x, rgb += 3) {
        double level = kWall;
        if (std::abs(size.width / 2.0 - x - centre.y) < reach_px &&
            std::abs(size.height / 2.0 - y - centre.z) < reach_px) {
          level = 0;
          for (int row = 0; row < kRays; ++row) {
            for (int column = 0; column < kRays; ++column)
              level += LevelAt(x + (column + 0.5) / kRays, y + (row + 0.5) / kRays, eye, cells);
          }
          level /= kRays * kRays;
        }
        if (noise > 0) level = std::clamp(random.Normal(level, noise), 0.0, 255.0);
        rgb[0] = rgb[1] = rgb[2] = static_cast<uint8_t>(level);
      }
    }
    return picture;
  }

  std::string Ppm() const {
    const Picture picture = Draw();
    return Cat("P6\n", size.width, " ", size.height, "\n255\n") +
           std::string(picture.rgb.begin(), picture.rgb.end());
  }

 private:
  using Cells = std::array<std::array<bool, 8>, 8>;  // Whether each is white, from the top left.
  static constexpr double kWall = 140;
  static constexpr double kPaper = 225;
  static constexpr double kInk = 25;

  static Cells CellsOf(int number) {
    const std::unique_ptr<apriltag_family_t, void (*)(apriltag_family_t*)> family(tag36h11_create(),
                                                                                  tag36h11_destroy);
    Cells cells{};
    for (uint32_t bit = 0; bit < family->nbits; ++bit) {
      cells[family->bit_y[bit]][family->bit_x[bit]] =
          ((family->codes[number] >> (family->nbits - 1 - bit)) & 1) != 0;
    }
    return cells;
  }

  double LevelAt(double x_px, double y_px, const Pose& eye, const Cells& cells) const {
    const Vec3 bent{0, (size.width / 2.0 - x_px) / focal_px, (size.height / 2.0 - y_px) / focal_px};
    Vec3 aside = bent;
    for (int round = 0; k1 != 0 && round < 6; ++round) aside = bent / (1 + k1 * Dot(aside, aside));
    const Vec3 ray = eye.orientation * (kForward + aside);
    if (ray.x <= 0) return kWall;
    const Vec3 hit = (eye.position_m - ray * (eye.position_m.x / ray.x)) * (8 / side_m);
    const double reach = std::max(std::abs(hit.y), std::abs(hit.z));
    if (reach >= 4) return reach < 6 ? kPaper : kWall;
    return cells[static_cast<size_t>(4 - hit.z)][static_cast<size_t>(4 - hit.y)] ? kPaper : kInk;
  }
};

}  // namespace afield
