#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/core/events/entities.h"
#include "tests/core/events/studio.h"

namespace afield {
namespace {

// A printed marker seen by a webcam at arm's length, which is far noisier than an optical tracker.
constexpr double kJitterM = 0.003;
constexpr double kJitterDeg = 2;

// The scenes are quiet until shortly before the first checkpoint, and busy across it.
constexpr double kCurtainS = 9;

std::vector<std::string> EveryContactEvent() {
  return {"touched",    "hit",     "separated", "landed",  "bumped",     "fell",
          "encroached", "entered", "left",      "in_path", "out_of_path"};
}

Vec3 AnyVector(Random& random, double sigma) {
  return Vec3{random.Normal(), random.Normal(), random.Normal()} * sigma;
}

std::string AnyShape(Random& random, double size_m) {
  return ActorShapes(size_m)[static_cast<size_t>(random.Integer(0, 5))];
}

Choreography Jittering(const Pose& pose, Random& random) {
  return [pose, &random](double /*t_s*/) {
    const Vec3 error_m = AnyVector(random, kJitterM);
    const Quat error = Quat::FromRotationVector(AnyVector(random, Radians(kJitterDeg)));
    return Pose{pose.position_m + error_m, error * pose.orientation};
  };
}

// Waves about the middle of the scene, and is hidden for a while.
Choreography Waving(Random& random) {
  const Vec3 rates_radps = AnyVector(random, 5);
  const double hidden_s = kCurtainS + random.Uniform(0, 2.5);
  const double hidden_for_s = random.Uniform(0, 1.2);
  return [=](double t_s) -> std::optional<Pose> {
    if (t_s < kCurtainS || (t_s > hidden_s && t_s < hidden_s + hidden_for_s)) return std::nullopt;
    const Vec3 phase = rates_radps * t_s;
    const Vec3 wave{Sin(phase.x), Sin(phase.y), Sin(phase.z)};
    return Pose{wave * 0.2 + kUp * 0.25, Quat::FromRotationVector(wave * 0.7)};
  };
}

std::string BusyLevel(Random& random) {
  std::string classes;
  for (const std::string& shape : ActorShapes(random.Uniform(0.08, 0.2))) {
    classes += Cat(classes.empty() ? "" : ", ", "\"shape",
                   std::count(classes.begin(), classes.end(), '\n'),
                   R"(": {"extends": "actor", "restitution": 0.4, )", shape, "}\n");
  }
  const std::string ramp = R"("shape": {"type": "mesh", "triangles": [0, 1, 2],
      "vertices_m": [0, -1, 0, 0, 1, 0, -1, 0, 0.6]})";
  return Cat(R"("settings": {"wand": {}, "classes": {)", classes, R"(}},
      "geometry": [{"name": "kerb", "box_m": [0.1, 2, 0.3], "position_m": [0.5, 0, 0.15]}], )",
             OnGround({Entity("marker", "a"), Entity("marker", "b"),
                       Entity("surface", "ramp", {-0.2, 0, 0}, {ramp}),
                       Entity("volume", "room", {0, 0.2, 0.2}, {AnyShape(random, 0.4)}),
                       Entity("volume", "aura", {}, {SphereShape(0.1), R"("follows": "hand")"}),
                       Entity("flow", "wind", {0, -0.2, 0.2},
                              {BoxShape({1, 0.3, 0.4}), R"("flow_mps": [1, 0, 2])"})}));
}

// Does something to an actor, by numbers drawn now so that a restored run does the same.
std::function<void(Stage&)> AnyInterference(Random& random) {
  const uint64_t pick = random.Bits();
  const int64_t kind = random.Integer(0, 7);
  const Vec3 vector = AnyVector(random, 1);
  return [=](Stage& stage) {
    const std::vector<EntityId> actors = stage.FindAll({.category = Category::kActor});
    if (actors.empty()) return;
    const EntityId actor = actors[pick % actors.size()];
    const EntityId marker = stage.world().Find(vector.x > 0 ? "a" : "b");
    if (kind == 0) stage.Destroy(vector.y > 1 ? marker : actor);
    if (kind == 1) stage.SetGrip(actor, {Mode::kSupported, marker, {}, {kUp * 0.1}});
    if (kind == 2) stage.SetGrip(actor, {Mode::kHeld, {}, {1, "hand"}, {vector * 0.1}});
    if (kind == 3) stage.SetGrip(actor, {});
    if (kind == 4) stage.world().bodies().SetVelocity(actor, vector * 30, vector * 20);
    if (kind == 5) stage.Shatter(actor, {.fragments = 3, .lasts = Seconds(0.6)});
    if (kind == 6) stage.Merge(actor, actors[0], "");
    if (kind == 7) stage.world().Move(actor, {vector * 0.2 + kUp * 0.5});
  };
}

// Every shape, category and mode, with bodies thrown, picked up, broken and destroyed.
std::unique_ptr<Studio> BusyScene(uint64_t seed) {
  Random random(seed, "busy");
  auto studio = std::make_unique<Studio>(BusyLevel(random),
                                         std::vector<Rule>{{.object_class = "shape1",
                                                            .on = {"hit"},
                                                            .other = {.category = Category::kActor},
                                                            .replace_response = true}});
  for (const char* role : {"marker/a", "marker/b", "hand"}) {
    Choreography waving = Waving(random);
    studio->Track(role, std::move(waving), random.Integer(1, 4));
  }
  studio->Press("hand", static_cast<uint32_t>(random.Integer(0, 2)), kCurtainS + 0.7,
                kCurtainS + 1.4);
  for (int i = 0; i < 8; ++i) {
    const Pose pose{AnyVector(random, 0.15) + kUp * 0.6};
    studio->At(kCurtainS + random.Uniform(0, 0.5), [=](Stage& stage) {
      const EntityId actor = stage.Spawn(Cat("shape", i % 6), pose, {});
      if (i == 6)
        stage.SetGrip(actor, {Mode::kSupported, stage.world().Find("a"), {}, {kUp * 0.1}});
      if (i == 7) stage.SetGrip(actor, {Mode::kHeld, {}, {1, "hand"}, {kLeft * 0.2}});
    });
  }
  for (int i = 0; i < 10; ++i) {
    const double t_s = kCurtainS + random.Uniform(0.5, 2);
    studio->At(t_s, AnyInterference(random));
  }
  return studio;
}

RC_GTEST_PROP(EventProperties, BeginningsAndEndingsAlternate, (uint64_t seed)) {
  const std::unique_ptr<Studio> studio = BusyScene(seed);
  studio->At(kCurtainS + 2.5, [](Stage& stage) {
    for (const EntityId id : stage.FindAll({})) stage.Destroy(id);
  });
  studio->RunUntil(kCurtainS + 2.6);
  RC_ASSERT(studio->Lines({"separated"}).size() >= 5U);
  RC_ASSERT(studio->FindUnpaired(true).value_or("") == "");
}

RC_GTEST_PROP(EventProperties, RestoredRunRepeatsEventsAndHashes, (uint64_t seed)) {
  const std::unique_ptr<Studio> studio = BusyScene(seed);
  studio->RunUntil(10);
  const size_t at_checkpoint = studio->log().size();
  studio->RunUntil(11);
  RC_ASSERT(studio->log().size() > at_checkpoint);
  RC_ASSERT(studio->RestoresExactly());
}

RC_GTEST_PROP(EventProperties, RestIsSilentForAMinuteAcrossCheckpoints, (uint64_t seed)) {
  Random random(seed, "rest");
  const double size_m = random.Uniform(0.05, 1);
  const std::vector<std::string> floors = {
      R"("ground_m": 1, )",
      R"("geometry": [{"box_m": [99, 99, 1], "position_m": [0.1, 0, 0.5]}], )", ""};
  const auto floor = static_cast<size_t>(random.Integer(0, 2));
  std::vector<std::string> entities = {
      Entity("actor", "body", kUp * (1.01 + size_m / 2), {AnyShape(random, size_m)}),
      Entity("volume", "brink", {size_m / 2 + 0.4995, 0, 1}, {BoxShape({1, 1, 1})}),
      // Something out of the way that never sleeps, so that every tick is stepped.
      Entity("actor", "drifter", {0, 0, 9},
             {SphereShape(0.1), Velocity(kUp), R"("gravity_scale": 0)"})};
  if (floor == 2) entities.push_back(Entity("surface", "slab", kUp * 0.5, {BoxShape({99, 99, 1})}));
  Studio studio(floors[floor] + OnGround(entities));
  // A nudge too small to move it keeps it awake over one checkpoint.
  for (int nudge = 0; nudge < 10; ++nudge) {
    studio.At(29 + 0.2 * nudge, [](Stage& stage) {
      stage.world().bodies().SetVelocity(stage.world().Find("body"), {}, {});
    });
  }
  studio.RunUntil(25);
  RC_ASSERT(!studio["body"].awake);
  RC_ASSERT(!studio.Lines({"landed"}).empty());
  const std::vector<std::string> at_rest = studio.Lines(EveryContactEvent());
  studio.RunUntil(85);
  RC_ASSERT(studio.Lines(EveryContactEvent()) == at_rest);
}

RC_GTEST_PROP(EventProperties, JitterAtAThresholdDoesNotChatter, (uint64_t seed)) {
  Random random(seed, "jitter");
  // Anywhere from where a state begins to where it ends. The marker's edge is 4 cm from its centre.
  const double along = random.Uniform(-0.2, 1.2);
  const Pose pose{{}, Quat::FromAxisAngle(kForward, Radians(30 - 10 * along))};
  const double gap_m = 0.02 * along;
  Studio studio(
      InSpace({Entity("marker", "a"), Entity("marker", "b"),
               Entity("volume", "room", {0.54 + gap_m, 0, 0}, {BoxShape({1, 1, 0.1})}),
               Entity("surface", "wall", {-0.54 - gap_m, 0, 0}, {BoxShape({1, 1, 0.1})})}));
  const int64_t every_ticks = random.Chance(0.5) ? 2 : 4;
  studio.Track("marker/a", Jittering(pose, random), every_ticks);
  studio.Track("marker/b", Jittering({kUp * (0.15 + 0.05 * along)}, random), every_ticks);
  studio.RunUntil(10);
  for (const char* beginning : {"tilted", "approached", "entered"}) {
    RC_ASSERT(studio.Lines({beginning}).size() <= 1U);
  }
  RC_ASSERT(studio.Lines({"touched", "hit"}).size() <= 1U);
  if (along < 0) RC_ASSERT(studio.Lines({"tilted", "approached", "entered"}).size() == 3U);
}

// A pane 1 cm thick at x = 1: geometry, a surface, a free actor or a volume.
std::string LevelWithPane(int64_t kind, std::vector<std::string> entities) {
  const Vec3 size_m{0.01, 3, 3};
  if (kind == 0) {
    return Cat(R"("geometry": [{"name": "pane", "position_m": [1, 0, 0], "box_m": )",
               ToJson(size_m), "}], ", InSpace(entities));
  }
  const char* category = kind == 1 ? "surface" : kind == 2 ? "actor" : "volume";
  entities.push_back(Entity(category, "pane", kForward, {BoxShape(size_m)}));
  return InSpace(entities);
}

RC_GTEST_PROP(EventProperties, ShotAtAHundredMetresASecondIsNoticed, (uint64_t seed)) {
  Random random(seed, "shot");
  const int64_t kind = random.Integer(0, 3);
  const Vec3 velocity_mps = Normalized(kForward + AnyVector(random, 0.1)) * 100;
  const std::string shape = AnyShape(random, random.Uniform(0.02, 0.2));
  Studio studio(LevelWithPane(kind, {Entity("actor", "shot", kForward * random.Uniform(-1, 0.5),
                                            {shape, Velocity(velocity_mps)})}));
  studio.RunUntil(0.1);
  if (kind == 3) {
    RC_ASSERT(studio.Lines(EveryContactEvent()) ==
              (std::vector<std::string>{"entered shot pane", "left shot pane"}));
    return;
  }
  RC_ASSERT(!studio.Lines({"hit"}).empty());
  RC_ASSERT(FieldOf(studio.First("hit"), "speed_mps") > 80);
  if (kind != 2)
    RC_ASSERT(studio.PositionOf("shot").x < 1 || std::abs(studio.PositionOf("shot").y) > 1.4 ||
              std::abs(studio.PositionOf("shot").z) > 1.4);
}

RC_GTEST_PROP(EventProperties, HammerAtFifteenMetresASecondIsNoticed, (uint64_t seed)) {
  Random random(seed, "swing");
  const int64_t kind = random.Integer(0, 3);
  // The head is 0.6 m from the hand, which turns in place so that the head crosses the pane.
  constexpr double kArmM = 0.6;
  const std::string head = AnyShape(random, random.Uniform(0.02, 0.08));
  Studio studio(
      LevelWithPane(kind, {Entity("actor", "hammer", {},
                                  {head, R"("held_by": "hand")",
                                   Cat(R"("offset": {"position_m": [)", kArmM, ", 0, 0]}")})}));
  const double start_s = random.Uniform(1, 1.1);
  const auto swing = [=](double t_s) {
    const double turned_rad = std::clamp((t_s - start_s) * 15 / kArmM, 0.0, 2.6);
    return Pose{kForward, Quat::FromYawPitchRoll(kPi - turned_rad)};
  };
  studio.Track("hand", swing, random.Integer(1, 2));
  studio.RunUntil(1.5);
  const std::vector<std::string> lines = studio.Lines({"hit", "entered"});
  RC_ASSERT(!lines.empty());
  RC_ASSERT(lines[0] == (kind == 3 ? "entered hammer pane" : "hit hammer pane"));
  if (kind == 2) RC_ASSERT(Length(studio["pane"].velocity_mps) > 1);
}

RC_GTEST_PROP(EventProperties, TrackerThatJumpsLaunchesNothing, (uint64_t seed)) {
  Random random(seed, "jump");
  const bool held = random.Chance(0.5);
  const Vec3 jump_m = Normalized(AnyVector(random, 1)) * 5;
  const std::string carrier = held ? R"("held_by": "marker/a")" : R"("supported_by": "a")";
  std::vector<std::string> entities = {
      Entity("actor", "load", {}, {AnyShape(random, 0.1), carrier}),
      Entity("actor", "bystander", jump_m / 2, {BoxShape({0.5, 0.5, 0.5})})};
  if (!held) entities.push_back(Entity("marker", "a"));
  Studio studio(InSpace(entities));
  // It may jump back, after as little as one sample.
  const double back_s = random.Chance(0.5) ? 9 : random.Uniform(1.04, 1.3);
  const auto pose_at = [=](double t_s) { return Pose{t_s >= 1 && t_s < back_s ? jump_m : Vec3{}}; };
  studio.Track("marker/a", pose_at, random.Integer(1, 4));
  studio.At(random.Uniform(1, 1.4),
            [](Stage& stage) { stage.SetGrip(stage.world().Find("load"), {}); });
  studio.RunUntil(2);
  RC_ASSERT(Length(studio["load"].velocity_mps) < 0.1);
  RC_ASSERT(studio.PositionOf("bystander") == jump_m / 2);
}

}  // namespace
}  // namespace afield
