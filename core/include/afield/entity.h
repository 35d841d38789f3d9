// The handle by which a game, the world and events refer to one thing in a level.
#pragma once

#include <compare>
#include <cstdint>

namespace afield {

// Names one entity for ever: once the entity is destroyed, its handle matches nothing, even if the
// slot is used again. The default handle matches nothing either.
struct EntityId {
  uint32_t index = 0;
  uint32_t generation = 0;

  constexpr explicit operator bool() const { return generation != 0; }
  friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

}  // namespace afield
