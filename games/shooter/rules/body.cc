#include "body.h"

#include <algorithm>

namespace afield::shooter {

std::array<HitCapsule, 3> BodyOf(const Posture& posture) {
  // Rounded from tables of adult body sizes.
  constexpr double kHeadRadiusM = 0.12;
  constexpr double kChestRadiusM = 0.19;
  constexpr double kLegsRadiusM = 0.15;
  constexpr double kSpineM = 0.7;  // From eyes to hips.
  constexpr double kLegsM = 0.8;
  constexpr double kLowestCrouchM = 0.75;
  constexpr double kLyingM = 0.4;
  constexpr double kMostLean = 0.6;

  const Vec3 head{0, 0, posture.head_m / posture.scale};
  const double side_m = kSpineM * std::clamp(posture.lean, -kMostLean, kMostLean);
  const double upright_m = std::sqrt(kSpineM * kSpineM - side_m * side_m);
  const double down_m = std::clamp(head.z - kChestRadiusM, 0.0, upright_m);
  const Vec3 hips =
      head + Vec3{-std::sqrt(upright_m * upright_m - down_m * down_m), side_m, -down_m};
  const Vec3 shoulders = Lerp(head, hips, 0.42);

  const double lying = std::clamp((kLowestCrouchM - head.z) / (kLowestCrouchM - kLyingM), 0.0, 1.0);
  const Vec3 ankles{hips.x - lying * kLegsM, hips.y,
                    std::min(hips.z, kLegsRadiusM + posture.tuck_m / posture.scale)};

  const auto capsule = [&posture](Vec3 from, Vec3 to, double radius_m) {
    return HitCapsule{from * posture.scale, to * posture.scale, radius_m * posture.scale};
  };
  return {capsule(head, head, kHeadRadiusM), capsule(shoulders, hips, kChestRadiusM),
          capsule(hips, ankles, kLegsRadiusM)};
}

}  // namespace afield::shooter
