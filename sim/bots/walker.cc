#include "sim/bots/walker.h"

#include <algorithm>

#include "afield/bot.h"
#include "afield/random.h"
#include "afield/simulation.h"
#include "afield/text.h"
#include "sim/bots/role_reader.h"

namespace afield {
namespace {

// An unhurried adult. The head rises and falls once a step, and sways once a stride.
constexpr double kAccelerationMps2 = 1.2;
constexpr double kBodyTurnRadps = 2;
constexpr double kStepM = 0.75;
constexpr double kBobM = 0.02;
constexpr double kSwayM = 0.02;
constexpr double kGlanceRad = Radians(40);
constexpr double kGlanceLagS = 0.25;
constexpr double kArrivalM = 0.15;

class Walker final : public Source {
 public:
  Walker(WalkerOptions options, uint64_t seed)
      : options_(std::move(options)),
        random_(seed, "walker"),
        cadence_(options_.rate_hz),
        feet_m_(options_.route_m.empty() ? options_.start_m : options_.route_m.front()) {
    ChooseGoal();
    yaw_rad_ = Bearing();
  }

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    // One who joins a match sets out from then.
    if (!declared_ && seen.ticks() > 0) cadence_.SkipTo(seen.world().now());
    while (const std::optional<Time> time = cadence_.NextBefore(until)) {
      if (!std::exchange(declared_, true)) {
        samples.push_back({.payload = StreamDeclaration{Cat("walker/", options_.role.ToString()),
                                                        options_.role}});
      }
      const Pose head = Head();
      samples.push_back(
          {.arrival = *time, .payload = PoseSample{head.position_m, head.orientation}});
      Walk(*time, cadence_.period_s());
      Glance(*time, cadence_.period_s());
    }
    return absl::OkStatus();
  }

  bool has_more() const override { return true; }

 private:
  double Bearing() const { return Atan2(goal_m_.y - feet_m_.y, goal_m_.x - feet_m_.x); }

  void ChooseGoal() {
    if (!options_.route_m.empty()) {
      goal_m_ = options_.route_m[++leg_ % options_.route_m.size()];
      return;
    }
    const double distance_m = options_.radius_m * std::sqrt(random_.Uniform());
    const double bearing_rad = random_.Uniform(-kPi, kPi);
    goal_m_ = options_.start_m + Quat::FromYawPitchRoll(bearing_rad) * kForward * distance_m;
  }

  void Walk(Time now, double dt_s) {
    const double left_m = Length(Horizontal(goal_m_ - feet_m_));
    double wanted_mps = 0;
    if (now >= resume_ && left_m < kArrivalM + speed_mps_ * dt_s) {
      resume_ = now + Seconds(random_.Uniform(0, 2 * options_.pause_s));
      ChooseGoal();
    } else if (now >= resume_) {
      const double off_rad = WrapAngle(Bearing() - yaw_rad_);
      yaw_rad_ =
          WrapAngle(yaw_rad_ + std::clamp(off_rad, -kBodyTurnRadps * dt_s, kBodyTurnRadps * dt_s));
      // Slowing for the goal and for turns keeps the walker from circling it.
      wanted_mps = std::min(options_.speed_mps, std::sqrt(kAccelerationMps2 * left_m)) *
                   std::max(0.0, 1 - std::abs(off_rad));
    }
    const double limit_mps = kAccelerationMps2 * dt_s;
    speed_mps_ += std::clamp(wanted_mps - speed_mps_, -limit_mps, limit_mps);
    const double step_m = speed_mps_ * dt_s;
    feet_m_ += Quat::FromYawPitchRoll(yaw_rad_) * kForward * step_m;
    feet_m_.z += (goal_m_.z - feet_m_.z) * std::min(1.0, step_m / std::max(left_m, kArrivalM));
    stride_rad_ = WrapAngle(stride_rad_ + step_m / kStepM * kPi);
  }

  void Glance(Time now, double dt_s) {
    if (now >= next_glance_) {
      next_glance_ = now + Seconds(random_.Uniform(1, 4));
      glance_goal_rad_ = random_.Chance(0.5) ? random_.Uniform(-kGlanceRad, kGlanceRad) : 0;
    }
    // Two lags in a row start and stop the turn smoothly.
    const double share = dt_s / (kGlanceLagS + dt_s);
    glance_lead_rad_ += (glance_goal_rad_ - glance_lead_rad_) * share;
    glance_rad_ += (glance_lead_rad_ - glance_rad_) * share;
  }

  Pose Head() const {
    const double gait = std::min(1.0, speed_mps_);
    const Vec3 offset_m = {0, kSwayM * gait * Sin(stride_rad_),
                           options_.eye_height_m + kBobM * gait * Cos(2 * stride_rad_)};
    return {feet_m_ + Quat::FromYawPitchRoll(yaw_rad_) * offset_m,
            Quat::FromYawPitchRoll(yaw_rad_ + glance_rad_)};
  }

  WalkerOptions options_;
  Random random_;
  Cadence cadence_;
  bool declared_ = false;
  Vec3 feet_m_;
  Vec3 goal_m_;
  size_t leg_ = 0;
  Time resume_{};
  double yaw_rad_ = 0;
  double speed_mps_ = 0;
  double stride_rad_ = 0;
  Time next_glance_{};
  double glance_goal_rad_ = 0;
  double glance_lead_rad_ = 0;
  double glance_rad_ = 0;
};

}  // namespace

WalkerOptions ReadWalkerOptions(const ValueReader& in) {
  constexpr Range kPlaceM{-1e5, 1e5};
  WalkerOptions options{ReadRole(in["role"])};
  options.rate_hz = in["rate_hz"].IntegerOr(options.rate_hz, {1, 2000});
  options.speed_mps = in["speed_mps"].NumberOr(options.speed_mps, {0, 10});
  options.eye_height_m = in["eye_height_m"].NumberOr(options.eye_height_m, {0.1, 3});
  for (const ValueReader& point : in["route_m"].Items()) {
    options.route_m.push_back(point.Vector(kPlaceM));
  }
  options.start_m = in["start_m"].VectorOr({}, kPlaceM);
  options.radius_m = in["radius_m"].NumberOr(options.radius_m, {0, kPlaceM.max});
  options.pause_s = in["pause_s"].NumberOr(options.pause_s, {0, 3600});
  return options;
}

std::unique_ptr<Source> MakeWalker(WalkerOptions options, uint64_t seed) {
  return std::make_unique<Walker>(std::move(options), seed);
}

}  // namespace afield
