#include "crates.h"

namespace afield::shooter {

void SpawnCrate(Match& match, const CrateDef& def, bool roams) {
  const Vec3 size_m = def.size_m;
  const double mass_kg = size_m.x * size_m.y * size_m.z * match.rules.content.crates.density_kgpm3;
  const EntityId id =
      match.world.Spawn({.entity_class = "crate",
                         .name = def.name,
                         .pose = def.pose * Pose{kUp * (size_m.z / 2)},
                         .body = BodyDef{.shape = {{Box{size_m}}}, .mass_kg = mass_kg}});
  if (id) match.state.crates.Add(id, {roams});
}

}  // namespace afield::shooter
