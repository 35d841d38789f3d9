#include "visitor_bot.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "afield/bot.h"
#include "afield/simulation.h"
#include "afield/text.h"
#include "rules/floor.h"

namespace afield {
namespace {

constexpr StreamId kHeadStream = 0;
constexpr StreamId kHandStream = 1;
constexpr int64_t kPosesHz = 20;
constexpr double kEyesM = 1.65;
constexpr double kStrollMps = 1.3;
constexpr double kHandMps = 1.8;
constexpr double kGlanceRadps = 3;
constexpr Vec3 kHandAtRestM{0.3, -0.2, 1.05};
constexpr double kStretchM = 0.85;
constexpr Duration kLongestErrand = Seconds(12);
// The tracker is given this long to catch up with a hand that has arrived.
constexpr Duration kSteadying = Milliseconds(250);

class VisitorBot final : public Bot {
 public:
  VisitorBot(const ValueReader& in, uint64_t seed)
      : player_(static_cast<int>(in["player"].IntegerOr(1, {1, kMaxPlayers}))),
        mischief_(in["mischief"].NumberOr(0.5, {0, 1})),
        random_(seed, "visitor") {
    for (const ValueReader& text : in["says"].Items()) sayings_.push_back(text.Text());
  }

  void Play(const Simulation& seen, Time until, std::vector<Sample>& samples) override {
    while (const std::optional<Time> time = cadence_.NextBefore(until)) {
      now_ = *time;
      seen.Present({player_}, scene_);
      if (now_ == Time{}) Enter(seen.world().level(), samples);
      if (!floor_ && !scene_.points.empty()) Survey(seen.world().level());
      if (errands_.empty()) Decide();
      Pursue(samples);
      const Quat gaze = Quat::FromYawPitchRoll(yaw_rad_, pitch_rad_);
      samples.push_back({kHeadStream, now_, {}, PoseSample{feet_m_ + kUp * kEyesM, gaze}});
      samples.push_back({kHandStream, now_, {}, PoseSample{Body() * hand_m_, gaze}});
    }
  }

 private:
  using Kind = PointOfInterest::Kind;

  struct Errand {
    enum class Aim : uint8_t { kWatch, kVisit, kObstruct, kGrab, kLetGo };

    Aim aim = Aim::kWatch;
    EntityId entity{};
    Duration lasts = kLongestErrand;
  };
  using Aim = Errand::Aim;

  Pose Body() const { return {feet_m_, Quat::FromYawPitchRoll(yaw_rad_)}; }

  void Enter(const Level& level, std::vector<Sample>& samples) {
    feet_m_ = level.anchor.start_m + kForward * (0.7 * (player_ - 1));
    yaw_rad_ = level.anchor.start_yaw_rad.value_or(0);
    for (const auto& [stream, part] : {std::pair{kHeadStream, "head"}, {kHandStream, "hand"}}) {
      const Role role{player_, part};
      samples.push_back(
          {.stream = stream,
           .payload = StreamDeclaration{
               .name = Cat("visitor/", role.ToString()), .role = role, .in_world_frame = true}});
    }
  }

  void Survey(const Level& level) {
    std::vector<Vec3> points_m = {feet_m_};
    for (const PointOfInterest& point : scene_.points) points_m.push_back(point.position_m);
    floor_ = story::Floor::Around(points_m, feet_m_.z, level).value_or(story::Floor());
  }

  EntityId Any(Kind kind) {
    std::vector<EntityId> entities;
    for (const PointOfInterest& point : scene_.points) {
      if (point.kind == kind) entities.push_back(point.entity);
    }
    if (entities.empty()) return {};
    return entities[static_cast<size_t>(random_.Integer(0, std::ssize(entities) - 1))];
  }

  void Watch() {
    const EntityId actor = Any(Kind::kFriend);
    errands_.push_back({Aim::kWatch, actor, Seconds(random_.Uniform(2, 6))});
  }

  void Decide() {
    since_ = now_;
    if (!random_.Chance(mischief_)) {
      if (random_.Chance(0.3)) errands_.push_back({Aim::kVisit, Any(Kind::kProp)});
      return Watch();
    }
    const double whim = random_.Uniform();
    if (whim < 0.6) {
      errands_.push_back({Aim::kGrab, Any(Kind::kPickup)});
      if (random_.Chance(0.3)) Watch();
      const Kind to = whim < 0.4 ? Kind::kGoal : whim < 0.5 ? Kind::kProp : Kind::kFriend;
      errands_.push_back({Aim::kLetGo, Any(to)});
    } else if (whim < 0.8 || sayings_.empty()) {
      errands_.push_back({Aim::kObstruct, Any(Kind::kFriend), Seconds(6)});
    } else {
      saying_ = sayings_[static_cast<size_t>(random_.Integer(0, std::ssize(sayings_) - 1))];
    }
    Watch();
  }

  void Pursue(std::vector<Sample>& samples) {
    if (!saying_.empty()) {
      const Command say{"say", Value::Object{{"text", std::exchange(saying_, {})}}};
      samples.push_back({kHeadStream, now_, {}, say});
    }
    const Errand errand = errands_.front();
    const auto point = std::find_if(scene_.points.begin(), scene_.points.end(),
                                    [&](const auto& p) { return p.entity == errand.entity; });
    const bool there = point != scene_.points.end() && Approach(errand.aim, *point);
    if (!there) there_since_ = now_;
    if (now_ - there_since_ < kSteadying && now_ - since_ < errand.lasts) return;
    if ((errand.aim == Aim::kGrab && there) || errand.aim == Aim::kLetGo) {
      const bool pressed = errand.aim == Aim::kGrab;
      if (std::exchange(gripping_, pressed) != pressed) {
        samples.push_back({kHandStream, now_, {}, ButtonEdge{0, pressed}});
      }
    }
    errands_.pop_front();
    route_m_.clear();
    since_ = there_since_ = next_route_ = now_;
  }

  // True once an errand that has an end is at it.
  bool Approach(Aim aim, const PointOfInterest& point) {
    const Vec3 spot_m = point.position_m + (aim == Aim::kLetGo ? kUp * 0.15 : Vec3{});
    Vec3 hand_m = kHandAtRestM;
    bool there = false;
    if (aim == Aim::kObstruct) {
      Walk({spot_m + point.velocity_mps * 1.5, point.velocity_mps == Vec3{} ? 1 : 0.2});
    } else if (aim != Aim::kWatch) {
      there = Walk({spot_m, aim == Aim::kVisit ? 1.2 : kStretchM});
      if (there && aim != Aim::kVisit) hand_m = Inverse(Body()) * spot_m;
    }
    const bool walks = aim != Aim::kWatch && !route_m_.empty();
    Face(walks ? route_m_.back() + kUp * (kEyesM - 0.2) : spot_m + kUp * 0.3);
    const double way_m = Distance(hand_m_, hand_m);
    const double most_m = kHandMps * cadence_.period_s();
    hand_m_ = way_m <= most_m ? hand_m : Lerp(hand_m_, hand_m, most_m / way_m);
    return there && way_m <= most_m;
  }

  bool Walk(const story::Destination& destination) {
    if (destination.ReachedAt(feet_m_)) {
      route_m_.clear();
      return true;
    }
    std::vector<story::Bystander> cast;
    for (const PointOfInterest& point : scene_.points) {
      if (point.kind == Kind::kFriend) cast.push_back({point.position_m, 2 * point.radius_m});
    }
    // A short cut can clip a blocked cell, from which no route starts.
    if (floor_ && now_ >= next_route_ && floor_->IsFree(feet_m_)) {
      route_m_ = floor_->Route(feet_m_, destination, cast).value_or(std::vector<Vec3>{});
      next_route_ = now_ + Milliseconds(700);
    }
    if (route_m_.empty()) return false;
    const Vec3 way_m = route_m_.back() - feet_m_;
    const double pace_m = kStrollMps * cadence_.period_s();
    feet_m_ += Normalized(way_m) * std::min(pace_m, Length(way_m));
    if (Length(way_m) <= pace_m) route_m_.pop_back();
    return false;
  }

  void Face(Vec3 point_m) {
    const Quat wanted = Quat::Facing(point_m - feet_m_ - kUp * kEyesM);
    const double most_rad = kGlanceRadps * cadence_.period_s();
    yaw_rad_ += std::clamp(WrapAngle(Yaw(wanted) - yaw_rad_), -most_rad, most_rad);
    pitch_rad_ += std::clamp(Pitch(wanted) - pitch_rad_, -most_rad / 3, most_rad / 3);
  }

  int player_;
  double mischief_;
  std::vector<std::string> sayings_;
  Random random_;
  Cadence cadence_{kPosesHz};
  Scene scene_;
  std::optional<story::Floor> floor_;

  Time now_{};
  Vec3 feet_m_;
  double yaw_rad_ = 0;
  double pitch_rad_ = 0;
  Vec3 hand_m_ = kHandAtRestM;  // From the feet, in the body's frame.
  bool gripping_ = false;
  std::string saying_;  // About to be said.
  std::deque<Errand> errands_;
  Time since_{};  // Of the first errand.
  Time there_since_{};
  std::vector<Vec3> route_m_;
  Time next_route_{};
};

}  // namespace

std::unique_ptr<Bot> MakeVisitorBot(const ValueReader& in, uint64_t seed) {
  return std::make_unique<VisitorBot>(in, seed);
}

}  // namespace afield
