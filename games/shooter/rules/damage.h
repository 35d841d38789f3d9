// What a shot struck, the events that explain it, and the harm that is done at the end of the tick.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match.h"

namespace afield::shooter {

class Outcome {
 public:
  Outcome(Match& match, const Shot& shot) : match_(match), shot_(shot) {}

  // A pellet, blade or projectile going along `direction` meets something.
  void Strike(const CastHit& hit, Vec3 direction, int damage);
  // A blast at `blast_m` reaches a creature or crate whose middle is at `centre_m`.
  void Scorch(EntityId target, Vec3 centre_m, Vec3 blast_m, int damage);

  // Queues the blows, and raises `shot_hit` for the target that was hit most, if any.
  // Returns whether there was one.
  bool Land();
  // Raises `shot_missed`. `nearest` is from the path as far as it went. If `stop` ended the path,
  // `unblocked` is from where it would have gone on to.
  void Miss(Vec3 end_m, NearMiss nearest, const std::optional<CastHit>& stop, NearMiss unblocked);

 private:
  struct Hit {
    EntityId target;
    Vec3 point_m;  // On the target.
    std::optional<Vec3> blast_m;
    int damage = 0;
    int pellets = 0;  // None for a blast alone.
  };

  void Add(const Hit& hit, Vec3 direction);
  bool Affects(EntityId target) const;
  Event Explained(std::string_view name, EntityId target) const;
  std::string NameOf(const CastHit& hit) const;

  Match& match_;
  const Shot& shot_;
  std::vector<Hit> hits_;
};

// Does the harm that this tick has queued, so two players who fire at once both hit. A death is
// credited to the blow that takes the last point, and the heaviest blows land first.
void LandBlows(Match& match);

bool IsInvulnerable(View view, const Fighter& fighter);

}  // namespace afield::shooter
