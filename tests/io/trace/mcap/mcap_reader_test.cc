#include "io/trace/mcap/mcap_reader.h"

#include <gmock/gmock.h>
#include <lz4frame.h>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "io/trace/mcap/mcap_bytes.h"
#include "io/trace/mcap/mcap_file.h"
#include "io/trace/mcap/mcap_writer.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// No records, with both CRCs. The reference C++ library reads it.
std::string EmptyMcap() {
  return absl::HexStringToBytes(
      "894d434150300d0a"
      "0108000000000000000000000000000000"
      "0f040000000000000073c3faeb"
      "02140000000000000000000000000000000000000000000000b0c9c46f"
      "894d434150300d0a");
}

std::string ChannelRecord(uint16_t id, std::string_view topic) {
  std::string out;
  AppendMcapRecord(out, McapOpcode::kChannel, id, uint16_t{0}, topic, std::string_view("json"),
                   McapMap{});
  return out;
}

std::string MessageRecord(uint16_t channel, uint64_t time_ns, std::string_view data) {
  std::string out;
  AppendMcapRecord(out, McapOpcode::kMessage, channel, uint32_t{0}, time_ns, time_ns,
                   McapRaw{data});
  return out;
}

// With no CRC.
std::string ChunkRecord(uint64_t first_ns, uint64_t last_ns, std::string_view compression,
                        const std::string& records, uint64_t claimed_extra_bytes = 0) {
  std::string stored = records;
  if (compression == "lz4") {
    stored.resize(LZ4F_compressFrameBound(records.size(), nullptr));
    stored.resize(
        LZ4F_compressFrame(stored.data(), stored.size(), records.data(), records.size(), nullptr));
  }
  std::string out;
  AppendMcapRecord(out, McapOpcode::kChunk, first_ns, last_ns, records.size() + claimed_extra_bytes,
                   uint32_t{0}, compression, uint64_t{stored.size()}, McapRaw{stored});
  return out;
}

class McapReading : public testing::Test {
 protected:
  // A file of these records, with no summary.
  std::string FileOf(const std::string& records) const {
    std::string out = EmptyMcap().substr(0, 25) + records;
    AppendMcapRecord(out, McapOpcode::kDataEnd, uint32_t{0});
    return folder.Write("a.mcap", out + EmptyMcap().substr(38));
  }

  // The data of every message, or of one topic's. It fills `damage`.
  std::vector<std::string> Messages(const std::string& path, std::string_view only = "") {
    const McapReader reader = McapReader::Open(path).value();
    std::vector<uint16_t> ids;
    for (const McapReader::Topic& topic : reader.topics()) {
      if (only.empty() || topic.channel.topic == only) ids.push_back(topic.channel.id);
    }
    std::vector<std::string> data;
    McapCursor cursor = reader.Read(ids);
    uint64_t time_ns = 0;
    while (const McapMessage* message = cursor.Next()) {
      EXPECT_GE(message->log_time_ns, time_ns);
      time_ns = message->log_time_ns;
      data.emplace_back(message->data);
    }
    damage.clear();
    for (const McapDamage& item : cursor.damage()) damage.push_back(item.cause);
    return data;
  }

  const ScratchFolder folder;
  std::vector<std::string> damage;
};

TEST_F(McapReading, TheEmptyFileIsClosedAndPassesItsCrcs) {
  ASSERT_EQ(EmptyMcap().size(), 75);
  const std::string path = folder.Write("a.mcap", EmptyMcap());
  const McapFile file = McapFile::From(InputFile::Open(path).value()).value();
  EXPECT_EQ(file.ending(), McapFile::Ending::kClosed);
  EXPECT_TRUE(file.summary().value().has_crc);
  EXPECT_EQ(file.DataMatchesCrc(), true);
  EXPECT_THAT(Messages(path), IsEmpty());
  EXPECT_THAT(damage, IsEmpty());
}

TEST_F(McapReading, OurEmptyFileHasTheSameDataSection) {
  ASSERT_THAT(McapWriter(OutputFile::Create({folder.Path("a.mcap"), true}).value(), "", "").Close(),
              IsOk());
  EXPECT_EQ(ContentsOf(folder.Path("a.mcap")).substr(0, 38), EmptyMcap().substr(0, 38));
}

TEST_F(McapReading, RefusesOtherFiles) {
  EXPECT_THAT(McapReader::Open(folder.Write("a.db3", "SQLite format 3")), FailsWith("not an MCAP"));
}

TEST_F(McapReading, MergesOverlappingChunksAndLooseMessagesByTimeAndThenByPlace) {
  std::string unknown;
  AppendMcapRecord(unknown, static_cast<McapOpcode>(0x80), std::string_view("private"));
  const std::string path =
      FileOf(ChannelRecord(1, "/a") + MessageRecord(1, 50, "f") + unknown +
             ChunkRecord(20, 60, "lz4",
                         ChannelRecord(65, "/b") + MessageRecord(65, 60, "h") + unknown +
                             MessageRecord(1, 20, "b") + MessageRecord(65, 20, "c")) +
             ChunkRecord(10, 50, "",
                         MessageRecord(1, 10, "a") + MessageRecord(65, 20, "d") +
                             MessageRecord(1, 50, "g")) +
             MessageRecord(1, 30, "e"));
  EXPECT_THAT(Messages(path), ElementsAre("a", "b", "c", "d", "e", "f", "g", "h"));
  EXPECT_THAT(Messages(path, "/b"), ElementsAre("c", "d", "h"));
  EXPECT_THAT(damage, IsEmpty());
  EXPECT_EQ(McapReader::Open(path).value().topics().at(1).message_count, 3);
}

TEST_F(McapReading, ReadsOverlappingChunksThroughTheIndex) {
  McapWriter writer(OutputFile::Create({folder.Path("a.mcap"), true}).value(), "ros2", "test");
  const uint16_t schema = writer.AddSchema({"std_msgs/msg/String", "ros2msg", "string data"});
  const uint16_t channel =
      writer.AddChannel({.schema_id = schema, .topic = "/a", .metadata = {{"k", "v"}}});
  for (const std::string_view chunk : {"db", "ca", "e"}) {
    for (const char& letter : chunk)
      writer.AddMessage({channel, 0, static_cast<uint8_t>(letter), 0, {&letter, 1}});
    ASSERT_THAT(writer.EndChunk(), IsOk());
  }
  ASSERT_THAT(writer.Close(), IsOk());
  EXPECT_THAT(Messages(folder.Path("a.mcap")), ElementsAre("a", "b", "c", "d", "e"));
  const McapReader::Topic topic = McapReader::Open(folder.Path("a.mcap")).value().topics().at(0);
  EXPECT_EQ(topic.schema.data, "string data");
  EXPECT_EQ(topic.channel.metadata.at("k"), "v");
  EXPECT_EQ(topic.message_count, 5);
}

TEST_F(McapReading, ReadsAChunkLargerThanItsFirstBuffer) {
  const std::string large(5 << 20, 'x');
  const std::string path =
      FileOf(ChunkRecord(1, 1, "lz4", ChannelRecord(1, "/a") + MessageRecord(1, 1, large)));
  EXPECT_TRUE(Messages(path) == std::vector{large});
}

TEST_F(McapReading, SkipsAndReportsChunksThatCannotBeRead) {
  const std::string path =
      FileOf(ChannelRecord(1, "/a") + ChunkRecord(1, 1, "bz2", MessageRecord(1, 1, "a")) +
             ChunkRecord(2, 2, "lz4", MessageRecord(1, 2, "b"), uint64_t{1} << 60) +
             ChunkRecord(3, 3, "lz4", MessageRecord(1, 3, "c"), 200 << 20) +
             ChunkRecord(4, 4, "", MessageRecord(1, 4, "d").substr(0, 20)) +
             ChunkRecord(5, 5, "", MessageRecord(1, 5, "e")));
  EXPECT_THAT(Messages(path), ElementsAre("e"));
  EXPECT_THAT(damage, ElementsAre(HasSubstr("compression"), HasSubstr("limit"),
                                  HasSubstr("decompressed"), HasSubstr("broken record")));
}

TEST_F(McapReading, ACutUnchunkedFileKeepsItsWholeMessages) {
  const std::string bytes = EmptyMcap().substr(0, 25) + ChannelRecord(1, "/a") +
                            MessageRecord(1, 1, "a") + MessageRecord(1, 2, "b");
  EXPECT_THAT(Messages(folder.Write("a.mcap", bytes)), ElementsAre("a", "b"));
  EXPECT_THAT(damage, ElementsAre(HasSubstr("never closed")));
  EXPECT_THAT(Messages(folder.Write("a.mcap", bytes.substr(0, bytes.size() - 1))),
              ElementsAre("a"));
  EXPECT_THAT(damage, ElementsAre(HasSubstr("cut short")));
}

// The counts are those in the data folder's README.
TEST_F(McapReading, ReadsRealBagsWithAndWithoutTheirIndex) {
  AFIELD_NEEDS_REAL_DATA();
  for (const auto& [name, count] :
       {std::pair("rosbag2_talker", 20), std::pair("rosbags_all_types", 188)}) {
    const std::string path = RealData(Cat("mcap/", name, ".mcap"));
    const McapReader reader = McapReader::Open(path).value();
    EXPECT_EQ(reader.profile(), "ros2");
    uint64_t listed = 0;
    for (const McapReader::Topic& topic : reader.topics()) {
      EXPECT_EQ(topic.channel.message_encoding, "cdr");
      EXPECT_THAT(topic.schema.name, HasSubstr("/msg/"));
      listed += topic.message_count;
    }
    EXPECT_EQ(listed, count);
    const std::vector<std::string> messages = Messages(path);
    EXPECT_EQ(messages.size(), count);
    EXPECT_THAT(damage, IsEmpty());
    EXPECT_EQ(McapFile::From(InputFile::Open(path).value()).value().ending(),
              McapFile::Ending::kClosed);

    const std::string bytes = ContentsOf(path);
    EXPECT_EQ(Messages(folder.Write("cut.mcap", bytes.substr(0, bytes.size() - 50))), messages);
    EXPECT_THAT(damage, IsEmpty());
  }
  EXPECT_THAT(Messages(RealData("mcap/rosbag2_talker.mcap"), "/topic").at(0),
              HasSubstr("Hello, world! 0"));
}

}  // namespace
}  // namespace afield
