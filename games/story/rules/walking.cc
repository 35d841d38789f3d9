#include "walking.h"

#include <algorithm>

namespace afield::story {
namespace {

constexpr double kTurnRadps = 6;
// An actor turns on the spot until they face this nearly where they are going.
constexpr double kSetOffRad = 1;
constexpr double kStridePerS = 5;
// A route is laid wider of people than it must be, so that it survives their swaying.
constexpr double kBerthM = 0.08;
// A visitor who comes this near is given way to.
constexpr double kCrowdedM = 0.45;

std::vector<Bystander> BystandersOf(const StoryState& state, size_t index, double berth_m) {
  std::vector<Bystander> bystanders;
  bystanders.reserve(state.actors.size() + state.visitors.size());
  for (size_t i = 0; i < state.actors.size(); ++i) {
    if (i != index) bystanders.push_back({state.actors[i].gait.feet_m, kActorClearanceM + berth_m});
  }
  for (const Visitor& visitor : state.visitors) {
    bystanders.push_back({visitor.feet_m, kVisitorClearanceM + berth_m});
  }
  return bystanders;
}

// Returns how far the actor has yet to turn.
double TurnTowards(Gait& gait, Vec3 point_m, double period_s) {
  const Vec3 way_m = Horizontal(point_m - gait.feet_m);
  if (way_m == Vec3{}) return 0;
  const double off_rad = WrapAngle(Atan2(way_m.y, way_m.x) - gait.yaw_rad);
  const double turn_rad = std::clamp(off_rad, -kTurnRadps * period_s, kTurnRadps * period_s);
  if (std::abs(turn_rad) > 1e-6) gait.yaw_rad = WrapAngle(gait.yaw_rad + turn_rad);
  return std::abs(off_rad - turn_rad);
}

// Goes straight on or, where something is in the way, glances off it.
bool Stride(const Play& play, size_t index, Vec3 way_m) {
  Gait& gait = play.state.actors[index].gait;
  const std::vector<Bystander> bystanders = BystandersOf(play.state, index, 0);
  const Vec3 aside_m = Cross(kUp, way_m);
  for (const Vec3 tried_m : {way_m, (way_m - aside_m) / 2, (way_m + aside_m) / 2}) {
    if (!play.script.floor.IsClear(gait.feet_m, gait.feet_m + tried_m, bystanders)) continue;
    gait.feet_m += tried_m;
    return true;
  }
  return false;
}

void Walk(const Play& play, size_t index) {
  Gait& gait = play.state.actors[index].gait;
  const double period_s = play.world.level().rate.period_s();
  const double pace_m = play.script.actors[index].speed_mps * period_s;
  if (!gait.route_m.empty()) {
    if (TurnTowards(gait, gait.route_m.back(), period_s) > kSetOffRad) return;
    const Vec3 way_m = Horizontal(gait.route_m.back() - gait.feet_m);
    const bool last = Length(way_m) <= pace_m;
    if (!Stride(play, index, last ? way_m : Normalized(way_m) * pace_m)) {
      gait.route_m.clear();
    } else if (last) {
      gait.route_m.pop_back();
    }
    return;
  }
  if (gait.faces_m) TurnTowards(gait, *gait.faces_m, period_s);
  for (const Visitor& visitor : play.state.visitors) {
    const Vec3 away_m = Horizontal(gait.feet_m - visitor.feet_m);
    if (Length(away_m) < kCrowdedM && Stride(play, index, Normalized(away_m) * pace_m)) return;
  }
}

}  // namespace

Headway HeadFor(const Play& play, size_t index, const Destination& destination) {
  Gait& gait = play.state.actors[index].gait;
  std::vector<Vec3>& route_m = gait.route_m;
  if (destination.ReachedAt(gait.feet_m)) {
    route_m.clear();
    return Headway::kArrived;
  }
  const Floor& floor = play.script.floor;
  const bool sound = !route_m.empty() && destination.ReachedAt(route_m.front()) &&
                     floor.IsClear(gait.feet_m, route_m.back(), BystandersOf(play.state, index, 0));
  if (!sound && play.world.now() >= gait.next_route) {
    route_m = floor.Route(gait.feet_m, destination, BystandersOf(play.state, index, kBerthM))
                  .value_or(std::vector<Vec3>{});
    // Each waits a different time, or two who meet would dodge the same way for ever.
    gait.next_route = play.world.now() + Milliseconds(300 + 200 * static_cast<double>(index % 3));
  }
  return route_m.empty() ? Headway::kBlocked : Headway::kOnTheWay;
}

bool IsOccupied(const Play& play, size_t index, Vec3 spot_m) {
  const std::vector<Bystander> bystanders = BystandersOf(play.state, index, kBerthM);
  return std::any_of(bystanders.begin(), bystanders.end(), [spot_m](const Bystander& other) {
    return Length(Horizontal(other.feet_m - spot_m)) < other.clearance_m;
  });
}

void WalkActors(const Play& play) {
  const double ease = kStridePerS * play.world.level().rate.period_s();
  for (size_t i = 0; i < play.state.actors.size(); ++i) {
    Actor& actor = play.state.actors[i];
    Gait& gait = actor.gait;
    const double yaw_rad = gait.yaw_rad;
    gait.was_m = gait.feet_m;
    Walk(play, i);
    const double walked_m = Distance(gait.was_m, gait.feet_m);
    gait.walked_m += walked_m;
    gait.stride = std::clamp(gait.stride + (walked_m > 0 ? ease : -ease), 0.0, 1.0);
    if (walked_m > 0 || gait.yaw_rad != yaw_rad) {
      play.world.Move(actor.entity, {gait.feet_m, Quat::FromYawPitchRoll(gait.yaw_rad)});
    }
  }
}

}  // namespace afield::story
