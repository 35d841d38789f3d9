#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "tests/fuzz/fuzz_target.h"
#include "tests/support/files.h"

namespace afield {
namespace {

class Fuzz : public testing::TestWithParam<FuzzTarget> {};

void RunAll(const FuzzTarget& target) {
  bool understood = false;
  for (const std::string& seed : target.seeds()) understood = target.run(seed) || understood;
  Require(understood, "a seed gets past the parser");
  const std::string findings = InSourceTree("tests/fuzz/findings/" + target.name);
  if (std::filesystem::exists(findings)) {
    for (const std::string& path : FilesIn(findings, "")) target.run(ContentsOf(path));
  }
  std::exit(0);
}

TEST_P(Fuzz, UnderstandsASeedAndSurvivesItsFindings) {
  EXPECT_EXIT(RunAll(GetParam()), testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(Target, Fuzz, testing::ValuesIn(FuzzTargets()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace afield
