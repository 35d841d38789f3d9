#include "io/devices/camera/tag_pose.h"

#include <cmath>

namespace afield {
namespace {

using CornerRays = std::array<ImagePoint, 4>;
using CornerErrors = std::array<double, 8>;
// A move, and then a turn as a rotation vector.
using PoseStep = std::array<double, 6>;

// Of a square whose side is 1.
constexpr std::array<Vec3, 4> kSquareCorners{
    {{0, 0.5, -0.5}, {0, -0.5, -0.5}, {0, -0.5, 0.5}, {0, 0.5, 0.5}}};

// Four rays hold exactly one parallelogram, but for its size. Noise keeps it from being square.
std::optional<Pose> PoseOfParallelogram(const CornerRays& tangents) {
  std::array<Vec3, 4> rays;
  for (size_t i = 0; i < 4; ++i) rays[i] = {1, -tangents[i].x, -tangents[i].y};
  std::array<Vec3, 4> corners;
  for (size_t i = 0; i < 4; ++i) {
    const double depth = Dot(rays[(i + 2) % 4], Cross(rays[(i + 1) % 4], rays[(i + 3) % 4]));
    if (!(depth > 0)) return std::nullopt;
    corners[i] = rays[i] * depth;
  }
  const Vec3 left = corners[0] - corners[1];
  const Vec3 up = corners[3] - corners[0];
  const Quat facing = Quat::Facing(Cross(left, up));
  const Vec3 up_seen = Inverse(facing) * up;
  return Pose{(corners[0] + corners[2]) / (Length(left) + Length(up)),
              facing * Quat::FromAxisAngle(kForward, Atan2(-up_seen.y, up_seen.z))};
}

CornerErrors ErrorsOf(const Pose& pose, const CornerRays& rays) {
  CornerErrors errors{};
  for (size_t i = 0; i < 4; ++i) {
    const Vec3 corner = pose * kSquareCorners[i];
    errors[2 * i] = -corner.y / corner.x - rays[i].x;
    errors[2 * i + 1] = -corner.z / corner.x - rays[i].y;
  }
  return errors;
}

double Product(const CornerErrors& a, const CornerErrors& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

double Misfit(const Pose& pose, const CornerRays& rays) {
  const CornerErrors errors = ErrorsOf(pose, rays);
  return Product(errors, errors);
}

Pose Stepped(const Pose& pose, const PoseStep& step) {
  return {pose.position_m + Vec3{step[0], step[1], step[2]},
          Normalized(pose.orientation * Quat::FromRotationVector({step[3], step[4], step[5]}))};
}

// One of Levenberg and Marquardt's.
PoseStep DampedStep(const Pose& pose, const CornerRays& rays, double damping) {
  constexpr double kNudge = 1e-6;
  const CornerErrors errors = ErrorsOf(pose, rays);
  std::array<CornerErrors, 6> slopes{};
  for (size_t i = 0; i < 6; ++i) {
    PoseStep nudge{};
    nudge[i] = kNudge;
    slopes[i] = ErrorsOf(Stepped(pose, nudge), rays);
    for (size_t k = 0; k < errors.size(); ++k) slopes[i][k] = (slopes[i][k] - errors[k]) / kNudge;
  }
  std::array<std::array<double, 7>, 6> rows{};
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j < 6; ++j) rows[i][j] = Product(slopes[i], slopes[j]);
    rows[i][i] *= 1 + damping;
    rows[i][6] = -Product(slopes[i], errors);
  }
  // The matrix is positive definite, so elimination needs no pivoting.
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j < 6; ++j) {
      const double share = j == i ? 0 : rows[j][i] / rows[i][i];
      for (size_t k = 0; k < 7; ++k) rows[j][k] -= share * rows[i][k];
    }
  }
  PoseStep step{};
  for (size_t i = 0; i < 6; ++i) step[i] = rows[i][6] / rows[i][i];
  return step;
}

Pose Refined(Pose pose, const CornerRays& rays) {
  constexpr int kRounds = 40;
  double damping = 1e-3;
  for (int round = 0; round < kRounds; ++round) {
    const Pose next = Stepped(pose, DampedStep(pose, rays, damping));
    const bool better = Misfit(next, rays) < Misfit(pose, rays);
    if (better) pose = next;
    damping *= better ? 0.2 : 5;
  }
  return pose;
}

// From afar, a square that leans one way looks much like one that leans the other.
Pose LeaningTheOtherWay(const Pose& pose) {
  const Quat half = Quat::Between(pose.orientation * kForward, pose.position_m);
  return {pose.position_m, half * half * pose.orientation};
}

}  // namespace

std::optional<Pose> CameraFromSquare(const std::array<ImagePoint, 4>& rays, double side_m) {
  const std::optional<Pose> rough = PoseOfParallelogram(rays);
  if (!rough) return std::nullopt;
  const Pose first = Refined(*rough, rays);
  const Pose second = Refined(LeaningTheOtherWay(first), rays);
  const Pose& best = Misfit(second, rays) < Misfit(first, rays) ? second : first;
  if (!IsFinite(best) || best.position_m.x <= 0) return std::nullopt;
  return Pose{best.position_m * side_m, best.orientation};
}

}  // namespace afield
