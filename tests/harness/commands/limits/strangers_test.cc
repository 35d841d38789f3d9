// A stranger's file must not make afield read other files, write files or run programs. The models
// that a level names are tested in tests/io/assets.
#include <array>

#include "afield/text.h"
#include "core/base/words.h"
#include "harness/commands/program.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

constexpr const char* kTriangleObj = "v 0 0 0\nv 1 0 0\nv 0 0 1\nusemtl a\nf 1 2 3\n";

using Strangers = CliTest;

TEST_F(Strangers, AMeshReadsOnlyWithinItsFolder) {
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 0, 1};
  const std::string bytes(reinterpret_cast<const char*>(corners.data()), sizeof(corners));
  const std::string outside = sh_.folder.Write("private.bin", bytes);
  sh_.folder.Write("gift/parts/own.bin", bytes);
  ASSERT_THAT(sh_("ln -s ../private.bin gift/link.bin"), Passes());
  const auto write_gltf = [this](const std::string& uri) {
    sh_.folder.Write("gift/a.gltf", Cat(R"({"asset": {"version": "2.0"}, "scene": 0,
      "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri": ")",
                                        uri, R"("}]})"));
  };
  write_gltf("parts/own.bin");
  EXPECT_THAT(sh_("afield level gift/a.gltf -o a.json"), Exits(0, "1 triangle"));
  for (const std::string& uri : {std::string("../private.bin"), std::string("link.bin"), outside}) {
    write_gltf(uri);
    for (const std::string command : {"level", "import"}) {
      EXPECT_THAT(sh_("afield " + command + " gift/a.gltf -o out"),
                  Exits(2, "not a file within the mesh's folder"));
    }
  }
}

TEST_F(Strangers, AMaterialOutsideTheFolderIsLeftOut) {
  const auto red_with = [this](const std::string& library) {
    sh_.folder.Write("gift/" + library, "newmtl a\nKd 0.25 0 0\n");
    sh_.folder.Write("gift/a.obj", Cat("mtllib ", library, "\n", kTriangleObj));
    return At(sh_("afield level gift/a.obj -o a.json >&2 && cat a.json").Json(),
              "geometry/0/colour/0");
  };
  EXPECT_EQ(red_with("own.mtl"), Value(0.25));
  EXPECT_NE(red_with("../private.mtl"), Value(0.25));
  EXPECT_THAT(sh_("afield level gift/a.obj -o a.json"), Exits(0, "not in the mesh's folder"));
}

TEST_F(Strangers, AFileThatAMeshOrALevelNamesIsNeverOverwritten) {
  const std::string material = "newmtl a\nKd 0.25 0 0\n";
  sh_.folder.Write("a.mtl", material);
  sh_.folder.Write("a.obj",
                   "mtllib a.mtl\nv -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 2.5 -2\n"
                   "v 2 2.5 -2\nusemtl a\nf 1 2 3 4\nf 1 4 6 5\n");
  sh_.folder.Write(
      "a.json",
      R"({"afield_level": 1, "game": "shooter", "assets": {"grunt": {"file": "a.obj"}}})");
  for (const std::string command :
       {"level a.obj -o a.mtl", "city a.obj -o a.mtl", "import a.obj -o a.mtl",
        "simulate stroll --level a.json -o a.mtl", "simulate stroll --level a.json -o a.obj"}) {
    EXPECT_THAT(sh_("afield " + command), Exits(2, "is also an input")) << command;
  }
  EXPECT_EQ(sh_("cat a.mtl").out, material);
}

TEST_F(Strangers, AnUpdateFollowsNoLinkOutOfItsFolder) {
  Stroll(1);
  Forge("run.mcap", "own.mcap", [](TraceHeader& header) { header.revision.engine = 0; });
  ASSERT_THAT(sh_("cp own.mcap before && mkdir gift far && ln -s ../own.mcap gift/a.mcap && ln -s "
                  ".. far/up"),
              Passes());
  EXPECT_THAT(sh_("afield replay gift --update"), Exits(2, "gift/a.mcap: a link takes it out"));
  EXPECT_THAT(sh_("afield replay far --update"), Exits(2, "a link takes it out of far"));
  EXPECT_THAT(sh_("afield replay gift && cmp own.mcap before"), Passes());
  EXPECT_THAT(sh_("afield replay gift/a.mcap --update && ! cmp own.mcap before"), Passes());
}

TEST_F(Strangers, ALinkOutOfAnImportedFolderIsNamed) {
  sh_.folder.Write("gift/own.csv",
                   "time,seconds_elapsed,longitude,latitude\n"
                   "1704110400000000000,0,20,10\n1704110401000000000,1,20,10\n");
  const std::string import = " gift/Location.csv && afield import gift -o out.mcap";
  const Outcome within = sh_("ln -s own.csv" + import);
  EXPECT_THAT(within, Passes());
  EXPECT_THAT(within.err, Not(HasSubstr("is a link")));
  EXPECT_THAT(sh_("mv gift/own.csv . && ln -sf ../own.csv" + import),
              Exits(0, "Location.csv: is a link to a file outside the folder"));
}

TEST_F(Strangers, XmlEntitiesReadNoFile) {
  const std::string secret = sh_.folder.Write("private.txt", "123.5");
  const std::string entity = Cat(" [<!ENTITY e SYSTEM \"", secret, "\">]>");
  sh_.folder.Write("a.gpx", Cat("<!DOCTYPE gpx", entity, R"(<gpx><trkpt lat="49.5" lon="5.9">
    <ele>&e;</ele><time>2024-01-01T12:00:00Z</time></trkpt></gpx>)"));
  const Outcome fixes =
      sh_("afield import a.gpx --format gpx -o a.mcap && afield export a.mcap samples");
  EXPECT_THAT(fixes, Exits(0, "49.5"));
  EXPECT_THAT(fixes.out, Not(HasSubstr("123.5")));
  sh_.folder.Write("a.osm", Cat("<!DOCTYPE osm", entity, R"(<osm><node id="&e;"/></osm>)"));
  EXPECT_THAT(sh_("afield level a.osm -o a.json"), Exits(2, "reference to external entity"));
}

TEST_F(Strangers, ATraceNamesNoFile) {
  Stroll(1);
  sh_.folder.Write("private.obj", kTriangleObj);
  Forge("run.mcap", "gift.mcap",
        [](TraceHeader& header) { header.setup.level["assets"]["grunt"]["file"] = "private.obj"; });
  for (const std::string command : {"replay", "replay --update", "replay --content current"}) {
    EXPECT_THAT(sh_("afield " + command + " gift.mcap"), Exits(2, "names a file")) << command;
  }
}

TEST_F(Strangers, ATracesTextRunsNothingAndNamesNoOutput) {
  Stroll(1);
  const std::string text = "../made'; touch made $(touch made) `touch made` \x1b[2J";
  Forge(
      "run.mcap", "gift.mcap",
      [&text](TraceHeader& header) {
        header.command = {"touch", "made", text};
        header.writer = text;
        header.setup.level["name"] = text;
      },
      [&text](TraceRecord& record) {
        auto* sample = std::get_if<Sample>(&record);
        auto* stream = sample ? std::get_if<StreamDeclaration>(&sample->payload) : nullptr;
        if (stream != nullptr) stream->name = text;
      });
  ASSERT_THAT(sh_("mkdir in && mv gift.mcap in && rm run.mcap"), Passes());
  for (const std::string command :
       {"info gift.mcap", "replay gift.mcap --update", "replay gift.mcap",
        "expect gift.mcap -o out", "report gift.mcap -o out", "export gift.mcap events -o out",
        "recover gift.mcap -o out", "cut gift.mcap --to 0.5 -o out"}) {
    const Outcome outcome = sh_("cd in && rm -f out && afield " + command);
    EXPECT_THAT(outcome, Passes()) << command;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b"))) << command;
  }
  EXPECT_EQ(sh_("find . -type f | sort").out, "./in/gift.mcap\n./in/out\n");
}

class ForgedCheckpoints : public Strangers {
 protected:
  // Changes the first field whose path has both pieces, and gives the checkpoint a true hash.
  Outcome SeekWith(std::string_view table, std::string_view field, uint64_t word) {
    const TraceReader trace = TraceReader::Open(sh_.folder.Path("run.mcap")).value();
    const GameCatalog games = BuiltInGames();
    const RunSetup& setup = trace.header().setup;
    const auto simulation = Simulation::Create(*games.Find(setup.game, "").value(), setup).value();
    Checkpoint forged = trace.CheckpointAtOrBefore(1800).value();
    EXPECT_THAT(simulation->Restore(forged), IsOk());
    size_t at = 1;  // After the chain of hashes.
    for (const StateField& each : simulation->Describe()) {
      if (each.path.find(table) != std::string::npos && each.path.ends_with(field)) break;
      at += 1 + (each.value.starts_with('"') ? (each.value.size() - 2 + 7) / 8 : 0);
    }
    forged.state.at(at) = word;
    forged.hash = HashWords(forged.state);
    Forge("run.mcap", "gift.mcap", nullptr, [&forged](TraceRecord& record) {
      if (auto* old = std::get_if<Checkpoint>(&record); old && old->tick == forged.tick) {
        *old = forged;
      }
      auto* batch = std::get_if<HashBatch>(&record);
      const Tick index = batch != nullptr ? forged.tick - batch->first_tick : -1;
      if (index >= 0 && index < std::ssize(batch->hashes)) {
        batch->hashes[static_cast<size_t>(index)] = forged.hash;
      }
    });
    return sh_("afield replay gift.mcap --from 14");
  }
};

TEST_F(ForgedCheckpoints, IndicesOutOfRangeAreRefused) {
  ASSERT_THAT(sh_("afield simulate stroll --rig backpack --duration 15 -o run.mcap"), Passes());
  const std::array<std::pair<const char*, const char*>, 8> fields{{{"fighters", ".weapon"},
                                                                   {"fighters", ".fired_weapon"},
                                                                   {"fighters", ".number"},
                                                                   {"stances", ".index"},
                                                                   {"monsters", ".kind"},
                                                                   {"monsters", ".attack"},
                                                                   {"tracker", "role.player"},
                                                                   {"tracker.rig", ".depth"}}};
  for (const auto& [table, field] : fields) {
    EXPECT_THAT(SeekWith(table, field, 1'000'000), Exits(2, "does not fit this game's state"))
        << table << field;
  }
}

}  // namespace
}  // namespace afield
