#include <gmock/gmock.h>

#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class TraceTotalsTest : public testing::Test {
 protected:
  // The example run of 30 ticks, in which the head's fifth pose is a bookmark instead.
  std::string Write(const std::string& note) {
    TraceRecords records = ExampleRun(30);
    for (TraceRecord& record : records) {
      auto* sample = std::get_if<Sample>(&record);
      if (sample == nullptr || sample->arrival != Time{} + Milliseconds(450)) continue;
      sample->payload = Command{"bookmark", Value::Object{{"note", note}}};
    }
    std::string path = folder_.Path("run.mcap");
    EXPECT_THAT(WriteTrace(path, records), IsOk());
    return path;
  }

  ScratchFolder folder_;
};

TEST_F(TraceTotalsTest, TheStoredTotalsAreThoseOfTheRecords) {
  const std::string path = Write(" 12 paces ");
  ASSERT_THAT(ContentsOf(path), testing::HasSubstr("bookmark/00000"));
  const TraceReader trace = TraceReader::Open(path).value();
  const TraceSurvey outline = trace.Outline();
  EXPECT_EQ(outline.ticks, 30);
  EXPECT_EQ(outline.sound_ticks, 30);
  EXPECT_EQ(outline.checkpoints, 3);
  EXPECT_EQ(outline.last_hash, ExampleHash(29));
  EXPECT_THAT(outline.event_counts, ElementsAre(Pair("fired", 2)));
  EXPECT_THAT(outline.bookmarks,
              ElementsAre(Bookmark{Time{} + Milliseconds(450), 0, " 12 paces "}));
  EXPECT_EQ(outline.streams.at(0), (StreamTotals{30, Time{} + Milliseconds(50),
                                                 Time{} + Milliseconds(2950), Milliseconds(100)}));
  EXPECT_THAT(outline.losses, IsEmpty());
  EXPECT_TRUE(static_cast<const TraceTotals&>(outline) == trace.Survey());
}

TEST_F(TraceTotalsTest, ADamagedFileIsCountedAfresh) {
  std::string bytes = ContentsOf(Write("here"));
  bytes[bytes.find("event/fired") + 15] = '7';
  const TraceSurvey outline = TraceReader::Open(folder_.Write("bad.mcap", bytes)).value().Outline();
  EXPECT_THAT(outline.event_counts, ElementsAre(Pair("fired", 2)));
  EXPECT_THAT(outline.losses, testing::SizeIs(1));
}

TEST(TraceTotals, ARecordIsOnlyForTheMessagesThatItCounted) {
  const TraceTotals totals{.ticks = 5, .event_counts = {{"a b", 3}}};
  const McapMap record = EncodeTotals(totals, 9).value();
  EXPECT_TRUE(DecodeTotals(record, 9) == totals);
  EXPECT_FALSE(DecodeTotals(record, 8));
  EXPECT_FALSE(DecodeTotals({}, 0));
  EXPECT_FALSE(DecodeTotals({{"counts", "9 -5 0 0 0 0 0"}}, 9));
}

TEST(TraceTotals, WhatMetadataCannotHoldIsLeftOut) {
  EXPECT_FALSE(EncodeTotals({.event_counts = {{"\xff", 1}}}, 1));
  EXPECT_FALSE(EncodeTotals({.streams = std::vector<StreamTotals>(5000)}, 1));
}

}  // namespace
}  // namespace afield
