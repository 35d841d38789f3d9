#include "io/levels/scan_file.h"

#include "afield/room.h"
#include "afield/text.h"
#include "core/scan/triangle_index.h"
#include "io/base/json.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

Room Understood(const absl::StatusOr<ScanFile>& file) {
  EXPECT_EQ(file.status(), absl::OkStatus());
  Room room;
  if (!file.ok()) return room;
  EXPECT_THAT(file->warnings, IsEmpty());
  int number = 0;
  for (const GeometryChunk& chunk : file->chunks) room.Replace(number++, chunk);
  return room;
}

std::string RefusalOf(const absl::StatusOr<ScanFile>& file) {
  return std::string(file.status().message());
}

TEST(ScanFiles, OneRoomSavedYUpAndZUpIsAsHighEitherWay) {
  const ScratchFolder folder;
  const auto chunks = MakeSyntheticRoom({.size_m = {4, 3, 2.5}, .edge_m = 0.5}).chunks;
  for (const UpAxis up : {UpAxis::kY, UpAxis::kZ}) {
    const Room room =
        Understood(ReadScanFile(folder.Write("room.obj", ObjText(chunks, up == UpAxis::kY)), up));
    EXPECT_NEAR(room.ceiling_m().value_or(0) - room.floor_m().value_or(0), 2.5, 1e-3);
  }
}

TEST(ScanFiles, ABareBoxIsBelievedWhicheverWayItIsSaidToLie) {
  const ScratchFolder folder;
  const auto chunks =
      MakeSyntheticRoom(
          {.size_m = {4, 3, 2.5}, .world_from_room = {{2, 1.5, 0}}, .furniture = 0, .edge_m = 9})
          .chunks;
  const std::string path = folder.Write("box.obj", ObjText(chunks));
  EXPECT_NEAR(Understood(ReadScanFile(path, UpAxis::kY)).ceiling_m().value_or(0), 2.5, 1e-3);
  EXPECT_NEAR(Understood(ReadScanFile(path, UpAxis::kZ)).floor_m().value_or(0), -3, 1e-3);
}

TEST(ScanFiles, ExtentsKeepPositiveSizesWhenAnAxisIsReversed) {
  const ScratchFolder folder;
  // From (0, 0, 0) to (1, 2, 3) in the file.
  const auto chunks =
      MakeSyntheticRoom(
          {.size_m = {1, 3, 2}, .world_from_room = {{0.5, -1.5, 0}}, .furniture = 0, .edge_m = 0.5})
          .chunks;
  const ScanFile file = ReadScanFile(folder.Write("box.obj", ObjText(chunks)), UpAxis::kY).value();
  scan::Extent extent = scan::Extent::Around({0.5, -1, 1});
  for (const GeometryChunk& chunk : file.chunks) {
    for (const scan::Facet& facet : scan::FacetsOf(chunk)) {
      EXPECT_TRUE(facet.extent.Meets(facet.extent));
      extent.Add(facet.extent.low_m);
      extent.Add(facet.extent.high_m);
    }
  }
  EXPECT_EQ(extent.low_m, (Vec3{0, -3, 0}));
  EXPECT_EQ(extent.high_m, (Vec3{1, 0, 2}));
}

TEST(ScanFiles, RoughRoomsAreTakenAsTheyAreAndRefusedOnTheirSides) {
  const ScratchFolder folder;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    SyntheticRoomOptions options = RoughRoomOptions(seed);
    options.edge_m = 0.25;
    const auto chunks = MakeSyntheticRoom(options).chunks;
    const std::string y_up = folder.Write("y.obj", ObjText(chunks));
    EXPECT_NEAR(Understood(ReadScanFile(y_up)).floor_m().value_or(9),
                options.world_from_room.position_m.z, 0.01);
    EXPECT_THAT(RefusalOf(ReadScanFile(y_up, UpAxis::kZ)), HasSubstr("Give --up y"));
    EXPECT_THAT(RefusalOf(ReadScanFile(folder.Write("z.obj", ObjText(chunks, false)))),
                HasSubstr("Give --up z"));
  }
}

// Neither its shape nor its origin tells which way is up, as with a phone's scan of an office.
TEST(ScanFiles, ARoomLikeACubeIsKnownByItsFurnitureInEveryCommand) {
  const ScratchFolder folder;
  auto chunks =
      MakeSyntheticRoom({.size_m = {2.5, 2.4, 2.8}, .furniture = 0, .edge_m = 0.5}).chunks;
  chunks.push_back({.name = "desk",
                    .vertices_m = {{-1, 0, 0.75}, {1, 0, 0.75}, {1, 0.9, 0.75}, {-1, 0.9, 0.75}},
                    .triangles = {0, 1, 2, 0, 2, 3}});
  for (GeometryChunk& chunk : chunks) {
    for (Vec3& vertex_m : chunk.vertices_m) vertex_m.z -= 1.6;
  }
  const std::string z_up = folder.Write("z.obj", ObjText(chunks, false));
  EXPECT_THAT(RefusalOf(ReadScanFile(z_up)), HasSubstr("Give --up z, or --up y if"));
  EXPECT_THAT(ImportWorld({.path = z_up, .real = true}), FailsWith("Give --up z, or --up y if"));
  EXPECT_THAT(ImportWorld({.path = z_up, .up = UpAxis::kZ, .real = true}), IsOk());
  EXPECT_NEAR(Understood(ReadScanFile(z_up, UpAxis::kZ)).floor_m().value_or(0), -1.6, 1e-3);
  EXPECT_NEAR(
      Understood(ReadScanFile(folder.Write("y.obj", ObjText(chunks)))).floor_m().value_or(0), -1.6,
      1e-3);
  const std::string in_cm = folder.Write("cm.obj", ObjText(chunks, true, 100));
  EXPECT_THAT(ImportWorld({.path = in_cm, .real = true}), FailsWith("give --scale 0.01"));
  EXPECT_THAT(ImportWorld({.path = in_cm, .up = UpAxis::kY, .scale_m = 1, .real = true}), IsOk());
}

TEST(ScanFiles, AWrongUnitIsNamedWithItsScale) {
  const ScratchFolder folder;
  const auto chunks = MakeSyntheticRoom({.edge_m = 0.5, .fragments = 3}).chunks;
  for (const double scale_m : {0.01, 0.001, 0.0254}) {
    const std::string path = folder.Write("room.obj", ObjText(chunks, true, 1 / scale_m));
    EXPECT_THAT(RefusalOf(ReadScanFile(path)), HasSubstr(Cat("give --scale ", scale_m, ",")));
    EXPECT_NEAR(Understood(ReadScanFile(path, {}, scale_m)).ceiling_m().value_or(0), 2.6, 1e-3);
  }
  const std::string feet = folder.Write("feet.obj", ObjText(chunks, true, 1 / 0.3048));
  EXPECT_THAT(RefusalOf(ReadScanFile(feet)), HasSubstr("--scale 0.3048, or --scale 1 if"));
  EXPECT_THAT(ReadScanFile(feet, {}, 1).value().warnings.at(0), HasSubstr("--scale 0.3048"));
  const std::string metres = folder.Write("metres.obj", ObjText(chunks));
  EXPECT_THAT(RefusalOf(ReadScanFile(metres, {}, 0.01)), HasSubstr("give --scale 1."));
  EXPECT_THAT(RefusalOf(ReadScanFile(metres, {}, -1)), HasSubstr("--scale is -1"));
}

TEST(ScanFiles, WhatIsNoRoomIsRefused) {
  const ScratchFolder folder;
  EXPECT_THAT(
      RefusalOf(ReadScanFile(folder.Write("slope.obj", "v 0 0 0\nv 0 2 0\nv 0 0 2\nf 1 2 3\n"))),
      HasSubstr("no level floor"));
  EXPECT_THAT(RefusalOf(ReadScanFile(folder.Write("level.json", R"({"afield_level": 1})"))),
              HasSubstr("not a mesh"));
}

// The labels' positions and rotations are y-up, as the meshes are. A plane faces along its own y.
void ExpectAsLabelled(const Room& room, const Value& labels) {
  double longest_m = 0;
  double off_rad = 1;
  int planes = 0;
  for (const Value& entity : *labels.Find("spatialEntities")->array()) {
    const ValueReader in(entity, "label");
    const std::string label = in["semanticLabel_META"].Text();
    const double height_m = in["locatable_META"]["position"]["y"].Number();
    if (label == "FLOOR" || label == "CEILING") ++planes;
    if (label == "FLOOR") {
      EXPECT_NEAR(room.floor_m().value_or(9), height_m, 0.03);
    } else if (label == "CEILING") {
      // The office's mesh has its ceiling 12 cm above the label.
      EXPECT_NEAR(room.ceiling_m().value_or(0), height_m, 0.15);
    } else if (label == "WALL_FACE") {
      const ValueReader q = in["locatable_META"]["orientation"];
      const Vec3 normal =
          Quat{q["x"].Number(), q["y"].Number(), q["z"].Number(), q["w"].Number()} * kLeft;
      const double width_m = in["bounded2D_META"]["extent"]["width"].Number();
      if (width_m <= longest_m) continue;
      longest_m = width_m;
      off_rad = WrapAngle(4 * (room.wall_yaw_rad() - Atan2(-normal.z, normal.x))) / 4;
    }
  }
  EXPECT_EQ(planes, 2);
  EXPECT_NEAR(Degrees(off_rad), 0, 2);
}

TEST(ScanFiles, RealRoomsAgreeWithTheirLabelsAndAreRefusedOnTheirSides) {
  AFIELD_NEEDS_REAL_DATA();
  const ScratchFolder folder;
  const std::vector<std::string> paths = FilesIn(RealData("rooms"), ".obj");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    SCOPED_TRACE(path);
    const absl::StatusOr<ScanFile> file = ReadScanFile(path);
    ASSERT_EQ(file.status(), absl::OkStatus());
    ExpectAsLabelled(Understood(file),
                     ReadJsonFile(path.substr(0, path.size() - 3) + "labels.json").value());
    EXPECT_THAT(RefusalOf(ReadScanFile(path, UpAxis::kZ)), HasSubstr("Give --up y"));
    EXPECT_THAT(RefusalOf(ReadScanFile(folder.Write("z.obj", ObjText(file->chunks, false)))),
                HasSubstr("Give --up z"));
    std::vector<GeometryChunk> from_the_eyes = file->chunks;
    for (GeometryChunk& chunk : from_the_eyes) {
      for (Vec3& vertex_m : chunk.vertices_m) vertex_m.z -= 1.6;
    }
    EXPECT_THAT(ReadScanFile(folder.Write("y.obj", ObjText(from_the_eyes))), IsOk());
    EXPECT_THAT(ReadScanFile(folder.Write("z.obj", ObjText(from_the_eyes, false))),
                FailsWith("Give --up z"));
  }
}

}  // namespace
}  // namespace afield
