#pragma once

#include <functional>

#include "io/base/json.h"
#include "io/trace/trace_reader.h"
#include "io/trace/trace_writer.h"
#include "tests/support/matchers.h"
#include "tests/support/program.h"

namespace afield {

using ::testing::HasSubstr;
using ::testing::Not;

inline void PrintTo(const Outcome& outcome, std::ostream* out) {
  *out << "status " << outcome.status << "\n" << outcome.out.substr(0, 2000) << outcome.err;
}

// With this status, and this text in what it printed.
MATCHER_P2(Exits, status, text, "") {
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

inline auto Passes() { return Exits(0, ""); }

class CliTest : public testing::Test {
 protected:
  // Writes run.mcap, in which monsters attack and are shot.
  void Stroll(int seconds = 25) {
    ASSERT_THAT(sh_("afield simulate stroll -o run.mcap --duration " + std::to_string(seconds)),
                Passes());
  }

  // Copies a trace, with changes that its CRCs then vouch for.
  void Forge(const std::string& from, const std::string& to,
             const std::function<void(TraceHeader&)>& change_header,
             const std::function<void(TraceRecord&)>& change_record = nullptr) {
    const TraceReader trace = TraceReader::Open(sh_.folder.Path(from)).value();
    TraceHeader header = trace.header();
    if (change_header) change_header(header);
    TraceWriter writer =
        TraceWriter::Create(OutputFile::Create({sh_.folder.Path(to), true}).value(), header)
            .value();
    TraceCursor cursor = trace.Read({true, true, true, true});
    while (const TraceRecord* next = cursor.Next()) {
      TraceRecord record = *next;
      if (change_record) change_record(record);
      ASSERT_THAT(writer.Write(record), IsOk());
    }
    ASSERT_THAT(writer.Close(), IsOk());
  }

  // A key of the first trace in replay's result.
  Value Replayed(const std::string& arguments, const std::string& key) {
    return At(sh_("afield replay --json " + arguments).Json(), "traces/0/" + key);
  }

  Shell sh_;
};

}  // namespace afield
