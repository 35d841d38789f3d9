#include "joint_reader.h"

#include <algorithm>

#include "afield/text.h"

namespace afield::stage {
namespace {

constexpr Range kJointPlaceM{-1e5, 1e5};
constexpr Range kJointStrength{0, 1e12};

bool HasLength(JointKind kind) { return kind == JointKind::kRope || kind == JointKind::kSpring; }

std::optional<double> OptionalNumber(const ValueReader& in, Range range) {
  return in.present() ? std::optional(in.Number(range)) : std::nullopt;
}

std::optional<JointLimits> ReadJointLimits(const ValueReader& in, Range range, double unit) {
  if (!in.present()) return std::nullopt;
  const std::vector<double> ends = in.Numbers(range);
  if (ends.size() == 2 && ends[0] <= ends[1]) return JointLimits{ends[0] * unit, ends[1] * unit};
  in.Fail("must be [lowest, highest], in that order.");
  return std::nullopt;
}

void NoteNamesInRules(const Value& classes, std::vector<std::string>& names) {
  const auto items = [](const Value* list) {
    return list && list->array() ? std::span<const Value>(*list->array())
                                 : std::span<const Value>();
  };
  if (classes.object() == nullptr) return;
  for (const Value::Member& object_class : *classes.object()) {
    for (const Value& rule : items(object_class.value.Find("rules"))) {
      for (const Value& action : items(rule.Find("do"))) {
        const Value* name = action.Find("name");
        if (name && name->text()) names.push_back(*name->text());
      }
    }
  }
}

}  // namespace

JointMotor ReadMotor(const ValueReader& in, JointKind kind) {
  if (kind == JointKind::kSlider) {
    return {in["speed_mps"].NumberOr(0, {-1000, 1000}), in["force_n"].Number(kJointStrength)};
  }
  return {Radians(in["speed_degps"].NumberOr(0, {-50'000, 50'000})),
          in["torque_nm"].Number(kJointStrength)};
}

JointDef ReadJoint(const ValueReader& in) {
  JointDef def{.kind = static_cast<JointKind>(
                   in["type"].Choice({"fixed", "hinge", "slider", "ball", "rope", "spring"})),
               .name = in["name"].TextOr("")};
  const JointKind kind = def.kind;
  if (kind == JointKind::kHinge || kind == JointKind::kSlider || kind == JointKind::kBall) {
    def.axis = in["axis"].VectorOr(kUp, kJointPlaceM);
    if (Length(def.axis) < 1e-9) in["axis"].Fail("has no direction. Give one such as [0, 0, 1].");
  }
  if (kind == JointKind::kHinge || kind == JointKind::kBall) {
    const double most_deg = kind == JointKind::kBall ? 180 : 1e6;
    def.limits = ReadJointLimits(in["limits_deg"], {-most_deg, most_deg}, Radians(1));
  } else if (kind == JointKind::kSlider || kind == JointKind::kSpring) {
    def.limits = ReadJointLimits(in["limits_m"], kJointPlaceM, 1);
  }
  if (kind == JointKind::kBall && in["cone_deg"].present()) {
    def.cone_rad = std::min(Radians(in["cone_deg"].Number({0, 180})), kPi);
  }
  if ((kind == JointKind::kHinge || kind == JointKind::kSlider) && in["motor"].present()) {
    def.motor = ReadMotor(in["motor"], kind);
  }
  if (HasLength(kind)) def.length_m = OptionalNumber(in["length_m"], {0, kJointPlaceM.max});
  if (kind == JointKind::kSpring) {
    def.stiffness_npm = in["stiffness_npm"].NumberOr(def.stiffness_npm, kJointStrength);
    def.damping_nspm = in["damping_nspm"].NumberOr(def.damping_nspm, kJointStrength);
  }
  def.break_force_n = OptionalNumber(in["break_force_n"], {1e-6, kJointStrength.max});
  def.break_torque_nm = OptionalNumber(in["break_torque_nm"], {1e-6, kJointStrength.max});
  if (in["collide"].present()) def.collide = in["collide"].Flag();
  return def;
}

JointAnchors ReadAnchors(const ValueReader& in, JointKind kind) {
  JointAnchors anchors;
  if (in["anchor_m"].present()) anchors.own_m = in["anchor_m"].Vector(kJointPlaceM);
  if (HasLength(kind) && in["to_anchor_m"].present()) {
    anchors.other_m = in["to_anchor_m"].Vector(kJointPlaceM);
  }
  return anchors;
}

void ReadJoints(const ValueReader& settings, KnownNames& known, Script& script) {
  NoteNamesInRules(settings["classes"].Peek(), known.joints);
  std::vector<std::string> names;
  std::vector<size_t> indices;
  for (size_t i = 0; i < script.objects.size(); ++i) {
    if (script.objects[i].name.empty()) continue;
    names.push_back(script.objects[i].name);
    indices.push_back(i);
  }
  const auto read_object = [&](const ValueReader& in) -> std::optional<size_t> {
    const auto found = std::find(names.begin(), names.end(), ReadName(in, names));
    if (found == names.end()) return std::nullopt;
    return indices[static_cast<size_t>(found - names.begin())];
  };
  const auto is_actor = [&script](std::optional<size_t> index) {
    return index && script.objects[*index].properties.body.category == Category::kActor;
  };
  for (const ValueReader& in : settings["joints"].Items()) {
    JointDef def = ReadJoint(in);
    const JointAnchors anchors = ReadAnchors(in, def.kind);
    if (!def.name.empty()) known.joints.push_back(def.name);
    const std::optional<size_t> object = read_object(in["object"]);
    const std::optional<size_t> other = in["to"].present() ? read_object(in["to"]) : std::nullopt;
    if (!object || (in["to"].present() && !other)) continue;
    if (object == other) {
      in["to"].Fail("is the object itself. Name another, or leave it out to join it to the world.");
    } else if (!is_actor(object) && !is_actor(other)) {
      in["object"].Fail("is not an actor, so the joint could move nothing. Join an actor.");
    } else if (HasLength(def.kind) && !other && !anchors.other_m) {
      in.Fail("has nothing to hang from. Give \"to\", or the point \"to_anchor_m\".");
    }
    def.anchor_m = anchors.own_m.value_or(script.objects[*object].pose.position_m);
    def.other_anchor_m =
        anchors.other_m.value_or(other ? script.objects[*other].pose.position_m : Vec3{});
    if (const auto mistake = FindJointMistake(def); mistake && !in.failed())
      in.Fail(Cat(*mistake, "."));
    script.joints.push_back({std::move(def), *object, other});
  }
}

}  // namespace afield::stage
