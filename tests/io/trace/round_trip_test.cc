#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <bit>
#include <limits>
#include <random>

#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Makes records of awkward values. Braced lists draw in order, so a seed repeats.
class AwkwardValues {
 public:
  explicit AwkwardValues(uint64_t seed) : random_(seed) {}

  uint64_t Word() { return Flag() ? random_() : random_() % 2; }
  size_t Below(size_t limit) { return random_() % limit; }
  bool Flag() { return random_() % 2 == 0; }
  int64_t Long() { return static_cast<int64_t>(Word()); }
  uint32_t Unsigned() { return static_cast<uint32_t>(Word()); }

  double Real() {
    constexpr std::array<uint64_t, 6> kSpecial{0,
                                               0x8000'0000'0000'0000 /* -0.0 */,
                                               1 /* subnormal */,
                                               0xfff0'0000'0000'0000 /* -inf */,
                                               0xfff8'0000'0000'1234 /* quiet NaN */,
                                               0x7ff0'0000'0000'0001 /* signalling NaN */};
    return std::bit_cast<double>(Flag() ? random_() : kSpecial[Below(kSpecial.size())]);
  }
  Vec3 Vector() { return {Real(), Real(), Real()}; }
  Quat Rotation() { return {Real(), Real(), Real(), Real()}; }
  std::string Text() {
    std::string text(Below(4), ' ');
    for (char& c : text) c = static_cast<char>(Flag() ? random_() : Below(2) * 'a');
    return text;
  }
  template <typename T>
  std::optional<T> Maybe(const T& value) {
    return Flag() ? std::optional(value) : std::nullopt;
  }
  template <typename T>
  std::vector<T> Some(T (AwkwardValues::*make)()) {
    std::vector<T> items(Below(4));
    for (T& item : items) item = (this->*make)();
    return items;
  }

  Value::Member Member() { return {Text(), Tree()}; }
  Value Tree() {
    switch (Below(6)) {
      case 0:
        return {};
      case 1:
        return Flag();
      case 2:
        return Real();
      case 3:
        return Text();
      case 4:
        return Some(&AwkwardValues::Tree);
      default:
        return Some(&AwkwardValues::Member);
    }
  }

  StreamDeclaration Declaration() {
    return {Text(),
            {1 + static_cast<int>(Below(kMaxPlayers)), Flag() ? "gun" : "marker/a"},
            static_cast<DeviceClock>(Below(2)),
            Flag(),
            Tree()};
  }

  std::vector<Payload> EveryKindOfData() {
    const std::string bytes = Text();
    return {GnssFix{static_cast<FixKind>(Below(6)), Real(), Real(), Maybe(Real()), Maybe(Real()),
                    Maybe(Real()), Maybe(Real()), Maybe(static_cast<int>(Word())), Maybe(Real()),
                    Maybe(Real()), Maybe(Long())},
            PoseSample{Vector(), Maybe(Rotation()), Maybe(Real())},
            OrientationSample{Rotation(), Flag()},
            ImuSample{Maybe(Vector()), Maybe(Vector()), Maybe(Vector())},
            ButtonEdge{Unsigned(), Flag(), Maybe(Time{Long()})},
            AxesSample{Some(&AwkwardValues::Real)},
            MarkerSighting{Text(), {Vector(), Rotation()}, Maybe(Real())},
            ScanPatch{Text(), Some(&AwkwardValues::Vector), Some(&AwkwardValues::Unsigned)},
            Command{Text(), Tree()},
            LinkStatus{Flag(), Text()},
            GameData{{bytes.begin(), bytes.end()}}};
  }

  EventField Field() {
    const std::array<EventField::Data, 5> values{Flag(), Long(), Real(), Text(), Vector()};
    return {Text(), values[Below(values.size())]};
  }
  Event AnyEvent() {
    Event event(Text());
    event.subject = {{Unsigned(), Unsigned()}, Text()};
    event.object = {{Unsigned(), Unsigned()}, Text()};
    event.fields = Some(&AwkwardValues::Field);
    return event;
  }

  TraceRecords Run(TickRate rate, Tick ticks) {
    TraceRecords records;
    uint64_t sequence = 0;
    StreamId streams = 0;
    for (Tick tick = 0; tick < ticks; ++tick) {
      const Time time = Flag() ? rate.StartOf(tick) : rate.EndOf(tick) - Duration{1};
      const auto add = [&](size_t stream, const Payload& payload) {
        records.emplace_back(
            Sample{static_cast<StreamId>(stream), time, Maybe(Time{Long()}), payload, sequence++});
      };
      if (streams == 0 || Flag()) add(streams++, Declaration());
      for (const Payload& payload : EveryKindOfData()) {
        if (Flag()) add(Below(streams), payload);
      }
      if (tick == ticks - 1) add(0, EndOfRun{});
      for (const Event& event : Some(&AwkwardValues::AnyEvent))
        records.emplace_back(RecordedEvent{tick, event});
      records.emplace_back(HashBatch{tick, {Word()}});
      if (Flag()) records.emplace_back(Checkpoint{tick, Word(), Some(&AwkwardValues::Word)});
    }
    return records;
  }

 private:
  std::mt19937_64 random_;
};

TEST(TraceRoundTrip, ThePropertyDrawsEveryKindOfPayload) {
  const size_t declaration_and_end = 2;
  EXPECT_EQ(AwkwardValues(1).EveryKindOfData().size() + declaration_and_end,
            std::variant_size_v<Payload>);
}

RC_GTEST_PROP(TraceRoundTrip, EveryRecordReadsBackBitForBit, (uint64_t seed)) {
  AwkwardValues values(seed);
  TraceHeader header = ExampleHeader();
  header.rate.hz = *rc::gen::element<int64_t>(1, 10, 90, 120, 1000);
  const TraceRecords records = values.Run(header.rate, *rc::gen::inRange<Tick>(1, 30));
  const ChunkLimits limits{Seconds(*rc::gen::element(0.0, 0.25, 60.0)), values.Below(20'000)};
  const ScratchFolder folder;
  RC_ASSERT(WriteTrace(folder.Path("a.mcap"), records, header, limits).ok());

  const TraceReader reader = TraceReader::Open(folder.Path("a.mcap")).value();
  RC_ASSERT(Bits(ReadRecords(reader, kAllRecords)) == Bits(records));
  const std::vector<HashBatch> written = Only<HashBatch>(records);
  for (const HashBatch& batch : Only<HashBatch>(ReadRecords(reader, kAllRecords))) {
    for (size_t i = 0; i < batch.hashes.size(); ++i) {
      RC_ASSERT(batch.TagAt(i) == written[static_cast<size_t>(batch.first_tick) + i].hashes[0]);
    }
  }
  RC_ASSERT(reader.Survey().last_hash == written.back().hashes[0]);
  RC_ASSERT(reader.Verify().empty());
  RC_ASSERT(reader.Survey().losses.empty());
}

RC_GTEST_PROP(TraceRoundTrip, TheHeaderReadsBackBitForBit, (uint64_t seed)) {
  AwkwardValues values(seed);
  const TraceHeader header{
      kTraceFormatVersion,
      {values.Text(), values.Tree(), values.Tree(), values.Tree(), values.Word()},
      {90},
      {values.Unsigned(), values.Unsigned(), values.Word()},
      values.Text(),
      values.Some(&AwkwardValues::Text),
      values.Flag(),
      values.Some(&AwkwardValues::Text)};
  const ScratchFolder folder;
  RC_ASSERT(WriteTrace(folder.Path("a.mcap"), {}, header).ok());

  const TraceHeader read = TraceReader::Open(folder.Path("a.mcap")).value().header();
  RC_ASSERT(read.setup.game == header.setup.game);
  RC_ASSERT(Bits(read.setup.content) == Bits(header.setup.content));
  RC_ASSERT(Bits(read.setup.level) == Bits(header.setup.level));
  RC_ASSERT(Bits(read.setup.rig) == Bits(header.setup.rig));
  RC_ASSERT(read.setup.seed == header.setup.seed);
  RC_ASSERT(read.rate.hz == 90);
  RC_ASSERT(read.revision == header.revision);
  RC_ASSERT(read.writer == header.writer);
  RC_ASSERT(read.command == header.command);
  RC_ASSERT(read.synthetic == header.synthetic);
  RC_ASSERT(read.recovered_from == header.recovered_from);
}

TEST(TraceRoundTrip, ALevelOfTwentyMegabytesReadsBack) {
  TraceHeader header = ExampleHeader();
  header.setup.level["notes"] = Value::Array(20, std::string(1 << 20, 'x'));
  const ScratchFolder folder;
  ASSERT_THAT(WriteTrace(folder.Path("a.mcap"), ExampleRun(3), header), IsOk());
  const TraceReader reader = TraceReader::Open(folder.Path("a.mcap")).value();
  EXPECT_TRUE(reader.header().setup.level == header.setup.level);
  EXPECT_THAT(reader.Verify(), IsEmpty());
}

TEST(TraceRoundTrip, SamplesPastEveryLimitOfABatchReadBack) {
  TraceRecords records;
  const auto add = [&](const Payload& payload) {
    records.emplace_back(Sample{.payload = payload, .sequence = records.size()});
  };
  add(StreamDeclaration{});
  for (int i = 0; i < 5000; ++i) add(PoseSample{{0.001 * i, 0, 0}});
  for (int i = 0; i < 600; ++i) add(MarkerSighting{std::to_string(i)});
  for (size_t size : {32U, 33U, 64U, 300U}) add(AxesSample{std::vector<double>(size, 0.5)});
  for (size_t size : {256U, 257U}) add(GameData{std::vector<uint8_t>(size, 7)});
  add(EndOfRun{});
  records.insert(records.end(), 5000, RecordedEvent{0, Event("a")});
  records.emplace_back(HashBatch{0, {1}});
  const ScratchFolder folder;
  ASSERT_THAT(WriteTrace(folder.Path("a.mcap"), records), IsOk());
  const TraceReader reader = TraceReader::Open(folder.Path("a.mcap")).value();
  EXPECT_TRUE(Bits(ReadRecords(reader, kAllRecords)) == Bits(records));
}

class TraceSeeking : public testing::Test {
 protected:
  TraceReader WriteAndOpen() {
    EXPECT_THAT(WriteTrace(folder.Path("a.mcap"), run), IsOk());
    return TraceReader::Open(folder.Path("a.mcap")).value();
  }

  const ScratchFolder folder;
  const TraceRecords run = ExampleRun(45);
  const TraceReader reader = WriteAndOpen();
};

TEST_F(TraceSeeking, ACursorStartsAtAnyTick) {
  for (Tick tick = -1; tick < 48; ++tick) {
    TraceQuery query = kAllRecords;
    query.from_tick = tick;
    TraceCursor cursor = reader.Read(query);
    EXPECT_EQ(Bits(Drain(cursor)), Bits(InTicks(run, tick, 45))) << tick;
    EXPECT_TRUE(cursor.losses().empty()) << tick;
    EXPECT_EQ(cursor.sound_ticks(), 45);
  }
  EXPECT_THAT(ReadRecords(reader, {.samples = true, .from_tick = std::numeric_limits<Tick>::max()}),
              IsEmpty());
}

TEST_F(TraceSeeking, CursorsAreIndependentAndGiveOnlyTheirKinds) {
  TraceCursor events = reader.Read({.events = true});
  TraceCursor checkpoints = reader.Read({.checkpoints = true});
  for (const Tick decade : {10, 20, 30}) {
    EXPECT_EQ(std::get<RecordedEvent>(*events.Next()).tick, decade + 5);
    EXPECT_EQ(std::get<Checkpoint>(*checkpoints.Next()).tick, decade - 1);
  }
  EXPECT_EQ(events.Next(), nullptr);
  EXPECT_EQ(events.Next(), nullptr);
}

TEST_F(TraceSeeking, FindsTheLastCheckpointAtOrBeforeATick) {
  const auto tick_of = [&](Tick tick) {
    return reader.CheckpointAtOrBefore(tick).value_or(Checkpoint{-1}).tick;
  };
  EXPECT_THAT((std::array{tick_of(-5), tick_of(8), tick_of(9), tick_of(18), tick_of(19),
                          tick_of(std::numeric_limits<Tick>::max())}),
              ElementsAre(-1, -1, 9, 9, 19, 39));
  EXPECT_TRUE(reader.CheckpointAtOrBefore(33) == (Checkpoint{29, ExampleHash(29), {1, 2, 3}}));
}

TEST_F(TraceSeeking, ListsStreamsAndCountsRecords) {
  const std::vector<Sample>& streams = reader.Streams();
  EXPECT_EQ(Bits(TraceRecords(streams.begin(), streams.end())),
            Bits(TraceRecords{run.front(), InTicks(run, 15, 16).front()}));
  const TraceSurvey survey = reader.Survey();
  EXPECT_EQ(survey.ticks, 45);
  EXPECT_EQ(survey.hashed_ticks, 45);
  EXPECT_EQ(survey.samples, 45 + 3);
  EXPECT_EQ(survey.events, 3);
  EXPECT_EQ(survey.checkpoints, 4);
  EXPECT_EQ(survey.last_hash, ExampleHash(44));
}

}  // namespace
}  // namespace afield
