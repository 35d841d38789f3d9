// The whole tick against ODE's step, with how well each settles; and what quiet ticks and casts
// cost. Arguments such as `heap 100` run only that scene.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "afield/random.h"
#include "core/physics/physics.h"
#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

// Time for the bodies to meet.
constexpr int kWarmUpTicks = 120;
// ODE waits two seconds before a still body sleeps.
constexpr int kFallingAsleepTicks = 480;
// One checkpoint's interval, so that one checkpoint is counted.
constexpr int kTimedTicks = 1200;
// The runs take turns, so that each meets the same state of the machine.
constexpr int kTicksPerTurn = 20;
// After the paddle has stopped.
constexpr int kSettlingTicks = 600;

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

struct Tally {
  double tick_us = 0;
  double awake = 0;
  double stirred_overlap_m = 0;  // The mean of the deepest, taken once a second.
};

void PrintRow(const Pen& pen, const char* engine, const Tally& tally, PenRun& run) {
  for (int tick = 0; tick < kSettlingTicks && pen.gravity_mps2 > 0; ++tick) run.Step();
  const std::vector<BodyState> states = run.States();
  double squares = 0;
  double count = 0;
  for (size_t i = 0; i < states.size(); ++i) {
    squares += Dot(states[i].velocity_mps, states[i].velocity_mps);
    count += pen.items[i].def.motion == Motion::kDynamic;
  }
  std::printf("  %-7s %9.1f %6.0f %10.2f %10.2f %10.2f\n", engine, tally.tick_us, tally.awake,
              tally.stirred_overlap_m * 1000, DeepestOverlap(pen, states) * 1000,
              std::sqrt(squares / count) * 1000);
}

void CompareOn(const char* name, Pen::Kind kind, int bodies) {
  const Pen pen(kind, bodies);
  const std::array runs = {RunOnOde(pen), RunOnSimulation(pen)};
  const int warm_up_ticks = kind == Pen::Kind::kAsleep ? kFallingAsleepTicks : kWarmUpTicks;
  for (const auto& run : runs) CpuMicroseconds(warm_up_ticks, [&run] { run->Step(); });
  const size_t early_events = runs[1]->CountEvents();
  std::array<Tally, runs.size()> tallies{};
  for (int tick = 0; tick < kTimedTicks; tick += kTicksPerTurn) {
    for (size_t i = 0; i < runs.size(); ++i) {
      tallies[i].tick_us += CpuMicroseconds(kTicksPerTurn, [&] { runs[i]->Step(); }) / kTimedTicks;
      if (tick % 120 != 0) continue;
      const std::vector<BodyState> states = runs[i]->States();
      for (const BodyState& state : states) tallies[i].awake += state.awake * 120.0 / kTimedTicks;
      tallies[i].stirred_overlap_m += DeepestOverlap(pen, states) * 120 / kTimedTicks;
    }
  }
  CheckHash(pen, warm_up_ticks + kTimedTicks, runs[1]->hash());
  std::printf("%s %d: %.2f of ODE, with %.1f events a tick\n", name, bodies,
              tallies[1].tick_us / tallies[0].tick_us,
              static_cast<double>(runs[1]->CountEvents() - early_events) / kTimedTicks);
  PrintRow(pen, "ODE", tallies[0], *runs[0]);
  PrintRow(pen, "afield", tallies[1], *runs[1]);
  std::fflush(stdout);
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
  size_t hits = 0;
  const double total_us = CpuMicroseconds(kCasts, [&] {
    const Vec3 grip_m{random.Uniform(10, 200), random.Uniform(10, 200), 0.7};
    const Swing swing{.blade = Box{{1, 0.004, 0.04}},
                      .grip_from_blade = {kForward * 0.5},
                      .from = {grip_m, Quat::FromYawPitchRoll(0, -0.6)},
                      .to = {grip_m, Quat::FromYawPitchRoll(0, -0.85)},
                      .lasts = Seconds(level.rate.period_s())};
    hits += physics->HitsAlong(swing, {}).size();
  });
  std::printf("A sword at %s: %.2f us, %zu of %d hit\n", name, total_us / kCasts, hits, kCasts);
}

void TimeSleepers() {
  constexpr int kTicks = 1'000'000;
  const Level level;
  const std::unique_ptr<Physics> physics = Physics::Create(level);
  for (uint32_t i = 0; i < 1000; ++i) {
    physics->Add({i, 1}, {.shape = {{Box{}}}, .category = Category::kActor}, {{2.0 * i, 0, 0.5}});
  }
  for (int tick = 0; tick < 120; ++tick) physics->Step();
  std::printf("A step with 1,000 sleepers: %.3f us",
              CpuMicroseconds(kTicks, [&] { physics->Step(); }) / kTicks);
  physics->SetVelocity({0, 1}, kUp * 100, {});
  std::printf("; with one of them awake: %.2f us\n",
              CpuMicroseconds(1000, [&] { physics->Step(); }) / 1000);
}

}  // namespace
}  // namespace afield

int main(int count, char** arguments) {
  using Kind = afield::Pen::Kind;
  std::puts(
      "CPU per tick and bodies awake while a paddle stirs; the deepest overlap then and five");
  std::puts("seconds after it stops; and the root mean square of the speeds that are left.");
  std::puts("                 us  awake stirred mm    rest mm  rest mm/s");
  for (const auto& [name, kind] : {std::pair{"asleep", Kind::kAsleep},
                                   {"gas", Kind::kGas},
                                   {"heap", Kind::kHeap},
                                   {"room", Kind::kRoom},
                                   {"chains", Kind::kChains},
                                   {"barrels", Kind::kBarrels},
                                   {"snakes", Kind::kSnakes}}) {
    if (count > 1 && std::string_view(arguments[1]) != name) continue;
    std::vector sizes = {100};
    if (kind == Kind::kGas || kind == Kind::kHeap) sizes = {10, 100, 1000};
    if (kind == Kind::kAsleep) sizes = {1000};
    if (count > 2)
      sizes = {static_cast<int>(std::clamp(std::strtol(arguments[2], nullptr, 10), 10L, 100'000L))};
    for (const int bodies : sizes) afield::CompareOn(name, kind, bodies);
  }
  if (count > 1 && std::string_view(arguments[1]) != "casts") return 0;
  afield::TimeSleepers();
  afield::TimeCasts("flat ground", {});
  afield::TimeCasts("100,000 triangles", {.ground_m = std::nullopt, .geometry = {afield::Hills()}});
}
