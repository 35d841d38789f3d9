// What the writer leaves out to keep a trace small, and what it must not.
#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>

#include "io/trace/recover.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;

class TraceSize : public testing::Test {
 protected:
  // At 120 Hz, with a checkpoint of 16 kB offered every 10 s.
  TraceReader Record(Tick seconds, Tick ticks_per_pose, const auto& position_at,
                     bool synthetic = false) {
    const TraceHeader header{.synthetic = synthetic};
    TraceWriter writer =
        TraceWriter::Create(OutputFile::Create({path, true}).value(), header).value();
    uint64_t sequence = 0;
    // A writer's first error comes again from Close.
    const auto write = [&](Tick tick, const Payload& payload) {
      writer.WriteSample({0, header.rate.StartOf(tick), {}, payload, sequence++}).IgnoreError();
    };
    write(0, StreamDeclaration{});
    for (Tick tick = 0; tick < 120 * seconds; ++tick) {
      if (tick % ticks_per_pose == 0) write(tick, PoseSample{position_at(tick)});
      if (tick == 120 * seconds - 1) write(tick, EndOfRun{});
      writer.WriteHash(tick, ExampleHash(tick * tick)).IgnoreError();
      if (tick % 1200 != 1199) continue;
      writer.WriteCheckpoint({tick, 0, std::vector<uint64_t>(2000)}).IgnoreError();
    }
    EXPECT_THAT(writer.Close(), IsOk());
    return TraceReader::Open(path).value();
  }

  static Vec3 Stroll(Tick tick) { return {static_cast<double>(tick) / 100, 0, 1.7}; }
  static Vec3 Noise(Tick tick) {
    const auto t = static_cast<double>(tick);
    return {std::sin(t * t), std::cos(t * t), std::sin(t * t * t)};
  }
  static std::vector<Tick> SecondsOfCheckpoints(const TraceReader& trace) {
    std::vector<Tick> seconds;
    for (const Checkpoint& kept : Only<Checkpoint>(ReadRecords(trace, {.checkpoints = true}))) {
      seconds.push_back((kept.tick + 1) / 120);
    }
    return seconds;
  }
  static int TagBitsOf(const TraceReader& trace) {
    return Only<HashBatch>(ReadRecords(trace, {.hashes = true})).front().tag_bits;
  }

  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
};

TEST_F(TraceSize, ASampleASecondCostsUnder250BytesASecond) {
  EXPECT_LT(Record(600, 120, Stroll).size_bytes(), 16'000 + 250 * 600);
}

TEST_F(TraceSize, TagsWidenWithTheSamples) {
  EXPECT_EQ(TagBitsOf(Record(2, 120, Stroll)), 8);
  EXPECT_EQ(TagBitsOf(Record(2, 1, Noise)), 16);
}

TEST_F(TraceSize, ARecordingKeepsTheCheckpointsThatItsSamplesOutweigh) {
  EXPECT_THAT(SecondsOfCheckpoints(Record(250, 120, Stroll)), ElementsAre(10, 120, 240));
  EXPECT_THAT(SecondsOfCheckpoints(Record(60, 1, Noise)), ElementsAre(10, 30, 50));
}

TEST_F(TraceSize, ASyntheticRunKeepsEveryCheckpoint) {
  EXPECT_THAT(SecondsOfCheckpoints(Record(30, 120, Stroll, true)), ElementsAre(10, 20, 30));
}

TEST_F(TraceSize, ACopyOfTagsInOtherChunksEndsEachBatchWithAWholeHash) {
  const TraceRecords records = ReadRecords(Record(23, 7, Stroll), kAllRecords);
  for (const double seconds : {0.0, 0.7, 7.0}) {
    const std::string copy = folder.Path("copy.mcap");
    ASSERT_THAT(
        WriteTrace(copy, records, {}, {.duration = Seconds(seconds), .sparse_duration = {}}),
        IsOk());
    const TraceRecords read = ReadRecords(TraceReader::Open(copy).value(), kAllRecords);
    EXPECT_TRUE(Bits(read) == Bits(records));
    for (const HashBatch& batch : Only<HashBatch>(read)) {
      const Tick last = batch.first_tick + std::ssize(batch.hashes) - 1;
      EXPECT_EQ(batch.hashes.back(), ExampleHash(last * last));
    }
  }
}

TEST_F(TraceSize, AHostsRoundingModeChangesNoValue) {
  const TraceReader trace = Record(1, 1, Stroll);
  std::fesetround(FE_UPWARD);
  const TraceRecords read = ReadRecords(trace, {.samples = true});
  std::fesetround(FE_TONEAREST);
  for (Tick tick = 0; tick < 120; ++tick) {
    const auto& sample = std::get<Sample>(read.at(static_cast<size_t>(tick + 1)));
    EXPECT_TRUE(std::get<PoseSample>(sample.payload).position_m == Stroll(tick)) << tick;
  }
}

}  // namespace
}  // namespace afield
