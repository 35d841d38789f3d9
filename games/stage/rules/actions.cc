#include "actions.h"

#include <array>
#include <utility>

#include "afield/text.h"
#include "joint_reader.h"
#include "property_reader.h"
#include "rule_reader.h"

namespace afield::stage {
namespace {

using Effect = std::function<void(Stage& stage, const Notice& notice, EntityId who)>;

constexpr Range kSpeedMps{0, 1000};
constexpr Range kDelayS{0, 1e6};
constexpr Range kOffsetM{-1e5, 1e5};

// The other participant from the point of view of `who`, or self for a bystander.
EntityId CounterpartOf(const Notice& notice, EntityId who) {
  return who == notice.self ? notice.other : notice.self;
}

Vec3 Scatter(Random& random, double most) {
  if (most == 0) return {};
  return {random.Uniform(-most, most), random.Uniform(-most, most), random.Uniform(-most, most)};
}

std::string ReadActorClass(const ValueReader& in, const ActionContext& context) {
  if (!in.present()) return "";
  const std::string name = ReadName(in, context.known.classes);
  const std::optional<size_t> found = context.script.FindClass(name);
  if (found && context.script.classes[*found].properties.body.category != Category::kActor) {
    in.Fail(Cat("\"", name, "\" is not a class of actors. Name one that extends \"actor\"."));
  }
  return name;
}

Effect ReadSetMode(const ValueReader& in, const ActionContext& context) {
  const Mode mode = ReadMode(in["mode"]);
  if (mode == Mode::kFree) return [](Stage& stage, auto&, EntityId who) { stage.SetGrip(who, {}); };
  const ValueReader by = in["by"];
  const Role role = mode == Mode::kHeld ? ReadRole(by, context.known) : Role{};
  const std::string marker =
      mode == Mode::kSupported && by.present() ? ReadName(by, context.known.markers) : "";
  const auto offset =
      in["offset"].present() ? std::optional(in["offset"].Placement()) : std::nullopt;
  return [=](Stage& stage, const Notice& notice, EntityId who) {
    const World& world = stage.world();
    Grip grip{.mode = mode, .role = role};
    if (mode == Mode::kSupported) {
      const bool self = stage.Matches(notice.self, {.category = Category::kMarker});
      grip.marker = !marker.empty() ? world.Find(marker) : self ? notice.self : notice.other;
    }
    const Pose carrier = mode == Mode::kHeld ? world.PoseAt(role, world.now()).world_from_body
                                             : world.PoseOf(grip.marker);
    grip.carrier_from_body = offset.value_or(Inverse(carrier) * world.PoseOf(who));
    stage.SetGrip(who, grip);
  };
}

Effect ReadSetState(const ValueReader& in, const ActionContext& context) {
  const Value* who = in.Peek().Find("who");
  const bool of_self = who == nullptr || *who == Value("self");
  const std::string state = ReadName(in["state"], context.known.states);
  const auto has_state = [&](const ObjectClass& object_class) {
    const auto is_owner = [&](size_t ancestor) {
      return context.script.classes[ancestor].name == context.object_class;
    };
    return Contains(object_class.states, state) &&
           std::any_of(object_class.lineage.begin(), object_class.lineage.end(), is_owner);
  };
  const std::vector<ObjectClass>& classes = context.script.classes;
  if (of_self && std::none_of(classes.begin(), classes.end(), has_state)) {
    in["state"].Fail(Cat("\"", state, "\" is not a state of \"", context.object_class,
                         "\". Add it to that class's \"states\"."));
  }
  return [state](Stage& stage, auto&, EntityId id) { stage.SetState(id, state); };
}

Effect ReadPush(const ValueReader& in, const ActionContext& /*context*/) {
  constexpr Range kImpulseNs{-1e9, 1e9};
  const ValueReader away = in["away_ns"];
  const ValueReader impulse = in["impulse_ns"];
  const Vec3 impulse_ns =
      away.present() ? impulse.VectorOr({}, kImpulseNs) : impulse.Vector(kImpulseNs);
  const double away_ns = away.NumberOr(0, kImpulseNs);
  return [=](Stage& stage, const Notice& notice, EntityId who) {
    const Vec3 centre_m = stage.PoseOf(who).position_m;
    const EntityId from = CounterpartOf(notice, who);
    // Geometry has no centre to be pushed away from, but its contact has a normal.
    const Vec3* normal = notice.event.Get<Vec3>("normal");
    const Vec3 direction =
        from ? Normalized(centre_m - stage.PoseOf(from).position_m) : (normal ? *normal : Vec3{});
    stage.world().bodies().ApplyImpulse(who, impulse_ns + direction * away_ns, centre_m);
  };
}

Effect ReadSpawn(const ValueReader& in, const ActionContext& context) {
  const std::string name = ReadName(in["class"], context.known.classes);
  if (const std::optional<size_t> found = context.script.FindClass(name)) {
    if (const auto gap = FindGap(context.script.classes[*found].properties)) {
      in["class"].Fail(Cat("\"", name, "\" ", *gap));
    }
  }
  const Vec3 offset_m = in["offset_m"].VectorOr({}, kOffsetM);
  const Vec3 velocity_mps = in["velocity_mps"].VectorOr({}, {-kSpeedMps.max, kSpeedMps.max});
  const double scatter_m = in["scatter_m"].NumberOr(0, {0, kOffsetM.max});
  const double scatter_mps = in["scatter_mps"].NumberOr(0, kSpeedMps);
  return [=](Stage& stage, const Notice& /*notice*/, EntityId who) {
    const Pose parent = stage.PoseOf(who);
    const Pose pose = parent * Pose{offset_m + Scatter(stage.random(), scatter_m)};
    const Vec3 launch_mps = velocity_mps + Scatter(stage.random(), scatter_mps);
    stage.Spawn(name, pose, parent.orientation * launch_mps);
  };
}

Effect ReadDestroy(const ValueReader& /*in*/, const ActionContext& /*context*/) {
  return [](Stage& stage, auto&, EntityId who) { stage.Destroy(who); };
}

Effect ReadShatter(const ValueReader& in, const ActionContext& context) {
  // Brittle things give way, so the shards take only this share of the blow.
  constexpr double kShareOfBlow = 0.25;
  Shattering how;
  how.fragments = static_cast<int>(in["fragments"].IntegerOr(how.fragments, {1, 256}));
  how.speed_mps = in["speed_mps"].NumberOr(how.speed_mps, kSpeedMps);
  how.lasts = Seconds(in["lasts_s"].NumberOr(how.lasts.seconds(), kDelayS));
  how.fragment_class = ReadActorClass(in["class"], context);
  return [how](Stage& stage, const Notice& notice, EntityId who) {
    Shattering struck = how;
    struck.velocity_mps = notice.BlowOn(who) * kShareOfBlow;
    stage.Shatter(who, struck);
  };
}

Effect ReadPassImpact(const ValueReader& in, const ActionContext& /*context*/) {
  const double share = in["share"].NumberOr(0.5, {0, 10});
  return [share](Stage& stage, const Notice& notice, EntityId who) {
    stage.PassImpact(who, notice.BlowOn(who) * share);
  };
}

Effect ReadMerge(const ValueReader& in, const ActionContext& context) {
  return [name = ReadActorClass(in["class"], context)](Stage& stage, const Notice& notice,
                                                       EntityId who) {
    stage.Merge(who, CounterpartOf(notice, who), name);
  };
}

Effect ReadExplode(const ValueReader& in, const ActionContext& /*context*/) {
  Explosion how;
  how.radius_m = in["radius_m"].NumberOr(how.radius_m, {0.001, 1e5});
  how.speed_mps = in["speed_mps"].NumberOr(how.speed_mps, kSpeedMps);
  how.fragments = static_cast<int>(in["fragments"].IntegerOr(how.fragments, {0, 256}));
  return [how](Stage& stage, auto&, EntityId who) { stage.Explode(who, how); };
}

Effect ReadJoin(const ValueReader& in, const ActionContext& /*context*/) {
  const JointDef model = ReadJoint(in);
  const JointAnchors anchors = ReadAnchors(in, model.kind);
  return [=](Stage& stage, const Notice& notice, EntityId who) {
    Bodies& bodies = stage.world().bodies();
    JointDef def = model;
    def.body = who;
    def.other = CounterpartOf(notice, who);
    for (const JointId id : bodies.JointsOf(who)) {
      const JointDef& made = *bodies.JointDefOf(id);
      if (made.name == def.name && (made.body == who ? made.other : made.body) == def.other) return;
    }
    const Pose pose = stage.PoseOf(who);
    const Vec3* point_m = notice.event.Get<Vec3>("point_m");
    const Vec3 met_m = point_m ? *point_m : pose.position_m;
    def.axis = pose.orientation * def.axis;
    def.anchor_m = anchors.own_m ? pose * *anchors.own_m : met_m;
    def.other_anchor_m = def.other ? stage.PoseOf(def.other).position_m : met_m;
    if (anchors.other_m) def.other_anchor_m = pose * *anchors.other_m;
    bodies.Join(def);
  };
}

// The joints of `who` that an action is for: the ones of the name that it gives, or else all.
auto ReadJointChoice(const ValueReader& in, const KnownNames& known) {
  const std::string name = in["joint"].present() ? ReadName(in["joint"], known.joints) : "";
  return [name](const Bodies& bodies, EntityId who) {
    std::vector<JointId> ids = bodies.JointsOf(who);
    std::erase_if(ids,
                  [&](JointId id) { return !name.empty() && bodies.JointDefOf(id)->name != name; });
    return ids;
  };
}

Effect ReadUnjoin(const ValueReader& in, const ActionContext& context) {
  return [choose = ReadJointChoice(in, context.known)](Stage& stage, auto&, EntityId who) {
    Bodies& bodies = stage.world().bodies();
    for (const JointId id : choose(bodies, who)) bodies.Unjoin(id);
  };
}

Effect ReadSetMotor(const ValueReader& in, const ActionContext& context) {
  const ValueReader given = in["motor"];
  const bool slides = given.Peek().Find("force_n") || given.Peek().Find("speed_mps");
  const JointKind kind = slides ? JointKind::kSlider : JointKind::kHinge;
  const auto motor = given.present() ? std::optional(ReadMotor(given, kind)) : std::nullopt;
  return [=, choose = ReadJointChoice(in, context.known)](Stage& stage, auto&, EntityId who) {
    Bodies& bodies = stage.world().bodies();
    for (const JointId id : choose(bodies, who)) {
      if (!motor || bodies.JointDefOf(id)->kind == kind) bodies.SetMotor(id, motor);
    }
  };
}

std::string ReadOwnEvent(const ValueReader& in, const KnownNames& known) {
  if (known.own_events.empty() && in.present()) {
    in.Fail(
        Cat("\"", in.Text(), "\" is not one of the level's events. Add it to settings.events."));
    return "";
  }
  return ReadName(in, known.own_events);
}

Effect ReadStartTimer(const ValueReader& in, const ActionContext& context) {
  const std::string event = ReadOwnEvent(in["event"], context.known);
  const Duration delay = Seconds(in["after_s"].Number(kDelayS));
  return [=](Stage& stage, auto&, EntityId who) { stage.StartTimer(who, event, delay); };
}

Effect ReadStopTimer(const ValueReader& in, const ActionContext& context) {
  const std::string event = ReadOwnEvent(in["event"], context.known);
  return [event](Stage& stage, auto&, EntityId who) { stage.StopTimer(who, event); };
}

Effect ReadRaise(const ValueReader& in, const ActionContext& context) {
  const std::string name = ReadOwnEvent(in["event"], context.known);
  return [name](Stage& stage, const Notice& notice, EntityId who) {
    // The names come from the cause, since an earlier action may have removed either object.
    const Event& cause = notice.event;
    const bool self_is_subject = cause.subject.id == notice.self;
    const Participant& self = self_is_subject ? cause.subject : cause.object;
    const Participant& other = self_is_subject ? cause.object : cause.subject;
    Event event(name);
    event.subject = who == self.id ? self : who == other.id ? other : Participant{who};
    event.object = who == self.id ? other : self;
    stage.world().Raise(std::move(event));
  };
}

Effect ReadCount(const ValueReader& in, const ActionContext& context) {
  constexpr Range kCount{-kLargestCount, kLargestCount};
  const std::string counter = ReadName(in["counter"], context.known.counters);
  const int64_t by = in["by"].IntegerOr(1, kCount);
  const auto to = in["to"].present() ? std::optional(in["to"].Integer(kCount)) : std::nullopt;
  if (to && in["by"].present()) in["to"].Fail("contradicts \"by\". Give one or the other.");
  return [=](Stage& stage, auto&, EntityId who) {
    stage.SetCount(counter, to.value_or(stage.CountOf(counter) + by), who);
  };
}

struct ActionKind {
  std::string_view name;
  Effect (*read)(const ValueReader& in, const ActionContext& context);
  enum class Object : uint8_t { kNeeded, kRemoved, kMayBeGone } object = Object::kNeeded;
};

constexpr std::array<ActionKind, 16> kActionKinds = {{
    {"set_mode", ReadSetMode},
    {"set_state", ReadSetState},
    {"push", ReadPush},
    {"spawn", ReadSpawn, ActionKind::Object::kMayBeGone},
    {"destroy", ReadDestroy, ActionKind::Object::kRemoved},
    {"shatter", ReadShatter, ActionKind::Object::kRemoved},
    {"pass_impact", ReadPassImpact},
    {"merge", ReadMerge, ActionKind::Object::kRemoved},
    {"explode", ReadExplode, ActionKind::Object::kRemoved},
    {"join", ReadJoin},
    {"unjoin", ReadUnjoin},
    {"set_motor", ReadSetMotor},
    {"start_timer", ReadStartTimer},
    {"stop_timer", ReadStopTimer},
    {"count", ReadCount, ActionKind::Object::kMayBeGone},
    {"raise", ReadRaise, ActionKind::Object::kMayBeGone},
}};

const ActionKind& ReadActionKind(const ValueReader& in) {
  std::vector<std::string> names;
  names.reserve(kActionKinds.size());
  for (const ActionKind& kind : kActionKinds) names.emplace_back(kind.name);
  return kActionKinds[in.Choice(names)];
}

enum class Who : uint8_t { kSelf, kOther, kLoad, kContents, kMatching };

struct Step {
  Who who = Who::kSelf;
  Filter filter{};
  Effect effect{};

  std::vector<EntityId> Choose(const Stage& stage, const Notice& notice) const {
    switch (who) {
      case Who::kSelf:
        return {notice.self};
      case Who::kOther:
        return notice.other ? std::vector{notice.other} : std::vector<EntityId>{};
      case Who::kLoad:
        return stage.LoadOf(notice.self);
      case Who::kContents:
        return stage.ContentsOf(notice.self);
      default:
        return stage.FindAll(filter);
    }
  }
};

Step ReadWho(const ValueReader& in, const KnownNames& known) {
  if (in.Peek().object()) return {Who::kMatching, ReadFilter(in, known)};
  return {static_cast<Who>(in.ChoiceOr(0, {"self", "other", "load", "contents"}))};
}

}  // namespace

Mode ReadMode(const ValueReader& in) {
  return static_cast<Mode>(in.Choice({"free", "supported", "held"}));
}

std::function<void(Stage&, const Notice&)> ReadActions(const ValueReader& in,
                                                       const ActionContext& context) {
  std::vector<Step> steps;
  std::string_view removal;
  for (const ValueReader& action : in.Items()) {
    const ActionKind& kind = ReadActionKind(action["action"]);
    if (action.Peek().Find("action") == nullptr || action["action"].Text() != kind.name) {
      // Which keys it may have is not known.
      if (action["action"].present()) action.Unchecked();
      continue;
    }
    Step& step = steps.emplace_back(ReadWho(action["who"], context.known));
    step.effect = kind.read(action, context);
    const bool needs_self =
        step.who == Who::kLoad || step.who == Who::kContents ||
        (step.who == Who::kSelf && kind.object != ActionKind::Object::kMayBeGone);
    if (needs_self && !removal.empty()) {
      action.Fail(Cat("comes after \"", removal, "\", when self has gone. Put it before that."));
    }
    if (step.who == Who::kSelf && kind.object == ActionKind::Object::kRemoved) removal = kind.name;
  }
  return [steps = std::move(steps)](Stage& stage, const Notice& notice) {
    for (const Step& step : steps) {
      for (const EntityId who : step.Choose(stage, notice)) step.effect(stage, notice, who);
    }
  };
}

}  // namespace afield::stage
