// Scans as `afield import` takes them, and as traces keep them.
#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "io/trace/trace_reader.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/matchers.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

// Of a head that stands 1.7 m above a floor at -1.2 m.
std::string StandingPoses(int seconds = 35) {
  std::string rows;
  for (int i = 0; i <= 10 * seconds; ++i) rows += Cat(i / 10.0, " 0.", i % 2, " 0 0.5 0 0 0 1\n");
  return rows;
}

std::vector<GeometryChunk> Study() {
  return MakeSyntheticRoom({.world_from_room = {{0, 0, -1.2}, Quat::FromYawPitchRoll(0.3)},
                            .furniture = 2,
                            .edge_m = 0.4})
      .chunks;
}

std::vector<Vec3> CornersOf(const std::vector<GeometryChunk>& chunks) {
  std::vector<Vec3> corners_m;
  for (const GeometryChunk& chunk : chunks) {
    for (const uint32_t index : chunk.triangles) corners_m.push_back(chunk.vertices_m[index]);
  }
  return corners_m;
}

// With z up.
std::string PlyText(const std::vector<Vec3>& corners_m) {
  std::string text =
      Cat("ply\nformat ascii 1.0\nelement vertex ", corners_m.size(),
          "\nproperty float x\nproperty float y\nproperty float z\nelement face ",
          corners_m.size() / 3, "\nproperty list uchar int vertex_indices\nend_header\n");
  for (const Vec3& v : corners_m) text += Cat(v.x, " ", v.y, " ", v.z, "\n");
  for (size_t i = 0; i < corners_m.size(); i += 3)
    text += Cat("3 ", i, " ", i + 1, " ", i + 2, "\n");
  return text;
}

std::string GltfText(const std::vector<Vec3>& corners_m) {
  std::vector<float> floats;
  for (const Vec3& v : corners_m) {
    for (const double part : {v.x, v.z, -v.y}) floats.push_back(static_cast<float>(part));
  }
  const size_t bytes = floats.size() * sizeof(float);
  return Cat(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )",
             corners_m.size(), R"(}], "bufferViews": [{"buffer": 0, "byteLength": )", bytes,
             R"(}], "buffers": [{"byteLength": )", bytes,
             R"(, "uri": "data:application/octet-stream;base64,)",
             absl::Base64Escape({reinterpret_cast<const char*>(floats.data()), bytes}), "\"}]}");
}

class ScanImport : public ::testing::Test {
 protected:
  ScanImport() {
    sh_.folder.Write("head.txt", StandingPoses());
    sh_.folder.Write("room.obj", ObjText(Study()));
  }

  // The shooter puts what arrives on the floor that it has found.
  void ExpectFloorFound(const std::string& arguments) const {
    SCOPED_TRACE(arguments);
    const Outcome imported =
        sh_("afield import head.txt " + arguments + " --level scanned -o t.mcap");
    ASSERT_EQ(imported.status, 0) << imported.err;
    EXPECT_THAT(imported.out, HasSubstr("as player1/scan"));
    int pickups = 0;
    for (const Value& event : sh_("afield export t.mcap events").Lines()) {
      if (At(event, "event") != Value("picked_up")) continue;
      ++pickups;
      EXPECT_NEAR(*At(event, "position_m/2").number(), -1.2, 0.005);
    }
    EXPECT_GT(pickups, 0);
  }

  Shell sh_;
};

TEST_F(ScanImport, TakesEachMeshFormatTheWayUpThatItUsuallyIs) {
  sh_.folder.Write("room.ply", PlyText(CornersOf(Study())));
  sh_.folder.Write("room.gltf", GltfText(CornersOf(Study())));
  for (const char* arguments : {"scan=room.obj", "scan=room.ply", "room.gltf"}) {
    ExpectFloorFound(arguments);
  }
}

TEST_F(ScanImport, TakesPatchesAsJsonLines) {
  ASSERT_EQ(sh_("afield import scan=room.obj --level scanned -o scan.mcap && "
                "afield export scan.mcap samples > scan.jsonl")
                .status,
            0);
  sh_.folder.Write("rig.json",
                   R"({"afield_rig": 1, "streams": {"scan.jsonl": {"axes": "opengl"}}})");
  ExpectFloorFound("scan.jsonl --rig rig.json");
}

TEST_F(ScanImport, NamesTheOptionForAWrongAxisUnitOrRole) {
  sh_.folder.Write("z.obj", ObjText(Study(), false));
  sh_.folder.Write("cm.obj", ObjText(Study(), true, 100));
  for (const auto& [arguments, remedy] : std::vector<std::pair<std::string, std::string>>{
           {"scan=z.obj", "Give --axes enu"},
           {"scan=room.obj --axes enu", "Give --axes opengl"},
           {"scan=cm.obj", "give --units cm"},
           {"scan=room.obj --units mm", "give --units m."},
           {"gun=room.obj", "Write scan=room.obj"}}) {
    const Outcome outcome = sh_("afield import " + arguments + " -o t.mcap");
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(remedy));
  }
  ExpectFloorFound("scan=z.obj --axes enu");
  sh_.folder.Write("rig.json", R"({"afield_rig": 1, "streams": {"cm.obj": {"units": "cm"}}})");
  ExpectFloorFound("scan=cm.obj --rig rig.json");
}

TEST_F(ScanImport, ATraceKeepsEachChunkOnceAndReplaysFromAnyCheckpoint) {
  sh_.folder.Write("head.txt", StandingPoses(130));  // Long enough for a second checkpoint.
  ASSERT_EQ(sh_("afield import head.txt scan=room.obj --level scanned --bot gun -o t.mcap").status,
            0);
  const TraceReader trace = TraceReader::Open(sh_.folder.Path("t.mcap")).value();
  std::vector<size_t> stored;
  TraceCursor cursor = trace.Read({.checkpoints = true});
  while (const TraceRecord* record = cursor.Next()) {
    const CheckpointGeometry& geometry = std::get<Checkpoint>(*record).geometry;
    stored.push_back(static_cast<size_t>(std::count_if(
        geometry.begin(), geometry.end(), [](const auto& it) { return !it.second.empty(); })));
  }
  const size_t chunks = trace.CheckpointAtOrBefore(4000).value_or(Checkpoint{}).geometry.size();
  EXPECT_GT(chunks, 4U);
  ASSERT_GE(stored.size(), 2U);
  EXPECT_EQ(stored[0], chunks);
  EXPECT_THAT(std::vector(stored.begin() + 1, stored.end()), ::testing::Each(0));
  for (const std::string command :
       {"replay t.mcap --check sync --to 35", "replay t.mcap --from 125",
        "cut t.mcap --from 122 --fresh -o c.mcap", "replay c.mcap", "recover t.mcap -o r.mcap",
        "replay r.mcap --from 121"}) {
    const Outcome outcome = sh_("afield " + command);
    EXPECT_EQ(outcome.status, 0) << command << outcome.out << outcome.err;
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("lost"))) << command;
  }
}

}  // namespace
}  // namespace afield
