// Monsters: how they come to have an enemy, walk to it and fight. They think ten times a second,
// each in a tick of its own, and glide in between.
#pragma once

#include <optional>
#include <vector>

#include "match.h"

namespace afield::shooter {

// Stands it on the floor, moved out of any wall. None if there is no room near.
EntityId SpawnMonster(Match& match, size_t kind, const Pose& pose, std::optional<size_t> def);
void ThinkMonsters(Match& match);
// After a blow that it survives, it may flinch, and turns on whoever dealt it.
void ProvokeMonster(Match& match, const Blow& blow);
// After a blow that it does not.
void FellMonster(Match& match, const Blow& blow);

inline constexpr int64_t kThoughtsPerSecond = 10;

Vec3 EyeOf(View view, const Monster& monster);
// Wakes the monster if it sees a player, and with it those that are near.
void LookForPlayers(Match& match, EntityId id, const Monster& monster);
// Wakes the idle monsters that hear a player.
void MakeNoise(Match& match, EntityId player, Vec3 at_m);
// `cause` goes into the event: "sight", "sound", "call", "pain" or "arrival".
void TurnOn(Match& match, EntityId id, EntityId enemy, std::string_view cause);

// What the monsters that think in one tick share. No monster may come or go while it lasts.
class Crowd {
 public:
  // Whether a step to `to_m` would take the monster further into another.
  bool Jostles(View view, const Monster& monster, Vec3 to_m);
  // Files the monster under where it now stands.
  void NoteMove(const Monster& monster);

  bool may_plan = true;  // One search for a path in a tick.

 private:
  struct Entry {
    const Monster* monster;
    uint32_t next;  // One more than its index, or zero.
  };

  void Fill(View view);
  uint32_t& FirstIn(int64_t x, int64_t y);
  int64_t CellOf(double at_m) const;

  // A grid that wraps round, filled when a monster first asks.
  double cells_per_m_ = 0;
  int64_t side_ = 0;
  std::vector<uint32_t> firsts_;
  std::vector<Entry> entries_;
};

// Where the monster can be after a stride of at most `stride_m` on its way to the goal, round walls
// and other monsters.
Vec3 StrideTowards(Match& match, EntityId id, const Monster& monster, Vec3 goal_m, double stride_m,
                   Crowd& crowd);

}  // namespace afield::shooter
