#include <array>

#include "mechanisms.h"
#include "monsters.h"

namespace afield::shooter {
namespace {

// Straight on, then ever farther to either side: cosine and sine.
constexpr double kHalfRoot = 0.7071067811865476;
constexpr std::array<Vec3, 5> kSwerves{
    {{1, 0}, {kHalfRoot, kHalfRoot}, {kHalfRoot, -kHalfRoot}, {0, 1}, {0, -1}}};

bool Jostles(View view, EntityId id, const Monster& monster, Vec3 to_m) {
  const std::vector<MonsterKind>& kinds = view.rules.content.monsters;
  for (const auto& [other_id, other] : view.state.monsters) {
    const Vec3 gap_m = other.feet_m - to_m;
    const double room_m = kinds[monster.kind].radius_m + kinds[other.kind].radius_m;
    if (Dot(gap_m, gap_m) >= room_m * room_m || other_id == id || !other.alive()) continue;
    if (Length(gap_m) < Distance(other.feet_m, monster.feet_m)) return true;
  }
  return false;
}

// The whole stride is checked as the straight glide that it will be.
bool Glides(View view, Vec3 feet_m, Vec3 to_m) {
  const Walker& walker = view.rules.monster_walker;
  constexpr int kChecks = 3;
  for (int i = Distance(feet_m, to_m) > walker.half_width_m ? 1 : kChecks; i <= kChecks; ++i) {
    if (Barred(view, feet_m, Lerp(feet_m, to_m, i / double{kChecks}), walker)) return false;
  }
  return true;
}

}  // namespace

Vec3 StrideTowards(Match& match, EntityId id, const Monster& monster, Vec3 goal_m, double stride_m,
                   bool& may_plan) {
  const Terrain& terrain = match.rules.terrain;
  const Vec3 feet_m = monster.feet_m;
  Route* route = match.state.routes.Edit(id);
  if (route != nullptr) {
    if (may_plan && route->Stale(goal_m, match.now)) {
      may_plan = false;
      route->Plan(match.pathfinder, feet_m, goal_m, match.now);
    }
    goal_m = route->Next(match.pathfinder, feet_m, goal_m);
  }
  const Vec3 way_m = Horizontal(goal_m - feet_m);
  const Vec3 ahead_m = Normalized(way_m) * std::min(stride_m, Length(way_m));
  for (const Vec3 swerve : kSwerves) {
    const Vec3 tried_m = feet_m + ahead_m * swerve.x + Cross(kUp, ahead_m) * swerve.y;
    const std::optional<Vec3> to_m = terrain.Walk(feet_m, tried_m, match.rules.monster_walker);
    if (!to_m && route != nullptr) route->Blocked();
    if (to_m && Glides(match, feet_m, *to_m) && !Jostles(match, id, monster, *to_m)) return *to_m;
  }
  return feet_m;
}

}  // namespace afield::shooter
