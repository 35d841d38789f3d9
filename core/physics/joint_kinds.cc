// What each kind of joint holds fast, limits and drives.
#include <algorithm>
#include <limits>

#include "core/physics/joint_rows.h"

namespace afield {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();
// Each step undoes this share of a joint's drift, up to these.
constexpr double kMendedShare = 0.8;
constexpr double kMostMendedM = 0.1;
constexpr double kMostMendedRad = 0.2;

enum Memory : uint8_t { kLowLimit = 6, kHighLimit, kConeOrLength, kMotor };

// A direction of movement, before it has a purpose.
struct Freedom {
  Vec3 linear{};
  Vec3 arm_a{};
  Vec3 arm_b{};

  Freedom operator-() const { return {-linear, -arm_a, -arm_b}; }
  double most_mended() const { return linear == Vec3{} ? kMostMendedRad : kMostMendedM; }
};

class RowWriter {
 public:
  RowWriter(Joint& joint, double step_s, SolverBodies& bodies, std::vector<JointRow>& held,
            std::vector<JointRow>& bounded)
      : joint_(joint),
        def_(joint.def),
        step_s_(step_s),
        bodies_(bodies),
        held_(held),
        bounded_(bounded),
        slot_a_(bodies.SlotOf(*joint.body)),
        slot_b_(joint.other ? bodies.SlotOf(*joint.other) : 0),
        a_(joint.BodyAnchor()),
        b_(joint.OtherAnchor()),
        apart_m_(a_.position_m - b_.position_m),
        parts_{.joint = &joint, .held = held.size(), .bounded = bounded.size()} {
    parts_.offset_a_m = a_.position_m - joint.body->pose.position_m;
    // A slider bears on its rail where its anchor has got to.
    const Vec3 bearing_m = def_.kind == JointKind::kSlider ? a_.position_m : b_.position_m;
    if (joint.other) parts_.offset_b_m = bearing_m - joint.other->pose.position_m;
  }

  JointParts Write() {
    switch (def_.kind) {
      case JointKind::kFixed:
        Pin();
        HoldTurn();
        break;
      case JointKind::kHinge:
        WriteHinge();
        break;
      case JointKind::kSlider:
        WriteSlider();
        break;
      case JointKind::kBall:
        WriteBall();
        break;
      default:
        WriteLength();
    }
    parts_.held_end = held_.size();
    parts_.bounded_end = bounded_.size();
    FreeOfHeld();
    return parts_;
  }

 private:
  Freedom Along(Vec3 direction) const {
    return {direction, Cross(parts_.offset_a_m, direction), Cross(parts_.offset_b_m, direction)};
  }
  static Freedom About(Vec3 axis) { return {{}, axis, axis}; }

  JointRow& Add(std::vector<JointRow>& rows, const Freedom& freedom, size_t memory) const {
    const SolverBodies::Slot& a = bodies_.slots[slot_a_];
    const SolverBodies::Slot& b = bodies_.slots[slot_b_];
    const Lanes linear = Packed(freedom.linear);
    const Lanes arm_a = Packed(freedom.arm_a);
    const Lanes arm_b = Packed(freedom.arm_b);
    return rows.emplace_back(JointRow{.linear = linear,
                                      .arm_a = arm_a,
                                      .arm_b = arm_b,
                                      .a = {linear * a.inverse_mass(), a.SpinFrom(arm_a)},
                                      .b = {linear * b.inverse_mass(), b.SpinFrom(arm_b)},
                                      .slot_a = slot_a_,
                                      .slot_b = slot_b_,
                                      .impulse = static_cast<float>(joint_.impulses[memory]),
                                      .memory = static_cast<uint8_t>(memory)});
  }

  void Hold(const Freedom& freedom, double error) {
    const double most = freedom.most_mended();
    Add(held_, freedom, held_.size() - parts_.held).push_target =
        static_cast<float>(std::clamp(-error * kMendedShare, -most, most));
  }

  // Keeps `room` from becoming negative, where movement along the freedom adds to it.
  JointRow& Stop(const Freedom& freedom, double room, Memory memory) {
    JointRow& row = Add(bounded_, freedom, memory);
    row.target = static_cast<float>(std::max(room, 0.0) / -step_s_);
    row.push_target = static_cast<float>(
        room > 0 ? -room : std::min(-room * kMendedShare, freedom.most_mended()));
    row.most = kUnbounded;
    return row;
  }

  void DriveAndLimit(const Freedom& freedom, double position) {
    if (def_.motor) {
      JointRow& row = Add(bounded_, freedom, kMotor);
      row.target = static_cast<float>(def_.motor->speed);
      row.most = static_cast<float>(def_.motor->strength * step_s_);
      row.least = -row.most;
      row.pushes = false;
    }
    if (!def_.limits) return;
    Stop(freedom, position - def_.limits->low, kLowLimit);
    Stop(-freedom, def_.limits->high - position, kHighLimit);
  }

  void Pin() {
    parts_.pinned = true;
    const Vec3 error_m = NoLongerThan(apart_m_, kMostMendedM);
    for (const Vec3 axis : {kForward, kLeft, kUp}) Hold(Along(axis), Dot(error_m, axis));
  }

  void HoldTurn() {
    const Quat turn = a_.orientation * Inverse(b_.orientation);
    const Vec3 error_rad = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -2 : 2);
    for (const Vec3 axis : {kForward, kLeft, kUp}) Hold(About(axis), Dot(error_rad, axis));
  }

  void WriteHinge() {
    Pin();
    const Vec3 axis = b_.orientation * kUp;
    const Vec3 lean_rad = Cross(axis, a_.orientation * kUp);
    for (const Vec3 across : {b_.orientation * kForward, b_.orientation * kLeft}) {
      Hold(About(across), Dot(lean_rad, across));
    }
    joint_.turn_rad = joint_.TurnBetween(a_, b_);
    DriveAndLimit(About(axis), joint_.turn_rad);
  }

  void WriteSlider() {
    HoldTurn();
    for (const Vec3 across : {b_.orientation * kForward, b_.orientation * kLeft}) {
      Hold(Along(across), Dot(apart_m_, across));
    }
    const Vec3 axis = b_.orientation * kUp;
    DriveAndLimit(Along(axis), Dot(apart_m_, axis));
  }

  void WriteBall() {
    Pin();
    if (!def_.cone_rad && !def_.limits) return;
    const Vec3 axis_a = a_.orientation * kUp;
    const Vec3 axis_b = b_.orientation * kUp;
    const Vec3 upright = Normalized(Cross(axis_a, axis_b));
    if (def_.cone_rad && upright != Vec3{}) {
      Stop(About(upright), *def_.cone_rad - AngleBetween(axis_a, axis_b), kConeOrLength);
    }
    // A turn about the axis has no meaning once the two ends of it point opposite ways.
    if (const double along = 1 + Dot(axis_a, axis_b); def_.limits && along > 0.05) {
      DriveAndLimit(About((axis_a + axis_b) / along), joint_.TurnBetween(a_, b_));
    }
  }

  void WriteLength() {
    const double length_m = Length(apart_m_);
    const double rest_m = def_.length_m.value_or(0);
    const Freedom freedom = Along(length_m > 1e-9 ? apart_m_ / length_m : kUp);
    if (def_.kind == JointKind::kSpring) {
      AddSpring(freedom, length_m - rest_m);
      return DriveAndLimit(freedom, length_m);
    }
    // Movement across a rope lengthens it too. A swing that ignored this would lose its energy.
    const Vec3 across_mps =
        Cross(joint_.body->before.At(parts_.offset_a_m) -
                  (joint_.other ? joint_.other->before.At(parts_.offset_b_m) : Vec3{}),
              freedom.linear);
    const double swing_m = std::min(Length(across_mps) * step_s_, length_m / 4);
    Stop(-freedom, rest_m - length_m, kConeOrLength).target +=
        static_cast<float>(swing_m * swing_m / (2 * std::max(length_m, 1e-9) * step_s_));
  }

  // A soft spring uses its length at the start of the step, which keeps its energy. One that is too
  // stiff for that uses its length at the end.
  void AddSpring(const Freedom& freedom, double stretch_m) {
    if (def_.stiffness_npm < 1e-9 && def_.damping_nspm < 1e-9) return;
    JointRow& row = Add(bounded_, freedom, kConeOrLength);
    const double per_step = def_.stiffness_npm * step_s_;
    const double lateness = std::clamp(per_step * step_s_ * row.ResponseTo(row), 1e-6, 1.0);
    const double drag_nspm = def_.damping_nspm + lateness * per_step;
    row.target = static_cast<float>(-def_.stiffness_npm * stretch_m / drag_nspm);
    row.softness = static_cast<float>(1 / (step_s_ * drag_nspm));
    row.least = -kUnbounded;
    row.most = kUnbounded;
    row.pushes = false;
  }

  // Takes from each iterated row what the joint holds anyway, so that a stop or motor feels a
  // door's inertia about its hinge rather than about its middle. It then needs one iteration.
  void FreeOfHeld() {
    const std::span<JointRow> rows = std::span(bounded_).subspan(parts_.bounded);
    if (rows.empty()) return;
    const auto subtract = [](JointRow& row, const JointRow& basis) {
      const float share = row.ResponseTo(basis) * basis.mass;
      row.linear -= basis.linear * share;
      row.arm_a -= basis.arm_a * share;
      row.arm_b -= basis.arm_b * share;
      row.a = {row.a.linear - basis.a.linear * share, row.a.angular - basis.a.angular * share};
      row.b = {row.b.linear - basis.b.linear * share, row.b.angular - basis.b.angular * share};
    };
    const auto weigh = [](JointRow& row) {
      const float yield = row.ResponseTo(row) + row.softness;
      row.mass = yield > 0 ? 1 / yield : 0;
    };
    // Gram and Schmidt's method, on a copy at the end of the held rows.
    for (size_t i = parts_.held; i < parts_.held_end; ++i) {
      JointRow basis = held_[i];
      for (const JointRow& earlier : std::span(held_).subspan(parts_.held_end)) {
        subtract(basis, earlier);
      }
      weigh(basis);
      for (JointRow& row : rows) subtract(row, basis);
      held_.push_back(basis);
    }
    held_.resize(parts_.held_end);
    for (JointRow& row : rows) {
      weigh(row);
      row.impulse = std::clamp(row.impulse, row.least, row.most);
    }
  }

  Joint& joint_;
  const JointDef& def_;
  double step_s_;
  SolverBodies& bodies_;
  std::vector<JointRow>& held_;
  std::vector<JointRow>& bounded_;
  uint32_t slot_a_;
  uint32_t slot_b_;
  Pose a_;
  Pose b_;
  Vec3 apart_m_;
  JointParts parts_;
};

}  // namespace

JointParts AddRowsOf(Joint& joint, double step_s, SolverBodies& bodies, std::vector<JointRow>& held,
                     std::vector<JointRow>& bounded) {
  return RowWriter(joint, step_s, bodies, held, bounded).Write();
}

}  // namespace afield
