
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/draft.h"
#include "harness/checks/expectations.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

class ExpectCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Writes("FILE", output_,
                 "The draft to write. Replay finds NAME.expect.json beside NAME.mcap.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    if (const std::vector<TraceLoss> losses = trace.Verify(); !losses.empty()) {
      call.console.Warning(Cat(path_, ": ", DescribeLosses(path_, losses)));
    }
    const Value list = DraftExpectations(trace);
    const std::string text = ExpectationsText({}, *list.array());
    AFIELD_RETURN_IF_ERROR(WriteWholeFile(output_, "a draft of expectations", text, {&path_, 1}));
    const auto count = std::ssize(*list.array());
    call.console.Say(Cat("Wrote ", output_.path, ": ", Counted(count, "expectation"),
                         ". Keep those that say what this trace is for."));
    call.console.Result(
        Value::Object{{"ok", true}, {"path", output_.path}, {"expectations", count}});
    return Verdict::kPassed;
  }

 private:
  std::string path_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeExpectCommand() { return std::make_unique<ExpectCommand>(); }

}  // namespace afield
