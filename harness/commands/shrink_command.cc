#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectations.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "harness/search/saved_failure.h"
#include "harness/search/second_opinion.h"
#include "harness/search/shrink.h"
#include "io/base/shell_words.h"
#include "io/trace/trace_output.h"

namespace afield {
namespace {

Value SizeOf(const Case& run) {
  return Value::Object{{"duration_s", run.rate.StartOf(run.ticks).seconds()},
                       {"ticks", run.ticks},
                       {"samples", run.data_samples()},
                       {"entities", run.items("entities")}};
}

std::string DescribeSize(const Case& run) {
  const int64_t entities = run.items("entities");
  return Cat(HumanDuration(run.rate.StartOf(run.ticks).seconds()), " with ",
             Counted(run.data_samples(), "sample"),
             entities > 0 ? Cat(" and ", entities, " of the level's entities") : "");
}

class ShrinkCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Writes("TRACE", output_, "The trace to write.");
    flags.Text("--expect", "FILE", expect_,
               "Expectations, instead of NAME.expect.json beside NAME.mcap.");
    flags.Choice("--check", {"invariants", "sync"}, check_,
                 "With sync, unlisted state is a failure too.");
    flags.Text("--against", "PROGRAM", options_.against,
               "Another build of the game. Keep what fails here and passes there.");
    flags.Number("--budget", "S", {0, 1e6}, options_.budget_s,
                 "Stop searching after this long. Over 50, it also searches harder.");
    flags.Number("--timeout", "S", {0.1, 1e6}, options_.limits.timeout_s,
                 "The trace hangs if one tick takes this much CPU time, or sleeps this long.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    const TraceHeader& header = trace.header();
    AFIELD_ASSIGN_OR_RETURN(const GameDefinition* game, call.games.GameFor(trace));
    AFIELD_ASSIGN_OR_RETURN(options_.standards.expectations, FindExpectations(path_, expect_));
    options_.standards.sync = check_ == "sync";
    if (options_.standards.expectations) expect_ = options_.standards.expectations->path;
    // The search is long, so a path that cannot be written is refused before it.
    AFIELD_RETURN_IF_ERROR(CreateTraceFile(output_, std::vector{path_, expect_}).status());
    Console& console = call.console;
    if (const std::vector<TraceLoss> losses = trace.Verify(); !losses.empty()) {
      console.Warning(Cat(path_, ": ", DescribeLosses(path_, losses)));
    }

    AFIELD_ASSIGN_OR_RETURN(Case original, Case::Of(*game, trace));
    if (original.ticks == 0)
      return BadInput(path_, ": has no tick, so there is nothing to shrink.");
    const std::string before = DescribeSize(original);
    Value result =
        Value::Object{{"ok", true}, {"path", output_.path}, {"before", SizeOf(original)}};
    const double effort = std::max(1.0, options_.budget_s / ShrinkOptions().budget_s);
    options_.runs_for_each_halving *= effort;
    options_.spare_work *= effort;
    options_.on_progress = [&](const Case& smaller) { console.Progress(DescribeSize(smaller)); };
    AFIELD_ASSIGN_OR_RETURN(const Shrunk shrunk, Shrink(*game, std::move(original), options_));
    if (!shrunk.failure && !options_.against.empty()) {
      return BadInput(path_, ": passes, and raises the same events here as in ", options_.against,
                      ", so there is no difference to shrink.");
    }
    if (!shrunk.failure) {
      return BadInput(path_,
                      ": passes, so there is no failure to shrink. It neither crashes nor "
                      "breaks an invariant",
                      expect_.empty() ? "" : Cat(" or ", expect_),
                      ". Say what should not happen in a file, and give it with --expect.");
    }
    AFIELD_RETURN_IF_ERROR(
        SaveExpectations(ExpectationsFor(*shrunk.failure, options_.standards), output_));
    AFIELD_RETURN_IF_ERROR(SaveFailure(shrunk.smallest.Maker(*game), *shrunk.failure, output_,
                                       {call.arguments, header.synthetic, {path_}},
                                       options_.limits));
    if (!options_.against.empty()) {
      AFIELD_RETURN_IF_ERROR(
          SecondOpinion({options_.against, *game}, options_.standards).Adopt(output_.path));
    }
    console.Say(
        Cat("Wrote ", output_.path, ": ", DescribeSize(shrunk.smallest), ", from ", before));
    result["after"] = SizeOf(shrunk.smallest);
    Tell(call, shrunk, std::move(result));
    return Verdict::kPassed;
  }

 private:
  void Tell(const Invocation& call, const Shrunk& shrunk, Value result) const {
    const Failure& failure = *shrunk.failure;
    const std::vector<std::string> repeat =
        call.games.NamingGame({call.program, "replay", output_.path});
    call.console.Say(Cat("  ", Hanging(failure.message), "\nTo repeat it: ", ShellCommand(repeat)));
    result["stopped"] = "minimal";
    if (shrunk.end == Shrunk::End::kStalled) {
      result["stopped"] = "stalled";
      call.console.Warning(
          Cat("the search stopped after ", Counted(shrunk.trials, "trial"),
              ", since too few cuts kept the failure. It seems to depend on most of what is left, "
              "as a count or a recorded aim does. Forbid an event that needs less to lead up to "
              "it, or raise --budget to search harder."));
    } else if (shrunk.end == Shrunk::End::kOutOfTime) {
      result["stopped"] = "budget";
      call.console.Warning(
          "the search ran out of time. Shrink the result again, or raise --budget.");
    }
    result["failure"] = ResultOf(failure);
    result["trials"] = shrunk.trials;
    result["ticks_played"] = shrunk.ticks_played;
    result["command"] = ShellCommand(repeat);
    call.console.Result(result);
  }

  std::string path_;
  Output output_;
  std::string expect_;
  std::string check_;
  ShrinkOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeShrinkCommand() { return std::make_unique<ShrinkCommand>(); }

}  // namespace afield
