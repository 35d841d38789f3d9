#include "core/tracking/reckoner.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kLongestImuGapS = 0.5;
// Allows for an IMU's latency, and for samples that come in bursts.
constexpr double kStalestMotionS = 1;
constexpr double kShortestStretchS = 0.9;
constexpr double kLongestStretchS = 6;

// How far the velocity strays from the steps', and for how long.
constexpr double kStrayMps = 0.2;
constexpr double kStrayS = 1;
// The same, of integrated acceleration from the truth. It is worth nothing a few seconds on.
constexpr double kInertialNoiseM2ps3 = 0.03;
constexpr double kInertialS = 8;
constexpr double kInertialFreshS = 1.5;
// How fast a receiver's position wanders from the steps', walking and standing.
constexpr double kWalkingWanderM2ps = 0.2;
constexpr double kStandingWanderM2ps = 0.01;
// A float RTK solution slides by about its stated error in a second.
constexpr double kPreciseWanderM2ps = 0.05;
// However smooth a receiver is, its wander is not the player's.
constexpr double kLeastScatterShare = 0.02;
// Of a fix that is older than the estimate, for what the player may have done since.
constexpr double kTypicalAccelerationMps2 = 1;

constexpr double kDriftPerM = 0.15;
constexpr double kDriftMps = 0.03;

}  // namespace

// Any horizontal direction that turns with the body will do, since the mounting is learnt. This
// one is its forward axis when it is level, and stays defined when that axis points straight up.
Vec3 Reckoner::Facing(const Quat& orientation) {
  const Vec3 forward = orientation * kForward;
  const Vec3 left = orientation * kLeft;
  if (const double up = Cross(forward, left).z; std::abs(up) > 0.5) upside_down_ = up < 0;
  return Normalized(Horizontal(forward) + Cross(left, upside_down_ ? -kUp : kUp));
}

void Reckoner::Add(const BodyMotion& motion) {
  const double elapsed_s = time_ ? (motion.time - *time_).seconds() : 0;
  if (time_ && (elapsed_s <= 0 || (motion.stream != stream_ && Feels(motion.time)))) return;
  if (motion.stream != stream_ || motion.knows_north != knows_north_) *this = {};
  stream_ = motion.stream;
  knows_north_ = motion.knows_north;
  const bool follows_on = time_ && elapsed_s <= kLongestImuGapS;
  time_ = motion.time;
  if (!follows_on) {
    placed_ = false;
    mark_.reset();
    return;
  }
  pedometer_.Add(motion.acceleration_mps2.z, elapsed_s);
  const Vec3 gained_mps = Horizontal(motion.acceleration_mps2) * elapsed_s;
  const Vec3 pace_mps = Facing(motion.orientation) * pedometer_.speed_mps();
  if (placed_) Predict(gained_mps, pace_mps, elapsed_s);
  pace_mps_ = pace_mps;
  stepped_m_ += pace_mps * elapsed_s;
  inertial_m_ += (inertial_mps_ + gained_mps / 2) * elapsed_s;
  inertial_mps_ += gained_mps;
}

void Reckoner::Predict(Vec3 gained_mps, Vec3 pace_mps, double elapsed_s) {
  const double t = elapsed_s;
  const double fresh = std::clamp(2 - unfixed_s_ / kInertialFreshS, 0.0, 1.0);
  const double inertial = gait_.inertial_trust() * fresh;
  const auto mix = [inertial](double by_steps, double by_inertia) {
    return by_steps + (by_inertia - by_steps) * inertial;
  };
  const Vec3 walking_mps = Turned(pace_mps, gait_.ground_from_steps());
  const double kept = 1 / (1 + t * mix(1 / kStrayS, 1 / kInertialS));
  Vec3 change_mps = Turned(pace_mps - pace_mps_, gait_.ground_from_steps());
  if (inertial > 0) {
    change_mps = Lerp(change_mps, Turned(gained_mps, gait_.ground_from_imu()), inertial);
  }
  const Vec3 next_mps = Lerp(walking_mps, velocity_mps_ + change_mps, kept);
  position_m_ += (velocity_mps_ + next_mps) * (t / 2);
  velocity_mps_ = next_mps;

  const double wander_m2ps = standing() ? kStandingWanderM2ps : kWalkingWanderM2ps;
  pp_ += t * (2 * pv_ + t * vv_ + mix(wander_m2ps, 0));
  pv_ = (pv_ + t * vv_) * kept;
  vv_ = vv_ * kept * kept + t * mix(2 * kStrayMps * kStrayMps / kStrayS, kInertialNoiseM2ps3);
  unfixed_s_ += t;
  unfixed_m_ += Length(walking_mps) * t;
}

void Reckoner::Add(const PlaceFix& fix, const FixTrust& trust, bool follows_on) {
  const double age_s = time_ ? (*time_ - fix.time).seconds() : 0;
  if (!Feels(fix.time) || age_s > kLongestStretchS) {
    placed_ = false;
    return mark_.reset();
  }
  if (!follows_on) mark_.reset();
  LearnFrom(fix, trust);
  const double unseen_m = kTypicalAccelerationMps2 * age_s * age_s / 2;
  const double variance_m2 =
      std::max(trust.position_m2, kLeastScatterShare * fix.sigma_m * fix.sigma_m) +
      unseen_m * unseen_m;
  if (!placed_ || !follows_on) {
    placed_ = true;
    velocity_mps_ = Turned(pace_mps_, gait_.ground_from_steps());
    position_m_ = fix.position_m + velocity_mps_ * age_s;
    pp_ = variance_m2;
    pv_ = 0;
    vv_ = kStrayMps * kStrayMps;
  } else {
    if (unfixed_s_ > 2 * kInertialFreshS) pp_ += drift_m() * drift_m();
    pp_ += std::min(fix.sigma_m * fix.sigma_m, kPreciseWanderM2ps) * unfixed_s_;
    Measure(1, -age_s, fix.position_m, variance_m2);
  }
  if (fix.velocity_mps) {
    const double unseen_mps = kTypicalAccelerationMps2 * age_s;
    Measure(0, 1, *fix.velocity_mps, trust.velocity_m2ps2 + unseen_mps * unseen_mps);
  }
  unfixed_s_ = unfixed_m_ = 0;
}

void Reckoner::Measure(double of_position, double of_velocity, Vec3 measured, double variance) {
  const double with_position = pp_ * of_position + pv_ * of_velocity;
  const double with_velocity = pv_ * of_position + vv_ * of_velocity;
  const double total =
      std::abs(with_position * of_position + with_velocity * of_velocity) + variance + 1e-9;
  const Vec3 surprise =
      (measured - position_m_ * of_position - velocity_mps_ * of_velocity) / total;
  position_m_ += surprise * with_position;
  velocity_mps_ += surprise * with_velocity;
  pp_ -= with_position * with_position / total;
  pv_ -= with_position * with_velocity / total;
  vv_ -= with_velocity * with_velocity / total;
}

void Reckoner::LearnFrom(const PlaceFix& fix, const FixTrust& trust) {
  const double age_s = (time_.value_or(fix.time) - fix.time).seconds();
  const Mark mark{fix.time, fix.position_m, stepped_m_ - pace_mps_ * age_s,
                  inertial_m_ - inertial_mps_ * age_s};
  const double seconds = mark_ ? (mark.time - mark_->time).seconds() : 0;
  if (mark_ && seconds < kShortestStretchS) return;
  if (mark_ && seconds <= kLongestStretchS) {
    gait_.Learn({seconds, mark.fixed_m - mark_->fixed_m, mark.stepped_m - mark_->stepped_m,
                 mark.inertial_m - mark_->inertial_m, fix.sigma_m, std::sqrt(trust.position_m2),
                 knows_north_});
  } else {
    gait_.Interrupt();
  }
  mark_ = mark;
}

bool Reckoner::Feels(Time now) const {
  return time_ && (now - *time_).seconds() <= kStalestMotionS;
}

bool Reckoner::IsUsable(Time now) const { return placed_ && gait_.explains_fixes() && Feels(now); }

Vec3 Reckoner::PositionAt(Time when) const {
  return position_m_ + velocity_mps_ * (when - time_.value_or(when)).seconds();
}

double Reckoner::drift_m() const { return kDriftPerM * unfixed_m_ + kDriftMps * unfixed_s_; }

void Reckoner::Mark::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("fixed_m", fixed_m);
  state.Field("stepped_m", stepped_m);
  state.Field("inertial_m", inertial_m);
}

void Reckoner::Visit(StateVisitor& state) {
  state.Field("stream", stream_);
  state.Field("time", time_);
  state.Field("knows_north", knows_north_);
  state.Field("upside_down", upside_down_);
  state.Field("pedometer", pedometer_);
  state.Field("pace_mps", pace_mps_);
  state.Field("stepped_m", stepped_m_);
  state.Field("inertial_mps", inertial_mps_);
  state.Field("inertial_m", inertial_m_);
  state.Field("mark", mark_);
  state.Field("gait", gait_);
  state.Field("placed", placed_);
  state.Field("position_m", position_m_);
  state.Field("velocity_mps", velocity_mps_);
  state.Field("pp", pp_);
  state.Field("pv", pv_);
  state.Field("vv", vv_);
  state.Field("unfixed_s", unfixed_s_);
  state.Field("unfixed_m", unfixed_m_);
}

}  // namespace afield
