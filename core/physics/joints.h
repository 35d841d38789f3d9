// The joints of a world, as a checkpoint keeps them. joint_rows.h solves them.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "afield/joints.h"
#include "core/physics/body_set.h"

namespace afield {

struct Joint {
  // Six for what it holds fast, two for its limits, one for a cone, rope or spring, and its motor.
  static constexpr size_t kRows = 10;

  JointId id{};
  JointDef def{};  // With its length, if it has one.
  // The axis is z.
  Pose body_from_anchor{};
  Pose other_from_anchor{};
  double turn_rad = 0;  // At the start of the last step, with whole turns.
  double force_n = 0;
  double torque_nm = 0;
  std::array<double, kRows> impulses{};  // Of the last step, which the next starts from.

  Body* body = nullptr;
  Body* other = nullptr;  // Null for the world.
  bool broken = false;    // In the step under way.
  bool leads = false;     // It is the first of the step's joints that hang together.
  uint64_t gathered = 0;

  bool has_length() const { return def.kind == JointKind::kRope || def.kind == JointKind::kSpring; }
  Body* Across(const Body& from) const { return &from == body ? other : body; }
  Pose BodyAnchor() const { return body->pose * body_from_anchor; }
  Pose OtherAnchor() const { return other ? other->pose * other_from_anchor : other_from_anchor; }
  // About the axis, given the two anchors.
  double TurnBetween(const Pose& of_body, const Pose& of_other) const;
  JointState State() const;
  void Visit(StateVisitor& state);
};

// Whether a joint between the two keeps them from colliding.
bool PassThroughEachOther(const Body& first, const Body& second);

class Joints {
 public:
  // Null if the definition makes no sense, or names a body that is not there.
  Joint* Add(JointDef def, const BodySet& bodies);
  void Remove(Joint& joint);
  const Joint* Find(JointId id) const;
  // The next hash lists it.
  Joint* Edit(JointId id);
  bool empty() const { return joints_.empty(); }

  // The joints of the dynamic bodies that are awake. Those that hang together follow each other,
  // from one end to the other. Also says of each of those bodies whether it is hung.
  std::span<Joint* const> Gather(std::span<Body* const> moving);
  // Whether its joints lead to the world, or to another body that is not dynamic.
  bool IsTied(Body& body) {
    gathered_.clear();
    return !body.joints.empty() && Spread(body, &body);
  }
  // The dynamic bodies that hang from this one and from nothing else.
  std::vector<Body*> LoadOf(Body& carrier);

  void Visit(StateVisitor& state);
  // After a restore. Drops the joints that make no sense.
  void Link(const BodySet& bodies);

 private:
  // Lists what is joined to `start` through dynamic bodies, nearest first, in `reached_` and at the
  // end of `gathered_`. Returns whether any of it is joined to the world, or to a body that is not
  // dynamic and is not `but`.
  bool Spread(Body& start, const Body* but = nullptr);

  std::map<uint64_t, Joint> joints_;
  uint64_t last_serial_ = 0;
  std::vector<uint64_t> written_;  // Since the last tick's hash.

  uint64_t spread_ = 0;
  std::vector<Body*> reached_;
  std::vector<Joint*> gathered_;
};

}  // namespace afield
