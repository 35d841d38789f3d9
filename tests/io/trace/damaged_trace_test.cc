#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "afield/text.h"
#include "io/trace/mcap/mcap_file.h"
#include "io/trace/mcap/mcap_writer.h"
#include "io/trace/recover.h"
#include "io/trace/trace_output.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

McapFile LocateBlocks(const std::string& path) {
  return McapFile::From(InputFile::Open(path).value()).value();
}

TraceRecords WithoutEnd(TraceRecords records) {
  std::erase_if(records, [](const TraceRecord& record) {
    const auto* sample = std::get_if<Sample>(&record);
    return sample != nullptr && std::holds_alternative<EndOfRun>(sample->payload);
  });
  return records;
}

// Four seconds in six chunks: the header, one for each second, and the spare copies.
class DamagedTrace : public testing::Test {
 protected:
  static constexpr Tick kTicks = 40;

  void SetUp() override {
    ASSERT_THAT(WriteTrace(path, run), IsOk());
    bytes = ContentsOf(path);
    chunks = LocateBlocks(path).layout().blocks;
    ASSERT_EQ(chunks.size(), 6);
  }

  void Overwrite(uint64_t offset, std::string_view text) const {
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary)
            .seekp(static_cast<std::streamoff>(offset))
        << text;
  }
  void Spoil(size_t chunk) const { Overwrite(chunks[chunk].end_byte - 30, "spoilt"); }
  void CutAt(uint64_t size) const {
    ASSERT_EQ(truncate(path.c_str(), static_cast<off_t>(size)), 0);
  }
  TraceReader Open() const { return TraceReader::Open(path).value(); }

  // Checks what every recovered trace must be, and returns its records.
  TraceRecords Recover(Tick hashed_ticks) const {
    const RecoveryReport report = RecoverTrace(path, {folder.Path("recovered.mcap"), true}).value();
    const TraceReader reader = TraceReader::Open(folder.Path("recovered.mcap")).value();
    const TraceSurvey survey = reader.Survey();
    EXPECT_THAT(survey.losses, IsEmpty());
    EXPECT_EQ(reader.header().recovered_from.size(), report.losses.size());
    EXPECT_EQ(report.hashed_ticks, hashed_ticks);
    EXPECT_EQ(std::tie(report.ticks, report.hashed_ticks, report.samples, report.events,
                       report.checkpoints),
              std::tie(survey.ticks, survey.hashed_ticks, survey.samples, survey.events,
                       survey.checkpoints));
    const TraceRecords records = ReadRecords(reader, kAllRecords);
    // Every tick that has a hash has just the samples that made that hash.
    EXPECT_EQ(Bits(WithoutEnd(InTicks(records, 0, hashed_ticks))),
              Bits(WithoutEnd(InTicks(run, 0, hashed_ticks))));
    EXPECT_TRUE(std::holds_alternative<EndOfRun>(Only<Sample>(records).back().payload));
    return records;
  }

  // The ticks whose poses are among the records.
  static std::vector<int> PosedTicks(const TraceRecords& records) {
    std::vector<int> ticks;
    for (const Sample& sample : Only<Sample>(records)) {
      const auto* pose = std::get_if<PoseSample>(&sample.payload);
      if (pose != nullptr) ticks.push_back(static_cast<int>(pose->position_m.x));
    }
    return ticks;
  }

  static std::vector<int> TicksOfSeconds(std::initializer_list<int> seconds) {
    std::vector<int> ticks;
    for (const int second : seconds) {
      for (int i = 0; i < 10; ++i) ticks.push_back(10 * second + i);
    }
    return ticks;
  }

  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
  const TraceRecords run = ExampleRun(kTicks);
  std::string bytes;
  std::vector<McapBlock> chunks;
};

// https://github.com/foxglove/mcap/issues/1220
TEST_F(DamagedTrace, ACutAtAnyByteKeepsEveryWholeChunkAndIsNeverGood) {
  for (size_t size = bytes.size() - 1; size > 0 && !HasFailure(); --size) {
    SCOPED_TRACE(size);
    CutAt(size);
    const absl::StatusOr<TraceReader> reader = TraceReader::Open(path);
    if (size < chunks[0].end_byte) {
      EXPECT_THAT(reader, FailsWith("header is lost"));
      continue;
    }
    Tick ticks = 0;
    for (size_t i = 1; i <= 4; ++i) ticks += chunks[i].end_byte <= size ? 10 : 0;
    const std::vector<TraceLoss> losses = reader.value().Verify();
    ASSERT_EQ(losses.size(), 1);
    EXPECT_THAT(losses[0].KindName(), testing::AnyOf("cut", "never_closed"));
    EXPECT_EQ(losses[0].end_byte, size);
    EXPECT_EQ(losses[0].span.has_value(), size < chunks[5].end_byte);
    TraceCursor cursor = reader->Read(kAllRecords);
    const TraceRecords records = Drain(cursor);
    EXPECT_EQ(cursor.sound_ticks(), ticks);
    if (size % 61 != 0) continue;
    EXPECT_EQ(Bits(records), Bits(InTicks(run, 0, ticks)));
    if (ticks == 0) continue;
    EXPECT_EQ(kExampleRate.TickAt(Only<Sample>(Recover(ticks)).back().arrival), ticks - 1);
  }
}

TEST_F(DamagedTrace, AChangeToAnyByteIsNeverGoodAndCostsAtMostItsChunk) {
  const TraceRecords whole = ReadRecords(Open(), kAllRecords);
  for (size_t offset = 0; offset < bytes.size() && !HasFailure(); ++offset) {
    SCOPED_TRACE(offset);
    const auto flip = static_cast<char>(offset % 9 == 8 ? 0xff : 1 << (offset % 9));
    Overwrite(offset, std::string(1, static_cast<char>(bytes[offset] ^ flip)));
    const absl::StatusOr<TraceReader> reader = TraceReader::Open(path);
    if (!reader.ok()) {
      EXPECT_EQ(offset, bytes.find("format_version") + 18) << reader.status();
    } else {
      const std::vector<TraceLoss> losses = reader->Verify();
      ASSERT_EQ(losses.size(), 1);
      EXPECT_EQ(losses[0].KindName(), "damaged");
      EXPECT_TRUE(losses[0].begin_byte <= offset && offset < losses[0].end_byte)
          << losses[0].ToString();
      TraceCursor cursor = reader->Read(kAllRecords);
      const TraceRecords records = Drain(cursor);
      ASSERT_LE(records.size(), whole.size());
      EXPECT_TRUE(std::equal(records.begin(), records.end(), whole.begin()));
      Tick least_ticks = kTicks;
      for (size_t i = 1; i <= 4; ++i) {
        if (chunks[i].begin_byte <= offset && offset < chunks[i].end_byte)
          least_ticks = 10 * static_cast<Tick>(i - 1);
      }
      EXPECT_GE(cursor.sound_ticks(), least_ticks);
    }
    Overwrite(offset, bytes.substr(offset, 1));
  }
}

TEST_F(DamagedTrace, WithoutAnIndexAChangeToAnyByteStillCostsAtMostItsChunk) {
  CutAt(chunks[5].end_byte);
  for (size_t offset = chunks[0].end_byte; offset < chunks[5].begin_byte && !HasFailure();
       ++offset) {
    Overwrite(offset, std::string(1, static_cast<char>(bytes[offset] ^ (1 << (offset % 8)))));
    const bool is_in_chunk = std::any_of(chunks.begin(), chunks.end(), [&](const McapBlock& chunk) {
      return chunk.begin_byte <= offset && offset < chunk.end_byte;
    });
    EXPECT_GE(Open().Survey().hashed_ticks, is_in_chunk ? 30 : 40) << offset;
    Overwrite(offset, bytes.substr(offset, 1));
  }
}

TEST_F(DamagedTrace, AZeroedCrcIsNotTakenToMeanUnchecked) {
  const uint64_t data_crc = LocateBlocks(path).layout().data_end_byte.value_or(0) + 9;
  for (const uint64_t offset :
       {chunks[2].begin_byte + 9 + 24, data_crc, uint64_t{bytes.size() - 12}}) {
    Overwrite(offset, std::string(4, '\0'));
    EXPECT_EQ(Open().Verify().size(), 1) << offset;
    Overwrite(0, bytes);
  }
}

TEST_F(DamagedTrace, BytesAfterTheEndAreNotGood) {
  for (const std::string& extra : {std::string(1, '\0'), bytes}) {
    folder.Write("a.mcap", bytes + extra);
    EXPECT_THAT(Open().Verify(), testing::Not(IsEmpty()));
    Recover(kTicks);
  }
}

TEST_F(DamagedTrace, AZeroFilledTailIsReported) {
  folder.Write("a.mcap", bytes.substr(0, chunks[3].begin_byte + 100) + std::string(5000, '\0'));
  EXPECT_EQ(Open().Verify().front().begin_byte, chunks[3].begin_byte);
  Recover(20);
}

// https://github.com/foxglove/mcap/issues/1220
TEST_F(DamagedTrace, ATailThatLooksLikeAHugeRecordTakesNoMemory) {
  std::string footer;
  AppendMcapRecord(footer, McapOpcode::kFooter, uint64_t{8}, ~uint64_t{0}, uint32_t{0});
  const std::string huge = "\x02" + std::string(7, '\xff') + "\x7f" + std::string(20, '\xff');
  for (const std::string& tail : {footer, huge}) {
    folder.Write("a.mcap", Cat(bytes.substr(0, chunks[3].begin_byte), tail, kMcapMagic));
    EXPECT_THAT(Open().Verify(), testing::Not(IsEmpty()));
    Recover(20);
  }
}

// https://github.com/foxglove/mcap/issues/1474
TEST_F(DamagedTrace, ACutInsideAChunkIndexIsRecoveredWithAWholeSummary) {
  std::string chunk_index;
  AppendMcapField(chunk_index, chunks[3].begin_byte);
  AppendMcapField(chunk_index, chunks[3].end_byte - chunks[3].begin_byte);
  CutAt(bytes.rfind(chunk_index) + 3);
  EXPECT_EQ(Bits(Recover(kTicks)), Bits(run));
  const McapSummary summary = LocateBlocks(folder.Path("recovered.mcap")).summary().value();
  std::map<std::string, uint64_t> counts;
  for (const auto& [id, count] : summary.message_counts)
    counts[summary.catalogue.channels.at(id).topic] = count;
  EXPECT_EQ(counts["/header"], 2);
  EXPECT_EQ(counts["/checkpoints"], 4);
}

TEST_F(DamagedTrace, ASpoiltMiddleChunkIsLocatedInBytesAndTime) {
  Spoil(3);
  const std::vector<TraceLoss> losses = Open().Verify();
  ASSERT_EQ(losses.size(), 1);
  EXPECT_THAT(losses[0].ToString(), testing::StartsWith(Cat("bytes ", chunks[3].begin_byte, " to ",
                                                            chunks[3].end_byte - 1, ": a chunk ")));
  EXPECT_THAT(losses[0].ToString(), testing::EndsWith("the run is lost from 2 s to 3 s"));
  EXPECT_EQ(PosedTicks(ReadRecords(Open(), kAllRecords)), TicksOfSeconds({0, 1}));
  EXPECT_EQ(PosedTicks(ReadRecords(Open(), kAllThatIsLeft)), TicksOfSeconds({0, 1, 3}));
  EXPECT_EQ(Open().CheckpointAtOrBefore(35).value().tick, 19);

  const TraceRecords recovered = Recover(20);
  EXPECT_EQ(PosedTicks(recovered), TicksOfSeconds({0, 1, 3}));
  EXPECT_EQ(Only<RecordedEvent>(recovered).size(), 1);
  EXPECT_EQ(Only<Checkpoint>(recovered).size(), 2);
}

TEST_F(DamagedTrace, ACursorThatStartsAfterTheDamageMeetsNoLoss) {
  Spoil(1);
  TraceCursor cursor = Open().Read({true, true, true, true, true, /*from_tick=*/20});
  EXPECT_EQ(Bits(Drain(cursor)), Bits(InTicks(run, 20, kTicks)));
  EXPECT_TRUE(cursor.losses().empty());

  TraceCursor inside = Open().Read({.samples = true, .from_tick = 5});
  EXPECT_THAT(Drain(inside), IsEmpty());
  EXPECT_EQ(inside.losses().size(), 1);
}

TEST_F(DamagedTrace, ACursorThatStartsInTheNextBatchMeetsNoLoss) {
  Spoil(2);
  TraceCursor cursor = Open().Read({true, true, true, true, true, /*from_tick=*/25});
  EXPECT_EQ(Bits(Drain(cursor)), Bits(InTicks(run, 25, kTicks)));
  EXPECT_TRUE(cursor.losses().empty());
}

TEST_F(DamagedTrace, AChunkThatIsTakenOutWholeIsNoticed) {
  folder.Write("a.mcap",
               bytes.substr(0, chunks[2].begin_byte) + bytes.substr(chunks[3].begin_byte));
  TraceCursor cursor = Open().Read({.events = true});
  EXPECT_THAT(Drain(cursor), IsEmpty());
  ASSERT_EQ(cursor.losses().size(), 1);
  EXPECT_THAT(cursor.losses()[0].ToString(),
              HasSubstr("records are missing; the run is lost from 1 s to 2 s"));
}

TEST_F(DamagedTrace, TheSpareCopyStandsInForASpoiltHeader) {
  Spoil(0);
  EXPECT_EQ(Open().header().setup.game, "example");
  EXPECT_THAT(Open().Verify().at(0).ToString(), HasSubstr("no part of the run is lost"));
  EXPECT_EQ(Bits(Recover(kTicks)), Bits(run));

  Spoil(5);
  EXPECT_THAT(TraceReader::Open(path),
              FailsWith(Cat("byte ", chunks[0].begin_byte, ": the trace's header is lost")));
}

TEST_F(DamagedTrace, DeclarationsOutliveTheirChunkEvenIfTheTraceWasNeverClosed) {
  Spoil(1);
  CutAt(chunks[4].begin_byte);
  const TraceRecords recovered = Recover(0);
  EXPECT_EQ(PosedTicks(recovered), TicksOfSeconds({1, 2}));
  EXPECT_EQ(std::get<StreamDeclaration>(Only<Sample>(recovered).front().payload).name, "walk.tum");
}

TEST_F(DamagedTrace, AStreamWithNoDeclarationLeftIsLeftOutAndTheOthersKeepTheirNumbers) {
  Spoil(1);
  Spoil(2);
  CutAt(chunks[5].begin_byte);
  EXPECT_THAT(Open().Verify().at(1).ToString(), HasSubstr("no declaration of stream 0"));
  const std::vector<Sample> samples = Only<Sample>(Recover(0));
  ASSERT_EQ(samples.size(), 5);
  EXPECT_EQ(std::get<StreamDeclaration>(samples[0].payload).name, kLostStreamName);
  EXPECT_EQ(std::get<StreamDeclaration>(samples[1].payload).name, "trigger");
  EXPECT_EQ(samples[2].stream, 1);
}

TEST_F(DamagedTrace, RecoveringAGoodTraceCopiesIt) {
  TraceHeader header = ExampleHeader();
  header.made_from = {path};
  ASSERT_THAT(WriteTrace(path, run, header, {}), IsOk());
  Recover(kTicks);
  header.made_from_digest = DigestOfRecordings(header.made_from);
  ASSERT_THAT(WriteTrace(folder.Path("copy.mcap"), run, header, {}), IsOk());
  EXPECT_TRUE(ContentsOf(folder.Path("recovered.mcap")) == ContentsOf(folder.Path("copy.mcap")));
}

TEST_F(DamagedTrace, RecoveryRefusesToOverwriteItsInputOrToWriteNoTicks) {
  EXPECT_THAT(RecoverTrace(path, {path, true}), FailsWith("also an input"));
  CutAt(chunks[1].end_byte - 1);
  EXPECT_THAT(RecoverTrace(path, {folder.Path("b.mcap"), true}), FailsWith("No tick is left"));
  EXPECT_THAT(FilesIn(folder.path(), ""), testing::ElementsAre(path));
}

TEST(TraceRefusal, NamesWhatTheFileIs) {
  const ScratchFolder folder;
  EXPECT_THAT(TraceReader::Open(folder.Write("a", "")), FailsWith("is empty"));
  EXPECT_THAT(TraceReader::Open(folder.Write("a", "$GPGGA,,,,,,0,,,,,,,,*66\n")),
              FailsWith("byte 0: is not an afield trace"));
  EXPECT_THAT(TraceReader::Open(folder.path()), FailsWith("is a folder"));

  ASSERT_THAT(McapWriter(OutputFile::Create({folder.Path("a"), true}).value(), "ros2", "other\n1.0")
                  .Close(),
              IsOk());
  EXPECT_THAT(TraceReader::Open(folder.Path("a")),
              FailsWith(R"(written by "other\n1.0", but not an afield trace)"));
}

TEST(TraceRefusal, ANewerFormatVersionIsRefusedByEitherOfItsMarks) {
  const ScratchFolder folder;
  TraceHeader header = ExampleHeader();
  header.format_version = kTraceFormatVersion + 1;
  ASSERT_THAT(WriteTrace(folder.Path("a"), ExampleRun(2), header), IsOk());
  const auto is_refused =
      FailsWith(Cat("format version ", header.format_version, ", which is newer"));
  const std::string bytes = ContentsOf(folder.Path("a"));
  const uint64_t header_byte = LocateBlocks(folder.Path("a")).layout().blocks.at(0).begin_byte;

  EXPECT_THAT(TraceReader::Open(folder.Write("metadata", bytes.substr(0, header_byte))),
              is_refused);
  std::string renamed = bytes;
  renamed[bytes.find("format_version")] = 'x';
  EXPECT_THAT(TraceReader::Open(folder.Write("header", renamed)), is_refused);
}

}  // namespace
}  // namespace afield
