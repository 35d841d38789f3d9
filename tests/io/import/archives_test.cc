#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "afield/text.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/io/formats/decoding.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class Archives : public ::testing::Test {
 protected:
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
  Archives() { setenv("TMPDIR", temporary_.path().c_str(), 1); }
  ~Archives() override { unsetenv("TMPDIR"); }
  // NOLINTEND(concurrency-mt-unsafe)

  Imported ImportFile(const std::string& name, const std::string& bytes) {
    Imported result = ImportAll({{folder_.Write(name, bytes)}});
    EXPECT_TRUE(std::filesystem::is_empty(temporary_.path())) << "Nothing is left behind.";
    return result;
  }

  const ScratchFolder folder_;
  const ScratchFolder temporary_;
  const std::string walk_ = Rmc("120000", "010324") + Rmc("120001", "010324");
};

TEST_F(Archives, ARecordingIsTheSameHoweverItIsPacked) {
  const Imported plain = ImportFile("a.nmea", walk_);
  ASSERT_THAT(plain.samples, SizeIs(2));
  const ArchiveFiles shared = {{"walk/README.txt", "1,2\n"},
                               {"walk/notes.txt", "Rain.\n"},
                               {"walk/b.jpg", walk_},
                               {"walk/a.nmea", walk_},
                               {"__MACOSX/walk/._a.nmea", walk_}};
  const ArchiveFiles packed = {
      {"a.nmea.gz", Compressed(walk_, "gzip")},
      {"a.nmea.bz2", Compressed(walk_, "bzip2")},
      {"a.nmea.zst", Compressed(walk_, "zstd")},
      {"a.nmea.xz", Compressed(walk_, "xz")},
      {"misnamed", Compressed(Compressed(walk_, "gzip"), "zstd")},
      {"a.zip", Archived(shared, "zip")},
      {"a.tar", Archived(shared, "ustar")},
      {"a.tar.gz", Archived(shared, "ustar", "gzip")},
      {"a.tgz", Archived({{"./a.nmea", walk_}}, "ustar", "gzip")},
      {"b.zip", Archived({{"caf\xC3\xA9.nmea.gz", Compressed(walk_, "gzip")}}, "zip")}};
  for (const auto& [name, bytes] : packed) {
    const Imported import = ImportFile(name, bytes);
    EXPECT_THAT(import.status, IsOk());
    EXPECT_EQ(import.samples, plain.samples) << name;
    EXPECT_THAT(import.Streams(), ElementsAre(name + "=player1/head"));
    EXPECT_THAT(import.warnings, IsEmpty());
  }
}

TEST_F(Archives, AZippedFolderOfTablesIsThatFolder) {
  const ArchiveFiles tables = {
      {"Location.csv",
       "time,seconds_elapsed,altitude,longitude,latitude\n1709294400000000000,0,50,20,"
       "10\n1709294401000000000,1,50,20,10.00001\n"},
      {"Gyroscope.csv",
       "time,seconds_elapsed,z,y,x\n1709294400000000000,0,0.1,0,0\n1709294400010000000,0.01,0.1,0,"
       "0\n"}};
  std::filesystem::create_directory(folder_.Path("export"));
  ArchiveFiles within;
  for (const auto& [name, text] : tables) {
    folder_.Write("export/" + name, text);
    within.emplace_back("export/" + name, text);
  }
  const Imported plain = ImportAll({{folder_.Path("export")}});
  ASSERT_THAT(plain.All<GnssFix>(), SizeIs(2));
  ASSERT_THAT(plain.All<ImuSample>(), SizeIs(2));
  EXPECT_EQ(ImportFile("a.zip", Archived(tables, "zip")).samples, plain.samples);
  EXPECT_EQ(ImportFile("b.zip", Archived(within, "zip")).samples, plain.samples);
  EXPECT_EQ(ImportFile("c.zip", Archived({tables[0]}, "zip")).All<GnssFix>(), plain.All<GnssFix>());
}

TEST_F(Archives, MessagesNameThePlaceInTheArchive) {
  EXPECT_THAT(
      ImportFile("a.zip", Archived({{"in/a.nmea", walk_ + "$GPGGA,1*00\n"}}, "zip")).warnings,
      ElementsAre(HasSubstr(folder_.Path("a.zip/in/a.nmea:3: "))));
  EXPECT_THAT(ImportFile("a.gpx.gz", Compressed("<gpx>\n<trk></gpx>", "gzip")).status,
              FailsWith(folder_.Path("a.gpx.gz:2: the XML is broken")));
}

TEST_F(Archives, WhatIsAmbiguousOrDamagedIsRefused) {
  const std::string zip = Archived({{"a.nmea", walk_}, {"b.nmea", walk_}}, "zip");
  EXPECT_THAT(ImportFile("a.zip", zip).status,
              FailsWith(R"(2 recordings such as "a.nmea", "b.nmea")"));
  EXPECT_THAT(ImportFile("a.zip", zip.substr(0, zip.size() - 30)).status, FailsWith("cut short"));
  EXPECT_THAT(ImportFile("a.gz", Compressed(walk_, "gzip").substr(0, 40)).status,
              FailsWith("cut short"));
  EXPECT_THAT(ImportFile("a.zip", Archived({{"b.zip", zip}}, "zip")).status,
              FailsWith("another archive"));
}

TEST_F(Archives, NoNameLeadsOutOfTheFolder) {
  const std::string outside = folder_.Path("outside.nmea");
  for (const std::string& name : {"../../../../../../.." + outside, outside}) {
    ImportFile("a.zip", Archived({{name, walk_}}, "zip"));
    EXPECT_FALSE(std::filesystem::exists(outside)) << name;
  }
}

TEST_F(Archives, OneThatExpandsWithoutEndIsRefused) {
  std::string endless;
  const std::string piece = Compressed(std::string(size_t{4} << 20, '0'), "zstd");
  for (int i = 0; i < 5000; ++i) endless += piece;
  EXPECT_THAT(ImportFile("a.csv.zst", endless).status, FailsWith("limit of 100 times its size"));
  EXPECT_THAT(ImportFile("a.zip", Archived({{"a.csv.zst", endless}}, "zip")).status,
              FailsWith("limit of 100 times its size"));
}

TEST_F(Archives, AWellKnownFormatThatIsNotReadIsNamedWithItsRemedy) {
  const std::pair<std::string, std::string> files[] = {
      {"HIERARCHY\r\nROOT Hips\r\n{\r\n", "BVH skeleton. Convert it with bvhtoolbox's `bvh2csv"},
      {"#ROSBAG V2.0\n", "ROS 1 bag. Convert it to ROS 2 with `rosbags-convert --src FILE"},
      {"\xEF\xBB\xBF<?xml version='1.0'?><kml/>", "KML. Convert it with `gpsbabel -i kml"},
      {"     2.10           OBSERVATION DATA    G                   RINEX VERSION / TYPE\n",
       "rnx2rtkp"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n", "git lfs pull"},
      {Archived({{"[Content_Types].xml", "<a/>"}, {"xl/workbook.xml", "<a/>"}}, "zip"),
       "Excel workbook"},
      {Archived({{"doc.kml", "<kml/>"}}, "zip"), "a/doc.kml: it is KML"}};
  for (const auto& [bytes, words] : files)
    EXPECT_THAT(ImportFile("a", bytes).status, FailsWith(words));
}

}  // namespace
}  // namespace afield
