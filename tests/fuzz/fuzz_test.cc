#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "afield/random.h"
#include "core/base/number_text.h"
#include "tests/fuzz/fuzz_target.h"
#include "tests/support/files.h"

namespace afield {
namespace {

class Fuzz : public testing::TestWithParam<FuzzTarget> {};

// With $AFIELD_FUZZ_ROUNDS, so many seeded mutations of the seeds. It needs no libFuzzer, and has
// none of its guidance.
void RunMutations(const FuzzTarget& target) {
  const char* rounds = std::getenv("AFIELD_FUZZ_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
  if (rounds == nullptr) return;
  const FuzzInputs seeds = target.seeds();
  Random random(1, target.name);
  const auto below = [&random](size_t limit) { return static_cast<size_t>(random.Bits() % limit); };
  for (int left = ParseAs<int>(rounds).value_or(0); left > 0; --left) {
    std::string input = seeds[below(seeds.size())];
    for (size_t edits = 1 + below(6); edits > 0 && !input.empty(); --edits) {
      const size_t at = below(input.size());
      if (below(3) > 0) {
        input[at] = below(2) == 0 ? static_cast<char>(below(256)) : input[below(input.size())];
      } else {
        const std::string piece = input.substr(below(input.size()), below(40));
        input.replace(at, below(20), piece);
      }
    }
    target.run(input);
  }
}

void RunAll(const FuzzTarget& target) {
  bool understood = false;
  for (const std::string& seed : target.seeds()) understood = target.run(seed) || understood;
  Require(understood, "a seed gets past the parser");
  const std::string findings = InSourceTree("tests/fuzz/findings/" + target.name);
  if (std::filesystem::exists(findings)) {
    for (const std::string& path : FilesIn(findings, "")) target.run(ContentsOf(path));
  }
  RunMutations(target);
  std::exit(0);
}

TEST_P(Fuzz, UnderstandsASeedAndSurvivesItsFindings) {
  EXPECT_EXIT(RunAll(GetParam()), testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(Target, Fuzz, testing::ValuesIn(FuzzTargets()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace afield
