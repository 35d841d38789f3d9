// How long a city takes to build, and to follow a scan patch, as its room grows; and its longest
// tick, with the invariants checked as a live run checks them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>

#include "games/city/rules/city.h"
#include "io/host/documents.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

constexpr int kRepeats = 3;
constexpr double kEdgeM = 0.065;

template <typename Work>
double CpuMilliseconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) * 1e3 / CLOCKS_PER_SEC;
}

// What one arrival of patches costs, until the city has done with it.
struct Growth {
  double arrival_ms = 0;          // The tick in which the engine takes the triangles in.
  std::vector<double> tick_ms{};  // Each later one.
  double checks_ms = 0;           // How much of those was invariants.

  double total_ms() const { return std::accumulate(tick_ms.begin(), tick_ms.end(), arrival_ms); }
  double longest_ms() const {
    return tick_ms.empty() ? 0 : *std::max_element(tick_ms.begin(), tick_ms.end());
  }
  // The least of several tries is the one that the machine disturbed least.
  void KeepLeast(const Growth& other) {
    if (tick_ms.size() != other.tick_ms.size()) *this = other;
    arrival_ms = std::min(arrival_ms, other.arrival_ms);
    checks_ms = std::min(checks_ms, other.checks_ms);
    for (size_t i = 0; i < tick_ms.size(); ++i) tick_ms[i] = std::min(tick_ms[i], other.tick_ms[i]);
  }
};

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

  Growth Grow(const std::vector<GeometryChunk>& chunks) {
    std::vector<Sample> samples;
    samples.reserve(chunks.size());
    for (const GeometryChunk& chunk : chunks) {
      samples.push_back({.arrival = simulation_->world().now(),
                         .payload = ScanPatch{chunk.name, chunk.vertices_m, chunk.triangles}});
    }
    Growth growth;
    const auto tick_ms = [&](std::span<const Sample> arrived) {
      const double step_ms = CpuMilliseconds([&] { simulation_->Step(arrived); });
      const double checks_ms = CpuMilliseconds([&] {
        for (const Violation& violation : simulation_->CheckInvariants()) {
          std::printf("%s\n", violation.detail.c_str());
          std::exit(1);
        }
      });
      growth.checks_ms += checks_ms;
      return step_ms + checks_ms;
    };
    growth.arrival_ms = tick_ms(samples);
    while (watch_.IsGrowing()) growth.tick_ms.push_back(tick_ms({}));
    return growth;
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

void PrintGrowth(const char* name, const Growth& growth) {
  std::printf("  %-14s %8.0f %8.0f %7zu %10.1f %10.1f\n", name, growth.total_ms(), growth.checks_ms,
              growth.tick_ms.size() + 1, growth.arrival_ms, growth.longest_ms());
}

void TimeRoom(const char* name, const SyntheticRoomOptions& options) {
  const std::vector<GeometryChunk> chunks = MakeSyntheticRoom(options).chunks;
  size_t triangles = 0;
  for (const GeometryChunk& chunk : chunks) triangles += chunk.triangles.size() / 3;
  constexpr std::array<const char*, 3> kPatches{"0.5 m patch", "1 m patch", "2 m patch"};
  Growth whole;
  std::array<Growth, kPatches.size()> patches;
  size_t tiles = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    ScannedRun run;
    whole.KeepLeast(run.Grow(chunks));
    tiles = run.CountTiles();
    for (size_t i = 0; i < patches.size(); ++i) {
      patches[i].KeepLeast(run.Grow({Obstacle(0.5 * (1 << i))}));
      run.Grow({{"obstacle"}});
    }
  }
  std::printf("%s: %.0f m2, %zu triangles, %zu tiles\n", name, options.size_m.x * options.size_m.y,
              triangles, tiles);
  PrintGrowth("whole scan", whole);
  for (size_t i = 0; i < patches.size(); ++i) PrintGrowth(kPatches[i], patches[i]);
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

  std::printf("CPU time in ms, from the tick in which triangles arrive to the finished city.\n");
  std::printf("  %-14s %8s %8s %7s %10s %10s\n", "", "total", "checks", "ticks", "that tick",
              "longest of the rest");
  afield::TimeRoom("room", room);
  afield::TimeRoom("10 x floor", hall);
  afield::TimeRoom("10 x all sides", high_hall);
}
