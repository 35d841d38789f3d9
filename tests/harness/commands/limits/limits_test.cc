// Each limit in docs/limits.md, passed by an input that the program must refuse at little cost.
#include <lz4frame.h>
#include <zstd.h>

#include "afield/text.h"
#include "io/trace/mcap/mcap_bytes.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

constexpr uint64_t kMiB = 1 << 20;

std::string Repeated(std::string_view piece, size_t count) {
  std::string text;
  text.reserve(piece.size() * count);
  for (size_t i = 0; i < count; ++i) text += piece;
  return text;
}

// With a number in place of the piece's '#', and commas between.
std::string Numbered(std::string_view piece, size_t count) {
  const size_t mark = piece.find('#');
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text += Cat(i == 0 ? "" : ",", piece.substr(0, mark), i, piece.substr(mark + 1));
  }
  return text;
}

// A bag with one topic, whose chunk holds 4 GiB of zeros and claims to hold `claimed_bytes`.
std::string McapBomb(std::string_view compression, uint64_t claimed_bytes) {
  const std::string zeros(kMiB, '\0');
  std::string frame(2 * kMiB, '\0');
  frame.resize(compression == "lz4"
                   ? LZ4F_compressFrame(frame.data(), frame.size(), zeros.data(), kMiB, nullptr)
                   : ZSTD_compress(frame.data(), frame.size(), zeros.data(), kMiB, 1));
  const std::string stored = Repeated(frame, 4096);
  using Text = std::string_view;
  std::string out(kMcapMagic);
  AppendMcapRecord(out, McapOpcode::kHeader, Text("ros2"), Text(""));
  AppendMcapRecord(out, McapOpcode::kSchema, uint16_t{1}, Text("sensor_msgs/msg/Imu"),
                   Text("ros2msg"), Text(""));
  AppendMcapRecord(out, McapOpcode::kChannel, uint16_t{1}, uint16_t{1}, Text("/imu"), Text("cdr"),
                   McapMap{});
  AppendMcapRecord(out, McapOpcode::kChunk, uint64_t{0}, uint64_t{0}, claimed_bytes, uint32_t{1},
                   compression, uint64_t{stored.size()}, McapRaw{stored});
  AppendMcapRecord(out, McapOpcode::kDataEnd, uint32_t{0});
  AppendMcapRecord(out, McapOpcode::kFooter, uint64_t{0}, uint64_t{0}, uint32_t{0});
  out += kMcapMagic;
  return out;
}

std::string Varint(size_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

// A protocol buffer's field of bytes.
std::string PbfField(size_t field, const std::string& bytes) {
  return Varint(field << 3 | 2) + Varint(bytes.size()) + bytes;
}

std::string PbfBlob(const std::string& type, const std::string& block) {
  const std::string blob = PbfField(1, block);
  const std::string head = PbfField(1, type) + "\x18" + Varint(blob.size());
  return std::string(3, '\0') + static_cast<char>(head.size()) + head + blob;
}

class Limits : public CliTest {
 protected:
  void SetUp() override {
    // A sanitizer reserves terabytes, and so cannot start. Its options could send that to a file.
    const Outcome start =
        sh_("unset ASAN_OPTIONS UBSAN_OPTIONS TSAN_OPTIONS; ulimit -v 976562 && afield --version");
    if (start.err.find("Sanitizer") != std::string::npos) {
      GTEST_SKIP() << "A sanitizer cannot run under a cap on memory.";
    }
  }

  // With 1 GB of address space, and 10 s of processor time.
  Outcome Capped(const std::string& arguments) const {
    return sh_("ulimit -v 976562 && ulimit -t 10 && afield " + arguments);
  }

  // Writes the file "big", of this text and then this many bytes of the piece, on one line.
  void WriteBig(const std::string& start, const std::string& piece, uint64_t bytes) const {
    sh_.folder.Write("big", start + Repeated(Repeated(piece, 1024), bytes / piece.size() / 1024));
  }

  Outcome Play(const std::string& level_members) const {
    sh_.folder.Write("a.json",
                     Cat(R"({"afield_level": 1, "game": "shooter", )", level_members, "}"));
    return Capped("simulate stroll --level a.json --duration 0.1 -o out.mcap");
  }

  Outcome Convert(const std::string& name, const std::string& contents) const {
    sh_.folder.Write(name, contents);
    return Capped("level -o out.json " + name);
  }
};

auto IsRefused(const std::string& cause) { return Exits(2, cause); }

TEST_F(Limits, JsonOfTooManyValuesIsRefusedWhereverItIsRead) {
  WriteBig(R"({"coordinates": [)", "0,", 255 * kMiB);
  for (const std::string flag : {"stroll --level", "stroll --rig", "stroll --sensors", ""}) {
    EXPECT_THAT(Capped("simulate -o out.mcap " + flag + " ./big"),
                IsRefused("limit of 10000000 values"));
  }
  ASSERT_THAT(sh_("truncate -s 100M big"), Passes());
  EXPECT_THAT(Capped("level big -o out.json"), IsRefused("limit of 10000000 values"));
}

TEST_F(Limits, DeepOrWideJson) {
  EXPECT_THAT(Play("\"content\": " + Repeated("[", kMiB)), IsRefused("more than 64 deep"));
  EXPECT_THAT(Play(Numbered(R"("key#": 0)", 50'000)), IsRefused("limit of 10000 keys"));
}

TEST_F(Limits, MillionsOfMistakesInALevel) {
  EXPECT_THAT(Play(R"("geometry": [{"triangles": [0, 0, 0], "vertices_m": [)" +
                   Repeated("true,", 6'000'000) + "0]}]"),
              IsRefused("There are more mistakes"));
}

TEST_F(Limits, FilesThatAreTooLarge) {
  ASSERT_THAT(sh_("truncate -s 3G big"), Passes());
  EXPECT_THAT(Capped("simulate stroll --level ./big -o out.mcap"), IsRefused("is 268435456"));
  EXPECT_THAT(Capped("level big -o out.json"), IsRefused("is 536870912"));
  EXPECT_THAT(Capped("info big"), IsRefused("is not an afield trace"));
  EXPECT_THAT(Capped("simulate stroll --level /dev/zero -o out.mcap"), IsRefused("a device"));
}

TEST_F(Limits, RunningOutOfMemoryWithinTheLimitsIsARefusalToo) {
  ASSERT_THAT(sh_("truncate -s 510M big"), Passes());
  EXPECT_THAT(Capped("level big -o out.json"), IsRefused("not enough memory"));
  EXPECT_EQ(sh_("ls").out, "big\n");
}

TEST_F(Limits, RunningOutOfMemoryInBulletOrInAJobIsARefusalToo) {
  // Enough for a stroll, but not for the contacts of so many crates in one place.
  const std::string afield = "ulimit -v 200000 && afield ";
  sh_.folder.Write(
      "a.json",
      Cat(R"({"afield_level": 1, "game": "shooter", "entities": [)",
          Numbered(R"({"class": "crate", "name": "a#", "position_m": [3, 0, 0]})", 2000), "]}"));
  EXPECT_THAT(sh_(afield + "simulate stroll --level a.json --duration 0.1 -o out.mcap"),
              IsRefused("not enough memory"));
  EXPECT_EQ(sh_("ls").out, "a.json\n");
  ASSERT_THAT(sh_(afield + "simulate stroll --duration 1 -o run.mcap"), Passes());
  EXPECT_THAT(sh_(afield + "replay run.mcap --level a.json"),
              IsRefused("run.mcap: there is not enough memory"));
}

TEST_F(Limits, LevelsOfAbsurdCountsRatesAndExtents) {
  EXPECT_THAT(
      Play("\"entities\": [" + Numbered(R"({"class": "grunt", "name": "a#"})", 300'000) + "]"),
      IsRefused("entities: has 300000 items, and the limit is 100000"));
  EXPECT_THAT(Play("\"geometry\": [" + Numbered(R"({"box_m": [1, 1, 1#]})", 300'000) + "]"),
              IsRefused("geometry: has 300000 items"));
  EXPECT_THAT(Play(R"("rate_hz": 1e9)"), IsRefused("from 10 to 1000"));
  EXPECT_THAT(Play(R"("geometry": [{"box_m": [1e12, 1, 1]}])"), IsRefused("to 100000"));
  EXPECT_THAT(Play(R"("entities": [{"class": "grunt", "position_m": [1e300, 0, 0]}])"),
              IsRefused("position_m[0]"));
}

TEST_F(Limits, OneModelNamedAgainAndAgain) {
  sh_.folder.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + Repeated("f 1 2 3\n", 90'000));
  const auto assets = [](size_t count) {
    return "\"assets\": {" + Numbered(R"("model#": {"file": "a.obj"})", count) + "}";
  };
  EXPECT_THAT(Play(assets(5000)), IsRefused("names 5000 files, and the limit is 256"));
  EXPECT_THAT(Play(assets(200)), IsRefused("limit of 500000 triangles"));
}

TEST_F(Limits, ATracesLevelHasTheSameLimits) {
  Stroll(1);
  Forge("run.mcap", "crowd.mcap", [](TraceHeader& header) {
    header.setup.level["entities"] = Value::Array(100'001, Value::Object{{"class", "dog"}});
  });
  EXPECT_THAT(Capped("replay crowd.mcap"), IsRefused("the limit is 100000"));
  Forge("run.mcap", "deep.mcap", [](TraceHeader& header) {
    for (int depth = 0; depth < 300; ++depth)
      header.setup.level = Value::Object{{"a", header.setup.level}};
  });
  EXPECT_THAT(Capped("replay deep.mcap"), IsRefused("limits on nesting"));
}

TEST_F(Limits, ALogThatIsTooFast) {
  std::string log;
  for (int row = 0; row < 100; ++row) log += Cat(row, " 0 0 1.7 0 0 0 1\n");
  sh_.folder.Write("fast.txt", log);
  EXPECT_THAT(Capped("import fast.txt --time-unit us -o out.mcap"),
              IsRefused("limit is 100000 a second"));
}

TEST_F(Limits, CompressionBombs) {
  for (const std::string_view compression : {"zstd", "lz4"}) {
    for (const uint64_t claimed_mib : {256U, 512U, 4096U}) {
      sh_.folder.Write("bomb.mcap", McapBomb(compression, claimed_mib * kMiB));
      const char* cause = claimed_mib > 256 ? "limit of 256 MiB" : "cannot be decompressed";
      EXPECT_THAT(Capped("import bomb.mcap -o out.mcap"), IsRefused(cause));
    }
  }
}

TEST_F(Limits, ATraceThatIsABomb) {
  Stroll(1);
  // The trace's own first record, and then the bomb's, with no end.
  const std::string trace = ContentsOf(sh_.folder.Path("run.mcap"));
  const auto after_header = [](std::string_view file) {
    McapParser parser(file.substr(kMcapMagic.size()));
    TakeRecord(parser);
    return file.size() - parser.rest().size();
  };
  for (const uint64_t claimed_mib : {256U, 512U}) {
    std::string bomb = McapBomb("zstd", claimed_mib * kMiB);
    bomb.resize(bomb.size() - kMcapDataEndBytes - kMcapFooterBytes - kMcapMagic.size());
    sh_.folder.Write("bomb.mcap",
                     trace.substr(0, after_header(trace)) + bomb.substr(after_header(bomb)));
    EXPECT_THAT(Capped("replay bomb.mcap"), IsRefused("header"));
  }
}

TEST_F(Limits, EndlessLines) {
  WriteBig("$GPGGA,", "1", 100 * kMiB);
  EXPECT_THAT(Capped("import big -o out.mcap"), IsRefused("the GPGGA sentence is cut short"));
  for (const std::string format : {"gpsd", "jsonl", "csv"}) {
    EXPECT_THAT(Capped("import big -o out.mcap --format " + format), IsRefused("16 MB"));
  }
}

TEST_F(Limits, ArchivesThatExpandWithoutEnd) {
  std::string frame(kMiB, '\0');
  frame.resize(ZSTD_compress(frame.data(), kMiB, std::string(kMiB, '0').data(), kMiB, 1));
  sh_.folder.Write("a.zst", Repeated(frame, 20'000));
  EXPECT_THAT(Capped("import a.zst -o out.mcap"), IsRefused("limit of 100 times its size"));
  EXPECT_THAT(Capped("level a.zst -o out.json"), IsRefused("limit of 100 times its size"));
}

TEST_F(Limits, DeepOrEndlessGpx) {
  WriteBig("<gpx>", "<trk>", 100 * kMiB);
  EXPECT_THAT(Capped("import big -o out.mcap"), IsRefused("nest more than 64 deep"));
  WriteBig("<gpx><trk name=\"", "a", 100 * kMiB);
  EXPECT_THAT(Capped("import big -o out.mcap"), IsRefused("limit of 1 MiB"));
}

TEST_F(Limits, EntitiesThatMultiplyInXml) {
  std::string entities = "<!ENTITY e0 \"aaaaaaaaaa\">";
  for (int i = 1; i <= 12; ++i) {
    entities += Cat("<!ENTITY e", i, " \"", Repeated(Cat("&e", i - 1, ";"), 10), "\">");
  }
  sh_.folder.Write("a.gpx", "<!DOCTYPE gpx [" + entities + "]><gpx>&e12;</gpx>");
  EXPECT_THAT(Capped("import a.gpx --format gpx -o out.mcap"), IsRefused("amplification"));
  EXPECT_THAT(Convert("a.osm", "<!DOCTYPE osm [" + entities + "]><osm><node id=\"&e12;\"/></osm>"),
              IsRefused("amplification"));
}

TEST_F(Limits, RunsThatLastYears) {
  std::string log;
  for (int64_t row = 0; row <= 105'120; ++row) log += Cat(row * 600, " 0 0 1.7 0 0 0 1\n");
  sh_.folder.Write("years.txt", log);
  EXPECT_THAT(Capped("import years.txt --time-unit s -o out.mcap"),
              IsRefused("would last 730 days, and the limit is 366"));
  EXPECT_THAT(Capped("simulate stroll --duration 1e8 -o out.mcap"), IsRefused("to 1e+07"));
}

TEST_F(Limits, MeshesThatPromiseTooMuch) {
  const std::string vertices = " 1.0\nelement vertex 2000000000\nproperty float x\nend_header\n0\n";
  EXPECT_THAT(Convert("a.ply", "ply\nformat ascii" + vertices), IsRefused("cut short"));
  EXPECT_THAT(Convert("a.ply", "ply\nformat binary_little_endian" + vertices),
              IsRefused("the header promises 2e+09 elements"));
  EXPECT_THAT(Convert("a.obj", "v 0 0 0\nf 1 1 2000000000\n"), IsRefused("has only 1"));
}

TEST_F(Limits, AMeshThatIsPlacedAgainAndAgain) {
  sh_.folder.Write("a.bin", std::string(1'080'000, '\0'));
  EXPECT_THAT(Convert("a.gltf", Cat(R"({"asset": {"version": "2.0"}, "scene": 0,
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 90000, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 1080000}],
    "buffers": [{"byteLength": 1080000, "uri": "a.bin"}], "scenes": [{"nodes": [)",
                                    Numbered("#", 1000), R"(]}], "nodes": [)",
                                    Numbered(R"({"mesh": 0, "name": "a#"})", 1000), "]}")),
              IsRefused("limit of 2000000 triangles"));
}

TEST_F(Limits, MapsOfTooManyElements) {
  WriteBig("<osm>", "<nd/>", 100 * kMiB);
  EXPECT_THAT(Capped("level big -o out.json"), IsRefused("limit of 5000000 elements"));
  const std::string way = "\x08\x01" + PbfField(8, std::string(1'000'000, '\2'));
  const std::string block = PbfField(1, PbfField(1, "")) + PbfField(2, PbfField(3, way));
  EXPECT_THAT(Convert("a.pbf", PbfBlob("OSMHeader", PbfField(4, "OsmSchema-V0.6")) +
                                   Repeated(PbfBlob("OSMData", block), 6)),
              IsRefused("limit of 5000000 elements"));
}

TEST_F(Limits, QuakeMapsOfTooManyParts) {
  const std::string face = "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n";
  EXPECT_THAT(Convert("a.map", "{{\n" + Repeated(face, 2000) + "}}"), IsRefused("1024 faces"));
  EXPECT_THAT(Convert("a.map", "{" + Repeated("{}", 200'000) + "}"), IsRefused("100000 brushes"));
  EXPECT_THAT(Convert("a.map", Repeated(R"({"a" "b"})", 2'000'000)), IsRefused("100000 entities"));
}

}  // namespace
}  // namespace afield
