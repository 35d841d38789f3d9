// The joints of one step, as rows for the solver. Iteration alone would let a heavy bag stretch a
// light chain, so all that a chain or doll holds fast is solved at once, by an LDL factorisation
// within its envelope. Limits, motors, ropes and springs are iterated, as contacts are.
#pragma once

#include <span>
#include <vector>

#include "core/physics/joints.h"
#include "core/physics/solver_bodies.h"

namespace afield {

// One number that a joint controls, such as the gap between its anchors along some direction.
struct JointRow {
  Lanes linear{};  // For the first body, and the opposite for the second.
  Lanes arm_a{};
  Lanes arm_b{};
  SlotMotion a{};  // What a unit of impulse does to each.
  SlotMotion b{};
  uint32_t slot_a = 0;
  uint32_t slot_b = 0;
  float target = 0;  // For its speed.
  float push_target = 0;
  float impulse = 0;
  float push = 0;
  // These are only for a row that is iterated.
  float least = 0;
  float most = 0;
  float softness = 0;
  float mass = 0;
  bool pushes = true;
  uint8_t memory = 0;  // Its index in Joint::impulses.

  float SpeedIn(const SlotMotion* all) const {
    return SumOfThree(linear * (all[slot_a].linear - all[slot_b].linear) +
                      (arm_a * all[slot_a].angular - arm_b * all[slot_b].angular));
  }
  void ApplyTo(SlotMotion* all, float amount) const {
    all[slot_a].linear += a.linear * amount;
    all[slot_a].angular += a.angular * amount;
    all[slot_b].linear -= b.linear * amount;
    all[slot_b].angular -= b.angular * amount;
  }
  // The speed that a unit of the other row's impulse gives this one.
  float ResponseTo(const JointRow& other) const;
};

// A joint's rows. The first three of `held` keep its anchors together, if it is `pinned`.
struct JointParts {
  Joint* joint = nullptr;
  Vec3 offset_a_m{};  // From each body's centre to its anchor.
  Vec3 offset_b_m{};
  bool pinned = false;
  size_t held = 0;
  size_t held_end = 0;
  size_t bounded = 0;
  size_t bounded_end = 0;
};

// Appends the rows of one joint, from where its bodies are now.
JointParts AddRowsOf(Joint& joint, double step_s, SolverBodies& bodies, std::vector<JointRow>& held,
                     std::vector<JointRow>& bounded);

class JointRows {
 public:
  explicit JointRows(SolverBodies& bodies) : bodies_(bodies) {}

  // Before any body has a slot. A light link under a heavy load would whip about faster than a step
  // can follow, so it is made harder to turn: see Andrews and others, "Geometric Stiffness for
  // Real-time Constrained Multibody Dynamics".
  static void Stiffen(std::span<Joint* const> joints, double step_s);
  // After the contacts are built. Also applies the impulses of the last step.
  void Build(std::span<Joint* const> joints, double step_s);
  // One iteration each, given how many are to come or have gone.
  void SolveTwists(int left);
  void SolvePushes(int done);
  // Marks the joint of each group that is most overloaded or, if `finally`, every one that is.
  // Returns whether the step should be solved again.
  bool BreakOverloaded(bool finally);
  void StoreImpulses() const;

 private:
  // Joints that are factorised together.
  struct Group {
    size_t first = 0;  // Of `parts_`.
    size_t end = 0;
    bool bounded = false;
    bool touched = false;  // By a contact or another group.
  };

  void AddToGroup(const JointParts& parts);
  void Factorise(const Group& group);
  void SolveHeld(const Group& group, SlotMotion* all, float JointRow::*target,
                 float JointRow::*total);
  void FollowArcs(const Group& group);
  std::span<JointRow> BoundedOf(const Group& group);

  SolverBodies& bodies_;
  double step_s_ = 0;
  std::vector<JointParts> parts_;
  std::vector<Group> groups_;
  std::vector<JointRow> held_;
  std::vector<JointRow> bounded_;

  // For each held row, the first that it is coupled to, and where its part of `factors_` begins.
  // That part ends with the inverse of its pivot.
  struct Envelope {
    size_t first;
    size_t at;
  };
  std::vector<Envelope> envelopes_;
  std::vector<double> factors_;
  std::vector<double> work_;
  std::vector<size_t> first_row_of_slot_;
};

}  // namespace afield
