// Follows a Pathfinder's way over many ticks, for monsters and bots alike.
#pragma once

#include <vector>

#include "afield/pathfinder.h"
#include "afield/state.h"

namespace afield::shooter {

// The way that one walker is taking to a goal that may move.
class Route {
 public:
  // Whether it is time to plan again.
  bool Stale(Vec3 goal_m, Time now) const;
  // Returns whether the goal can be reached.
  bool Plan(Pathfinder& pathfinder, Vec3 feet_m, Vec3 goal_m, Time now);
  // The point to walk straight towards now. Forgets the corners that are passed or can be cut.
  Vec3 Next(const Pathfinder& pathfinder, Vec3 feet_m, Vec3 goal_m);
  // Tells it that the way to the next point was barred.
  void Blocked() { blocked_ = true; }

  void Visit(StateVisitor& state);

 private:
  std::vector<Vec3> corners_m_;  // The next is last.
  Vec3 goal_m_;
  Time keep_until_;
  bool blocked_ = true;
};

}  // namespace afield::shooter
