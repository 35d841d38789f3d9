#include <filesystem>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/draft.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "io/base/input_file.h"
#include "io/base/json.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

class ExpectCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Output("FILE", output_,
                 "The draft to write. Replay finds NAME.expect.json beside NAME.mcap.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    if (const std::vector<TraceLoss> losses = trace.Verify(); !losses.empty()) {
      call.console.Warning(Cat(path_, ": ", DescribeLosses(path_, losses)));
    }
    const Value list = DraftExpectations(trace);
    // One to a line, since editing the draft is mostly deleting lines.
    std::string lines;
    for (const Value& entry : *list.array())
      lines += Cat(lines.empty() ? "" : ",", "\n  ", ToJson(entry));
    const std::string text = Cat("{\"expect\": [", lines, "\n]}\n");
    std::error_code error;
    if (std::filesystem::is_regular_file(output_, error) &&
        std::filesystem::file_size(output_, error) > 0 &&
        ReadWholeFile(output_, text.size()).value_or("") != text) {
      return BadInput(output_,
                      ": exists, and may hold edits that a draft would undo. Remove it "
                      "first, or choose another name.");
    }
    AFIELD_RETURN_IF_ERROR(WriteWholeFile(output_, text, {&path_, 1}));
    const auto count = std::ssize(*list.array());
    call.console.Say(Cat("Wrote ", output_, ": ", Counted(count, "expectation"),
                         ". Keep those that say what this trace is for."));
    call.console.Result(Value::Object{{"ok", true}, {"path", output_}, {"expectations", count}});
    return Verdict::kPassed;
  }

 private:
  std::string path_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeExpectCommand() { return std::make_unique<ExpectCommand>(); }

}  // namespace afield
