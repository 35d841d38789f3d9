// The models that a scene names. Each is a figure of rigid limbs, built from flat-shaded solids in
// metres, facing forward. Its animation is a pure function of time. docs/programs.md has an
// example.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "afield/level.h"
#include "afield/math.h"

namespace afield::frontend {

struct Paint {
  Colour colour{};
  bool tinted = false;   // Multiplied by the colour that the game gives the model.
  bool glows = false;    // Takes no light or shade.
  bool windows = false;  // For the walls of the level's buildings.
};

// The game's colour, lighter or darker.
constexpr Paint Tinted(double shade = 1) { return {{shade, shade, shade}, true}; }
constexpr Paint Glowing(Colour colour) { return {colour, false, true}; }

inline constexpr Paint kTintedGlow{{}, true, true};
inline constexpr Paint kBlack{{0, 0, 0}};
inline constexpr Paint kWhite{{1, 1, 0.96}};
inline constexpr Paint kSteel{{0.78, 0.86, 0.96}};
inline constexpr Paint kGunmetal{{0.36, 0.42, 0.58}};
inline constexpr Paint kLeather{{0.72, 0.38, 0.14}};
inline constexpr Paint kGold{{1, 0.8, 0.12}};
inline constexpr Paint kRed{{1, 0.16, 0.14}};
inline constexpr Paint kFlame = Glowing({1, 0.9, 0.35});

std::array<uint8_t, 4> BytesOf(const Colour& colour);

// As the shaders take it.
struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  std::array<uint8_t, 4> colour{};
  std::array<uint8_t, 4> finish{};  // Paint's switches, in order.
};

class Mesh {
 public:
  // Anticlockwise from outside. One with no area is left out.
  Mesh& Triangle(Vec3 a, Vec3 b, Vec3 c, const Paint& paint);
  // Only for a mesh that is drawn as lines.
  Mesh& Edge(Vec3 a, Vec3 b, const Paint& paint);
  Mesh& Box(Vec3 centre, Vec3 size, const Paint& paint, const Quat& turn = {});
  // A prism, a cone, or something between, with both ends closed.
  Mesh& Taper(Vec3 from, Vec3 to, double from_radius, double to_radius, const Paint& paint,
              int sides = 6);
  Mesh& Rod(Vec3 from, Vec3 to, double radius, const Paint& paint, int sides = 8) {
    return Taper(from, to, radius, radius, paint, sides);
  }
  Mesh& Spike(Vec3 from, Vec3 to, double radius, const Paint& paint) {
    return Taper(from, to, radius, 0, paint, 5);
  }
  Mesh& Egg(Vec3 centre, Vec3 radii, const Paint& paint, int rings = 5);
  Mesh& Ball(Vec3 centre, double radius, const Paint& paint, int rings = 4) {
    return Egg(centre, {radius, radius, radius}, paint, rings);
  }
  Mesh& Ring(Vec3 centre, Vec3 axis, double radius, double thickness, const Paint& paint);
  // Nothing, if the points are all in one plane.
  Mesh& Hull(std::span<const Vec3> points, const Paint& paint);

  void Append(const Mesh& other);
  void Clear() { vertices_.clear(); }
  const std::vector<Vertex>& vertices() const { return vertices_; }
  // The farthest that a vertex has been from the origin.
  double reach() const { return reach_; }

 private:
  void Add(Vec3 position, Vec3 normal, const Paint& paint);
  // A face of a convex solid that holds `inside`, in either order. Two corners may coincide.
  void Face(const std::array<Vec3, 4>& corners, Vec3 inside, const Paint& paint);

  std::vector<Vertex> vertices_;
  double reach_ = 0;
};

struct Moment {
  std::string_view animation{};  // As the scene gives it, such as "walk".
  double age_s = 0;              // Since the animation began.
  double clock_s = 0;            // For what never stops.
  bool held = false;             // It follows a player's role.
};

// How a limb has moved from its rest, about its pivot. Missing if it is not to be drawn.
using Movement = std::function<std::optional<Pose>(const Moment& moment)>;

struct Limb {
  Movement movement{};
  Vec3 pivot_m{};
  Mesh mesh{};  // At rest, in the figure's frame.
};

struct Figure {
  std::function<Pose(const Moment& moment)> sway{};  // Of the whole, from where the scene puts it.
  double shadow_m = 0;                               // Its shadow's radius.
  double held_scale = 1;                             // In a tracked hand.
  std::deque<Limb> limbs{};

  Mesh& Add(Movement movement = {}, Vec3 pivot_m = {}) {
    return limbs.emplace_back(Limb{std::move(movement), pivot_m}).mesh;
  }
};

struct Model {
  std::string_view name;
  std::function<Figure()> make;  // Called only by a command that draws.
};

}  // namespace afield::frontend
