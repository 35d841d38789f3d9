#include "core/physics/joint_rows.h"

#include <algorithm>
#include <limits>

namespace afield {
namespace {

// A row that is coupled to one further back than this starts a new group, so that a net costs in
// proportion to its size.
constexpr size_t kWidestEnvelope = 32;
// Added to each pivot, as a share of it, so that joints may say the same thing twice, as a door's
// two hinges do. It slows a solve's last digits and does not change where solving leads.
constexpr double kRedundancy = 4e-6;
constexpr size_t kNoRow = std::numeric_limits<size_t>::max();
// A turn of more than this in a step is too uncertain to follow: a chain's whip would gain energy.
constexpr double kMostArcRad = 0.1;

void Iterate(JointRow& row, SlotMotion* all, float target, float& total) {
  const float wanted = total + (target - row.SpeedIn(all) - row.softness * total) * row.mass;
  const float allowed = std::max(row.least, std::min(wanted, row.most));
  row.ApplyTo(all, allowed - total);
  total = allowed;
}

}  // namespace

float JointRow::ResponseTo(const JointRow& other) const {
  Lanes sum{};
  if (slot_a == other.slot_a) sum += linear * other.a.linear + arm_a * other.a.angular;
  if (slot_a == other.slot_b) sum -= linear * other.b.linear + arm_a * other.b.angular;
  if (slot_b == other.slot_a) sum -= linear * other.a.linear + arm_b * other.a.angular;
  if (slot_b == other.slot_b) sum += linear * other.b.linear + arm_b * other.b.angular;
  return SumOfThree(sum);
}

void JointRows::Stiffen(std::span<Joint* const> joints, double step_s) {
  for (const Joint* joint : joints) {
    const auto stiffen = [&](Body* body, const Pose& body_from_anchor) {
      if (body == nullptr || !body->dynamic()) return;
      body->stiffening_kgm2 +=
          step_s * step_s * joint->force_n * Length(body_from_anchor.position_m);
    };
    stiffen(joint->body, joint->body_from_anchor);
    stiffen(joint->other, joint->other_from_anchor);
  }
}

void JointRows::Build(std::span<Joint* const> joints, double step_s) {
  step_s_ = step_s;
  parts_.clear();
  groups_.clear();
  held_.clear();
  bounded_.clear();
  envelopes_.clear();
  factors_.clear();
  first_row_of_slot_.clear();
  for (Joint* joint : joints) {
    if (joint->leads) groups_.push_back({parts_.size(), parts_.size()});
    if (joint->broken) continue;
    AddToGroup(parts_.emplace_back(AddRowsOf(*joint, step_s, bodies_, held_, bounded_)));
  }
  std::erase_if(groups_, [](const Group& group) { return group.first == group.end; });
  work_.resize(held_.size());
  SlotMotion* const twists = bodies_.twists.data();
  for (const JointRow& row : held_) row.ApplyTo(twists, row.impulse);
  for (const JointRow& row : bounded_) row.ApplyTo(twists, row.impulse);
  for (const Group& group : groups_) {
    Factorise(group);
    SolveHeld(group, twists, &JointRow::target, &JointRow::impulse);
    FollowArcs(group);
  }
}

void JointRows::AddToGroup(const JointParts& parts) {
  first_row_of_slot_.resize(bodies_.slots.size(), kNoRow);
  const size_t index = parts_.size() - 1;
  size_t first = parts.held;
  bool touched = false;
  for (const Body* body : {parts.joint->body, parts.joint->other}) {
    if (body == nullptr || !body->dynamic()) continue;
    touched = touched || bodies_.slots[body->slot].colours != 0;
    size_t& of_body = first_row_of_slot_[body->slot];
    if (of_body == kNoRow || of_body < parts_[groups_.back().first].held) {
      touched = touched || of_body != kNoRow;
      of_body = parts.held;
    }
    first = std::min(first, of_body);
  }
  if (parts.held - first > kWidestEnvelope) {
    groups_.back().touched = true;
    groups_.push_back({index, index, false, true});
    return AddToGroup(parts);
  }
  for (size_t row = parts.held; row < parts.held_end; ++row) {
    envelopes_.push_back({first, factors_.size()});
    factors_.resize(factors_.size() + row - first + 1);
  }
  Group& group = groups_.back();
  group.end = index + 1;
  group.bounded = group.bounded || parts.bounded < parts.bounded_end;
  group.touched = group.touched || touched;
}

void JointRows::Factorise(const Group& group) {
  const JointRow* const rows = held_.data();
  const Envelope* const envelopes = envelopes_.data();
  // Row i of L, times the pivots.
  double* const scaled = work_.data();
  for (size_t i = parts_[group.first].held; i < parts_[group.end - 1].held_end; ++i) {
    const size_t first = envelopes[i].first;
    double* const own = factors_.data() + envelopes[i].at;
    const double diagonal = rows[i].ResponseTo(rows[i]);
    double pivot = diagonal;
    for (size_t j = first; j < i; ++j) {
      const size_t its_first = envelopes[j].first;
      const double* const its = factors_.data() + envelopes[j].at;
      double entry = rows[i].ResponseTo(rows[j]);
      for (size_t k = std::max(first, its_first); k < j; ++k)
        entry -= scaled[k] * its[k - its_first];
      scaled[j] = entry;
      own[j - first] = entry * its[j - its_first];
      pivot -= entry * own[j - first];
    }
    own[i - first] = diagonal > 0 ? 1 / (std::abs(pivot) + kRedundancy * diagonal) : 0;
  }
}

void JointRows::SolveHeld(const Group& group, SlotMotion* all, float JointRow::*target,
                          float JointRow::*total) {
  const size_t begin = parts_[group.first].held;
  const size_t end = parts_[group.end - 1].held_end;
  JointRow* const rows = held_.data();
  const Envelope* const envelopes = envelopes_.data();
  double* const x = work_.data();
  for (size_t i = begin; i < end; ++i) {
    const double* factor = factors_.data() + envelopes[i].at;
    double sum = rows[i].*target - rows[i].SpeedIn(all);
    for (size_t j = envelopes[i].first; j < i; ++j) sum -= *factor++ * x[j];
    x[i] = sum;
  }
  for (size_t i = begin; i < end; ++i)
    x[i] *= factors_.data()[envelopes[i].at + i - envelopes[i].first];
  for (size_t i = end; i-- > begin;) {
    const double* factor = factors_.data() + envelopes[i].at;
    const double solved = x[i];
    for (size_t j = envelopes[i].first; j < i; ++j) x[j] -= *factor++ * solved;
    rows[i].*total += static_cast<float>(solved);
    rows[i].ApplyTo(all, static_cast<float>(solved));
  }
}

// An anchor goes round its body's centre on an arc. Holding only its tangent would open the joint a
// little in each step, and mending that would cost a swing its energy.
void JointRows::FollowArcs(const Group& group) {
  for (const JointParts& parts : std::span(parts_).subspan(group.first, group.end - group.first)) {
    if (!parts.pinned) continue;
    JointRow* const rows = &held_[parts.held];
    const auto inward_m = [this](uint32_t slot, Vec3 offset_m) {
      const Vec3 turn_rad = Unpacked(bodies_.twists[slot].angular) * step_s_;
      const double excess = Dot(turn_rad, turn_rad) / (kMostArcRad * kMostArcRad);
      return Cross(turn_rad, Cross(turn_rad, offset_m)) * (1 / (1 + excess * excess));
    };
    const Lanes target = Packed(
        (inward_m(rows->slot_b, parts.offset_b_m) - inward_m(rows->slot_a, parts.offset_a_m)) *
        (0.5 / step_s_));
    for (int axis = 0; axis < 3; ++axis) rows[axis].target = target[axis];
  }
}

std::span<JointRow> JointRows::BoundedOf(const Group& group) {
  const size_t begin = parts_[group.first].bounded;
  return std::span(bounded_).subspan(begin, parts_[group.end - 1].bounded_end - begin);
}

void JointRows::SolveTwists(int left) {
  SlotMotion* const twists = bodies_.twists.data();
  for (const Group& group : groups_) {
    bool upset = group.touched && left % 2 == 0;
    for (JointRow& row : BoundedOf(group)) {
      const float before = row.impulse;
      Iterate(row, twists, row.target, row.impulse);
      upset = upset || row.impulse != before;
    }
    if (upset || left == 0) SolveHeld(group, twists, &JointRow::target, &JointRow::impulse);
  }
}

void JointRows::SolvePushes(int done) {
  SlotMotion* const pushes = bodies_.pushes.data();
  for (const Group& group : groups_) {
    bool upset = group.touched && done % 2 == 0;
    for (JointRow& row : BoundedOf(group)) {
      const float before = row.push;
      if (row.pushes) Iterate(row, pushes, row.push_target, row.push);
      upset = upset || row.push != before;
    }
    if (upset || done == 0) SolveHeld(group, pushes, &JointRow::push_target, &JointRow::push);
  }
}

bool JointRows::BreakOverloaded(bool finally) {
  bool again = false;
  for (const Group& group : groups_) {
    Joint* worst = nullptr;
    double worst_share = 1;
    for (const JointParts& parts :
         std::span(parts_).subspan(group.first, group.end - group.first)) {
      Lanes linear{};
      Lanes angular{};
      const auto add = [&](const std::vector<JointRow>& rows, size_t begin, size_t end) {
        for (const JointRow& row : std::span(rows).subspan(begin, end - begin)) {
          linear += row.linear * row.impulse;
          angular += row.arm_a * row.impulse;
        }
      };
      add(held_, parts.held, parts.held_end);
      add(bounded_, parts.bounded, parts.bounded_end);
      Joint& joint = *parts.joint;
      joint.force_n = Length(Unpacked(linear)) / step_s_;
      joint.torque_nm =
          Distance(Unpacked(angular), Cross(parts.offset_a_m, Unpacked(linear))) / step_s_;
      if (!(joint.force_n + joint.torque_nm < 1e30)) joint.force_n = joint.torque_nm = 0;
      const double share =
          std::max(joint.force_n / joint.def.break_force_n.value_or(BT_LARGE_FLOAT),
                   joint.torque_nm / joint.def.break_torque_nm.value_or(BT_LARGE_FLOAT));
      if (finally && share > 1) joint.broken = true;
      if (share <= worst_share) continue;
      worst = &joint;
      worst_share = share;
    }
    if (worst != nullptr) worst->broken = again = true;
  }
  return again && !finally;
}

void JointRows::StoreImpulses() const {
  for (const JointParts& parts : parts_) {
    std::array<double, Joint::kRows>& impulses = parts.joint->impulses;
    impulses = {};
    const auto store = [&](const std::vector<JointRow>& rows, size_t begin, size_t end) {
      for (const JointRow& row : std::span(rows).subspan(begin, end - begin)) {
        if (std::abs(row.impulse) < 1e29F) impulses[row.memory] = row.impulse;
      }
    };
    store(held_, parts.held, parts.held_end);
    store(bounded_, parts.bounded, parts.bounded_end);
  }
}

}  // namespace afield
