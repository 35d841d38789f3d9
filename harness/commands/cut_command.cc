#include <limits>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/recording.h"
#include "harness/search/cut.h"

namespace afield {
namespace {

class CutCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Writes("TRACE", output_, "The trace to write.");
    flags.Number("--from", "S", kRunSeconds, options_.from_s, "The window's start.");
    flags.Number("--to", "S", kRunSeconds, options_.to_s, "The window's end. Default: the run's.");
    flags.Place("--move-to", options_.move_to,
                "Put the first fix here, and take out names, notes, dates and whatever else could "
                "place the walk.");
    flags.Switch("--fresh", options_.fresh, "Accept a window that does not play as it did.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared,
                            PrepareCut(call.games, trace, options_, call.console.warner()));
    // The command has paths in it, which may tell whose trace it was.
    Provenance provenance{.synthetic = trace.header().synthetic};
    if (!options_.move_to) {
      provenance.command = call.arguments;
      provenance.made_from = {path_};
      provenance.frames = {trace, trace.header().rate.TickAt(Time{} + Seconds(options_.from_s))};
    } else if (trace.FrameAtOrBefore(std::numeric_limits<Tick>::max())) {
      call.console.Warning(Cat(path_, ": its camera frames show where it was, and are left out."));
    }
    return RecordRun(call, prepared, output_, std::move(provenance));
  }

 private:
  std::string path_;
  Output output_;
  CutOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeCutCommand() { return std::make_unique<CutCommand>(); }

}  // namespace afield
