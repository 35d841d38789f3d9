// The fighter bot's choice of where to go. Legs then finds the way.
#pragma once

#include <map>
#include <optional>

#include "afield/random.h"
#include "afield/scene.h"
#include "legs.h"

namespace afield {

// Decides where a bot walks: to the nearest item, button or monster that it can get to, or else
// somewhere at random. It gives up on one that it makes no headway towards, for a while.
class Errands {
 public:
  explicit Errands(Random random) : random_(random) {}

  // Sets the legs' goal if it needs a new one. Returns whether they have one.
  bool Update(const Scene& scene, Legs& legs, Vec3 feet_m, Time now);

 private:
  struct Errand {
    EntityId entity;  // None for a stroll.
    Vec3 goal_m;
    Vec3 headway_m;  // Where the bot was when it last made any.
    Time give_up_at;
  };

  bool IsOver(const Scene& scene, Vec3 feet_m, Time now);
  const PointOfInterest* MostInviting(const Scene& scene, Vec3 feet_m, Time now) const;

  Random random_;
  std::optional<Errand> errand_;
  std::map<EntityId, Time> shunned_until_;
  Time next_choice_{};
};

}  // namespace afield
