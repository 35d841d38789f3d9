// What tracking, events and hashing add to Bullet's own step, and what quiet ticks and casts cost.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "afield/random.h"
#include "core/physics/physics.h"
#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

// Time for the bodies to meet.
constexpr int kWarmUpTicks = 120;
// Bullet waits two seconds before a still body sleeps.
constexpr int kFallingAsleepTicks = 480;
// One checkpoint's interval, so that one checkpoint is counted.
constexpr int kTimedTicks = 1200;
// The runs take turns, so that each meets the same state of the machine.
constexpr int kTicksPerTurn = 20;

template <typename Work>
double CpuMicroseconds(int repeats, Work work) {
  const std::clock_t start = std::clock();
  for (int i = 0; i < repeats; ++i) work();
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
}

// Ends the benchmark unless a second run, with nothing in between its ticks, has the same hash.
void CheckHash(const Pen& pen, int ticks, uint64_t hash) {
  const std::unique_ptr<PenRun> again = RunOnSimulation(pen);
  for (int tick = 0; tick < ticks; ++tick) again->Step();
  if (again->hash() == hash) return;
  std::puts("A second run of that scene ended with another hash.");
  std::exit(1);
}

void CompareOn(const char* name, Pen::Kind kind, int bodies) {
  enum : uint8_t { kOde, kBullet, kPhysics, kWhole };
  const Pen pen(kind, bodies);
  const std::array runs = {RunOnOde(pen), RunOnBareBullet(pen), RunOnPhysics(pen),
                           RunOnSimulation(pen)};
  const int warm_up_ticks = kind == Pen::Kind::kAsleep ? kFallingAsleepTicks : kWarmUpTicks;
  for (const auto& run : runs) CpuMicroseconds(warm_up_ticks, [&run] { run->Step(); });
  const size_t early_events = runs[kWhole]->CountEvents();
  std::array<double, runs.size()> tick_us{};
  std::array<double, runs.size()> awake{};
  for (int tick = 0; tick < kTimedTicks; tick += kTicksPerTurn) {
    for (size_t i = 0; i < runs.size(); ++i) {
      tick_us[i] += CpuMicroseconds(kTicksPerTurn, [&] { runs[i]->Step(); }) / kTimedTicks;
      awake[i] += static_cast<double>(runs[i]->CountAwake()) * kTicksPerTurn / kTimedTicks;
    }
  }
  const auto events = static_cast<double>(runs[kWhole]->CountEvents() - early_events);
  std::printf("%-6s %6d %9.1f %9.1f %9.1f %9.1f %9.3f %10.3f %6.0f %6.0f %6.0f %8.2f\n", name,
              bodies, tick_us[kOde], tick_us[kBullet], tick_us[kPhysics], tick_us[kWhole],
              tick_us[kWhole] / tick_us[kBullet], tick_us[kWhole] / tick_us[kPhysics], awake[kOde],
              awake[kBullet], awake[kWhole], events / kTimedTicks);
  std::fflush(stdout);
  CheckHash(pen, warm_up_ticks + kTimedTicks, runs[kWhole]->hash());
}

// Rolling ground of 100,352 triangles, 224 m across.
GeometryChunk Hills() {
  constexpr uint32_t kPoints = 225;
  GeometryChunk hills{"hills"};
  for (uint32_t y = 0; y < kPoints; ++y) {
    for (uint32_t x = 0; x < kPoints; ++x) {
      hills.vertices_m.push_back({x * 1.0, y * 1.0, 0.3 * (Sin(x * 0.3) + Sin(y * 0.2))});
      if (x == 0 || y == 0) continue;
      const uint32_t at = y * kPoints + x;
      const uint32_t below = at - kPoints;
      hills.triangles.insert(hills.triangles.end(), {below - 1, below, at, below - 1, at, at - 1});
    }
  }
  return hills;
}

void TimeCasts(const char* name, const Level& level) {
  constexpr int kCasts = 20'000;
  const std::unique_ptr<Physics> physics = Physics::Create(level);
  Random random(1, "casts");
  for (const double radius_m : {0.0, 0.3}) {
    int hits = 0;
    const double total_us = CpuMicroseconds(kCasts, [&] {
      const Vec3 from_m{random.Uniform(10, 200), random.Uniform(10, 200), 2};
      const Cast cast{from_m, from_m + Vec3{3, 2, -3}, radius_m, radius_m * 2};
      hits += physics->FirstHit(cast).has_value();
    });
    std::printf("%s at %s: %.2f us, %d of %d hit\n", radius_m == 0 ? "A ray" : "A capsule", name,
                total_us / kCasts, hits, kCasts);
  }
}

void TimeSleepers() {
  constexpr int kTicks = 1'000'000;
  const Level level;
  const std::unique_ptr<Physics> physics = Physics::Create(level);
  for (uint32_t i = 0; i < 1000; ++i) {
    physics->Add({i, 1}, {.shape = {{Box{}}}}, {{2.0 * i, 0, 0.5}});
  }
  for (int tick = 0; tick < 120; ++tick) physics->Step();
  std::printf("A step with 1,000 sleepers: %.3f us",
              CpuMicroseconds(kTicks, [&] { physics->Step(); }) / kTicks);
  physics->SetVelocity({0, 1}, kUp * 100, {});
  std::printf("; with one of them awake: %.1f us\n",
              CpuMicroseconds(1000, [&] { physics->Step(); }) / 1000);
}

}  // namespace
}  // namespace afield

int main() {
  using afield::Pen;
  std::puts("Microseconds of CPU per tick; the whole tick's ratio; bodies awake; events per tick.");
  std::puts(
      "scene  bodies       ODE    Bullet   physics     whole to Bullet to physics    ODE Bullet  "
      "whole   events");
  afield::CompareOn("asleep", Pen::Kind::kAsleep, 1000);
  for (const int bodies : {10, 100, 1000}) afield::CompareOn("gas", Pen::Kind::kGas, bodies);
  for (const int bodies : {10, 100, 1000}) afield::CompareOn("heap", Pen::Kind::kHeap, bodies);
  afield::TimeSleepers();
  afield::TimeCasts("flat ground", {});
  afield::TimeCasts("100,000 triangles", {.ground_m = std::nullopt, .geometry = {afield::Hills()}});
}
