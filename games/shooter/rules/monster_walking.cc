#include <algorithm>
#include <array>
#include <utility>

#include "mechanisms.h"
#include "monsters.h"

namespace afield::shooter {
namespace {

// Straight on, then ever farther to either side: cosine and sine.
constexpr double kHalfRoot = 0.7071067811865476;
constexpr std::array<Vec3, 5> kSwerves{
    {{1, 0}, {kHalfRoot, kHalfRoot}, {kHalfRoot, -kHalfRoot}, {0, 1}, {0, -1}}};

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

int64_t Crowd::CellOf(double at_m) const {
  // The offset rounds down, wherever a level can reach.
  constexpr double kFarCells = 1e9;
  const double cells = at_m * cells_per_m_ + kFarCells;
  return cells > 0 ? static_cast<int64_t>(std::min(cells, 2 * kFarCells)) : 0;
}

uint32_t& Crowd::FirstIn(int64_t x, int64_t y) {
  return firsts_[static_cast<size_t>((y & (side_ - 1)) * side_ + (x & (side_ - 1)))];
}

void Crowd::Fill(View view) {
  double widest_m = 0.1;
  for (const MonsterKind& kind : view.rules.content.monsters) {
    widest_m = std::max(widest_m, 2 * kind.radius_m);
  }
  // Whatever a monster touches is then in one of the four cells nearest to it.
  cells_per_m_ = 1 / (2.01 * widest_m);
  side_ = 2;
  while (std::cmp_less(side_ * side_, view.state.monsters.size())) side_ *= 2;
  firsts_.resize(static_cast<size_t>(side_ * side_));
  entries_.reserve(2 * view.state.monsters.size());
  for (const auto& [id, monster] : view.state.monsters) NoteMove(monster);
}

// Its old entry stays, and is harmless.
void Crowd::NoteMove(const Monster& monster) {
  if (firsts_.empty()) return;
  uint32_t& first = FirstIn(CellOf(monster.feet_m.x), CellOf(monster.feet_m.y));
  entries_.push_back({&monster, first});
  first = static_cast<uint32_t>(entries_.size());
}

bool Crowd::Jostles(View view, const Monster& monster, Vec3 to_m) {
  if (firsts_.empty()) Fill(view);
  const std::vector<MonsterKind>& kinds = view.rules.content.monsters;
  const int64_t x = CellOf(to_m.x - 0.5 / cells_per_m_);
  const int64_t y = CellOf(to_m.y - 0.5 / cells_per_m_);
  for (int64_t cell = 0; cell < 4; ++cell) {
    for (uint32_t at = FirstIn(x + cell % 2, y + cell / 2); at != 0; at = entries_[at - 1].next) {
      const Monster& other = *entries_[at - 1].monster;
      const Vec3 gap_m = other.feet_m - to_m;
      const double room_m = kinds[monster.kind].radius_m + kinds[other.kind].radius_m;
      if (Dot(gap_m, gap_m) >= room_m * room_m || &other == &monster || !other.alive()) continue;
      if (Length(gap_m) < Distance(other.feet_m, monster.feet_m)) return true;
    }
  }
  return false;
}

Vec3 StrideTowards(Match& match, EntityId id, const Monster& monster, Vec3 goal_m, double stride_m,
                   Crowd& crowd) {
  const Terrain& terrain = match.rules.terrain;
  const Vec3 feet_m = monster.feet_m;
  Route* route = match.state.routes.Edit(id);
  if (route != nullptr) {
    if (crowd.may_plan && route->Stale(goal_m, match.now)) {
      crowd.may_plan = false;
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
    if (to_m && Glides(match, feet_m, *to_m) && !crowd.Jostles(match, monster, *to_m)) return *to_m;
  }
  return feet_m;
}

}  // namespace afield::shooter
