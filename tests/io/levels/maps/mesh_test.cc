#include <gmock/gmock.h>

#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "io/levels/maps/isolated_import.h"
#include "io/levels/scan_file.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/io/levels/maps/imported.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

// From (1, 1, 1) to (2, 3, 4), in quadrilaterals.
constexpr const char* kBoxObj = R"(v 1 1 1
v 2 1 1
v 2 3 1
v 1 3 1
v 1 1 4
v 2 1 4
v 2 3 4
v 1 3 4
f 1 4 3 2
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
)";

constexpr std::string_view kTrianglePly = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 5
1 0 5
0 2 5
3 0 1 2
)";

TEST(MeshImport, YUpIsTurnedAndNothingIsMoved) {
  const Imported world(ImportContents("box.obj", kBoxObj));
  EXPECT_EQ(world.triangles, 12);
  EXPECT_EQ(world.Low(), (Vec3{1, -4, 1}));
  EXPECT_EQ(world.High(), (Vec3{2, -1, 3}));
  EXPECT_NEAR(world.VolumeM3("solid"), 6, 1e-9);

  const Imported scan(
      ImportContents("box.obj", kBoxObj, {.up = UpAxis::kZ, .scale_m = 0.5, .real = true}));
  EXPECT_EQ(scan.High(), (Vec3{1, 1.5, 2}));
  EXPECT_NEAR(scan.VolumeM3("real"), 6.0 / 8, 1e-9);
}

TEST(MeshImport, NodesPlaceTheirMeshesAndAMirrorKeepsTheOutsideOut) {
  const ScratchFolder folder;
  // One triangle that looks up (+y).
  const std::array<float, 9> corners = {0, 0, 0, 0, 0, 1, 1, 0, 0};
  folder.Write("a.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  const Imported world(ImportForShooter({folder.Write("a.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [10, -2, 0], "children": [1, 2]},
              {"mesh": 0}, {"mesh": 0, "scale": [-3, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                   "min": [0, 0, 0], "max": [1, 0, 1]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "a.bin", "byteLength": 36}]})")}));
  EXPECT_EQ(world.Low(), (Vec3{7, -1, -2}));
  EXPECT_EQ(world.High(), (Vec3{11, 0, -2}));
  EXPECT_NEAR(world.TopAreaM2(), 0.5 + 1.5, 1e-9);
  EXPECT_EQ(*world.level.Find("ground_m"), Value(-2));
}

TEST(MeshImport, StlAndPlyAreTakenAsZUp) {
  const Imported stl(ImportContents("a.stl", R"(solid a
facet normal 0 0 1
outer loop
vertex 0 0 5
vertex 1 0 5
vertex 0 2 5
endloop
endfacet
endsolid a
)"));
  EXPECT_EQ(stl.High(), (Vec3{1, 2, 5})) << stl.format;
  const Imported ply(ImportContents("a.ply", kTrianglePly));
  EXPECT_EQ(ply.High(), (Vec3{1, 2, 5})) << ply.format;
}

TEST(MeshImport, PlyCutAnywhereIsRefused) {
  for (size_t size = 4; size + 1 < kTrianglePly.size(); size += 5) {
    EXPECT_THAT(ImportContents("a.ply", kTrianglePly.substr(0, size)), FailsWith("a.ply:")) << size;
  }
  EXPECT_THAT(ImportContents("a.ply", kTrianglePly.substr(0, kTrianglePly.size() - 3)),
              FailsWith("a.ply:13: the line has fewer numbers"));
}

TEST(MeshImport, CrashOfTheReaderIsAnError) {
  const auto crash = []() -> absl::StatusOr<ImportedWorld> { std::abort(); };
  EXPECT_THAT(ImportInIsolation(crash, "a.fbx", 0), FailsWith("a.fbx: the mesh reader crashed"));
}

TEST(MeshImport, MessyObjIsReadAndABrokenOneGetsItsLine) {
  const auto with = [](const char* from, const char* to) {
    return ImportContents("a.obj", absl::StrReplaceAll(kBoxObj, {{from, to}}));
  };
  for (const auto& messy :
       {with("\n", "\r\n"), with("\n", " # note\n"), with("\nv", "\n  v"), with(" ", "\t"),
        with("8\nf 1", "-1\nf 1"), ImportContents("a.obj", Cat("\xef\xbb\xbf", kBoxObj)),
        ImportContents("a", AsUtf16(kBoxObj))}) {
    EXPECT_NEAR(Imported(messy).VolumeM3(), 6, 1e-9);
  }
  EXPECT_THAT(with("v 2 3 1", "v 2 3"), FailsWith("a.obj:3: a vertex needs three numbers"));
  EXPECT_THAT(with("v 2 3 1", "v 2 nan 1"), FailsWith("a.obj:3: a vertex needs three numbers"));
  EXPECT_THAT(with("f 5 6", "f 5 9"), FailsWith("a.obj:10: a face uses vertex 9"));
  EXPECT_THAT(with("f 5 6", "f 5 0"), FailsWith("a.obj:10: '0' is not the number of a vertex"));
  EXPECT_THAT(with("v 2 3 1", "v 2e9 3 1"), FailsWith("Give --scale"));
}

TEST(MeshImport, LinesAndFlatTrianglesAreListed) {
  const Imported world(ImportContents("a.obj", Cat("o box\n", kBoxObj, "l 1 2\nf 1 1 2\n")));
  EXPECT_EQ(world.triangles, 12);
  EXPECT_THAT(world.unsupported, testing::ElementsAre(testing::StartsWith("point or line"),
                                                      testing::StartsWith("triangle with no")));
}

TEST(MeshImport, AnArchiveGivesItsMeshWithTheFilesThatItNames) {
  const std::string obj = Cat("mtllib a.mtl\nusemtl red\n", kBoxObj);
  const ArchiveFiles files = {
      {"scan/a.obj", obj}, {"scan/a.mtl", "newmtl red\nKd 1 0 0\n"}, {"scan/info.json", "{}"}};
  const Imported world(ImportContents("export.zip", Archived(files, "zip")));
  EXPECT_NEAR(world.VolumeM3(), 6, 1e-9);
  EXPECT_THAT(world.unsupported, testing::IsEmpty());
  EXPECT_THAT(world.input_paths, testing::ElementsAre(testing::EndsWith("/export.zip")));
  EXPECT_THAT(ImportContents("a.zip", Archived({{"a.obj", obj}, {"b.obj", obj}}, "zip")),
              FailsWith("2 maps or meshes"));
  EXPECT_THAT(ImportContents("a.obj.gz", Compressed("v 1 2\n", "gzip")),
              FailsWith("/a.obj.gz:1: a vertex"));
}

// A floor of 400 by 300 units and a wall 250 high, with its height along `up_axis`.
std::string FbxRoom(int up_axis, double centimetres) {
  return Cat(
      "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
      "GlobalSettings: {\n Properties70: {\n  P: \"UpAxis\", \"int\", \"Integer\", \"\",",
      up_axis, "\n  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",", centimetres,
      "\n }\n}\nObjects: {\n Geometry: 1, \"Geometry::a\", \"Mesh\" {\n  Vertices: *18 {\n   a: ",
      up_axis == 1 ? "-200,0,-150,-200,0,150,200,0,150,200,0,-150,200,250,-150,-200,250,-150"
                   : "-200,150,0,-200,-150,0,200,-150,0,200,150,0,200,150,250,-200,150,250",
      "\n  }\n  PolygonVertexIndex: *8 {\n   a: 0,1,2,-4,0,3,4,-6\n  }\n }\n"
      " Model: 2, \"Model::a\", \"Mesh\" {\n  Version: 232\n }\n}\n"
      "Connections: {\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n");
}

TEST(MeshImport, FbxHasItsOwnUnitAndUpAxisUnlessTheyAreGiven) {
  const ScratchFolder folder;
  for (const int up_axis : {1, 2}) {
    const std::string path = folder.Write("a.fbx", FbxRoom(up_axis, 1));
    for (const std::optional<double> scale_m : {std::optional<double>(), std::optional(0.01)}) {
      EXPECT_THAT(
          Imported(ImportContents("a.fbx", FbxRoom(up_axis, 1), {.scale_m = scale_m, .real = true}))
              .High(),
          IsNear(Vec3{2, 1.5, 2.5}, 1e-9));
      double top_m = 0;
      const ScanFile scan = ReadScanFile(path, {}, scale_m).value();
      for (const GeometryChunk& chunk : scan.chunks) {
        for (const Vec3 vertex_m : chunk.vertices_m) top_m = std::max(top_m, vertex_m.z);
      }
      EXPECT_NEAR(top_m, 2.5, 1e-9);
    }
  }
  EXPECT_NEAR(Imported(ImportContents("a.fbx", FbxRoom(1, 2.54))).High().x, 5.08, 1e-9);
}

TEST(MeshImport, OtherFilesAreRefused) {
  EXPECT_THAT(ImportContents("a.txt", "shopping list\n"), FailsWith("this is not a Quake map"));
  EXPECT_THAT(ImportContents("a.obj", ""), FailsWith("the file is empty"));
  EXPECT_THAT(ImportContents("a.osm.gz", Compressed(kBoxObj, "gzip").substr(0, 40)),
              FailsWith("cannot be unpacked"));
  EXPECT_THAT(
      ImportContents(
          "a.ply",
          "ply\nformat ascii 1.0\nelement vertex 1\nproperty float f_dc_0\nend_header\n1\n"),
      FailsWith("Gaussian splat"));
  EXPECT_THAT(ImportContents("a.usdz", Archived({{"Room.usdc", "PXR-USDC"}}, "zip")),
              FailsWith("USDZ"));
  EXPECT_THAT(ImportContents("a.obj", kBoxObj, {.scale_m = 0.0}), FailsWith("--scale is 0"));
}

TEST(MeshImport, RealRoomsKeepTheirTrianglesAndSize) {
  AFIELD_NEEDS_REAL_DATA();
  struct Room {
    const char* name;
    int triangles;  // The file's faces, less those that have two corners in one place.
    Vec3 size_m;
  };
  for (const Room& room : {Room{"living_room", 62102 - 6, {6.1, 4.6, 3.9}},
                           Room{"meeting_room", 16704, {4.3, 5.5, 2.8}},
                           Room{"office_small", 3822, {2.5, 2.4, 2.8}}}) {
    const Imported world(ImportForShooter({RealData(Cat("rooms/quest_", room.name, ".obj"))}));
    EXPECT_EQ(world.triangles, room.triangles);
    EXPECT_THAT(world.High() - world.Low(), IsNear(room.size_m, 0.09)) << room.name;
  }
}

}  // namespace
}  // namespace afield
