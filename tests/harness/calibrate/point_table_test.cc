#include "harness/calibrate/point_table.h"

#include "tests/support/matchers.h"

namespace afield {
namespace {

TEST(PointTable, ReadsWhatPeopleTypeAndSpreadsheetsSave) {
  for (const char* text : {
           "tracker_x,tracker_y,tracker_z,x_m,y_m,z_m\n10,20,30,1.5,-2,0.25\n4,5,6,7,8,9\n",
           "Survey of the "
           "lab\n,tracker,,,room\ntracker_x,tracker_y,tracker_z,x,y,z\nin,in,in,m,m,m\n"
           "10,20,30,1.5,-2,0.25\n4,5,6,7,8,9\n",
           "10 20 30   1.5 -2 0.25\n4 5 6\t7 8 9",
           "\xEF\xBB\xBFsep=;\r\nTracker X;Tracker Y;Tracker Z;X (m);Y (m);Z (m)\r\n"
           "10;20;30;1,5;-2;0,25\r\n;;;;;\r\n4;5;6;7;8;9\r\n",
           "# The lab\nname,world_z,world_y,world_x,tracker_x,tracker_y,tracker_z,note\r"
           "\"door, left\",0.25,-2,1.5,10,20,30,\r\rdesk,9,8,7,4,5,6,by eye\r",
       }) {
    SCOPED_TRACE(text);
    const absl::StatusOr<PointTable> table = ParsePointTable(text, "p.csv");
    ASSERT_THAT(table.status(), IsOk());
    ASSERT_EQ(table->points.size(), 2);
    EXPECT_EQ(table->points[0].tracker, (Vec3{10, 20, 30}));
    EXPECT_EQ(table->points[0].room_m, (Vec3{1.5, -2, 0.25}));
    EXPECT_EQ(table->points[1].room_m, (Vec3{7, 8, 9}));
  }
}

TEST(PointTable, RefusesWhatItWouldHaveToGuess) {
  std::string endless;
  for (size_t i = 0; i < kMaxTablePoints + 2; ++i) endless += "1,2,3\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "p.csv: there is no point"},
           {"x,y,z\n", "p.csv: there is no point"},
           {"1,2,3,4\n", "p.csv:1: with no header a row has 3 or 6 numbers, and this has 4"},
           {"x,y,z,x,y,z\n1,2,3,4,5,6\n", "p.csv:1: two columns are x_m"},
           {"x,y,z\nmm,mm,mm\n1,2,3\n", "p.csv:2: x_m is \"mm\""},
           {"x_mm,y_mm,z_mm\n1,2,3\n", "no column is x_m"},
           {"tracker_x,x,y,z\n1,2,3,4\n", "no column is tracker_y"},
           {"x,y,z\n1,2,3\n\n1,2\n", "p.csv:4: z_m is \"\""},
           {"x,y,z\n1,nan,3\n", "p.csv:2: y_m is \"nan\""},
           {"x,y,z\n1,2,3\n1,5,2,3\n", "p.csv:3: this row has 4 cells"},
           {endless, "over 10000 points"},
       }) {
    EXPECT_THAT(std::string(ParsePointTable(text, "p.csv").status().message()),
                testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace afield
