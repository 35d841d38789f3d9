// The JSON of a stage's entities, for tests to build levels from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "io/base/json.h"

namespace afield {

inline std::string BoxShape(Vec3 size_m) {
  return Cat(R"("shape": {"type": "box", "size_m": )", ToJson(size_m), "}");
}

inline std::string SphereShape(double radius_m) {
  return Cat(R"("shape": {"type": "sphere", "radius_m": )", radius_m, "}");
}

// One of each kind that an actor can have, each about `size_m` across.
inline std::vector<std::string> ActorShapes(double size_m) {
  const double h = size_m / 2;
  const auto round = [size_m](std::string_view type, double radius_m) {
    return Cat(R"({"type": ")", type, R"(", "radius_m": )", radius_m, R"(, "height_m": )", size_m,
               "}");
  };
  const std::vector<double> pyramid_m = {h, h, -h, h, -h, -h, -h, h, -h, -h, -h, -h, 0, 0, h};
  return {BoxShape({size_m, size_m, size_m}),
          SphereShape(h),
          Cat(R"("shape": )", round("capsule", h / 2)),
          Cat(R"("shape": )", round("cylinder", h)),
          Cat(R"("shape": {"type": "hull", "points_m": [)", absl::StrJoin(pyramid_m, ","), "]}"),
          Cat(R"("shape": [)", round("cylinder", h / 4), R"(, {"type": "box", "size_m": )",
              ToJson(Vec3{size_m, size_m, h}), R"(, "position_m": [0, 0, )", -h / 2, "]}]")};
}

inline std::string Velocity(Vec3 velocity_mps) {
  return Cat(R"("velocity_mps": )", ToJson(velocity_mps));
}

inline std::string Entity(std::string_view entity_class, std::string_view name,
                          Vec3 position_m = {}, const std::vector<std::string>& properties = {}) {
  return Cat(R"({"class": ")", entity_class, R"(", "name": ")", name, R"(", "position_m": )",
             ToJson(position_m), R"(, "properties": {)", absl::StrJoin(properties, ", "), "}}");
}

// An actor called "ball", of 1 kg and 10 cm across.
inline std::string Ball(Vec3 position_m, Vec3 velocity_mps = {}) {
  return Entity("actor", "ball", position_m, {SphereShape(0.05), Velocity(velocity_mps)});
}

// The member "entities" of a level, with gravity and the ground.
inline std::string OnGround(const std::vector<std::string>& entities) {
  return Cat(R"("entities": [)", absl::StrJoin(entities, ", "), "]");
}

// The same without either.
inline std::string InSpace(const std::vector<std::string>& entities) {
  return Cat(R"("gravity_mps2": 0, "ground_m": false, )", OnGround(entities));
}

}  // namespace afield
