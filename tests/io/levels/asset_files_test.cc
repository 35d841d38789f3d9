#include "io/levels/asset_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/level_assets.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

constexpr const char* kObj = "v 0 0 1\r\nv 1 0 0\r\nv 0 2 0\r\nusemtl hide\r\nf 1 2 3\r\n";

std::string TriangleBytes() {
  const std::array<float, 9> corners{0, 0, 1, 1, 0, 0, 0, 2, 0};
  return {reinterpret_cast<const char*>(corners.data()), sizeof(corners)};
}

// That triangle, raised by a metre, and half as bright as can be in linear red.
std::string Gltf(const std::string& buffer_uri) {
  return Cat(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "translation": [0, 1, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 1]}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": ")",
             buffer_uri, R"("}]})");
}

// The level is in the scratch folder's "game", and a stranger's could try for what is outside that.
class AssetFiles : public testing::Test {
 protected:
  AssetFiles() {
    for (const char* name : {"game", "game/art"}) mkdir(folder.Path(name).c_str(), 0700);
  }

  absl::StatusOr<AssetTriangle> FirstTriangleOf(const std::string& asset) const {
    const std::string path = folder.Write(
        "game/level.json",
        Cat(R"({"afield_level": 1, "game": "scripted", "assets": {"orc": )", asset, "}}"));
    const GameDefinition game = ScriptedGame({});
    Document level = LoadLevel(path).value();
    AFIELD_RETURN_IF_ERROR(ResolveAssetFiles(level).status());
    AFIELD_ASSIGN_OR_RETURN(const RunSetup setup, MakeSetup(game, level, {}, 1));
    AFIELD_RETURN_IF_ERROR(Simulation::Create(game, setup).status());
    return ReadLevelAssets(ValueReader(setup.level, "")).at(0).triangles.at(0);
  }
  absl::StatusOr<AssetTriangle> FirstTriangleIn(const std::string& path) const {
    return FirstTriangleOf(Cat(R"({"file": ")", path, R"("})"));
  }

  ScratchFolder folder;
};

TEST_F(AssetFiles, ObjIsTurnedScaledAndColoured) {
  folder.Write("game/art/my orc.obj", Cat("\xEF\xBB\xBFmtllib orc.mtl\r\n", kObj));
  folder.Write("game/art/orc.mtl", "newmtl hide\nKd 0.2 0.8 0.4\n");
  const auto triangle = FirstTriangleOf(R"({"file": "art/my orc.obj", "scale": 0.5})");
  ASSERT_THAT(triangle, IsOk());
  EXPECT_THAT(triangle->corners_m,
              testing::ElementsAre(Vec3{0.5, 0, 0}, Vec3{0, 0.5, 0}, Vec3{0, 0, 1}));
  EXPECT_EQ(triangle->colour, (Colour{0.2, 0.8, 0.4}));
  EXPECT_EQ(
      FirstTriangleOf(R"({"file": "art/my orc.obj", "up": "z", "yaw_deg": 90})")->corners_m[2],
      (Vec3{-2, 0, 0}));
}

TEST_F(AssetFiles, TextureColoursEachTriangle) {
  folder.Write(
      "game/art/orc.obj",
      "mtllib orc.mtl\nv 0 0 1\nv 1 0 0\nv 0 2 0\nvt 0.5 0.9\nusemtl hide\nf 1/1 2/1 3/1\n");
  folder.Write("game/art/orc.mtl", "newmtl hide\nKd 1 1 1\nmap_Kd hide.ppm\n");
  folder.Write("game/art/hide.ppm", "P6 1 2 255\n\xFF\x33\x33\x33\x33\xFF");
  EXPECT_EQ(FirstTriangleIn("art/orc.obj").value().colour, (Colour{1, 0.2, 0.2}));
}

TEST_F(AssetFiles, GltfKeepsItsNodesPlacementAndColour) {
  folder.Write("game/art/orc.bin", TriangleBytes());
  const std::string inside =
      Cat("data:application/octet-stream;base64,", absl::Base64Escape(TriangleBytes()));
  for (const std::string& uri : {std::string("orc.bin"), inside}) {
    folder.Write("game/art/orc.gltf", Gltf(uri));
    const auto triangle = FirstTriangleIn("art/orc.gltf");
    ASSERT_THAT(triangle, IsOk());
    EXPECT_EQ(triangle->corners_m[2], (Vec3{0, 0, 3}));
    EXPECT_NEAR(triangle->colour.red, 188 / 255.0, 0.01);
  }
}

TEST_F(AssetFiles, NothingOutsideTheLevelsFolderIsRead) {
  const std::string outside = folder.Write("game-private.obj", kObj);
  folder.Write("private.bin", TriangleBytes());
  folder.Write("private.mtl", "newmtl hide\nKd 1 0 0\n");
  ASSERT_EQ(symlink(outside.c_str(), folder.Path("game/link.obj").c_str()), 0);
  folder.Write("game/buffer.gltf", Gltf("../private.bin"));
  folder.Write("game/material.obj", Cat("mtllib ../private.mtl\n", kObj));
  for (const std::string path :
       {outside.c_str(), "../game-private.obj", "link.obj", "buffer.gltf", "material.obj"}) {
    EXPECT_THAT(FirstTriangleIn(path), FailsWith("not a file within the level's folder")) << path;
  }
}

TEST_F(AssetFiles, LevelOfATraceMayNameNoFile) {
  Value level;
  level["assets"]["orc"]["file"] = folder.Write("orc.obj", kObj);
  EXPECT_THAT(StartScript({}, level), FailsWith("assets.orc: names a file"));
}

TEST_F(AssetFiles, MistakesAreNamed) {
  folder.Write("game/cut.gltf", Gltf("orc.bin").substr(0, 99));
  EXPECT_THAT(FirstTriangleIn("cut.gltf"),
              FailsWith("assets.orc.file: cut.gltf: the mesh cannot be read"));
  EXPECT_THAT(FirstTriangleIn("level.json"), FailsWith("not a .gltf, .glb or .obj"));
  EXPECT_THAT(FirstTriangleOf(R"({"fiel": "orc.obj"})"), FailsWith("Did you mean \"file\"?"));
  EXPECT_THAT(FirstTriangleOf(R"({"corners_m": [1, 2, 3]})"), FailsWith("three corners"));
}

}  // namespace
}  // namespace afield
