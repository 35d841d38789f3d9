#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "harness/report/report.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

class ReportCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags.Writes("FILE.html", output_, "The page to write.");
    flags.Switch("--recorded-only", recorded_only_,
                 "Do not simulate: draw the sensors' own positions, and no monsters.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    Console& console = call.console;
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(output_, "a report", {&path_, 1}));
    const TraceSurvey survey = trace.Survey();
    if (!survey.losses.empty()) {
      console.Warning(Cat(path_, ": ", DescribeLosses(path_, survey.losses)));
    }
    Value report = GatherReport(call.games, trace, survey, !recorded_only_);
    const std::string page = RenderReportPage(report);
    AFIELD_RETURN_IF_ERROR(file.Write(page));
    AFIELD_RETURN_IF_ERROR(file.Commit());

    console.Say(absl::StrFormat("%s: %s of %s, %.2f MB. Open it in a browser.", output_.path,
                                HumanDuration(trace.header().rate.StartOf(survey.ticks).seconds()),
                                path_, static_cast<double>(page.size()) / 1e6));
    for (const char* list : {"notes", "thinned"}) {
      for (const Value& line : *report[list].array()) console.Say(Cat("  ", *line.text()));
    }
    console.Result(Value::Object{{"ok", true},
                                 {"path", output_.path},
                                 {"size_bytes", page.size()},
                                 {"losses", survey.losses.size()},
                                 {"notes", report["notes"]},
                                 {"thinned", report["thinned"]}});
    return Verdict::kPassed;
  }

 private:
  std::string path_;
  Output output_;
  bool recorded_only_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> MakeReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace afield
