#include "core/physics/joints.h"

#include <algorithm>
#include <utility>

namespace afield {

// Outside the unnamed namespace, so that StateVisitor finds them beside their types.
static void Visit(StateVisitor& state, JointLimits& limits) {
  state.Field("low", limits.low);
  state.Field("high", limits.high);
}

static void Visit(StateVisitor& state, JointMotor& motor) {
  state.Field("speed", motor.speed);
  state.Field("strength", motor.strength);
}

namespace {

bool IsBetween(double value, double low, double high) { return value >= low && value <= high; }

const char* FindMisplacedPart(const JointDef& def) {
  const bool has_length = def.kind == JointKind::kRope || def.kind == JointKind::kSpring;
  if (def.limits && (def.kind == JointKind::kFixed || def.kind == JointKind::kRope)) {
    return "a fixed joint or a rope has no limits";
  }
  if (def.cone_rad && def.kind != JointKind::kBall) return "only a ball joint has a cone";
  if (def.motor && def.kind != JointKind::kHinge && def.kind != JointKind::kSlider) {
    return "only a hinge or a slider has a motor";
  }
  if (def.length_m && !has_length) return "only a rope or a spring has a length";
  return nullptr;
}

bool IsSound(const Joint& joint) {
  const auto is_anchor = [](const Pose& pose) {
    return IsPlaceable(pose) && std::abs(Dot(pose.orientation, pose.orientation) - 1) < 1e-6;
  };
  const auto is_modest = [](double value) { return std::abs(value) < 1e30; };
  return !FindJointMistake(joint.def) && is_anchor(joint.body_from_anchor) &&
         is_anchor(joint.other_from_anchor) && is_modest(joint.turn_rad) && joint.force_n >= 0 &&
         is_modest(joint.force_n) && joint.has_length() == joint.def.length_m.has_value() &&
         std::all_of(joint.impulses.begin(), joint.impulses.end(), is_modest);
}

// False if a body is missing, or both are the same.
bool FindBodies(Joint& joint, const BodySet& bodies) {
  joint.body = bodies.Find(joint.def.body);
  joint.other = bodies.Find(joint.def.other);
  return joint.body && joint.body != joint.other && (joint.other || !joint.def.other);
}

void Attach(Joint& joint) {
  joint.body->joints.push_back(&joint);
  if (joint.other) joint.other->joints.push_back(&joint);
}

}  // namespace

std::optional<std::string> FindJointMistake(const JointDef& def) {
  if (def.kind > JointKind::kSpring) return "the kind of joint is unknown";
  if (const char* mistake = FindMisplacedPart(def)) return mistake;
  if (!IsPlaceable({def.anchor_m}) || !IsPlaceable({def.other_anchor_m})) {
    return "an anchor is not finite, or is too far away";
  }
  if (!IsBetween(Length(def.axis), 1e-9, 1e9)) return "the axis needs a direction";
  if (def.limits &&
      !(IsBetween(def.limits->low, -1e5, def.limits->high) && def.limits->high <= 1e5)) {
    return "the lower limit must not be above the upper, and both must be within 100,000";
  }
  if (!IsBetween(def.cone_rad.value_or(0), 0, kPi)) return "the cone must be from 0 to 180 degrees";
  if (def.motor &&
      !(IsBetween(def.motor->speed, -1000, 1000) && IsBetween(def.motor->strength, 0, 1e12))) {
    return "a motor's speed must be within 1,000 a second, and its strength from 0 to 1e12";
  }
  if (!IsBetween(def.length_m.value_or(0), 0, 1e5)) return "the length must be from 0 to 100 km";
  if (!IsBetween(def.stiffness_npm, 0, 1e12) || !IsBetween(def.damping_nspm, 0, 1e12)) {
    return "the stiffness and damping must be from 0 to 1e12";
  }
  if (!(def.break_force_n.value_or(1) > 0) || !(def.break_torque_nm.value_or(1) > 0)) {
    return "a breaking force or torque must be more than zero";
  }
  return std::nullopt;
}

double Joint::TurnBetween(const Pose& of_body, const Pose& of_other) const {
  const Quat turn = Inverse(of_other.orientation) * of_body.orientation;
  const double within_rad = 2 * Atan2(turn.z, turn.w);
  if (def.kind != JointKind::kHinge) return WrapAngle(within_rad);
  return turn_rad + WrapAngle(within_rad - turn_rad);
}

JointState Joint::State() const {
  const Pose a = BodyAnchor();
  const Pose b = OtherAnchor();
  const Twist still;
  const Twist& of_other = other ? other->twist : still;
  const Vec3 apart_m = a.position_m - b.position_m;
  const Vec3 axis = has_length() ? Normalized(apart_m) : b.orientation * kUp;
  if (def.kind == JointKind::kHinge || def.kind == JointKind::kBall) {
    return {TurnBetween(a, b), Dot(body->twist.spin_radps - of_other.spin_radps, axis), force_n,
            torque_nm};
  }
  const Vec3 velocity_mps = body->twist.At(a.position_m - body->pose.position_m) -
                            of_other.At(other ? a.position_m - other->pose.position_m : Vec3{});
  return {Dot(apart_m, axis), Dot(velocity_mps, axis), force_n, torque_nm};
}

void Joint::Visit(StateVisitor& state) {
  state.Field("kind", def.kind);
  state.Field("body", def.body);
  state.Field("other", def.other);
  state.Field("name", def.name);
  state.Field("anchor_m", def.anchor_m);
  state.Field("other_anchor_m", def.other_anchor_m);
  state.Field("axis", def.axis);
  state.Field("limits", def.limits);
  state.Field("cone_rad", def.cone_rad);
  state.Field("motor", def.motor);
  state.Field("length_m", def.length_m);
  state.Field("stiffness_npm", def.stiffness_npm);
  state.Field("damping_nspm", def.damping_nspm);
  state.Field("break_force_n", def.break_force_n);
  state.Field("break_torque_nm", def.break_torque_nm);
  state.Field("collide", def.collide);
  state.Field("body_from_anchor", body_from_anchor);
  state.Field("other_from_anchor", other_from_anchor);
  state.Field("turn_rad", turn_rad);
  state.Field("force_n", force_n);
  state.Field("torque_nm", torque_nm);
  state.Field("impulses", impulses);
}

bool PassThroughEachOther(const Body& first, const Body& second) {
  const Body& fewer = first.joints.size() <= second.joints.size() ? first : second;
  const Body& more = &fewer == &first ? second : first;
  return std::any_of(fewer.joints.begin(), fewer.joints.end(), [&](const Joint* joint) {
    return joint->Across(fewer) == &more && !joint->def.collide.value_or(joint->has_length());
  });
}

Joint* Joints::Add(JointDef def, const BodySet& bodies) {
  Joint joint{.id = {last_serial_ + 1}, .def = std::move(def)};
  if (FindJointMistake(joint.def) || !FindBodies(joint, bodies)) return nullptr;
  const Pose anchor{joint.def.anchor_m, Quat::Between(kUp, joint.def.axis)};
  const Pose other_anchor = joint.has_length() ? Pose{joint.def.other_anchor_m} : anchor;
  joint.body_from_anchor = Inverse(joint.body->pose) * anchor;
  joint.other_from_anchor = joint.other ? Inverse(joint.other->pose) * other_anchor : other_anchor;
  if (joint.has_length() && !joint.def.length_m) {
    joint.def.length_m = Distance(anchor.position_m, other_anchor.position_m);
  }
  if (!IsSound(joint)) return nullptr;
  written_.push_back(++last_serial_);
  Joint& added = joints_[last_serial_] = std::move(joint);
  Attach(added);
  return &added;
}

void Joints::Remove(Joint& joint) {
  std::erase(joint.body->joints, &joint);
  if (joint.other) std::erase(joint.other->joints, &joint);
  joints_.erase(written_.emplace_back(joint.id.serial));
}

const Joint* Joints::Find(JointId id) const {
  const auto found = joints_.find(id.serial);
  return found != joints_.end() ? &found->second : nullptr;
}

Joint* Joints::Edit(JointId id) {
  const auto found = joints_.find(id.serial);
  if (found == joints_.end()) return nullptr;
  written_.push_back(id.serial);
  return &found->second;
}

bool Joints::Spread(Body& start, const Body* but) {
  bool held = false;
  start.gathered = ++spread_;
  reached_.assign(1, &start);
  for (size_t i = 0; i < reached_.size(); ++i) {
    const Body& body = *reached_[i];
    for (Joint* joint : body.joints) {
      if (std::exchange(joint->gathered, spread_) == spread_) continue;
      joint->leads = false;
      gathered_.push_back(joint);
      Body* next = joint->Across(body);
      if (next == nullptr || !next->dynamic()) {
        held = held || next == nullptr || next != but;
      } else if (std::exchange(next->gathered, spread_) != spread_) {
        reached_.push_back(next);
      }
    }
  }
  return held;
}

std::span<Joint* const> Joints::Gather(std::span<Body* const> moving) {
  gathered_.clear();
  if (joints_.empty()) return {};
  const uint64_t earlier = spread_;
  for (Body* body : moving) {
    if (body->joints.empty() || !body->awake || !body->dynamic() || body->gathered > earlier) {
      continue;
    }
    // The furthest from any body is an end.
    const size_t first = gathered_.size();
    Spread(*body);
    gathered_.resize(first);
    const bool hung = Spread(*reached_.back());
    gathered_[first]->leads = true;
    for (Body* member : reached_) member->hung = hung;
  }
  return gathered_;
}

std::vector<Body*> Joints::LoadOf(Body& carrier) {
  std::vector<Body*> load;
  const uint64_t earlier = spread_;
  for (const Joint* joint : carrier.joints) {
    Body* next = joint->Across(carrier);
    if (next == nullptr || !next->dynamic() || next->gathered > earlier) continue;
    if (!Spread(*next, &carrier)) load.insert(load.end(), reached_.begin(), reached_.end());
  }
  return load;
}

void Joints::Visit(StateVisitor& state) {
  if (state.written_only()) {
    for (uint64_t serial : written_) {
      state.Field("serial", serial);
      if (joints_.contains(serial)) state.Field("joint", joints_[serial]);
    }
    return written_.clear();
  }
  state.Field("last_serial", last_serial_);
  state.Field("joints", joints_);
}

void Joints::Link(const BodySet& bodies) {
  written_.clear();
  for (auto entry = joints_.begin(); entry != joints_.end();) {
    Joint& joint = entry->second;
    joint.id = {entry->first};
    if (joint.id && entry->first <= last_serial_ && last_serial_ < uint64_t{1} << 62 &&
        IsSound(joint) && FindBodies(joint, bodies)) {
      Attach(joint);
      ++entry;
    } else {
      entry = joints_.erase(entry);
    }
  }
}

}  // namespace afield
