#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/replay.h"
#include "harness/checks/trace_diff.h"
#include "harness/console/subcommand.h"

namespace afield {
namespace {

class DiffCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("A", "FILE", a_, "One trace.").required = true;
    flags.Text("B", "FILE", b_, "The other.").required = true;
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader a, TraceReader::Open(a_));
    AFIELD_ASSIGN_OR_RETURN(const TraceReader b, TraceReader::Open(b_));
    bool whole = true;
    for (const TraceReader* trace : {&a, &b}) {
      const std::vector<TraceLoss> losses = trace->Verify();
      if (losses.empty()) continue;
      whole = false;
      call.console.Warning(Cat(trace->path(), ": ", DescribeLosses(trace->path(), losses)));
    }
    const TraceDiff diff = DiffTraces(call.games, a, b);
    for (const std::string& difference : diff.differences) call.console.Say(difference);
    if (diff.differences.empty()) {
      call.console.Say(whole ? "The two runs are the same, bit for bit."
                             : "What is left of the two runs is the same.");
    }
    const bool same = whole && diff.differences.empty();
    const std::optional<Tick>& tick = diff.first_divergent_tick;
    call.console.Result(Value::Object{
        {"ok", same},
        {"first_divergent_tick", tick ? Value(*tick) : Value()},
        {"differences", Value::Array(diff.differences.begin(), diff.differences.end())}});
    return same ? Verdict::kPassed : Verdict::kFailed;
  }

 private:
  std::string a_;
  std::string b_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace afield
