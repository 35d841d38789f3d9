#include <gmock/gmock.h>

#include "tests/support/program.h"

namespace afield {
namespace {

TEST(NoFrontend, CommandsThatDrawSayHowToGetOne) {
  const Shell sh;
  ASSERT_EQ(sh("afield simulate patrol --duration 1 -o a.mcap").status, 0);
  for (const char* command :
       {"afield view a.mcap", "afield render a.mcap -o a.png", "afield live"}) {
    const Outcome outcome = sh(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, testing::HasSubstr("-DAFIELD_FRONTEND=ON")) << command;
  }
}

}  // namespace
}  // namespace afield
