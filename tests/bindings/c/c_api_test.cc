#include <atomic>
#include <cmath>
#include <functional>
#include <thread>

#include "afield/text.h"
#include "io/base/json.h"
#include "tests/bindings/c/c_api_support.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double kEyes[3] = {0, 0, 1.7};
constexpr double kAhead[4] = {0, 0, 0, 1};

TEST(CApi, TracksAPoseFromUnitysAxesIntoTheWorlds) {
  const CHost host({.level = "empty", .rig = "unity"});
  const double position_m[3] = {1, 1.7, 3};  // East, up and north.
  for (int tick = 0; tick < 10; ++tick) {
    ASSERT_THAT(afield_host_push_pose(host.handle, host.head, 0, position_m, kAhead), Succeeds());
    ASSERT_THAT(afield_host_step(host.handle), Succeeds());
  }
  afield_tracked_pose head;
  ASSERT_THAT(afield_host_pose(host.handle, "head", host.Progress().t_s, &head), Succeeds());
  EXPECT_THAT(head.pose.position_m,
              ElementsAre(DoubleNear(1, 1e-6), DoubleNear(3, 1e-6), DoubleNear(1.7, 1e-6)));
  EXPECT_NEAR(std::abs(head.pose.quat_xyzw[2]), std::sqrt(0.5), 1e-6);  // It faces north.
  EXPECT_NE(head.quality, AFIELD_LOST);
  EXPECT_THAT(afield_host_pose(host.handle, "haed", 0, &head), FailsWith(AFIELD_BAD_INPUT, "head"));
}

TEST(CApi, RecordsATraceThatReplaysWithTheEventsThatItGave) {
  const Shell shell;
  const std::string path = shell.folder.Path("run.mcap");
  const CHost host({.level = "gallery", .record = path.c_str()});
  std::string given;
  const char* json = nullptr;
  for (int frame = 1; frame <= 180; ++frame) {
    afield_host_push_pose(host.handle, host.head, frame / 90.0, kEyes, kAhead);
    if (frame % 20 == 0) afield_host_push_button(host.handle, host.head, 0, 0, frame % 40);
    ASSERT_THAT(frame < 180 ? afield_host_step_to(host.handle, frame / 90.0)
                            : afield_host_step_to(host.handle, 3),
                Succeeds());
    ASSERT_THAT(afield_host_events_json(host.handle, &json), Succeeds());
    given += json;
  }
  ASSERT_THAT(afield_host_close(host.handle), Succeeds());
  ASSERT_THAT(afield_host_events_json(host.handle, &json), Succeeds());
  given += json;
  EXPECT_THAT(given, HasSubstr(R"("event":"shot)"));
  EXPECT_EQ(shell("afield replay run.mcap --check bits").status, 0);
  EXPECT_EQ(shell("afield export run.mcap events").out, given);
  EXPECT_THAT(afield_host_step(host.handle), FailsWith(AFIELD_WRONG_STATE, "ended"));
}

TEST(CApi, GivesATracesEventsAsExportDoes) {
  const std::string path = InSourceTree("traces/gallery.mcap");
  const Outcome exported = Shell()(Cat("afield export ", path, " events"));
  const CTrace trace(path);
  const char* json = nullptr;
  ASSERT_THAT(afield_trace_events_json(trace.handle, &json), Succeeds());
  EXPECT_EQ(json, exported.out);

  afield_events events;
  ASSERT_THAT(afield_trace_events(trace.handle, &events), Succeeds());
  const std::vector<Value> lines = exported.Lines();
  ASSERT_EQ(events.count, lines.size());
  ASSERT_GT(events.count, 0);
  for (size_t i = 0; i < events.count; ++i) {
    const afield_event& event = events.items[i];
    Value line = Value::Object{{"tick", event.tick},
                               {"t_s", event.t_s},
                               {"event", event.name},
                               {"subject", event.subject},
                               {"object", event.object}};
    for (const afield_field& field : std::span(event.fields, event.field_count)) {
      const auto [x, y, z] = field.values;
      line[field.name] = field.type == AFIELD_TEXT   ? Value(field.text)
                         : field.type == AFIELD_FLAG ? Value(x != 0)
                         : field.width == 3          ? Value(Vec3{x, y, z})
                                                     : Value(x);
    }
    ASSERT_EQ(ToJson(line), ToJson(lines[i]));
  }
}

TEST(CApi, ATraceThatIsCutShortGivesWhatComesBeforeAndSaysSo) {
  const ScratchFolder folder;
  const std::string path = folder.Path("open.mcap");
  const CHost host({.level = "empty", .record = path.c_str()});
  for (int tick = 0; tick < 120; ++tick) {
    afield_host_push_pose(host.handle, host.head, 0, kEyes, kAhead);
    afield_host_step(host.handle);
  }
  const CTrace trace(path);
  afield_table table;
  EXPECT_THAT(afield_trace_poses(trace.handle, "head", &table),
              FailsWith(AFIELD_DATA_LOSS, "afield recover"));
  afield_columns columns;
  ASSERT_THAT(afield_table_columns(table, &columns), Succeeds());
  EXPECT_GE(columns.rows, 89);
  EXPECT_THAT(afield_table_destroy(table), Succeeds());
}

TEST(CApi, ShowsTheSceneAndTheGeometry) {
  const CHost host({.level_json = R"({"afield_level": 1, "game": "stage",
      "geometry": [{"name": "wall", "kind": "real", "vertices_m": [5, 0, 0, 5, 1, 0, 5, 0, 1],
                    "triangles": [0, 1, 2]}],
      "entities": [{"class": "actor", "name": "ball", "position_m": [2, 0, 10],
                    "properties": {"shape": {"type": "sphere", "radius_m": 0.25}}}]})"});
  ASSERT_THAT(afield_host_step_to(host.handle, 1), Succeeds());
  afield_scene scene;
  ASSERT_THAT(afield_host_scene(host.handle, 1, &scene), Succeeds());
  ASSERT_EQ(scene.model_count, 1);
  EXPECT_NEAR(scene.models[0].pose.position_m[2], 10 - 9.81 / 2, 0.3);
  ASSERT_EQ(scene.models[0].shape_count, 1);
  EXPECT_STREQ(scene.models[0].shapes[0].kind, "sphere");
  EXPECT_THAT(scene.models[0].shapes[0].size_m, ElementsAre(0.5, 0.5, 0.5));

  const char* json = nullptr;
  ASSERT_THAT(afield_host_scene_json(host.handle, 1, &json), Succeeds());
  EXPECT_EQ(At(*ParseJson(json, ""), "models/0/position_m/2"), scene.models[0].pose.position_m[2]);
  EXPECT_THAT(afield_host_scene(host.handle, 17, &scene), FailsWith(AFIELD_BAD_INPUT, "player 17"));

  afield_geometry geometry;
  ASSERT_THAT(afield_host_geometry(host.handle, &geometry), Succeeds());
  ASSERT_EQ(geometry.count, 1);
  EXPECT_STREQ(geometry.chunks[0].kind, "real");
  EXPECT_EQ(geometry.chunks[0].mesh.triangle_count, 1);
  EXPECT_EQ(geometry.chunks[0].mesh.vertices_m[8], 1);
}

TEST(CApi, PlaysEveryBuiltInGame) {
  for (const auto& [level, game] : {std::pair{"keep", "shooter"},
                                    {"city", "city"},
                                    {"party", "story"},
                                    {"hammer-glass", "stage"}}) {
    const CHost host({.level = level});
    const char* json = nullptr;
    afield_scene scene;
    EXPECT_THAT(afield_host_scene(host.handle, 1, &scene), Succeeds());
    EXPECT_THAT(afield_host_state_json(host.handle, nullptr, &json), Succeeds());
    EXPECT_THAT(afield_host_poses_json(host.handle, &json), Succeeds());
    ASSERT_THAT(afield_host_step_to(host.handle, 0.1), Succeeds());
    for (int player = 0; player <= 16; ++player) {
      ASSERT_THAT(afield_host_scene_json(host.handle, player, &json), Succeeds());
    }
    ASSERT_THAT(afield_host_info_json(host.handle, &json), Succeeds());
    EXPECT_EQ(At(*ParseJson(json, ""), "game"), game);
    ASSERT_THAT(afield_host_state_json(host.handle, "world.tick", &json), Succeeds());
    EXPECT_EQ(json, Cat(R"({"world.tick":)", host.Progress().rate_hz / 10 - 1, "}"));
    ASSERT_THAT(afield_host_violations_json(host.handle, &json), Succeeds());
    EXPECT_STREQ(json, "[]");
  }
}

TEST(CApi, NamesTheMistakeInALevelOrAPath) {
  afield_host host{1};
  const auto create = [&host](afield_host_options options) {
    return afield_host_create(&options, &host);
  };
  EXPECT_THAT(create({.level = "raom"}), FailsWith(AFIELD_BAD_INPUT, "roam"));
  EXPECT_EQ(host.id, 0);
  EXPECT_THAT(create({.level = "none.json"}), FailsWith(AFIELD_NOT_FOUND, "none.json"));
  EXPECT_THAT(create({.level_json = R"({"afield_level": 1, "game": "tag"})"}),
              FailsWith(AFIELD_BAD_INPUT, "\"tag\""));
  EXPECT_THAT(create({.level = "empty", .rig_json = "{"}), FailsWith(AFIELD_BAD_INPUT, "rig:1"));
  EXPECT_THAT(create({.level = "empty", .record = "/no/such/folder.mcap"}),
              FailsWith(AFIELD_CANNOT_WRITE, "folder"));
}

// Every call on a host, with a null for each pointer.
std::vector<std::function<afield_result(afield_host)>> CallsWithNulls() {
  return {[](auto h) { return afield_host_add_stream(h, nullptr, nullptr, 0, nullptr); },
          [](auto h) { return afield_host_push_pose(h, 0, 0, nullptr, nullptr); },
          [](auto h) { return afield_host_push_imu(h, 0, 0, nullptr, nullptr, nullptr); },
          [](auto h) { return afield_host_push_axes(h, 0, 0, nullptr, 2); },
          [](auto h) { return afield_host_push_command(h, 0, 0, nullptr, nullptr); },
          [](auto h) { return afield_host_push(h, nullptr); },
          [](auto h) { return afield_host_play(h, nullptr, 1); },
          [](auto h) { return afield_host_progress(h, nullptr); },
          [](auto h) { return afield_host_pose(h, nullptr, 0, nullptr); },
          [](auto h) { return afield_host_poses_json(h, nullptr); },
          [](auto h) { return afield_host_events(h, nullptr); },
          [](auto h) { return afield_host_events_json(h, nullptr); },
          [](auto h) { return afield_host_info_json(h, nullptr); },
          [](auto h) { return afield_host_state_json(h, nullptr, nullptr); },
          [](auto h) { return afield_host_violations_json(h, nullptr); },
          [](auto h) { return afield_host_scene(h, 1, nullptr); },
          [](auto h) { return afield_host_scene_json(h, 1, nullptr); },
          [](auto h) { return afield_host_geometry(h, nullptr); }};
}

TEST(CApi, RefusesNullPointers) {
  const CHost host({.level = "empty"});
  const auto refused = FailsWith(AFIELD_BAD_INPUT, "is null");
  for (const auto& call : CallsWithNulls()) EXPECT_THAT(call(host.handle), refused);
  const CTrace trace(InSourceTree("traces/gallery.mcap"));
  afield_host made;
  afield_table table;
  EXPECT_THAT(afield_host_create(nullptr, &made), refused);
  EXPECT_THAT(afield_host_replay(nullptr, nullptr, &made), refused);
  EXPECT_THAT(afield_host_replay("run.mcap", nullptr, nullptr), refused);
  EXPECT_THAT(afield_trace_open(nullptr, nullptr), refused);
  EXPECT_THAT(afield_trace_info_json(trace.handle, nullptr), refused);
  EXPECT_THAT(afield_trace_events(trace.handle, nullptr), refused);
  EXPECT_THAT(afield_trace_samples(trace.handle, nullptr, nullptr, &table), refused);
  EXPECT_THAT(afield_trace_poses(trace.handle, nullptr, nullptr), refused);
}

TEST(CApi, RefusesHandlesThatAreZeroStaleMadeUpOrOfAnotherType) {
  const afield_host stale = CHost({.level = "empty"}).handle;
  const CHost successor({.level = "empty"});  // It takes the same slot.
  const CTrace trace(InSourceTree("traces/gallery.mcap"));
  auto calls = CallsWithNulls();
  calls.insert(calls.end(), {afield_host_step, afield_host_close, afield_host_destroy});
  for (const uint64_t id :
       {uint64_t{0}, stale.id, ~uint64_t{0}, successor.handle.id + 1, trace.handle.id}) {
    for (const auto& call : calls) EXPECT_THAT(call({id}), FailsWith(AFIELD_BAD_HANDLE, "no host"));
    EXPECT_THAT(afield_table_destroy({id}), FailsWith(AFIELD_BAD_HANDLE, "no table"));
  }
  EXPECT_THAT(afield_trace_destroy({successor.handle.id}),
              FailsWith(AFIELD_BAD_HANDLE, "no trace"));
  EXPECT_THAT(afield_host_step(successor.handle), Succeeds());
}

TEST(CApi, RefusesSamplesThatCanOnlyBeSlips) {
  const CHost host({.level = "empty"});
  EXPECT_THAT(afield_host_push_pose(host.handle, 7, 0, kEyes, kAhead),
              FailsWith(AFIELD_BAD_INPUT, "stream 7"));
  for (const double t_s : {1.7e9, std::nan("")}) {
    EXPECT_THAT(afield_host_push_pose(host.handle, 0, t_s, kEyes, kAhead),
                FailsWith(AFIELD_BAD_INPUT, "since the run began"));
    EXPECT_EQ(afield_host_step_to(host.handle, t_s), AFIELD_BAD_INPUT);
  }
  EXPECT_THAT(afield_host_push_fix(host.handle, 0, 0, 138.6, -34.9, 0, 1),
              FailsWith(AFIELD_BAD_INPUT, "not on Earth"));
}

TEST(CApi, AnExceptionBecomesAStatus) {
#ifdef AFIELD_SANITIZED
  GTEST_SKIP() << "A sanitizer stops the program where an allocation would throw.";
#endif
  const CHost host({.level = "empty"});
  // No memory can hold this many, and it says so before it reads anything.
  EXPECT_EQ(afield_host_push_axes(host.handle, 0, 0, kEyes, (size_t{1} << 60) - 1), AFIELD_LIMIT);
  EXPECT_THAT(afield_host_step(host.handle), Succeeds());
}

TEST(CApi, ThreadsMayPushStepAndDestroyAtOnce) {
  const CHost host({.level = "empty"});
  std::atomic<int> calls = 0;
  const auto until_destroyed = [&](const std::function<afield_result()>& call) {
    return std::jthread([&calls, call] {
      afield_result status = AFIELD_OK;
      while ((status = call()) == AFIELD_OK || status == AFIELD_LIMIT) ++calls;
      EXPECT_EQ(status, AFIELD_BAD_HANDLE);
    });
  };
  const std::jthread threads[] = {
      until_destroyed([&] { return afield_host_push_pose(host.handle, 0, 0, kEyes, kAhead); }),
      until_destroyed([&] { return afield_host_step(host.handle); }),
      until_destroyed([&] { return afield_host_step(host.handle); })};
  while (calls < 2000) std::this_thread::yield();
  EXPECT_THAT(afield_host_destroy(host.handle), Succeeds());
}

}  // namespace
}  // namespace afield
