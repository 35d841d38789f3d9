#include "io/trace/trace_writer.h"

#include <gmock/gmock.h>

#include "io/trace/mcap/mcap_writer.h"
#include "io/trace/recover.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

class TraceWriting : public testing::Test {
 protected:
  // What a process that is killed after writing `records` leaves.
  TraceReader Abandon(const TraceRecords& records, const ChunkLimits& limits = {},
                      bool flush = false) {
    TraceWriter writer =
        TraceWriter::Create(OutputFile::CreateInPlace(path).value(), ExampleHeader(), limits)
            .value();
    for (const TraceRecord& record : records) EXPECT_THAT(writer.Write(record), IsOk());
    EXPECT_THAT(flush ? writer.Flush() : absl::OkStatus(), IsOk());
    return TraceReader::Open(path).value();
  }

  absl::Status WriteAfterATick(const TraceRecord& record) {
    TraceRecords records = InTicks(ExampleRun(5), 0, 1);
    records.push_back(record);
    return WriteTrace(path, records);
  }

  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
};

// https://github.com/PickNikRobotics/data_tamer/issues/46
TEST_F(TraceWriting, AKilledRecordingOfLittleDataLosesAtMostASecond) {
  const TraceRecords run = InTicks(ExampleRun(200), 0, 100);
  TraceCursor cursor = Abandon(run).Read(kAllRecords);
  EXPECT_EQ(Bits(Drain(cursor)), Bits(InTicks(run, 0, 90)));
  ASSERT_EQ(cursor.losses().size(), 1);
  EXPECT_EQ(cursor.losses()[0].kind, TraceLoss::Kind::kNeverClosed);
  EXPECT_THAT(cursor.losses()[0].ToString(),
              testing::EndsWith("the file was never closed; whatever came after 9 s is lost"));
}

TEST(SpillBuffer, GivesBackEveryByteAndHoldsFew) {
  const ScratchFolder folder;
  SpillBuffer buffer(folder.Path("a.mcap"));
  std::string all;
  for (int i = 0; i < 100'000; ++i) {
    all += std::to_string(i);
    buffer.Append(std::to_string(i));
    ASSERT_LT(buffer.bytes_in_memory(), SpillBuffer::kMostInMemory);
  }
  std::string read;
  EXPECT_THAT(buffer.Read([&](std::string_view piece) { return read += piece, absl::OkStatus(); }),
              IsOk());
  EXPECT_TRUE(read == all);
  EXPECT_EQ(buffer.size(), all.size());
  EXPECT_THAT(FilesIn(folder.path(), ""), testing::IsEmpty());
}

TEST_F(TraceWriting, AnIndexTooLargeForMemoryIsWhole) {
  TraceWriter writer =
      TraceWriter::Create(OutputFile::Create({path, true}).value(), ExampleHeader(), {.bytes = 1})
          .value();
  for (const TraceRecord& record : ExampleRun(2000)) ASSERT_THAT(writer.Write(record), IsOk());
  ASSERT_THAT(writer.Close(), IsOk());
  const TraceSurvey survey = TraceReader::Open(path).value().Survey();
  EXPECT_THAT(survey.losses, testing::IsEmpty());
  EXPECT_EQ(survey.ticks, 2000);
}

TEST_F(TraceWriting, AFullChunkEndsOnlyBetweenTicks) {
  const TraceRecords run = InTicks(ExampleRun(200), 0, 16);
  const TraceReader reader = Abandon(run, {.duration = Seconds(60), .bytes = 1});
  EXPECT_EQ(Bits(ReadRecords(reader, kAllRecords)), Bits(InTicks(run, 0, 15)));
}

TEST_F(TraceWriting, FlushKeepsTheInputsOfATickThatCrashes) {
  TraceRecords run = InTicks(ExampleRun(200), 0, 4);
  run.pop_back();  // The last hash.
  const TraceReader reader = Abandon(run, {}, /*flush=*/true);
  EXPECT_EQ(Bits(ReadRecords(reader, kAllRecords)), Bits(run));
  EXPECT_EQ(reader.Survey().sound_ticks, 4);

  const RecoveryReport report = RecoverTrace(path, {folder.Path("b.mcap"), true}).value();
  EXPECT_EQ(report.ticks, 4);
  EXPECT_EQ(report.hashed_ticks, 3);
}

TEST_F(TraceWriting, ATraceThatIsClosedBeforeItsRunEndsIsNotGood) {
  ASSERT_THAT(WriteTrace(path, InTicks(ExampleRun(50), 0, 25)), IsOk());
  const std::vector<TraceLoss> losses = TraceReader::Open(path).value().Verify();
  ASSERT_EQ(losses.size(), 1);
  EXPECT_THAT(losses[0].ToString(),
              testing::HasSubstr("before the run ends; whatever came after 2.5 s"));
}

TEST_F(TraceWriting, HashesOfALongQuietChunkGoInSeveralBatches) {
  TraceRecords run{HashBatch{0, std::vector<uint64_t>(10'000, 5)}};
  run.emplace_back(Sample{.arrival = Time{} + Seconds(1000), .payload = EndOfRun{}});
  ASSERT_THAT(WriteTrace(path, run, ExampleHeader(), {.duration = Seconds(2000)}), IsOk());
  const TraceRecords read = ReadRecords(TraceReader::Open(path).value(), kAllRecords);
  EXPECT_GT(Only<HashBatch>(read).size(), 1);
  EXPECT_EQ(Bits(read), Bits(run));
}

TEST_F(TraceWriting, RefusesWhatTheReaderWouldNotAccept) {
  const Time now = kExampleRate.StartOf(1);
  const auto sample = [&](StreamId stream, Time time, const Payload& payload,
                          uint64_t sequence = 2) {
    return WriteAfterATick(Sample{stream, time, std::nullopt, payload, sequence});
  };
  EXPECT_THAT(sample(0, now, PoseSample{}), IsOk());
  EXPECT_THAT(sample(0, now, PoseSample{}, 3), FailsWith("sample 3 when 2 is next"));
  EXPECT_THAT(sample(1, now, PoseSample{}), FailsWith("not declared"));
  EXPECT_THAT(sample(2, now, StreamDeclaration{}), FailsWith("stream 2 when 1 is next"));
  EXPECT_THAT(sample(1, now, StreamDeclaration{.name = "", .role = {0, "head"}}),
              FailsWith("role"));
  EXPECT_THAT(sample(0, now - Duration{1}, PoseSample{}), FailsWith("after one of 100000000 ns"));
  EXPECT_THAT(sample(0, now + Seconds(90'000), PoseSample{}), FailsWith("24 hours"));
  EXPECT_THAT(sample(0, now + Seconds(1e9), PoseSample{}), FailsWith("366 days"));
  EXPECT_THAT(WriteAfterATick(HashBatch{2, {0}}), FailsWith("tick 2 when 1 is next"));
  EXPECT_THAT(WriteAfterATick(Checkpoint{-1}), FailsWith("out of range"));

  TraceRecords run = ExampleRun(2);
  run.emplace_back(HashBatch{2, {0}});
  EXPECT_THAT(WriteTrace(path, run), FailsWith("after the end of the run"));
}

TEST_F(TraceWriting, RefusesATickOfMoreSamplesThanTheLimit) {
  TraceWriter writer =
      TraceWriter::Create(OutputFile::Create({path, true}).value(), ExampleHeader()).value();
  Sample sample{.payload = StreamDeclaration{}};
  for (; writer.WriteSample(sample).ok(); ++sample.sequence) sample.payload = ImuSample{};
  EXPECT_EQ(sample.sequence, kMaxTraceSamplesInTick);
  EXPECT_THAT(writer.Close(), FailsWith("500000 samples in one tick"));
}

TEST_F(TraceWriting, AnErrorSticksAndLeavesNoFile) {
  {
    TraceWriter writer =
        TraceWriter::Create(OutputFile::Create({path, true}).value(), ExampleHeader()).value();
    EXPECT_THAT(writer.WriteHash(1, 0), FailsWith("0 is next"));
    EXPECT_THAT(writer.Close(), FailsWith("0 is next"));
  }
  EXPECT_THAT(FilesIn(folder.path(), ""), testing::IsEmpty());
}

TEST_F(TraceWriting, AFullDiskIsReported) {
  EXPECT_THAT(WriteTrace("/dev/full", ExampleRun(2)), FailsWith("Free some space"));
}

}  // namespace
}  // namespace afield
