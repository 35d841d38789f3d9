// Prints what understanding a scan costs, by the size of the room, and what one patch costs in it.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>

#include "afield/room.h"
#include "io/levels/scan_file.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/files.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

constexpr double kTileM = 0.15;

// The least of three runs, in milliseconds of CPU.
double LeastMs(const std::function<void()>& run) {
  std::clock_t least = 0;
  for (int i = 0; i < 3; ++i) {
    const std::clock_t start = std::clock();
    run();
    const std::clock_t took = std::clock() - start;
    least = i == 0 ? took : std::min(least, took);
  }
  return 1e3 * static_cast<double>(least) / CLOCKS_PER_SEC;
}

size_t TrianglesIn(const GeometryChunk& chunk) { return chunk.triangles.size() / 3; }

// One tick with a patch of the floor scanned again, and the places near it found again.
void ReportPatch(const std::vector<GeometryChunk>& chunks, const RoomGrid& grid) {
  std::vector<Sample> samples = {{.payload = StreamDeclaration{"scanner", {1, "scan"}}}};
  for (const GeometryChunk& chunk : chunks) {
    samples.push_back({.payload = ScanPatch{chunk.name, chunk.vertices_m, chunk.triangles}});
  }
  const auto simulation = StartScript().value();
  const World& world = simulation->world();
  simulation->Step(samples);
  world.room();
  const auto off_centre_m = [&grid](const GeometryChunk& chunk) {
    return Distance(chunk.vertices_m[0], grid.origin_m);
  };
  const GeometryChunk& middle = *std::min_element(
      chunks.begin(), chunks.end(),
      [&](const auto& a, const auto& b) { return off_centre_m(a) < off_centre_m(b); });
  ScanPatch patch{middle.name, middle.vertices_m, middle.triangles};
  const double apply_ms = LeastMs([&] {
    for (Vec3& vertex_m : patch.vertices_m) vertex_m.z += 1e-4;
    simulation->Step(std::vector<Sample>{{.payload = patch}});
    world.room();
  });
  const double near_ms = LeastMs([&] {
    const GeometryChange& change = world.geometry_changes().front();
    for (const GridCell cell : world.room().CellsNear(grid, change.low_m, change.high_m)) {
      world.room().PlacesIn(grid, cell);
    }
  });
  std::printf(" %9zu %8.2f %8.1f\n", TrianglesIn(middle), apply_ms, near_ms);
}

void Report(const std::string& name, const std::vector<GeometryChunk>& chunks) {
  Room room;
  const double index_ms = LeastMs([&] {
    room = Room();
    int number = 0;
    for (const GeometryChunk& chunk : chunks) room.Replace(number++, chunk);
  });
  RoomGrid grid;
  const double grid_ms = LeastMs([&] { grid = room.Grid(kTileM).value_or(grid); });
  std::map<RoomSurface, int> places;
  const double places_ms = LeastMs([&] {
    places.clear();
    for (const GridCell cell : room.Cells(grid)) {
      for (const TilePlace& place : room.PlacesIn(grid, cell)) ++places[place.surface];
    }
  });
  size_t triangles = 0;
  for (const GeometryChunk& chunk : chunks) triangles += TrianglesIn(chunk);
  std::printf("%-24s %9zu %7.3f %6d %6d %6d %7d %7.0f %7.0f %7.0f %7.0f", name.c_str(), triangles,
              grid.origin_m.z, places[RoomSurface::kFloor], places[RoomSurface::kFurniture],
              places[RoomSurface::kWall], places[RoomSurface::kCeiling], index_ms, grid_ms,
              places_ms, index_ms + grid_ms + places_ms);
  ReportPatch(chunks, grid);
}

void ReportAll() {
  std::printf("Tiles of %.2f m. Times are milliseconds of CPU.\n", kTileM);
  std::printf("%-24s %9s %7s %6s %6s %6s %7s %7s %7s %7s %7s %9s %8s %8s\n", "room", "triangles",
              "floor m", "floor", "tops", "walls", "ceiling", "index", "grid", "places", "all",
              "in patch", "apply", "near it");
  for (const int times : {1, 10}) {
    const double side = std::sqrt(times);
    // The walls grow less than the floor, so the larger room's triangles are a little smaller.
    const SyntheticRoomOptions options{.size_m = {6 * side, 5 * side, 2.6},
                                       .world_from_room = {{}, Quat::FromYawPitchRoll(0.4)},
                                       .furniture = 4 * times,
                                       .edge_m = times == 1 ? 0.065 : 0.0545,
                                       .noise_m = 0.004};
    Report(times == 1 ? "synthetic, 30 m2" : "synthetic, 300 m2",
           MakeSyntheticRoom(options).chunks);
  }
  if (!HasRealData()) return;
  for (const std::string& path : FilesIn(RealData("rooms"), ".obj")) {
    Report(path.substr(path.rfind('/') + 1), ReadScanFile(path).value().chunks);
  }
}

}  // namespace
}  // namespace afield

int main() { afield::ReportAll(); }
