// Writes and reads a synthetic trace the size of a 47-minute walk: 342,000 hashed ticks, with
// 114,000 noisy poses. The baseline is reading the file's bytes and taking their CRC.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <random>

#include "io/trace/mcap/mcap_block_reader.h"
#include "io/trace/trace_reader.h"
#include "io/trace/trace_writer.h"
#include "tests/support/files.h"

namespace {
int64_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  void* memory = std::malloc(size);
  if (memory == nullptr) std::abort();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}

namespace afield {
namespace {

constexpr Tick kTicks = 342'000;
constexpr Tick kTicksPerPose = 3;
constexpr Tick kPoses = kTicks / kTicksPerPose;

void WriteWalk(const std::string& path) {
  const TraceHeader header;
  TraceWriter writer =
      TraceWriter::Create(OutputFile::Create({path, true}).value(), header).value();
  std::mt19937_64 random(1);
  const auto noise = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  uint64_t sequence = 0;
  // A writer's first error comes again from Close.
  const auto write = [&](Tick tick, const Payload& payload) {
    writer.WriteSample({0, header.rate.StartOf(tick), std::nullopt, payload, sequence++})
        .IgnoreError();
  };
  write(0, StreamDeclaration{.name = "walk"});
  for (Tick tick = 0; tick < kTicks; ++tick) {
    if (tick % kTicksPerPose == 0) {
      write(tick,
            PoseSample{{noise(), noise(), noise()}, Quat{noise(), noise(), noise(), noise()}});
    }
    if (tick == kTicks - 1) write(tick, EndOfRun{});
    writer.WriteHash(tick, random()).IgnoreError();
    if (tick % 1200 == 1199)
      writer.WriteCheckpoint({tick, 0, std::vector<uint64_t>(2000)}).IgnoreError();
  }
  if (!writer.Close().ok()) std::abort();
}

const std::string& WalkPath() {
  static const ScratchFolder folder;
  static const std::string path = [] {
    WriteWalk(folder.Path("walk.mcap"));
    return folder.Path("walk.mcap");
  }();
  return path;
}

void BaselineCrcOfFile(benchmark::State& state) {
  const InputFile file = InputFile::Open(WalkPath()).value();
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(FileWindow(file).CrcOf(0, file.size()));
  state.counters["file_bytes"] = static_cast<double>(file.size());
}

void Write(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) WriteWalk("/dev/null");
}

void OpenAndVerify(benchmark::State& state) {
  const std::string& path = WalkPath();
  for ([[maybe_unused]] auto _ : state) {
    if (!TraceReader::Open(path).value().Verify().empty()) std::abort();
  }
}

void ReadSamples(benchmark::State& state) {
  const TraceReader reader = TraceReader::Open(WalkPath()).value();
  for ([[maybe_unused]] auto _ : state) {
    const int64_t before = allocations;
    TraceCursor cursor = reader.Read({.samples = true});
    while (const TraceRecord* record = cursor.Next()) benchmark::DoNotOptimize(record);
    state.counters["allocations"] = static_cast<double>(allocations - before);
  }
  state.counters["per_sample"] = {
      kPoses, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void SeekToTheMiddle(benchmark::State& state) {
  const TraceReader reader = TraceReader::Open(WalkPath()).value();
  for ([[maybe_unused]] auto _ : state) {
    const Tick tick = reader.CheckpointAtOrBefore(kTicks / 2).value_or(Checkpoint{}).tick;
    benchmark::DoNotOptimize(reader.Read({.samples = true, .from_tick = tick + 1}).Next());
  }
}

BENCHMARK(BaselineCrcOfFile)->Unit(benchmark::kMillisecond);
BENCHMARK(Write)->Unit(benchmark::kMillisecond);
BENCHMARK(OpenAndVerify)->Unit(benchmark::kMillisecond);
BENCHMARK(ReadSamples)->Unit(benchmark::kMillisecond);
BENCHMARK(SeekToTheMiddle)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace afield
