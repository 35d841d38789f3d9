#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "afield/world.h"
#include "core/world/history.h"

namespace afield {

// Every entity's handle and name and, for those without a body, where it has been and what of it
// could be hit. Unless a function says otherwise, its entity must exist.
class Entities {
 public:
  // Numbered names avoid `reserved_names`, which the level's entities will ask for.
  explicit Entities(std::set<std::string, std::less<>> reserved_names)
      : reserved_names_(std::move(reserved_names)) {}

  EntityId Add(const EntityDef& def, Time since);
  void Remove(EntityId id);
  void Move(EntityId id, const Pose& pose, Vec3 velocity_mps, Time now);
  void SetHitShapes(EntityId id, std::span<const HitCapsule> shapes, Time now);

  // For any handle.
  bool Exists(EntityId id) const {
    return id.index < slots_.size() && slots_[id.index].alive &&
           slots_[id.index].generation == id.generation;
  }
  EntityId Find(std::string_view name) const;
  const std::string& NameOf(EntityId id) const { return slots_[id.index].name; }
  const std::string& ClassOf(EntityId id) const { return slots_[id.index].entity_class; }
  bool HasBody(EntityId id) const { return slots_[id.index].has_body; }
  Pose PoseOf(EntityId id, Time when) const;
  std::span<const HitCapsule> HitShapesOf(EntityId id, Time when) const;

  // Among the hit shapes alone, as they were at `when`.
  std::optional<CastHit> FirstHit(const Cast& cast, Time when) const;

  void Visit(StateVisitor& state);
  // Whether what was restored is safe to use.
  bool IsConsistent() const;

 private:
  struct Glide {
    Pose pose{};
    Vec3 velocity_mps{};

    void Visit(StateVisitor& state);
  };

  struct HitShapes {
    std::vector<HitCapsule> capsules;
    double reach_m = 0;  // From the entity's origin to their farthest point.

    void Visit(StateVisitor& state);
  };

  struct Slot {
    uint32_t generation = 0;
    bool alive = false;
    bool has_body = false;
    std::string entity_class;
    std::string name;
    History<Glide> glides;
    History<HitShapes> shapes;
    uint8_t written = 0;  // Bits of Written. Always zero between ticks.

    void Visit(StateVisitor& state);
  };

  enum Written : uint8_t { kIdentity = 1, kGlide = 2, kShapes = 4 };

  std::string UniqueName(const EntityDef& def);
  void MarkWritten(uint32_t index, Written what);
  void VisitWritten(StateVisitor& state);
  void RebuildIndexes();

  std::vector<Slot> slots_;
  std::vector<uint32_t> free_slots_;
  std::map<std::string, uint64_t> last_number_;

  std::set<std::string, std::less<>> reserved_names_;
  std::map<std::string, EntityId, std::less<>> by_name_;
  std::vector<EntityId> hittable_;  // In handle order.
  std::vector<uint32_t> written_;
  std::vector<HitCapsule> scratch_;
};

}  // namespace afield
