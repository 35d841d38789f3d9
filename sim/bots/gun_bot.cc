#include "sim/bots/gun_bot.h"

#include "afield/bot.h"
#include "afield/simulation.h"
#include "afield/text.h"

namespace afield {
namespace {

constexpr int64_t kPoseRateHz = 30;
constexpr Duration kLookInterval = Milliseconds(100);
constexpr Duration kReaction = Milliseconds(400);
constexpr Duration kPress = Milliseconds(60);
constexpr Duration kPropInterval = Seconds(12);
constexpr double kRangeM = 15;
constexpr double kTurnRadps = Radians(270);
constexpr double kWobbleRad = Radians(1.2);
constexpr double kOnTargetRad = Radians(2);
constexpr Vec3 kHandFromEyesM{0, 0, -0.25};
constexpr double kReachM = 0.3;
constexpr double kLowestHandM = 0.25;

// Trackers report single precision, which also halves the trace.
double AsTracked(double value) { return static_cast<float>(value); }

class GunBot final : public Bot {
 public:
  GunBot(int player, uint64_t seed)
      : head_{player, "head"}, gun_{player, "gun"}, random_(seed, Cat("gun bot ", player)) {}

  void Play(const Simulation& seen, Time until, std::vector<Sample>& samples) override {
    cadence_.SkipTo(seen.world().now());
    while (const std::optional<Time> time = cadence_.NextBefore(until)) {
      if (!declared_) {
        declared_ = true;
        samples.push_back(
            {.payload = StreamDeclaration{
                 .name = Cat("bot/", gun_.ToString()), .role = gun_, .in_world_frame = true}});
      }
      const TrackedPose head = seen.world().PoseAt(head_, *time);
      Vec3 hand_m = head.world_from_body.position_m + kHandFromEyesM;
      // A track that starts at its own origin, as SLAM's do, puts the head on the ground.
      if (const std::optional<double>& ground_m = seen.world().level().ground_m) {
        hand_m.z = std::max(hand_m.z, *ground_m + kLowestHandM);
      }
      if (*time >= next_look_) Look(seen, hand_m, *time);
      const Vec3 wanted =
          target_ ? TargetAt(*time) - hand_m : head.world_from_body.orientation * kForward;
      const bool on_target = TurnTowards(wanted) && target_;
      samples.push_back({.arrival = *time, .payload = GunPose(hand_m)});
      WorkTrigger(on_target, *time, samples);
    }
  }

 private:
  void Look(const Simulation& seen, Vec3 hand_m, Time now) {
    next_look_ = now + kLookInterval;
    seen.Present({head_.player}, scene_);
    const PointOfInterest* chosen = Nearest(seen.world(), PointOfInterest::Kind::kHostile, hand_m);
    if (chosen == nullptr && now >= next_prop_) {
      chosen = Nearest(seen.world(), PointOfInterest::Kind::kProp, hand_m);
    }
    if (chosen == nullptr) return target_.reset();
    if (!target_ || target_->entity != chosen->entity) {
      next_shot_ = std::max(next_shot_, now + kReaction);
    }
    target_ = *chosen;
    target_seen_ = seen.world().now();
  }

  const PointOfInterest* Nearest(const World& world, PointOfInterest::Kind kind,
                                 Vec3 hand_m) const {
    const PointOfInterest* nearest = nullptr;
    double least_m = kRangeM;
    for (const PointOfInterest& point : scene_.points) {
      // Favouring the present target keeps the bot from dithering between two.
      const double favour = target_ && target_->entity == point.entity ? 0.7 : 1;
      const double distance_m = Distance(point.position_m, hand_m) * favour;
      if (point.kind != kind || distance_m >= least_m) continue;
      if (world.FirstHit({.from_m = hand_m,
                          .to_m = point.position_m,
                          .filter = kBlocksSight,
                          .ignore = point.entity})) {
        continue;
      }
      nearest = &point;
      least_m = distance_m;
    }
    return nearest;
  }

  Vec3 TargetAt(Time time) const {
    return target_->position_m + target_->velocity_mps * (time - target_seen_).seconds();
  }

  // True once the gun points that way.
  bool TurnTowards(Vec3 direction) {
    const Quat wanted = Quat::Facing(direction);
    const double off_rad = AngleBetween(aim_, wanted);
    const double step_rad = kTurnRadps * cadence_.period_s();
    aim_ = off_rad <= step_rad ? wanted : Slerp(aim_, wanted, step_rad / off_rad);
    return off_rad - step_rad < kOnTargetRad;
  }

  PoseSample GunPose(Vec3 hand_m) {
    // A first-order drift whose spread settles at kWobbleRad.
    constexpr double kMemory = 0.9;
    const double kick_rad = kWobbleRad * std::sqrt(1 - kMemory * kMemory);
    wobble_rad_.y = wobble_rad_.y * kMemory + random_.Normal(0, kick_rad);
    wobble_rad_.z = wobble_rad_.z * kMemory + random_.Normal(0, kick_rad);
    const Quat q = aim_ * Quat::FromRotationVector(wobble_rad_);
    const Vec3 p = hand_m + aim_ * kForward * kReachM;
    return {{AsTracked(p.x), AsTracked(p.y), AsTracked(p.z)},
            Quat{AsTracked(q.x), AsTracked(q.y), AsTracked(q.z), AsTracked(q.w)}};
  }

  void WorkTrigger(bool on_target, Time now, std::vector<Sample>& samples) {
    if (release_) {
      if (now < *release_) return;
      release_.reset();
      samples.push_back({.arrival = now, .payload = ButtonEdge{0, false}});
    } else if (on_target && now >= next_shot_) {
      release_ = now + kPress;
      next_shot_ = now + Seconds(random_.Uniform(0.55, 0.9));
      if (target_->kind == PointOfInterest::Kind::kProp) next_prop_ = now + kPropInterval;
      samples.push_back({.arrival = now, .payload = ButtonEdge{0, true}});
    }
  }

  Role head_;
  Role gun_;
  Random random_;
  Cadence cadence_{kPoseRateHz};
  bool declared_ = false;
  Scene scene_;
  std::optional<PointOfInterest> target_;
  Time target_seen_{};
  Quat aim_{};
  Vec3 wobble_rad_{};
  Time next_look_{};
  Time next_shot_{};
  Time next_prop_{};
  std::optional<Time> release_;
};

}  // namespace

std::unique_ptr<Bot> MakeGunBot(int player, uint64_t seed) {
  return std::make_unique<GunBot>(player, seed);
}

}  // namespace afield
