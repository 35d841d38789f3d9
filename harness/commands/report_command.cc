#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/corpus.h"
#include "harness/checks/expectations.h"
#include "harness/commands/trace_search.h"
#include "harness/console/subcommand.h"
#include "harness/report/report.h"
#include "harness/run/within_memory.h"
#include "io/base/json.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

constexpr std::string_view kReportKind = "a report";

// What a job hands back.
struct MadePage {
  std::string refusal;
  std::string html;
  std::string summary;  // JSON: the parts of the page's data that the command and a corpus tell.

  void Visit(StateVisitor& state) {
    state.Field("refusal", refusal);
    state.Field("html", html);
    state.Field("summary", summary);
  }
};

struct ReportedTrace {
  std::string path;
  Output page{};
  ReportOptions options{};
  std::string refusal{};  // Why it has no page.
  size_t size_bytes = 0;
  Value summary{};
};

absl::StatusOr<MadePage> MakePage(const GameCatalog& games, const ReportedTrace& reported,
                                  Pulse& pulse) {
  AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(reported.path));
  const TraceSurvey survey = trace.Survey();
  ReportOptions options = reported.options;
  options.listener = &pulse;
  Value report = GatherReport(games, trace, survey, options);
  Value summary;
  for (const char* key : {"facts", "verdict", "differences", "notes", "thinned", "watch_error"})
    summary[key] = report[key];
  summary["losses"] = survey.losses.size();
  if (!survey.losses.empty()) summary["damage"] = DescribeLosses(reported.path, survey.losses);
  return MadePage{{}, RenderReportPage(report), ToJson(summary)};
}

// A name for each trace's page that no other has, even on a disk that ignores case.
std::string PageNameOf(const std::string& trace, const std::string& folder,
                       std::set<std::string>& taken) {
  std::string stem =
      std::filesystem::path(trace).lexically_proximate(folder).replace_extension().string();
  std::replace(stem.begin(), stem.end(), '/', '-');
  constexpr size_t kLongestStem = 200;
  if (stem.size() > kLongestStem) stem = "trace";
  std::string name = stem;
  for (int n = 2; !taken.insert(absl::AsciiStrToLower(name)).second; ++n) name = Cat(stem, "-", n);
  return name + ".html";
}

class ReportCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("TRACE", "FILE", place_, "A trace, or a folder to search for them.").required = true;
    flags.Writes("FILE.html", output_,
                 "The page to write. For a folder, each trace's own page goes in FILE.traces/.");
    flags.Texts("--watch", "GLOB", options_.watched,
                "Fields of the state to plot, such as game.score. May be repeated.");
    flags.Text("--expect", "FILE", replay_.expect,
               "Expectations, instead of NAME.expect.json beside NAME.mcap.");
    flags.Choice("--content", {"recorded", "current"}, content_,
                 "The game's tuning: as it was, or as it is now (the default).");
    const auto set = [this](const std::string& text) -> absl::Status {
      AFIELD_ASSIGN_OR_RETURN(const std::vector<Setting> values, ParseSettings(text));
      if (values.size() > 1) return BadInput("it takes one value.");
      options_.changes.settings.push_back(values[0]);
      return absl::OkStatus();
    };
    flags
        .Custom("--set", "KEY=VALUE", "Show what a change of tuning would do. May be repeated.",
                set)
        .repeated = true;
    flags.Switch("--recorded-only", recorded_only_,
                 "Do not simulate: draw the sensors' own positions, with no scene or verdict.");
    flags.Integer("--jobs", {0, 256}, limits_.parallel,
                  "How many processes run at once. 0 runs in this one, for a debugger.");
    flags.Number("--timeout", "S", {0.1, 1e6}, limits_.timeout_s,
                 "A run has hung once one tick has taken this long.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    std::error_code error;
    const bool corpus = std::filesystem::is_directory(place_, error);
    if (recorded_only_ && (corpus || !options_.watched.empty() || !replay_.expect.empty() ||
                           !options_.changes.settings.empty())) {
      return BadInput(
          "--watch, --expect, --set and a folder's verdicts need a simulation. Leave out ",
          "--recorded-only.");
    }
    if (recorded_only_) options_.why_not_simulated = "--recorded-only was given";
    options_.changes.current_content = content_ != "recorded";
    replay_.changes = options_.changes;
    AFIELD_RETURN_IF_ERROR(corpus ? ReportCorpus(call) : ReportTrace(call));
    return Verdict::kPassed;
  }

 private:
  absl::Status ReportTrace(const Invocation& call) {
    AFIELD_RETURN_IF_ERROR(TraceReader::Open(place_).status());
    traces_.push_back({place_, output_, options_});
    AFIELD_RETURN_IF_ERROR(CheckOutputs());
    if (!recorded_only_) AFIELD_RETURN_IF_ERROR(Judge(call));
    AFIELD_RETURN_IF_ERROR(WritePages(call, /*alone=*/true));
    ReportedTrace& trace = traces_[0];
    if (!trace.refusal.empty()) return BadInput(trace.refusal);

    Console& console = call.console;
    Value& summary = trace.summary;
    if (const std::string* damage = summary["damage"].text())
      console.Warning(Cat(place_, ": ", *damage));
    console.Say(absl::StrFormat("%s: %s of %s, %.2f MB. Open it in a browser.", output_.path,
                                HumanDuration(*summary["facts"]["duration_s"].number()), place_,
                                static_cast<double>(trace.size_bytes) / 1e6));
    const std::optional<ReplayReport>& verdict = trace.options.verdict;
    if (verdict && !verdict->findings.failures.empty())
      console.Say("  The trace fails `replay`, and the page says how.");
    for (const char* list : {"notes", "thinned"}) {
      for (const Value& line : *summary[list].array()) console.Say(Cat("  ", *line.text()));
    }
    Value result =
        Value::Object{{"ok", true}, {"path", output_.path}, {"size_bytes", trace.size_bytes}};
    for (const char* key : {"losses", "verdict", "notes", "thinned"}) result[key] = summary[key];
    console.Result(result);
    return absl::OkStatus();
  }

  absl::Status ReportCorpus(const Invocation& call) {
    namespace fs = std::filesystem;
    AFIELD_ASSIGN_OR_RETURN(FoundTraces found, FindTraces({place_}, TraceUse::kRead));
    if (found.paths.empty() && !found.empty_folders.empty()) {
      const auto& [folder, why] = *found.empty_folders.begin();
      return BadInput(folder, ": ", why);
    }
    if (!replay_.expect.empty()) found.unread_expectations.clear();
    const fs::path folder = fs::path(output_.path).replace_extension(".traces");
    std::set<std::string> taken;
    for (const std::string& path : found.paths) {
      const Output page{folder / PageNameOf(path, place_, taken), output_.force};
      traces_.push_back({path, page, options_});
    }
    AFIELD_ASSIGN_OR_RETURN(OutputFile index, OutputFile::Create(output_, kReportKind, Inputs()));
    std::error_code error;
    fs::create_directory(folder, error);
    if (error) {
      return BadInput(folder.string(),
                      ": the folder for the traces' pages cannot be made: ", error.message(),
                      ". Choose another name with -o.");
    }
    AFIELD_RETURN_IF_ERROR(CheckOutputs());
    AFIELD_RETURN_IF_ERROR(Judge(call));
    AFIELD_RETURN_IF_ERROR(WritePages(call, /*alone=*/false));

    Value::Array results;
    for (ReportedTrace& trace : traces_) {
      Value& result = results.emplace_back(ResultOfTrace(trace.path, *trace.options.verdict));
      if (!trace.refusal.empty()) continue;
      result["page"] = (folder.filename() / fs::path(trace.page.path).filename()).string();
      for (const char* key : {"verdict", "differences"}) result[key] = trace.summary[key];
    }
    // As in `replay`, what would go unchecked fails the corpus.
    for (const auto* unchecked : {&found.empty_folders, &found.unread_expectations}) {
      for (const auto& [path, why] : *unchecked)
        results.push_back(ResultOfTrace(path, {.refusal = Cat(path, ": ", why)}));
    }
    Value corpus = ResultOfCorpus(std::move(results));
    corpus["folder"] = place_;
    AFIELD_RETURN_IF_ERROR(index.Write(RenderCorpusPage(corpus)));
    AFIELD_RETURN_IF_ERROR(index.Commit());
    call.console.Say(DescribeCorpus(corpus));
    call.console.Say(Cat(output_.path, ": open it in a browser. Keep it beside ", folder.string(),
                         "/, which holds each trace's page."));
    call.console.Result(Value::Object{{"ok", true}, {"path", output_.path}, {"corpus", corpus}});
    return absl::OkStatus();
  }

  std::vector<std::string> Inputs() const {
    std::vector<std::string> inputs{replay_.expect};
    for (const ReportedTrace& trace : traces_)
      inputs.insert(inputs.end(), {trace.path, ExpectationsPathOf(trace.path)});
    return inputs;
  }

  absl::StatusOr<OutputFile> CreatePage(const ReportedTrace& trace) const {
    const std::vector inputs{trace.path, ExpectationsPathOf(trace.path), replay_.expect};
    return OutputFile::Create(trace.page, kReportKind, inputs);
  }

  // Before any work, so that a refusal changes no page.
  absl::Status CheckOutputs() const {
    for (const ReportedTrace& trace : traces_) {
      // Opening a pipe twice would end it early.
      std::error_code error;
      if (!std::filesystem::is_other(trace.page.path, error))
        AFIELD_RETURN_IF_ERROR(CreatePage(trace).status());
    }
    return absl::OkStatus();
  }

  // In a run of its own, so that nothing that a page needs can change a verdict.
  absl::Status Judge(const Invocation& call) {
    return RunJobs<ReplayReport>(
        traces_.size(), limits_,
        [&](size_t index, Pulse& pulse) {
          const absl::StatusOr<ReplayReport> report = WithinMemory<ReplayReport>(
              [&] { return ReplayTrace(call.games, traces_[index].path, replay_, &pulse); });
          return report.value_or(ReplayReport{.refusal = std::string(report.status().message())});
        },
        [&](size_t index, ReplayReport report, const Death* death) {
          if (death != nullptr) report.findings.failures.push_back(FailureOf(*death));
          traces_[index].options.verdict = std::move(report);
          call.console.Progress(Cat("replayed ", traces_[index].path));
        });
  }

  absl::Status WritePages(const Invocation& call, bool alone) {
    std::vector<size_t> waiting(traces_.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    absl::Status written;
    while (!waiting.empty() && written.ok()) {
      const std::vector<size_t> round = std::exchange(waiting, {});
      const auto make = [&](size_t job, Pulse& pulse) {
        absl::StatusOr<MadePage> page = WithinMemory<MadePage>(
            [&] { return MakePage(call.games, traces_[round[job]], pulse); });
        return page.ok() ? *std::move(page)
                         : MadePage{std::string(page.status().message()), {}, {}};
      };
      const auto take = [&](size_t job, const MadePage& page, const Death* death) {
        ReportedTrace& trace = traces_[round[job]];
        if (death != nullptr && trace.options.why_not_simulated.empty()) {
          trace.options.why_not_simulated = Cat("the game could not be drawn: ", death->cause);
          waiting.push_back(round[job]);
          return;
        }
        trace.refusal = death != nullptr ? Cat(trace.path, ": ", death->cause) : page.refusal;
        if (trace.refusal.empty() && written.ok()) written = Write(page, alone, trace);
        call.console.Progress(Cat("drew ", trace.path));
      };
      AFIELD_RETURN_IF_ERROR(RunJobs<MadePage>(round.size(), limits_, make, take));
    }
    return written;
  }

  absl::Status Write(const MadePage& page, bool alone, ReportedTrace& trace) const {
    AFIELD_ASSIGN_OR_RETURN(trace.summary, ParseJson(page.summary, trace.path));
    // In a corpus, a pattern may be meant for another game's traces.
    const std::string* mistake = trace.summary["watch_error"].text();
    if (alone && mistake != nullptr) return BadInput(*mistake);
    trace.size_bytes = page.html.size();
    AFIELD_ASSIGN_OR_RETURN(OutputFile file, CreatePage(trace));
    AFIELD_RETURN_IF_ERROR(file.Write(page.html));
    return file.Commit();
  }

  std::string place_;
  Output output_;
  bool recorded_only_ = false;
  std::string content_;
  ReportOptions options_;
  ReplayOptions replay_;
  JobLimits limits_;
  std::vector<ReportedTrace> traces_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace afield
