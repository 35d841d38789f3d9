#include "tests/support/files.h"

#include <unistd.h>

#include "io/base/input_file.h"
#include "io/base/output_file.h"
#include "io/base/shell_words.h"
#include "io/base/text_encoding.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::string path = folder.Write("out", "old");
  {
    OutputFile abandoned = OutputFile::Create({path, true}).value();
    ASSERT_THAT(abandoned.Write("half"), IsOk());
  }
  EXPECT_EQ(ContentsOf(path), "old");
  ASSERT_THAT(WriteWholeFile({path, true}, {}, "new"), IsOk());
  EXPECT_EQ(ContentsOf(path), "new");
  EXPECT_THAT(FilesIn(folder.path(), ""), ElementsAre(path));
}

TEST(OutputFile, NeverOverwritesAnInputUnderAnyName) {
  const ScratchFolder folder;
  const std::vector<std::string> inputs = {folder.Write("walk.nmea", "precious")};
  ASSERT_EQ(symlink(inputs[0].c_str(), folder.Path("link").c_str()), 0);
  for (const std::string& path : {inputs[0], folder.Path("./walk.nmea"), folder.Path("link")}) {
    EXPECT_THAT(OutputFile::Create({path, true}, {}, inputs), FailsWith("is also an input"))
        << path;
  }
  EXPECT_THAT(OutputFile::CreateInPlace(inputs[0]), FailsWith("Choose a new name"));
  EXPECT_EQ(ContentsOf(inputs[0]), "precious");
}

TEST(OutputFile, SaysWhatToDoAboutAMissingFolderOrAFullDisk) {
  const ScratchFolder folder;
  EXPECT_THAT(OutputFile::Create({folder.Path("no/out"), true}),
              FailsWith("Make its folder first"));
  EXPECT_THAT(WriteWholeFile({"/dev/full"}, {}, "x"), FailsWith("Free some space"));
}

TEST(InputFile, RefusesFoldersMissingFilesAndHugeOnes) {
  const ScratchFolder folder;
  EXPECT_THAT(InputFile::Open(folder.path()), FailsWith("is a folder"));
  EXPECT_THAT(InputFile::Open(folder.Path("x")), FailsWith("no such file"));
  EXPECT_THAT(ReadWholeFile(folder.Write("x", "12345"), 4), FailsWith("limit"));
}

TEST(TextEncoding, ReadsUtf16OfEitherOrderByItsMark) {
  EXPECT_EQ(ToUtf8("\xff\xfe{\0\xe9\0\x3d\xd8\x00\xde"sv), "{\u00e9\U0001f600");
  EXPECT_EQ(ToUtf8("\xfe\xff\0{\0}\x20\xac"sv), "{}\u20ac");
  std::string damaged("\xff\xfe\x00\xdc"sv);  // Half of a pair, which costs only itself.
  for (int i = 0; i < 50'000; ++i) damaged += "a\0"sv;
  EXPECT_EQ(ToUtf8(damaged).size(), 50'000U);
  EXPECT_EQ(ToUtf8("\xef\xbb\xbf{}"), "{}");
}

TEST(TextEncoding, PrintableTextCannotCommandATerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\r\xff\xc2\x9b \u00e9\n"), "a\\x1b[2J\\x0d\\xff\\xc2\\x9b \u00e9\n");
}

TEST(ShellWord, TheShellReadsBackExactlyTheText) {
  const ScratchFolder folder;
  for (const std::string text : {"plain.mcap", "", "it's $(echo no) `echo no` * \"x\"\n~; #"}) {
    const std::string command =
        "printf %s " + ShellWord(text) + " >" + ShellWord(folder.Path("out"));
    ASSERT_EQ(std::system(command.c_str()), 0);
    EXPECT_EQ(ContentsOf(folder.Path("out")), text);
  }
}

}  // namespace
}  // namespace afield
