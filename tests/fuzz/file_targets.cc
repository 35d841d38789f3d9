// Whole files, through the functions that the commands call.
#include <sqlite3.h>

#include "afield/shooter.h"
#include "afield/text.h"
#include "io/formats/table/table_profile.h"
#include "io/import/import.h"
#include "io/import/import_source.h"
#include "io/levels/maps/obj_text.h"
#include "io/levels/maps/ply_check.h"
#include "io/levels/maps/world_import.h"
#include "io/levels/patches.h"
#include "io/levels/scan_check.h"
#include "io/levels/scan_file.h"
#include "io/trace/recover.h"
#include "io/trace/trace_reader.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/text_seeds.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"

namespace afield {
namespace {

bool FuzzImport(std::string_view input) {
  const absl::StatusOr<Import> import =
      OpenImport({{FileOfInput(input)}}, {}, [](std::string_view /*warning*/) {});
  if (!import.ok()) return false;
  auto* source = dynamic_cast<ImportSource*>(import->source.get());
  std::vector<Sample> samples;
  for (Time until; source != nullptr && source->has_more(); samples.clear()) {
    until = until + Seconds(3600);
    if (!source->Poll(until, samples).ok()) return false;
  }
  return true;
}

FuzzInputs ImportSeeds() {
  FuzzInputs seeds = SampleLineSeeds();
  seeds.insert(seeds.end(), {kNmeaSeed, kGpsdSeed, kTumSeed, kCsvSeed, kGpxSeed});
  seeds = WithRealSeeds(seeds, "walks", ".nmea");
  seeds = WithRealSeeds(seeds, "vrpn", ".vrpn");
  return WithRealSeeds(seeds, "mcap", ".mcap", 160'000);
}

FuzzInputs ArchiveSeeds() {
  const ArchiveFiles files = {{"a/a.nmea.gz", Compressed(kNmeaSeed, "gzip")}, {"a/b.txt", "b"}};
  return {Archived(files, "zip"), Archived(files, "ustar"), Compressed(kGpxSeed, "gzip"),
          Compressed(kTumSeed, "bzip2"), Compressed(kNmeaSeed, "zstd")};
}

// One pose.
FuzzInputs SqliteBagSeeds() {
  const std::string path = FileOfInput("", ".db3");
  const std::string sql =
      Cat("PRAGMA page_size = 512; CREATE TABLE topics(id, name, type, serialization_format);"
          "CREATE TABLE messages(topic_id, timestamp, data);"
          "INSERT INTO topics VALUES (1, '/a', 'geometry_msgs/msg/PoseStamped', 'cdr');"
          "INSERT INTO messages VALUES (1, 1, x'0001",
          std::string(144, '0'), "f03f')");
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr);
  sqlite3_close(database);
  return {ContentsOf(path)};
}

// One of each layout that a profile or the header finder treats specially.
FuzzInputs ProducerSeeds() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): each seed is several lines long.
  return {
      "Format Version,1.23,Take Name,a,Rotation Type,XYZ,Length Units,Meters\n\n,Type,Rigid "
      "Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body\n"
      ",Name,Head,Head,Head,Head,Head,Head\n,,Rotation,Rotation,Rotation,Position,Position,"
      "Position\nFrame,Time (Seconds),X,Y,Z,X,Y,Z\n0,0,0,9,0,0,1.7,0\n1,0.1,0,9,0,0,1.7,0\n",
      "Objects\n100\n,,Global Angle H:H,,,,,\nFrame,Sub "
      "Frame,RX,RY,RZ,TX,TY,TZ\n,,rad,rad,rad,mm,mm,mm\n65535,0,0,0,0,0,5,1700\n0,0,0,0,1,0,5,"
      "1700\nDevices\n",
      "# Accel,utcTimeMillis,n,AccelXMps2,AccelYMps2,AccelZMps2\n# "
      "Fix,Provider,Latitude,Longitude,UnixTimeMillis\nFix,GPS,1,2,1709294400000\nAccel,"
      "1709294400000,0,0,0,9.8\n",
      "// Sample rate: 50Hz\nCounter\tAcc_X\tAcc_Y\tAcc_Z\n1\t0\t0\t9.8\n2\t0\t0\t9.8\n",
      "timestamp, a_x, a_y, a_z, alpha_x, alpha_y, alpha_z\n5,0,-1,0,0,0,0\n6,0,-1,0,0,0,0\n",
      "Time,HeadPosition,HeadRotation,GunLocation,GunDir\n638449344000000000,(0, 0, 1.7),(0, 0, 0, "
      "1),X=1 Y=2 Z=3,[1 0 0]\n",
      "1 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n2 0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1\n",
      "time,m00,m01,m02,m10,m11,m12,m20,m21,m22\n14/03/2024 1:00:00 PM,1,0,0,0,1,0,0,0,1\n",
      "time,lat,lon\n45365.5,10,20\n45365.5007,10,20\n"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

// The input is the profile, and the table is always the same.
bool FuzzProfile(std::string_view input) {
  static const ScratchFolder kFolder;
  static const std::string kTable = kFolder.Write(
      "a.csv", "Trajectories,Rate 10\nFrame,Time,X,Y,Z\n0,0,0,0,1.7\n1,0.1,0,0,1.7\n");
  return OpenImport({.files = {kTable}, .profile = FileOfInput(input, ".json")}, {},
                    [](std::string_view /*warning*/) {})
      .ok();
}

FuzzInputs ProfileSeeds() {
  FuzzInputs seeds;
  for (const EmbeddedFile& file : BuiltInProfileTexts()) seeds.emplace_back(file.text);
  return seeds;
}

bool FuzzTrace(std::string_view input) {
  const std::string path = FileOfInput(input);
  const absl::StatusOr<TraceReader> trace = TraceReader::Open(path);
  if (!trace.ok()) return false;
  const TraceSurvey survey = trace->Survey();
  Require(trace->Outline().streams.size() == trace->Streams().size(), "each stream is counted");
  trace->CheckpointAtOrBefore(survey.ticks / 2);
  trace->FrameAtOrBefore(survey.ticks / 2);
  ReadRecords(*trace, {.samples = true, .hashes = true, .from_tick = survey.ticks / 2});
  if (!RecoverTrace(path, {path + ".recovered", true}).ok()) return false;
  const absl::StatusOr<TraceReader> recovered = TraceReader::Open(path + ".recovered");
  Require(recovered.ok() && recovered->Verify().empty(), "a recovered trace is good");
  return true;
}

FuzzInputs TraceSeeds() {
  const std::string path = FileOfInput("") + ".seed";
  Require(WriteTrace(path, ExampleRun(25)).ok(), "the seed is written");
  const std::string whole = ContentsOf(path);
  return {whole, whole.substr(0, whole.size() * 2 / 3)};
}

// The extensions keep inputs from Assimp, which is not ours and runs in a process of its own.
bool FuzzQuake(std::string_view input) {
  return ImportWorld(
             {.path = FileOfInput(input, ".map"), .stocking = ShooterProgram().stockings[0]})
      .ok();
}

bool FuzzMap(std::string_view input) {
  return ImportWorld({.path = FileOfInput(input, ".osm"),
                      .counts = {{"monster", 1}, {"item", 1}},
                      .stocking = ShooterProgram().stockings[0]})
      .ok();
}

constexpr const char* kQuakeSeed = R"({ "classname" "worldspawn" {
( -64 -64 -16 ) ( -64 -63 -16 ) ( -64 -64 -15 ) a 0 0 0 1 1
( -64 -64 -16 ) ( -64 -64 -15 ) ( -63 -64 -16 ) a 0 0 0 1 1
( -64 -64 -16 ) ( -63 -64 -16 ) ( -64 -63 -16 ) a 0 0 0 1 1
( 64 64 16 ) ( 64 65 16 ) ( 65 64 16 ) a 0 0 0 1 1
( 64 64 16 ) ( 65 64 16 ) ( 64 64 17 ) a 0 0 0 1 1
( 64 64 16 ) ( 64 64 17 ) ( 64 65 16 ) a 0 0 0 1 1 } }
{ "classname" "info_player_start" "origin" "0 0 40" "angle" "90" }
{ "classname" "func_door" "angle" "-1" "targetname" "t" "lip" "8" "wait" "3" "speed" "100" {
( 0 0 16 ) ( 0 1 16 ) ( 0 0 17 ) a [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 0 0 16 ) ( 0 0 17 ) ( 1 0 16 ) a [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 0 0 16 ) ( 1 0 16 ) ( 0 1 16 ) a [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 9 0 16 ) ( 0 0 25 ) ( 0 9 16 ) a [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1 } }
{ "classname" "item_health" "origin" "-30 0 40" }
{ "classname" "monster_army" "origin" "30 0 40" "target" "t" "spawnflags" "1" }
{ "classname" "trigger_relay" "targetname" "t" "delay" "1" })";

constexpr const char* kOsmSeed = R"(<osm version="0.6"><node id="1" lat="49.5" lon="5.9"/>
<node id="2" lat="49.5" lon="5.9002"/><node id="3" lat="49.5001" lon="5.9001"/>
<way id="4"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="building" v="yes"/>
<tag k="height" v="12 m"/></way><relation id="5"><member type="way" ref="4" role="outer"/>
<tag k="type" v="multipolygon"/><tag k="building" v="yes"/></relation>
<bounds minlat="49.499" minlon="5.899" maxlat="49.501" maxlon="5.901"/>
<node id="6" lat="49.5003" lon="5.9"><tag k="highway" v="crossing"/></node>
<node id="7" lat="49.5003" lon="5.902"/><way id="8"><nd ref="9"/><nd ref="6"/><nd ref="7"/>
<tag k="highway" v="residential"/><tag k="lanes" v="2"/></way><way id="10"><nd ref="3"/><nd ref="7"/>
<tag k="natural" v="water"/></way></osm>)";

constexpr const char* kGeoJsonSeed = R"({"type":"FeatureCollection","features":[{"type":"Feature",
"properties":{"building":"yes","building:levels":"3"},"geometry":{"type":"Polygon",
"coordinates":[[[5.9,49.5],[5.9002,49.5],[5.9001,49.5001],[5.9,49.5]]]}}]})";

constexpr const char* kBoundarySeed = R"({"type":"FeatureCollection","features":[{"type":"Feature",
"geometry":{"type":"Polygon","coordinates":[[[5.8991,49.4991],[5.9,49.4991],[5.9,49.4998]]]}},
{"type":"Feature","properties":{"other_tags":"\"natural\"=>\"coastline\""},"geometry":
{"type":"LineString","coordinates":[[5.899,49.4992],[5.901,49.4992]]}}]})";

bool FuzzBoundary(std::string_view input) {
  return ImportWorld({.path = FileOfInput(kOsmSeed, ".osm"),
                      .counts = {{"monster", 1}, {"item", 1}},
                      .stocking = ShooterProgram().stockings[0],
                      .boundary_path = FileOfInput(input, ".geojson")})
      .ok();
}

constexpr const char* kOverpassSeed = R"({"elements":[{"type":"node","id":1,"lat":49.5,"lon":5.9},
{"type":"way","id":4,"nodes":[1,2,3,1],"geometry":[null,{"lat":49.5,"lon":5.9002},
{"lat":49.5001,"lon":5.9001}],"tags":{"building":"yes"}},{"type":"relation","id":5,
"members":[{"type":"way","ref":4,"role":"outer"}],"tags":{"type":"multipolygon"}}]})";

bool FuzzMeshText(std::string_view input) {
  CheckPly(input, "input").IgnoreError();
  return CleanObj(input, "input").ok();
}

// What is done with a scan once Assimp has read it. Each number of a corner is one choice.
bool FuzzScan(std::string_view input) {
  FuzzChoices choices(input);
  const auto number = [&choices] {
    const size_t choice = choices.Below(1024);
    return choice < 1000 ? static_cast<double>(choice % 100) / 10
                         : std::clamp(choices.AwkwardNumber(), -1e5, 1e5);
  };
  std::vector<GeometryChunk> chunks(1);
  for (uint32_t corner = 0; !choices.empty() || corner % 3 != 0; ++corner) {
    chunks[0].vertices_m.push_back({number(), number(), number()});
    chunks[0].triangles.push_back(corner);
  }
  if (chunks[0].triangles.empty()) return false;
  const ScanReading reading{
      .chosen = {kUp, "z"},
      .others = {{kLeft, "y"}},
      .unit_option = [](std::string_view name, double /*metres*/) { return std::string(name); }};
  CheckScan(chunks, reading, [](std::string_view /*warning*/) {}).IgnoreError();
  size_t corners = 0;
  for (const GeometryChunk& patch : SplitIntoPatches(chunks, kPatchSideM, "scan")) {
    corners += patch.triangles.size();
  }
  Require(corners <= chunks[0].triangles.size(), "no triangle is in two patches");
  return true;
}

// A floor of 4 by 4 m, and part of a wall.
FuzzInputs ScanSeeds() {
  std::string seed;
  for (const int tenths :
       {0, 0, 0, 40, 0, 0, 40, 40, 0, 0, 0, 0, 40, 40, 0, 0, 40, 0, 0, 0, 0, 0, 40, 0, 0, 0, 25}) {
    seed += {'\0', static_cast<char>(tenths)};
  }
  return {seed};
}

FuzzInputs MeshSeeds() {
  FuzzInputs seeds{"o a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 \\\n-1//1\n"};
  for (const std::string format : {"ascii", "binary_little_endian"}) {
    seeds.push_back("ply\nformat " + format +
                    " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                    "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  }
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> FileTargets() {
  return {{"import", FuzzImport, ImportSeeds},
          {"producer", FuzzImport, ProducerSeeds},
          {"profile", FuzzProfile, ProfileSeeds},
          {"archive", FuzzImport, ArchiveSeeds},
          {"sqlite_bag", FuzzImport, SqliteBagSeeds},
          {"trace", FuzzTrace, TraceSeeds},
          {"quake", FuzzQuake, [] { return FuzzInputs{kQuakeSeed}; }},
          {"map", FuzzMap,
           [] {
             return FuzzInputs{kOsmSeed, kGeoJsonSeed};
           }},
          {"boundary", FuzzBoundary, [] { return FuzzInputs{kBoundarySeed}; }},
          {"overpass", FuzzMap, [] { return FuzzInputs{kOverpassSeed}; }},
          {"mesh", FuzzMeshText, MeshSeeds},
          {"scan", FuzzScan, ScanSeeds}};
}

}  // namespace afield
