#include "core/tracking/path_follower.h"

#include <algorithm>

namespace afield {
namespace {

// A little under 3.5 and 5 m/s, which leaves room for a slope.
constexpr double kFastestOnFootMps = 3.4;
constexpr double kFastestRejoiningMps = 4.9;
// A runner or a vehicle is caught up with by going this much faster than it does.
constexpr double kCatchingUp = 1.5;
constexpr double kRejoinedM = 1;
// Running further than this would leave the player in the wrong place for too long.
constexpr double kFurthestEasedM = 100;

// A precise path is corrected quickly, before the correction is out of date. A poor receiver's
// corrections are mostly noise.
constexpr double kQuickestEaseS = 0.15;
constexpr double kEaseSPerM = 0.4;
constexpr double kSlowestEaseS = 1.2;
constexpr double kDamping = 10;
// A correction that is larger than noise is hurried.
constexpr double kUrgentSigmas = 0.5;
constexpr double kUrgentM = 1.5;
constexpr double kUrgentEaseS = 0.4;

// As shares of the receiver's own speed.
constexpr double kSlowestPace = 0.75;
constexpr double kFastestPace = 1.11;
constexpr double kNoiseSigmas = 0.8;

constexpr double kWanderAveragedS = 3;
// The leash is as long as the fixes wander in this time.
constexpr double kLeashS = 15;
constexpr double kLongestLeashM = 5;

Vec3 NoFasterThan(Vec3 velocity_mps, double fastest_mps) {
  return velocity_mps * (fastest_mps / std::max(Length(velocity_mps), fastest_mps));
}

}  // namespace

void PathFollower::SeeFixMove(double distance_m, double elapsed_s) {
  wander_mps_ = (wander_mps_ * kWanderAveragedS + std::min(distance_m, kLongestLeashM)) /
                (kWanderAveragedS + elapsed_s);
}

// Someone who stands is held on a leash. An estimate that only wanders leaves them be, and one that
// settles somewhere else draws them there.
Vec3 PathFollower::Hold(const Whereabouts& estimate) {
  const Vec3 held_m = held_m_.value_or(estimate.position_m);
  const Vec3 strayed_m = estimate.position_m - held_m;
  const double leash_m = std::min({kLeashS * wander_mps_, 3 * estimate.sigma_m, kLongestLeashM});
  const double pull_m = std::max(Length(strayed_m) - leash_m, 0.0);
  // Wander pulls gently. A hard pull means that the point was wrong, and is to be chosen afresh.
  return pull_m < leash_m / 2 ? held_m + Normalized(strayed_m) * pull_m : estimate.position_m;
}

bool PathFollower::Follow(const Whereabouts& estimate, double tick_s) {
  held_m_ = estimate.standing ? std::optional(Hold(estimate)) : std::nullopt;
  const Vec3 goal_m = held_m_.value_or(estimate.position_m);
  const Vec3 goal_mps = held_m_ ? Vec3{} : estimate.velocity_mps;
  const Vec3 behind_m = goal_m - goal_mps * tick_s - position_m();
  lag_m_ = Length(behind_m);
  const bool leaps = !position_m_ || lag_m_ > kFurthestEasedM;
  if (leaps || (lag_m_ < 1e-4 && Distance(velocity_mps_, goal_mps) < 1e-3)) {
    position_m_ = goal_m;
    velocity_mps_ = goal_mps;
    lag_m_ = 0;
    return !leaps;
  }
  rejoining_ = rejoining_ && lag_m_ > kRejoinedM;
  const double gentle_s = std::min(kQuickestEaseS + kEaseSPerM * estimate.sigma_m, kSlowestEaseS);
  const double excess = lag_m_ / std::min(kUrgentSigmas * estimate.sigma_m + 0.1, kUrgentM);
  const double ease_s =
      std::max({gentle_s / (1 + excess * excess), std::min(gentle_s, kUrgentEaseS), 2 * tick_s});
  const double fastest_mps =
      std::max({rejoining_ ? kFastestRejoiningMps : kFastestOnFootMps,
                kCatchingUp * (Length(goal_mps) - 0.5), estimate.fix_speed_mps});
  Vec3 wanted_mps = goal_mps + behind_m / ease_s;
  if (estimate.pace_mps && !held_m_ && !rejoining_) {
    // Doppler shift gives speed far better than positions do. A lag that is only their noise is not
    // worth a surge, or a halt.
    const double pace_mps = *estimate.pace_mps;
    const double urgent_mps =
        estimate.pace_doubt_mps + std::max(lag_m_ - kNoiseSigmas * estimate.sigma_m, 0.0) / ease_s;
    const Vec3 ahead = Normalized(goal_mps);
    wanted_mps +=
        ahead * std::max(kSlowestPace * pace_mps - urgent_mps - Dot(wanted_mps, ahead), 0.0);
    wanted_mps = NoFasterThan(wanted_mps, kFastestPace * pace_mps + urgent_mps);
  }
  wanted_mps = NoFasterThan(wanted_mps, fastest_mps);
  velocity_mps_ = Lerp(velocity_mps_, wanted_mps, std::min(kDamping * tick_s / ease_s, 1.0));
  position_m_ = position_m() + velocity_mps_ * tick_s;
  return true;
}

void PathFollower::Visit(StateVisitor& state) {
  state.Field("position_m", position_m_);
  state.Field("velocity_mps", velocity_mps_);
  state.Field("lag_m", lag_m_);
  state.Field("rejoining", rejoining_);
  state.Field("held_m", held_m_);
  state.Field("wander_mps", wander_mps_);
}

}  // namespace afield
