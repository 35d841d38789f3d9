#include "afield/text.h"
#include "io/base/shell_words.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using OldTraces = CliTest;

TEST_F(OldTraces, EveryFormatVersionReadsBackWholeAndRuns) {
  for (uint32_t version = 1; version <= kTraceFormatVersion; ++version) {
    const std::string stem = InSourceTree(Cat("traces/formats/version-", version));
    const std::string trace = ShellWord(stem + ".trace");
    const Value info = sh_(Cat("afield info --json ", trace)).Json();
    EXPECT_EQ(At(info, "ok"), Value(true));
    EXPECT_EQ(At(info, "format_version"), Value(version));
    EXPECT_THAT(sh_(Cat("afield replay --check invariants ", trace)), Passes());

    // Later exports may have more keys.
    const std::vector<Value> stored = Outcome{.out = ContentsOf(stem + ".jsonl")}.Lines();
    const std::vector<Value> read = sh_(Cat("afield export ", trace, " samples")).Lines();
    ASSERT_FALSE(stored.empty());
    ASSERT_EQ(read.size(), stored.size());
    for (size_t line = 0; line < stored.size(); ++line) {
      for (const Value::Member& member : *stored[line].object()) {
        EXPECT_EQ(ToJson(At(read[line], member.key)), ToJson(member.value)) << "line " << line + 1;
      }
    }
  }
}

}  // namespace
}  // namespace afield
