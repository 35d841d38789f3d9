// The time and memory that the program takes to play levels far larger than usual, all synthetic.
#include <string>

#include "absl/strings/str_format.h"
#include "afield/math.h"
#include "afield/random.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr int kPlayedS = 10;

std::string LevelOf(std::string_view game, std::string_view key, std::string items) {
  items.pop_back();
  return absl::StrFormat(R"({"afield_level": 1, "game": "%s", "%s": [%s]})", game, key, items);
}

std::string Crowd() {
  std::string items;
  for (int i = 0; i < 1000; ++i) {
    const double distance_m = 0.75 * std::sqrt(i + 100.0);
    absl::StrAppendFormat(
        &items, R"({"class": "knight", "position_m": [%.2f, %.2f, 0], "yaw_deg": %.0f},)",
        distance_m * Cos(2.4 * i), distance_m * Sin(2.4 * i), Degrees(WrapAngle(2.4 * i + kPi)));
  }
  return LevelOf("shooter", "entities", items);
}

std::string Crates() {
  std::string items;
  for (int i = 0; i < 700; ++i) {
    items += R"({"class": "actor", "position_m": [0, 0, 0.25],
                 "properties": {"shape": {"type": "box", "size_m": [0.5, 0.5, 0.5]}}},)";
  }
  return LevelOf("stage", "entities", items);
}

// A rough floor of a million triangles, ten metres across.
std::string Scan() {
  constexpr int kPoints = 708;
  Random random(1, "scan");
  std::string vertices;
  std::string triangles;
  for (int at = 0; at < kPoints * kPoints; ++at) {
    const int row = at / kPoints;
    absl::StrAppendFormat(&vertices, "%.3f,%.3f,%.4f,", at % kPoints * 0.014 - 5, row * 0.014 - 5,
                          random.Normal(0, 0.001));
    if (at % kPoints == 0 || row == 0) continue;
    const int below = at - kPoints;
    absl::StrAppendFormat(&triangles, "%d,%d,%d,%d,%d,%d,", below - 1, below, at, below - 1, at,
                          at - 1);
  }
  vertices.pop_back();
  triangles.pop_back();
  return LevelOf("shooter", "geometry",
                 absl::StrFormat(R"({"kind": "real", "vertices_m": [%s], "triangles": [%s]},)",
                                 vertices, triangles));
}

// 87,000 L-shaped buildings, as `afield level` writes them in 51 MB.
std::string Town() {
  constexpr int kAcross = 295;
  std::string items;
  for (int i = 0; i < kAcross * kAcross; ++i) {
    const int row = i / kAcross;
    std::string vertices;
    for (const Vec3 corner : {Vec3{0, 0}, {14, 0}, {14, 8}, {7, 8}, {7, 16}, {0, 16}}) {
      const Vec3 at_m = corner + Vec3{i % kAcross - 147.0, row - 147.0, 0} * 30.001 + Vec3{9, 9, 0};
      absl::StrAppendFormat(&vertices, "%.3f,%.3f,0,%.3f,%.3f,12,", at_m.x, at_m.y, at_m.x, at_m.y);
    }
    vertices.pop_back();
    absl::StrAppendFormat(
        &items,
        R"({"name": "building%d", "kind": "real", "colour": [0.74, 0.72, 0.68], "vertices_m": [%s], "triangles": )"
        "[0,2,3,0,3,1,2,4,5,2,5,3,4,6,7,4,7,5,6,8,9,6,9,7,8,10,11,8,11,9,10,0,1,10,1,11,1,3,7,3,5,"
        "7,1,7,11,7,9,11]},",
        i, vertices);
  }
  return LevelOf("shooter", "geometry", items);
}

}  // namespace
}  // namespace afield

int main() {
  const afield::ScratchFolder folder;
  std::string poses;
  for (int i = 0; i <= 50 * afield::kPlayedS; ++i) {
    absl::StrAppendFormat(&poses, "%.2f %.3f 0 1.7 0 0 0 1\n", i / 50.0, i / 200.0);
  }
  const std::string walk = folder.Write("walk.txt", poses);
  absl::PrintF("Importing %d s of a walk, and replaying it.\n%-28s %8s %8s %8s %8s\n",
               afield::kPlayedS, "level", "CPU s", "MB", "CPU s", "MB");
  for (const auto& [name, make] :
       {std::pair<const char*, std::string (*)()>{"1,000 monsters", afield::Crowd},
        {"700 crates in one place", afield::Crates},
        {"a million triangles", afield::Scan},
        {"87,000 buildings", afield::Town}}) {
    const afield::ScratchFolder own;
    const std::string level = own.Write("level.json", make());
    const std::string trace = own.Path("run.mcap");
    const auto import = afield::CostOfAfield({"import", walk, "--level", level, "-o", trace});
    const auto replay = afield::CostOfAfield({"replay", trace, "--check", "bits"});
    absl::PrintF("%-28s %8.2f %8.0f %8.2f %8.0f\n", name, import.cpu_s, import.peak_mb,
                 replay.cpu_s, replay.peak_mb);
  }
}
