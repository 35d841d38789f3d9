#include "core/tracking/inertial/arc_fit.h"

#include <algorithm>

#include "core/tracking/inertial/matrix3.h"

namespace afield {
namespace {

// Height is the dot product of this with {height, speed, acceleration} at time zero.
Vec3 ArcBasis(double time_s) { return {1, time_s, time_s * time_s / 2}; }

Matrix3 OuterSquare(Vec3 v) { return {v * v.x, v * v.y, v * v.z}; }

}  // namespace

std::optional<Arc> FitArc(std::span<const HeightAt> heights) {
  if (heights.size() < 5) return std::nullopt;
  const auto basis = [&](const HeightAt& at) {
    return ArcBasis((at.time - heights.back().time).seconds());
  };
  Matrix3 normal;
  Vec3 moments;
  for (const HeightAt& at : heights) {
    normal += OuterSquare(basis(at));
    moments += basis(at) * at.height_m;
  }
  Vec3 motion = Solve(normal, moments);
  const auto miss_m = [&](const HeightAt& at) {
    return std::abs(Dot(basis(at), motion) - at.height_m);
  };

  // A height at either end pulls the arc towards itself, so its miss counts for more.
  const HeightAt* worst = &heights.front();
  double largest_gain = 0;
  for (const HeightAt& at : heights) {
    const double gain = miss_m(at) * miss_m(at) / (1 - Dot(basis(at), Solve(normal, basis(at))));
    if (gain > largest_gain) {
      largest_gain = gain;
      worst = &at;
    }
  }
  motion = Solve(normal - OuterSquare(basis(*worst)), moments - basis(*worst) * worst->height_m);

  Arc arc{.first_speed_mps = motion.y,
          .last_speed_mps = motion.y + motion.z * basis(heights.front()).y,
          .acceleration_mps2 = motion.z,
          .top_m = motion.x};
  double squares = 0;
  for (const HeightAt& at : heights) {
    arc.top_m = std::max(arc.top_m, Dot(basis(at), motion));
    if (&at != worst) squares += miss_m(at) * miss_m(at);
  }
  // One height was left out, and the fit has used up three.
  arc.misfit_m = std::sqrt(squares / static_cast<double>(heights.size() - 4));
  return arc;
}

}  // namespace afield
