#include "props.h"

#include <algorithm>

#include "visitors.h"

namespace afield::story {
namespace {

constexpr double kPropSpacingM = 0.32;
constexpr double kSightM = 10;
// An empty spot is noticed only from this near.
constexpr double kCloseLookM = 1.8;
constexpr double kHalfViewRad = Radians(65);
constexpr double kPropFlightMps = 5;
// Where an actor carries a prop, and how far above it the next.
constexpr Vec3 kCarriedAtM{0.38, 0, 1.02};
constexpr double kCarriedStackM = 0.18;

// What the cast does is noticed all round. A visitor can act behind an actor's back.
bool Notices(const World& world, const Actor& actor, Vec3 base_m, bool only_ahead) {
  const Vec3 way_m = Horizontal(base_m - actor.gait.feet_m);
  if (Length(way_m) > kSightM) return false;
  if (only_ahead && Length(way_m) > Floor::kBodyRadiusM &&
      std::abs(WrapAngle(Atan2(way_m.y, way_m.x) - actor.gait.yaw_rad)) > kHalfViewRad) {
    return false;
  }
  return IsInSight(world, actor.eye_m(), base_m);
}

// Whether the actor looks at the spot or the hands where they wrongly believe a prop to be.
bool SeesItGone(const Play& play, const Actor& actor, const Whereabouts& belief) {
  if (belief.at_rest()) {
    return !IsConcealed(play.script, belief) &&
           Distance(belief.point_m, actor.eye_m()) < kCloseLookM &&
           Notices(play.world, actor, belief.point_m, true);
  }
  if (belief.kind == Whereabouts::Kind::kActor) {
    return Notices(play.world, actor, play.state.actors[belief.index].gait.feet_m + kUp, false);
  }
  return belief.kind == Whereabouts::Kind::kVisitor &&
         std::all_of(play.state.visitors.begin(), play.state.visitors.end(),
                     [&](const Visitor& visitor) {
                       return Notices(play.world, actor, visitor.feet_m + kUp, true);
                     });
}

Pose WantedPose(const Play& play, size_t prop) {
  const std::vector<Whereabouts>& all = play.state.whereabouts;
  const Whereabouts& at = all[prop];
  if (const std::optional<Role>& grip = play.state.props[prop].grip) {
    return PoseInGrip(play.world, *grip);
  }
  if (at.kind != Whereabouts::Kind::kActor) {
    return {at.point_m, play.script.props[prop].orientation};
  }
  const auto under = std::count_if(
      all.data(), &at, [&at](const Whereabouts& other) { return other.Is(at.kind, at.index); });
  return play.world.PoseOf(play.state.actors[at.index].entity) *
         Pose{kCarriedAtM + kUp * (kCarriedStackM * static_cast<double>(under))};
}

}  // namespace

Whereabouts RoomAt(const Script& script, size_t place, std::span<const Whereabouts> others) {
  const Pose& pose = script.places[place].pose;
  for (const double slot : {0, 1, -1}) {
    const Vec3 point_m = pose * (kLeft * (slot * kPropSpacingM));
    const auto is_there = [&](const Whereabouts& other) {
      return other.Is(Whereabouts::Kind::kPlace, place) && other.point_m == point_m;
    };
    if (std::none_of(others.begin(), others.end(), is_there)) {
      return {Whereabouts::Kind::kPlace, place, point_m};
    }
  }
  return {Whereabouts::Kind::kPlace, place, pose.position_m};
}

bool IsConcealed(const Script& script, const Whereabouts& at) {
  return at.kind == Whereabouts::Kind::kPlace && script.places[at.index].hides;
}

bool IsInSight(const World& world, Vec3 eye_m, Vec3 base_m) {
  return !world.FirstHit({.from_m = eye_m, .to_m = base_m + kUp * 0.1, .filter = kBlocksSight});
}

void LookAround(const Play& play, size_t index) {
  Actor& actor = play.state.actors[index];
  for (size_t i = 0; i < play.state.props.size(); ++i) {
    const Prop& prop = play.state.props[i];
    const Whereabouts& at = play.state.whereabouts[i];
    Whereabouts& belief = actor.beliefs[i];
    if (belief.Is(at.kind, at.index) && belief.point_m == at.point_m) continue;
    const bool in_hand =
        at.Is(Whereabouts::Kind::kActor, index) || belief.Is(Whereabouts::Kind::kActor, index);
    const Vec3 base_m = at.at_rest() ? at.point_m : play.world.PoseOf(prop.entity).position_m;
    if (!IsConcealed(play.script, at) &&
        (in_hand || Notices(play.world, actor, base_m, prop.meddled))) {
      belief = at;
    } else if (!(belief.Is(at.kind, at.index) && at.kind == Whereabouts::Kind::kPlace) &&
               SeesItGone(play, actor, belief)) {
      belief = {};
    }
  }
}

void CarryProps(const Play& play) {
  const double most_m = kPropFlightMps * play.world.level().rate.period_s();
  for (size_t i = 0; i < play.state.props.size(); ++i) {
    const EntityId entity = play.state.props[i].entity;
    const Pose pose = play.world.PoseOf(entity);
    const Pose wanted = WantedPose(play, i);
    if (pose == wanted) continue;
    const double way_m = Distance(pose.position_m, wanted.position_m);
    // After a leap of the tracking it is not left to fly across the level.
    const bool flies = way_m > most_m && way_m < kSightM;
    play.world.Move(entity, flies ? Interpolate(pose, wanted, most_m / way_m) : wanted);
  }
}

}  // namespace afield::story
