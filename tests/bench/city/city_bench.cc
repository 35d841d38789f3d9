// How long a city takes to build, and to follow a scan patch, as its room grows.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "games/city/rules/city.h"
#include "io/host/documents.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

constexpr int kRepeats = 5;
constexpr double kEdgeM = 0.065;

template <typename Work>
double CpuMilliseconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) * 1e3 / CLOCKS_PER_SEC;
}

// A run in which the whole room arrives in one tick.
class ScannedRun {
 public:
  ScannedRun() {
    const GameDefinition game = watch_.Definition();
    const RunSetup setup = MakeSetup(game, BuiltInGames().FindLevel("city").value(), {}, 1).value();
    simulation_ = Simulation::Create(game, setup).value();
    simulation_->Step(std::array{Sample{
        .payload = StreamDeclaration{.name = "s", .role = {1, "scan"}, .in_world_frame = true}}});
  }

  double MillisecondsFor(const std::vector<GeometryChunk>& chunks) {
    std::vector<Sample> samples;
    samples.reserve(chunks.size());
    for (const GeometryChunk& chunk : chunks) {
      samples.push_back({.arrival = simulation_->world().now(),
                         .payload = ScanPatch{chunk.name, chunk.vertices_m, chunk.triangles}});
    }
    return CpuMilliseconds([&] { simulation_->Step(samples); });
  }
  size_t CountTiles() const { return watch_.Map().tiles.size(); }

 private:
  CityWatch watch_;
  std::unique_ptr<Simulation> simulation_;
};

// A low board in the middle of the floor, which cuts the roads under it.
GeometryChunk Obstacle(double side_m) {
  GeometryChunk chunk{"obstacle"};
  const auto points = static_cast<uint32_t>(side_m / kEdgeM) + 1;
  for (uint32_t y = 0; y < points; ++y) {
    for (uint32_t x = 0; x < points; ++x) {
      chunk.vertices_m.push_back({x * kEdgeM - side_m / 2, y * kEdgeM - side_m / 2, 0.09});
      if (x == 0 || y == 0) continue;
      const uint32_t at = y * points + x;
      const uint32_t below = at - points;
      chunk.triangles.insert(chunk.triangles.end(), {below - 1, below, at, below - 1, at, at - 1});
    }
  }
  return chunk;
}

struct RoomTimes {
  size_t triangles = 0;
  size_t tiles = 0;
  double whole_ms = 1e9;
  std::array<double, 3> patch_ms{1e9, 1e9, 1e9};
  double tick_us = 0;
};

// The least of several tries, which is the one that the machine disturbed least.
RoomTimes TimeRoom(const SyntheticRoomOptions& options) {
  const std::vector<GeometryChunk> chunks = MakeSyntheticRoom(options).chunks;
  RoomTimes times;
  for (const GeometryChunk& chunk : chunks) times.triangles += chunk.triangles.size() / 3;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    ScannedRun run;
    times.whole_ms = std::min(times.whole_ms, run.MillisecondsFor(chunks));
    times.tiles = run.CountTiles();
    for (size_t i = 0; i < times.patch_ms.size(); ++i) {
      const double put_ms = run.MillisecondsFor({Obstacle(0.5 * (1 << i))});
      const double taken_ms = run.MillisecondsFor({{"obstacle"}});
      times.patch_ms[i] = std::min(times.patch_ms[i], (put_ms + taken_ms) / 2);
    }
    if (repeat > 0) continue;
    constexpr int kTicks = 1100;
    for (int tick = 0; tick < kTicks; ++tick)
      times.tick_us += run.MillisecondsFor({}) * 1e3 / kTicks;
  }
  return times;
}

void PrintRoom(const char* name, const SyntheticRoomOptions& options, const RoomTimes& baseline,
               const RoomTimes& times) {
  std::printf("%-14s %6.0f %9zu %7zu %8.0f %6.1f %8.2f %8.2f %8.2f %8.1f\n", name,
              options.size_m.x * options.size_m.y, times.triangles, times.tiles, times.whole_ms,
              times.whole_ms / baseline.whole_ms, times.patch_ms[0], times.patch_ms[1],
              times.patch_ms[2], times.tick_us);
}

}  // namespace
}  // namespace afield

int main() {
  using afield::SyntheticRoomOptions;
  const SyntheticRoomOptions room{.size_m = {6.5, 5, 2.6},
                                  .world_from_room = {{}, afield::Quat::FromYawPitchRoll(0.4)},
                                  .edge_m = afield::kEdgeM,
                                  .noise_m = 0.002};
  SyntheticRoomOptions hall = room;
  hall.size_m = {room.size_m.x * std::sqrt(10), room.size_m.y * std::sqrt(10), room.size_m.z};
  hall.furniture = 10 * room.furniture;
  SyntheticRoomOptions high_hall = hall;
  high_hall.size_m.z *= std::sqrt(10);

  std::printf(
      "CPU time, from the scan's triangles to the finished city; and for one square patch.\n");
  std::printf("%-14s %6s %9s %7s %8s %6s %8s %8s %8s %8s\n", "", "m2", "triangles", "tiles",
              "whole ms", "ratio", "0.5 m ms", "1 m ms", "2 m ms", "tick us");
  const afield::RoomTimes baseline = afield::TimeRoom(room);
  afield::PrintRoom("room", room, baseline, baseline);
  afield::PrintRoom("10 x floor", hall, baseline, afield::TimeRoom(hall));
  afield::PrintRoom("10 x all sides", high_hall, baseline, afield::TimeRoom(high_hall));
}
