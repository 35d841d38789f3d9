// The geofence hunt, by the commands of games/hunt/README.md.
#include <gmock/gmock.h>

#include "afield/text.h"
#include "tests/support/program.h"

namespace afield {
namespace {

class Hunt : public testing::Test {
 protected:
  void SetUp() override { shell_(Cat("cp -r '", InSourceTree("games/hunt"), "'/* .")); }

  Shell shell_;
  const std::string explore_ = "afield explore round.json --seeds 1..6 --expect fair.json";
};

TEST_F(Hunt, ItsTraceMeetsItsExpectations) {
  const Outcome replay = shell_("afield replay traces --check invariants --level hunt.json");
  EXPECT_EQ(replay.status, 0) << replay.out << replay.err;
}

TEST_F(Hunt, IsFairWhateverTheReceiverDoes) {
  const Outcome fair = shell_(explore_);
  EXPECT_EQ(fair.status, 0) << fair.out << fair.err;
}

TEST_F(Hunt, ItsPropertyCatchesACacheThatStays) {
  shell_(R"(sed -i 's/"destroy"/"stop_timer", "event": "won"/' hunt.json)");
  const Outcome unfair = shell_(explore_ + " --duration 240");
  EXPECT_EQ(unfair.status, 1) << unfair.out << unfair.err;
  EXPECT_THAT(unfair.out, testing::HasSubstr("found"));
}

}  // namespace
}  // namespace afield
