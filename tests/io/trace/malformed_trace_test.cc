// Traces whose CRCs are right and whose contents are not, as a faulty writer would make.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <functional>
#include <limits>

#include "io/trace/codec/message_encoder.h"
#include "io/trace/mcap/mcap_reader.h"
#include "io/trace/mcap/mcap_writer.h"
#include "io/trace/recover.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

struct RawMessage {
  uint32_t number = 0;
  int64_t time_ns = 0;
  std::string data{};
};

// Writes any messages at all, on one channel that says nothing about them.
void WriteRaw(const std::string& path, const std::vector<RawMessage>& messages) {
  McapWriter writer(OutputFile::Create({path, true}).value(), "", "afield test");
  const uint16_t channel = writer.AddChannel({});
  for (const RawMessage& message : messages) {
    const auto time_ns = static_cast<uint64_t>(message.time_ns);
    writer.AddMessage({channel, message.number, time_ns, time_ns, message.data});
  }
  ASSERT_THAT(writer.Close(), IsOk());
}

class MalformedTrace : public testing::Test {
 protected:
  static constexpr int64_t kNow = 100'000'000;  // The end of tick 0.

  // The losses of a good tick, and then a message.
  std::string LossesWith(int64_t time_ns, std::string_view data, uint32_t number = 3) {
    std::vector<RawMessage> messages{{}, {1, 0}, {2, kNow}, {number, time_ns, std::string(data)}};
    messages[0].data = encoder.Encode(ExampleHeader());
    messages[1].data = encoder.Encode(Sample{.payload = StreamDeclaration{}});
    messages[2].data = encoder.Encode(Batch{.begin = {kNow}, .hashes = {0, {1}}});
    WriteRaw(path, messages);
    TraceCursor cursor = TraceReader::Open(path).value().Read(kAllRecords);
    const size_t count = Drain(cursor).size();
    const bool is_accepted = cursor.losses()[0].kind == TraceLoss::Kind::kNeverClosed;
    EXPECT_TRUE(is_accepted || count == 2);
    return is_accepted ? "accepted" : cursor.losses()[0].cause;
  }

  std::string LossesWith(const Sample& sample) {
    return LossesWith(sample.arrival.ns, encoder.Encode(sample));
  }

  // A batch of two poses, in the middle of tick 1 and of tick 2, that `change` has had its way
  // with.
  std::string LossesWithBatch(const std::function<void(Batch&)>& change) {
    Batch batch{.begin = {3 * kNow / 2}, .ends_with_sample = true};
    SamplePacker packer;
    EXPECT_TRUE(packer.Add(Next(0, PoseSample{}, 3 * kNow / 2)));
    EXPECT_TRUE(packer.Add(Next(0, PoseSample{{1, 2, 3}}, 5 * kNow / 2)));
    packer.Pack(batch.samples);
    change(batch);
    std::string losses = LossesWith(5 * kNow / 2, encoder.Encode(batch));
    TraceCursor cursor = TraceReader::Open(path).value().Read(kAllRecords);
    Drain(cursor);
    EXPECT_EQ(cursor.sound_ticks(), losses == "accepted" ? 3 : 1) << losses;
    return losses;
  }

  static Sample Next(StreamId stream, const Payload& payload, int64_t time_ns = kNow) {
    return {stream, {time_ns}, std::nullopt, payload, 1};
  }

  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
  MessageEncoder encoder;
};

TEST_F(MalformedTrace, BadSamplesAreNotHandedOut) {
  using testing::HasSubstr;
  EXPECT_EQ(LossesWith(Next(0, PoseSample{})), "accepted");
  EXPECT_THAT(LossesWith(Next(1, PoseSample{})), HasSubstr("not declared"));
  EXPECT_THAT(LossesWith(Next(0, StreamDeclaration{})), HasSubstr("twice"));
  EXPECT_THAT(LossesWith(Next(2, StreamDeclaration{})), HasSubstr("not declared"));
  EXPECT_THAT(LossesWith(Next(1, StreamDeclaration{"", {17, "gun"}})), HasSubstr("malformed"));
  EXPECT_THAT(LossesWith(Next(0, GnssFix{static_cast<FixKind>(7)})), HasSubstr("malformed"));
  for (const int64_t time_ns :
       {kNow - 1, int64_t{-1}, Seconds(90'000).ns, std::numeric_limits<int64_t>::max()}) {
    EXPECT_THAT(LossesWith(Next(0, PoseSample{}, time_ns)), HasSubstr("time is out of"));
  }
  EXPECT_THAT(LossesWith(kNow + 1, encoder.Encode(Next(0, PoseSample{}))), HasSubstr("log time"));
  EXPECT_THAT(LossesWith({0, {kNow}, {}, PoseSample{}, 2}), HasSubstr("samples are missing"));
  EXPECT_THAT(LossesWith({0, {kNow}, {}, PoseSample{}, 0}), HasSubstr("repeated"));
  EXPECT_THAT(LossesWith(kNow, encoder.Encode(Next(0, PoseSample{})).substr(0, 40)),
              HasSubstr("malformed"));
}

TEST_F(MalformedTrace, BadBatchesOfSamplesAreNotHandedOut) {
  using Change = std::function<void(Batch&)>;
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Batch&) {}, "accepted"},
      {[](Batch& b) { b.begin.ns = kNow - 1; }, "a batch is malformed"},
      {[](Batch& b) { b.samples.count = kMaxRecordsInBatch + 1; }, "a batch is malformed"},
      {[](Batch& b) { b.samples.series[0].label.resize(257); }, "a batch is malformed"},
      {[](Batch& b) { ++b.begin.ns; }, "samples are malformed"},
      {[](Batch& b) { b.samples.count = 100; }, "samples are malformed"},
      {[](Batch& b) { b.samples.columns.remove_suffix(1); }, "samples are malformed"},
      {[](Batch& b) { b.samples.series.clear(); }, "samples are malformed"},
      {[](Batch& b) { b.samples.series[0].flags = 1 << 9; }, "samples are malformed"},
      {[](Batch& b) { b.samples.series[0].kind = static_cast<SeriesKind>(10); }, "malformed"},
      {[](Batch& b) { b.ends_with_sample = false; }, "log time"},
      {[](Batch& b) { b.samples.series[0].stream = 1; }, "not declared"},
      {[](Batch& b) { b.samples.first_sequence = 0; }, "repeated"},
      {[](Batch& b) { b.samples.first_sequence = 2; }, "samples are missing"},
      {[](Batch& b) {
         b.events = {{1, Event("a")}};
       },
       "accepted"},
      {[](Batch& b) {
         b.events = {{0, Event("a")}};
       },
       "outside its batch"},
      {[](Batch& b) {
         b.events = {{2, Event("a")}};
       },
       "outside its batch"},
      {[](Batch& b) {
         b.hashes = {1, {1}, 24};
       },
       "a batch is malformed"}};
  for (const auto& [change, loss] : cases) {
    EXPECT_THAT(LossesWithBatch(change), testing::HasSubstr(loss));
  }
}

TEST_F(MalformedTrace, AFewBytesCannotFillATickWithoutLimit) {
  std::vector<RawMessage> messages{{0, 0, std::string(encoder.Encode(ExampleHeader()))}};
  messages.push_back({1, 0, std::string(encoder.Encode(Sample{.payload = StreamDeclaration{}}))});
  SamplePacker packer;
  while (!packer.full()) ASSERT_TRUE(packer.Add({.payload = ImuSample{}, .sequence = 1}));
  Batch batch{.ends_with_sample = true};
  packer.Pack(batch.samples);
  for (uint32_t number = 2; number < 200; ++number) {
    messages.push_back({number, 0, std::string(encoder.Encode(batch))});
    batch.samples.first_sequence += batch.samples.count;
  }
  WriteRaw(path, messages);
  TraceCursor cursor = TraceReader::Open(path).value().Read(kAllRecords);
  int64_t count = 0;
  while (cursor.Next() != nullptr) ++count;
  EXPECT_EQ(count, kMaxTraceSamplesInTick);
  EXPECT_THAT(cursor.losses()[0].cause, testing::HasSubstr("too many samples"));
}

TEST_F(MalformedTrace, BadOutputsAreNotHandedOut) {
  using testing::HasSubstr;
  const std::string event(encoder.Encode(Batch{.begin = {kNow}, .events = {{0, Event("a")}}}));
  const auto hashes = [&](Tick first) {
    return encoder.Encode(Batch{.begin = {kNow}, .hashes = {first, {1}}});
  };
  EXPECT_EQ(LossesWith(kNow, event), "accepted");
  EXPECT_THAT(LossesWith(kNow, encoder.Encode(Checkpoint{-1})), HasSubstr("log time"));
  EXPECT_THAT(LossesWith(kNow, event, 2), HasSubstr("repeated"));
  EXPECT_THAT(LossesWith(kNow, event, 4), HasSubstr("records are missing"));
  EXPECT_THAT(LossesWith(kNow, hashes(1)), HasSubstr("not happened"));
  EXPECT_THAT(LossesWith(kNow, hashes(0)), HasSubstr("repeated"));
  EXPECT_THAT(LossesWith(3 * kNow, hashes(2)), HasSubstr("hashes are missing"));
}

TEST_F(MalformedTrace, MessagesOfOtherProgramsAndLaterVersionsArePassedOver) {
  EXPECT_EQ(LossesWith(0, R"({"note": "added in a viewer"})", 0), "accepted");
  EXPECT_EQ(LossesWith(kNow, "....AFZZ...."), "accepted");
}

TEST_F(MalformedTrace, AHeaderWithNoRateIsRefused) {
  TraceHeader header = ExampleHeader();
  header.rate.hz = 0;
  WriteRaw(path, {{0, 0, std::string(encoder.Encode(header))}});
  EXPECT_THAT(TraceReader::Open(path), FailsWith("byte 8"));
}

std::vector<RawMessage> RawMessagesOf(const std::string& path) {
  const McapReader reader = McapReader::Open(path).value();
  std::vector<uint16_t> channels;
  for (const McapReader::Topic& topic : reader.topics()) channels.push_back(topic.channel.id);
  std::vector<RawMessage> messages;
  McapCursor cursor = reader.Read(channels);
  while (const McapMessage* message = cursor.Next()) {
    messages.push_back({message->sequence, static_cast<int64_t>(message->log_time_ns),
                        std::string(message->data)});
  }
  return messages;
}

TEST_F(MalformedTrace, ACopyByAnotherToolWithOtherChunksAndChannelsIsStillGood) {
  ASSERT_THAT(WriteTrace(path, ExampleRun(40)), IsOk());
  WriteRaw(path, RawMessagesOf(path));
  const TraceReader reader = TraceReader::Open(path).value();
  EXPECT_THAT(reader.Verify(), testing::IsEmpty());
  EXPECT_EQ(Bits(ReadRecords(reader, kAllRecords)), Bits(ExampleRun(40)));
}

std::string FirstFormatTrace() { return InSourceTree("traces/formats/version-1.trace"); }

TEST_F(MalformedTrace, ACopyOfTheFirstFormatIsOfTodaysAndHoldsTheSame) {
  const TraceReader old = TraceReader::Open(FirstFormatTrace()).value();
  ASSERT_THAT(RecoverTrace(FirstFormatTrace(), {path, true}), IsOk());
  const TraceReader copy = TraceReader::Open(path).value();
  EXPECT_EQ(old.header().format_version, 1);
  EXPECT_EQ(copy.header().format_version, kTraceFormatVersion);
  EXPECT_EQ(Bits(ReadRecords(copy, kAllRecords)), Bits(ReadRecords(old, kAllRecords)));
  EXPECT_EQ(copy.Survey().last_hash, old.Survey().last_hash);
}

TEST_F(MalformedTrace, InTheFirstFormatOneRecordWithAWildLogTimeCostsNoOther) {
  const TraceSurvey whole = TraceReader::Open(FirstFormatTrace()).value().Survey();
  for (const std::string_view kind : {"AFSA", "AFEV"}) {
    std::vector<RawMessage> messages = RawMessagesOf(FirstFormatTrace());
    const auto is_of_kind = [&](const RawMessage& m) { return m.data.substr(4, 4) == kind; };
    const auto last = std::find_if(messages.rbegin(), messages.rend(), is_of_kind);
    std::find_if(last + 1, messages.rend(), is_of_kind)->time_ns += Seconds(3600).ns;
    WriteRaw(path, messages);
    const TraceSurvey survey = TraceReader::Open(path).value().Survey();
    EXPECT_EQ(survey.losses.size(), 1);
    EXPECT_EQ(survey.samples + survey.events, whole.samples + whole.events - 1);
    EXPECT_EQ(survey.ticks, whole.ticks);
  }
}

// The writer takes only sane records, so it is the judge of what the reader hands out.
RC_GTEST_PROP(MalformedTraceProperty, WhateverTheMessagesHoldRecoveryMakesAGoodTrace, ()) {
  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
  RC_ASSERT(WriteTrace(path, ExampleRun(100)).ok());
  const bool is_old = *rc::gen::resize(100, rc::gen::inRange(0, 5)) == 0;
  std::vector<RawMessage> messages = RawMessagesOf(is_old ? FirstFormatTrace() : path);
  const auto below = [](size_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, limit));
  };
  for (size_t changes = 1 + below(12); changes > 0; --changes) {
    const size_t index = 3 + below(messages.size() - 3);
    RawMessage& message = messages[index];
    const size_t way = below(12);
    if (way == 0) message.number += static_cast<uint32_t>(below(5)) - 2;
    // By minutes at most, or by days at least: a run cannot be recovered across a silent day.
    if (way == 1)
      message.time_ns ^=
          static_cast<int64_t>(std::rotl(uint64_t{1}, 47 + static_cast<int>(below(57))));
    if (way == 2) std::swap(message.data, messages[3 + below(messages.size() - 3)].data);
    if (way > 3) message.data[below(message.data.size())] = static_cast<char>(below(256));
    if (way == 3) messages.erase(messages.begin() + static_cast<std::ptrdiff_t>(index));
  }
  WriteRaw(path, messages);
  RC_ASSERT(RecoverTrace(path, {folder.Path("b.mcap"), true}).status().ToString() == "OK");
  RC_ASSERT(TraceReader::Open(folder.Path("b.mcap")).value().Survey().losses.empty());
}

}  // namespace
}  // namespace afield
