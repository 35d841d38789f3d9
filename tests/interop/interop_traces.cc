// What mcap_test.js needs of afield. Each prints its failure and exits with 1.
//
//   interop_traces write OUT        writes ExampleRun(40)
//   interop_traces recover IN OUT
//   interop_traces compare IN       checks that it is a good trace of ExampleRun(40)
#include <iostream>
#include <string>
#include <vector>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/recover.h"
#include "tests/io/trace/example_trace.h"

namespace afield {
namespace {

constexpr Tick kTicks = 40;

absl::Status Compare(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(const TraceReader reader, TraceReader::Open(path));
  const std::vector<TraceLoss> losses = reader.Verify();
  if (!losses.empty()) return BadInput(losses.front().ToString());
  const bool is_same = Bits(ReadRecords(reader, kAllRecords)) == Bits(ExampleRun(kTicks));
  return is_same ? absl::OkStatus() : BadInput("The records differ.");
}

absl::Status Run(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "write") return WriteTrace(words[1], ExampleRun(kTicks));
  if (words.size() == 3 && words[0] == "recover")
    return RecoverTrace(words[1], {words[2], true}).status();
  if (words.size() == 2 && words[0] == "compare") return Compare(words[1]);
  return BadInput("Usage: interop_traces write OUT | recover IN OUT | compare IN");
}

}  // namespace
}  // namespace afield

int main(int argc, char** argv) {
  const absl::Status status = afield::Run({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
