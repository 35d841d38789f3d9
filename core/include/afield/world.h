// The engine as a game sees it: players' poses and actions, entities, casts, bodies and geometry.
// docs/writing-games.md is the guide.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "afield/bodies.h"
#include "afield/cast.h"
#include "afield/entity.h"
#include "afield/event.h"
#include "afield/level.h"
#include "afield/sample.h"
#include "afield/tracking.h"

namespace afield {

class Room;

struct EntityDef {
  std::string entity_class;
  // Events call the entity this. If empty or taken, it gets a number: "ball1", "ball2".
  std::string name{};
  Pose pose{};
  std::optional<BodyDef> body{};
  std::vector<HitCapsule> hit_shapes{};  // Only for an entity without a body.
};

// Player 1 is always there, and another joins with their first stream. The engine owns the entity,
// whose class is "player" and whose name is "player1"; the game moves it and gives it hit shapes.
struct Player {
  int number = 0;
  EntityId entity{};
};

// A chunk of the level's geometry was added, replaced or removed.
struct GeometryChange {
  int chunk = 0;  // Its index.
  // The corners of a box that holds both its old triangles and its new ones.
  Vec3 low_m{};
  Vec3 high_m{};
};

// What a game sees and does. The const members are queries, which change nothing, so that bots and
// frontends can use them without altering the run. A command for an entity that no longer exists
// does nothing. Nor does one with a value that is not finite, which also breaks the invariant
// sound_commands.
class World {
 public:
  // How far back poses and hit shapes are remembered. Earlier times are clamped to it.
  static constexpr Duration kHistory = Milliseconds(500);

  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // The tick being stepped or, between steps, the last one. `now` is its end.
  virtual Tick tick() const = 0;
  virtual Time now() const = 0;
  virtual const Level& level() const = 0;

  // In order of number.
  virtual std::span<const Player> players() const = 0;
  // None if that player has not joined.
  EntityId EntityOf(int player) const {
    for (const Player& joined : players()) {
      if (joined.number == player) return joined.entity;
    }
    return {};
  }
  // The roles that some stream feeds, in order of declaration.
  virtual std::span<const Role> roles() const = 0;
  // A time after now is predicted.
  virtual TrackedPose PoseAt(const Role& role, Time when) const = 0;
  // As its player had it on a screen that showed the world of the time `seen`: where they really
  // were at `when`, in their play space as it lay at `seen`. Aim a shot with this.
  virtual TrackedPose PoseAsSeen(const Role& role, Time when, Time seen) const = 0;
  // This tick's presses and releases, in order.
  virtual std::span<const Action> actions() const = 0;
  virtual bool IsHeld(const Role& role, std::string_view action) const = 0;
  virtual double Axis(const Role& role, std::string_view axis) const = 0;
  virtual PlaySpace PlaySpaceOf(int player) const = 0;
  // Where a point of the level lies on Earth. Missing until the
  // level's anchor or a first fix settles it.
  virtual std::optional<Geodetic> ToGeodetic(Vec3 position_m) const = 0;
  // During a step, its samples as they came: for commands and a game's own data.
  virtual std::span<const Sample> samples() const = 0;
  // After the rig's overrides. Null for a stream that was never declared.
  virtual const Role* RoleOf(StreamId stream) const = 0;

  virtual bool Exists(EntityId id) const = 0;
  virtual EntityId Find(std::string_view name) const = 0;
  // Empty if there is no such entity. Valid until the next Spawn or Destroy.
  virtual std::string_view NameOf(EntityId id) const = 0;
  virtual std::string_view ClassOf(EntityId id) const = 0;
  virtual Pose PoseOf(EntityId id) const = 0;
  // Bodies have no history, and give their present pose.
  virtual Pose PoseOf(EntityId id, Time when) const = 0;
  virtual std::span<const HitCapsule> HitShapesOf(EntityId id, Time when) const = 0;
  virtual const Bodies& bodies() const = 0;

  // The first thing met. Of two at the same distance, geometry wins, then the lower handle.
  virtual std::optional<CastHit> FirstHit(const Cast& cast) const = 0;
  // The height of the first thing that can be walked on, at or below the point.
  virtual std::optional<double> FloorBelow(Vec3 point_m) const = 0;

  // What the real chunks of geometry make, scan patches included. See afield/room.h.
  virtual const Room& room() const = 0;
  // This tick's so far, in order. Its scan patches have been applied before the game hears of it.
  virtual std::span<const GeometryChange> geometry_changes() const = 0;

  virtual EntityId Spawn(const EntityDef& def) = 0;
  // Takes effect at once. A player's entity cannot be destroyed.
  virtual void Destroy(EntityId id) = 0;
  // Puts the entity at `pose` as of now. One without a body then glides on at `velocity_mps` until
  // it is moved again, at no cost per tick. A kinematic body is swept there during this tick's
  // physics, and any other body is set down there; both ignore the velocity.
  virtual void Move(EntityId id, const Pose& pose, Vec3 velocity_mps) = 0;
  void Move(EntityId id, const Pose& pose) { Move(id, pose, {}); }
  virtual void SetHitShapes(EntityId id, std::span<const HitCapsule> shapes) = 0;
  virtual Bodies& bodies() = 0;
  // Takes effect from the next tick's poses.
  virtual void SetPlaySpace(int player, const PlaySpace& space) = 0;
  // At once replaces the first chunk of that name, or adds one. With no triangles, it removes it.
  // References into level().geometry do not survive this. The chunk must have a name.
  virtual void ReplaceGeometry(const GeometryChunk& chunk) = 0;
  // Records the event and queues it for Game::React. A participant that is given no name gets its
  // entity's, so raise an event before destroying those in it.
  virtual void Raise(Event event) = 0;

  // A query, for melee. Everything that the blade meets, however thin or fast: each entity and
  // chunk once, earliest first. Nothing if the blade has a size that a body could not, or the swing
  // takes no time.
  virtual std::vector<SwingHit> HitsAlong(const Swing& swing) const = 0;

 protected:
  World() = default;
  ~World() = default;
};

}  // namespace afield
