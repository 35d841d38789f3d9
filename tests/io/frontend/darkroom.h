// Draws hand-made scenes through EGL, and measures the pictures.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>

#include "afield/shooter.h"
#include "io/base/json.h"
#include "io/frontend/draw/offscreen.h"

namespace afield::frontend {

using Rgb = std::array<int, 3>;

inline Rgb PixelAt(const Picture& picture, int x, int y) {
  const uint8_t* pixel = &picture.rgb[3 * static_cast<size_t>(int64_t{y} * picture.size.width + x)];
  return {pixel[0], pixel[1], pixel[2]};
}

inline bool IsLit(Rgb pixel) { return pixel != Rgb{}; }
inline bool IsRed(Rgb pixel) { return pixel[0] > 60 && pixel[1] == 0 && pixel[2] == 0; }

// Some of a picture's pixels. The first pixel's centre is at (0.5, 0.5).
struct Blot {
  int count = 0;
  ImagePoint centre{};
  int left = 1 << 20;
  int right = -1;  // One past the last.
};

inline Blot BlotOf(const Picture& picture, const std::function<bool(Rgb)>& counts,
                   std::optional<Rectangle> part = {}) {
  const Rectangle within = part.value_or(Rectangle{0, 0, picture.size.width, picture.size.height});
  Blot blot;
  for (int y = within.top; y < within.top + within.height; ++y) {
    for (int x = within.left; x < within.left + within.width; ++x) {
      if (!counts(PixelAt(picture, x, y))) continue;
      ++blot.count;
      blot.centre.x += (x + 0.5 - blot.centre.x) / blot.count;
      blot.centre.y += (y + 0.5 - blot.centre.y) / blot.count;
      blot.left = std::min(blot.left, x);
      blot.right = std::max(blot.right, x + 1);
    }
  }
  return blot;
}

// `members` are those of a display file.
inline absl::StatusOr<Display> DisplayOf(const std::string& members) {
  return ReadDisplay(ParseJson(R"({"afield_display": 1, )" + members + "}", "test").value(),
                     "test");
}

// A wall across the view of someone at the origin who faces east.
inline GeometryChunk WallAt(double x_m, double south_m, double north_m, GeometryKind kind) {
  return {
      .kind = kind,
      .vertices_m = {{x_m, north_m, -9}, {x_m, south_m, -9}, {x_m, south_m, 9}, {x_m, north_m, 9}},
      .triangles = {0, 1, 2, 0, 2, 3}};
}

// By default the head is at the origin and faces east, in optical mode with no ground and no HUD.
class Darkroom {
 public:
  explicit Darkroom(PictureSize size = {320, 240})
      : offscreen_(Offscreen::Open(size, Offscreen::Edges::kSharp).value()) {}

  void Add(const std::string& model, const Pose& pose, const Colour& colour = {1, 0, 0}) {
    snapshot.models.push_back({{.model = model, .pose = pose, .colour = colour}});
  }
  void Add(const Primitive& solid, Vec3 centre_m, const Colour& colour = {1, 0, 0}) {
    Add("", {centre_m}, colour);
    snapshot.models.back().model.shape = &shapes_.emplace_back(Shape{{solid}});
  }

  // The look, level and assets are fixed from the first picture until Reset.
  Picture Draw() { return offscreen_->Draw(renderer(), snapshot); }
  void Reset() { renderer_.reset(); }
  Renderer& renderer() {
    if (!renderer_) renderer_ = std::make_unique<Renderer>(look, level, assets);
    return *renderer_;
  }

  const std::vector<Model> models = ShooterProgram().models;
  Look look{.reality = Reality::kOptical, .hud = false, .models = models};
  Level level{.ground_m = std::nullopt};
  std::vector<LevelAsset> assets;
  Snapshot snapshot;

 private:
  std::unique_ptr<Offscreen> offscreen_;
  std::unique_ptr<Renderer> renderer_;
  std::deque<Shape> shapes_;
};

}  // namespace afield::frontend
