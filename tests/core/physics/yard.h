#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/base/state_visitors.h"
#include "core/physics/physics.h"
#include "tests/support/matchers.h"

namespace afield {

// A closed box as triangles.
inline GeometryChunk BoxChunk(Vec3 centre_m, Vec3 size_m,
                              GeometryKind kind = GeometryKind::kSolid) {
  GeometryChunk chunk{.name = "box", .kind = kind};
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [corner](int bit) { return (corner & bit) != 0 ? 0.5 : -0.5; };
    chunk.vertices_m.push_back(centre_m +
                               Vec3{size_m.x * side(1), size_m.y * side(2), size_m.z * side(4)});
  }
  chunk.triangles = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
  return chunk;
}

// Physics by itself, without a world or a game.
class Yard {
 public:
  explicit Yard(Level level = {}) : level_(std::move(level)), physics_(Physics::Create(level_)) {}

  Physics* operator->() const { return physics_.get(); }

  EntityId Add(const BodyDef& def, Vec3 position_m, Quat orientation = {}) {
    const EntityId id{next_index_++, 1};
    EXPECT_TRUE(physics_->Add(id, def, {position_m, orientation}));
    return id;
  }

  void Run(double seconds) {
    for (Tick tick = 0; tick < level_.rate.TickAt(Time{} + Seconds(seconds)); ++tick) {
      physics_->Step();
    }
  }

  BodyState StateOf(EntityId id) const { return physics_->StateOf(id).value_or(BodyState{}); }
  Vec3 PositionOf(EntityId id) const { return StateOf(id).world_from_body.position_m; }

  std::vector<uint64_t> Save() const {
    return SaveState([this](StateVisitor& state) { physics_->Visit(state); });
  }
  bool Restore(const std::vector<uint64_t>& words) {
    return RestoreState(words, [this](StateVisitor& state) { physics_->Visit(state); });
  }
  // What a tick's hash would be made of.
  std::vector<uint64_t> Written() {
    std::vector<uint64_t> words;
    StateWriter writer(StateWriter::Scope::kWrittenThisTick, words);
    physics_->Visit(writer);
    return words;
  }

 private:
  Level level_;
  std::unique_ptr<Physics> physics_;
  uint32_t next_index_ = 0;
};

// One of each kind of shape that a dynamic body can have, each about `size_m` across.
inline std::vector<Shape> DynamicShapes(double size_m) {
  const double half_m = size_m / 2;
  const Vec3 cube_m{size_m, size_m, size_m};
  return {{{Box{cube_m}}},
          {{Sphere{half_m}}},
          {{Capsule{half_m / 2, size_m}}},
          {{Cylinder{half_m, size_m}}},
          {{ConvexHull{{Vec3{1, 1, -1} * half_m, Vec3{1, -1, -1} * half_m, Vec3{-1, 1, -1} * half_m,
                        Vec3{-1, -1, -1} * half_m, Vec3{0, 0, 1} * half_m}}}},
          {{Box{{size_m, size_m, half_m}}, {kUp * (-half_m / 2)}},
           {Sphere{half_m / 2}, {kUp * (half_m / 2)}}}};
}

}  // namespace afield
