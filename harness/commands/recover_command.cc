#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/subcommand.h"
#include "io/trace/recover.h"

namespace afield {
namespace {

class RecoverCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Writes("TRACE", output_, "The trace to write. The damaged one is left as it is.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const RecoveryReport report, RecoverTrace(path_, output_));
    Value::Array losses;
    for (const TraceLoss& loss : report.losses) {
      call.console.Warning(Cat(path_, ": ", loss.ToString(), "."));
      losses.emplace_back(Value::Object{{"kind", loss.KindName()}, {"message", loss.ToString()}});
    }
    if (report.losses.empty()) call.console.Say(Cat(path_, " is whole, and nothing was lost."));
    call.console.Say(Cat("Wrote ", output_.path, ": ", Counted(report.ticks, "tick"), ", of which ",
                         report.hashed_ticks, " can be verified; ",
                         Counted(report.samples, "sample"), ", ", Counted(report.events, "event")));
    call.console.Result(Value::Object{{"ok", true},
                                      {"path", output_.path},
                                      {"ticks", report.ticks},
                                      {"hashed_ticks", report.hashed_ticks},
                                      {"samples", report.samples},
                                      {"events", report.events},
                                      {"losses", std::move(losses)}});
    return Verdict::kPassed;
  }

 private:
  std::string path_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeRecoverCommand() { return std::make_unique<RecoverCommand>(); }

}  // namespace afield
