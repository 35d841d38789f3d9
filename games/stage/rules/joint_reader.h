// Joints in a stage's JSON: those that the level starts with, and the keys that they share with the
// actions `join` and `set_motor`.
#pragma once

#include <optional>

#include "known_names.h"
#include "script.h"

namespace afield::stage {

// Everything but its bodies and anchors.
JointDef ReadJoint(const ValueReader& in);
// For a hinge or a slider.
JointMotor ReadMotor(const ValueReader& in, JointKind kind);

// Those that the JSON gives.
struct JointAnchors {
  std::optional<Vec3> own_m;
  std::optional<Vec3> other_m;
};
JointAnchors ReadAnchors(const ValueReader& in, JointKind kind);

// Reads settings.joints, once the script has its objects. Also notes the name of every joint,
// including those that rules make.
void ReadJoints(const ValueReader& settings, KnownNames& known, Script& script);

}  // namespace afield::stage
