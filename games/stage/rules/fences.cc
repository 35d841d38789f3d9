#include "fences.h"

#include <algorithm>

#include "afield/geofence.h"

namespace afield::stage {

double Fences::RadiusOf(EntityId id) const {
  const Fence* fence = fences_.Find(id);
  return fence ? fence->radius_m : 0;
}

void Fences::Watch(World& world) {
  constexpr int64_t kLooksPerSecond = 10;
  if (fences_.empty() || world.tick() % (world.level().rate.hz / kLooksPerSecond) != 0) return;
  for (const Player& player : world.players()) {
    const TrackedPose head = world.PoseAt({player.number, "head"}, world.now());
    for (const auto& [id, fence] : fences_) {
      const std::optional<BodyState> body = world.bodies().StateOf(id);
      if (!body || !body->present) continue;
      const Geofence circle{body->world_from_body.position_m, fence.radius_m};
      const bool was_inside = std::ranges::count(fence.players, player.number) > 0;
      if (circle.Holds(head, was_inside) == was_inside) continue;
      std::vector<int>& players = fences_.Edit(id)->players;
      if (std::erase(players, player.number) == 0) players.push_back(player.number);
      world.Raise(Event(was_inside ? "fence_left" : "fence_entered", player.entity, id)
                      .With("sigma_m", head.position_sigma_m));
    }
  }
}

void Fences::Fence::Visit(StateVisitor& state) {
  state.Field("radius_m", radius_m);
  state.Field("players", players);
}

}  // namespace afield::stage
