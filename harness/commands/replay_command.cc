#include <algorithm>
#include <chrono>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectations.h"
#include "harness/commands/junit.h"
#include "harness/commands/shard.h"
#include "harness/commands/trace_search.h"
#include "harness/console/subcommand.h"
#include "harness/run/within_memory.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

Value ResultOfTrace(const JudgedTrace& trace) {
  const ReplayReport& report = trace.report;
  Value::Array failures;
  for (const Failure& failure : report.findings.failures) failures.push_back(ResultOf(failure));
  const std::optional<Tick>& divergent = report.first_divergent_tick;
  return Value::Object{
      {"path", trace.path},
      {"ok", report.ok()},
      {"check", report.check.empty() ? Value() : Value(report.check)},
      {"ticks", report.ticks},
      {"samples", report.samples},
      {"events", report.events},
      {"duration_s", report.duration.seconds()},
      {"final_hash", report.final_hash ? Value(DescribeHash(*report.final_hash)) : Value()},
      {"first_divergent_tick", divergent ? Value(*divergent) : Value()},
      {"verified_ticks", report.verified_ticks},
      {"expectations", report.expectations},
      {"updated", report.updated},
      {"failures", std::move(failures)},
      {"notes", Value::Array(report.findings.notes.begin(), report.findings.notes.end())},
      {"error", report.refusal.empty() ? Value() : Value(report.refusal)}};
}

void Tell(const JudgedTrace& trace, Console& console) {
  const ReplayReport& report = trace.report;
  if (!report.refusal.empty()) return console.Error(report.refusal);
  std::string line = Cat(report.updated ? "updated"
                         : report.ok()  ? "ok"
                                        : "FAILED",
                         " ", trace.path);
  if (report.final_hash) {
    line += Cat(": ", report.check, ", ", HumanDuration(report.duration.seconds()), ", ",
                Counted(report.ticks, "tick"), ", ", Counted(report.events, "event"),
                report.expectations > 0 ? ", " + Counted(report.expectations, "expectation") : "",
                ", final hash ", DescribeHash(*report.final_hash));
  }
  if (report.verified_ticks < report.ticks && report.check != "invariants" && !report.updated &&
      !report.first_divergent_tick) {
    line += Cat("; only ", report.verified_ticks, " ticks had recorded results to compare with");
  }
  console.Say(line);
  for (const Failure& failure : report.findings.failures) {
    const std::string text = Cat(trace.path, ": ", failure.message);
    if (failure.kind == Failure::Kind::kDamage) {
      console.Warning(text);
    } else {
      console.Say(Cat("  ", Hanging(failure.message)));
    }
  }
  for (const std::string& note : report.findings.notes) {
    if (report.updated) {
      console.Say(Cat("  ", Hanging(note)));
    } else {
      console.Warning(Cat(trace.path, ": ", note));
    }
  }
}

class ReplayCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Texts("TRACE", "FILE", places_, "Traces, or folders to search for them.").required = true;
    flags.Choice("--check", {"bits", "events", "invariants", "sync"}, options_.check,
                 "What to compare besides invariants and expectations. The default is bits, or "
                 "events if the revision, tuning, level or rig is not the recorded one.");
    flags.Text("--expect", "FILE", options_.expect,
               "Expectations, instead of NAME.expect.json beside NAME.mcap.");
    flags.Text("--level", "LEVEL", level_, "Play this level instead of the recorded one.");
    flags.Text("--rig", "RIG", rig_, "Use this rig instead of the recorded one.");
    flags.Choice("--content", {"recorded", "current"}, content_,
                 "The game's tuning: as it was, or as it is now (the default).");
    flags.Choice("--bot", {"gun"}, bot_, "A bot aims afresh, instead of the recorded guns.");
    flags.Number("--from", "S", kRunSeconds, options_.from_s,
                 "Start here, from a checkpoint if possible.");
    flags.Number("--to", "S", kRunSeconds, options_.to_s, "Stop here.");
    flags.Number(
        "--tolerance-s", "S", kRunSeconds, options_.tolerance_s,
        "How far an event may move. Default: 0.1 after a new revision, level or rig, and else 0.");
    flags.Number("--tolerance-fields", "X", {0, 1e6}, options_.field_tolerance,
                 "How far a real number in an event may change: by X, or by that share of itself.");
    flags.Texts("--ignore", "EVENT", options_.ignored,
                "Compare events, but not this one, or not the field EVENT.FIELD. May be repeated.");
    flags.Switch("--update", options_.update,
                 "Accept today's results, tuning, --level and --rig, and list what changed.");
    flags.Text("--junit", "FILE", junit_.path, "Write the results as JUnit XML too.");
    flags.Force(junit_.force);
    DeclareJobFlags(limits_, shard_, flags);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_RETURN_IF_ERROR(ResolveOptions(call.games));
    AFIELD_ASSIGN_OR_RETURN(
        FoundTraces found,
        FindTraces(places_, options_.update ? TraceUse::kRewrite : TraceUse::kRead));
    const std::vector<std::string>& paths = found.paths;
    if (!options_.expect.empty()) found.unread_expectations.clear();
    for (size_t i = 0; i < paths.size(); ++i) {
      if (shard_.Has(i)) traces_.push_back({paths[i]});
      inputs_.insert(inputs_.end(), {paths[i], ExpectationsPathOf(paths[i])});
    }
    std::optional<OutputFile> junit;
    if (!junit_.path.empty()) {
      AFIELD_ASSIGN_OR_RETURN(junit, OutputFile::Create(junit_, "a JUnit file", inputs_));
    }
    AFIELD_RETURN_IF_ERROR(JudgeAll(call));
    AddWhatWasNotChecked(found, call.console);
    const Verdict verdict = Summarise(call.console);
    if (junit) {
      AFIELD_RETURN_IF_ERROR(junit->Write(ToJunit(traces_)));
      AFIELD_RETURN_IF_ERROR(junit->Commit());
    }
    return verdict;
  }

 private:
  absl::Status ResolveOptions(const GameCatalog& games) {
    options_.changes.current_content = content_ != "recorded";
    if (content_ == "recorded" && !level_.empty()) {
      return BadInput("--level brings today's tuning with it. Leave out --content recorded.");
    }
    if (options_.update && (!bot_.empty() || options_.from_s || options_.to_s)) {
      return BadInput(
          "--update never changes a trace's samples, so it cannot be used with --bot, --from or "
          "--to. Leave those out.");
    }
    if (!options_.ignored.empty() && (options_.update || !bot_.empty() ||
                                      (!options_.check.empty() && options_.check != "events"))) {
      return BadInput(
          "--ignore is for comparing events, so it cannot be used with --update, --bot or another "
          "--check.");
    }
    if (options_.to_s && *options_.to_s <= options_.from_s.value_or(0)) {
      return BadInput("--to must be later than --from, and than 0.");
    }
    if (!bot_.empty() && (options_.check == "bits" || options_.check == "sync")) {
      return BadInput(
          "--bot gun changes the samples, so the hashes cannot agree. Leave out --check.");
    }
    if (IsTraceName(junit_.path)) {
      return BadInput("--junit ", junit_.path, ": a trace would be overwritten. Name an XML file.");
    }
    options_.changes.bot_guns = !bot_.empty();
    inputs_ = {options_.expect, level_, rig_};
    if (!level_.empty()) {
      AFIELD_ASSIGN_OR_RETURN(options_.changes.level, games.FindLevel(level_));
    }
    if (!rig_.empty()) {
      AFIELD_ASSIGN_OR_RETURN(options_.changes.rig, LoadRig(rig_));
    }
    return absl::OkStatus();
  }

  ReplayReport Judge(const GameCatalog& games, const std::string& path, Pulse& pulse) const {
    absl::StatusOr<ReplayReport> report =
        WithinMemory<ReplayReport>([&] { return ReplayTrace(games, path, options_, &pulse); });
    if (report.ok()) return *std::move(report);
    ReplayReport refused;
    refused.refusal = Cat(path, ": ", report.status().message());
    return refused;
  }

  absl::Status JudgeAll(const Invocation& call) {
    using Timed = std::pair<ReplayReport, double>;
    std::vector<bool> finished(traces_.size());
    size_t told = 0;
    const auto show_progress = [&] {
      call.console.Progress(Cat(std::count(finished.begin(), finished.end(), true), " of ",
                                traces_.size(), " traces replayed"));
    };
    show_progress();
    return RunJobs<Timed>(
        traces_.size(), limits_,
        [&](size_t index, Pulse& pulse) {
          const auto start = std::chrono::steady_clock::now();
          ReplayReport report = Judge(call.games, traces_[index].path, pulse);
          const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
          return Timed(std::move(report), elapsed.count());
        },
        [&](size_t index, Timed result, const Death* death) {
          if (death != nullptr) result.first.findings.failures.push_back(FailureOf(*death));
          std::tie(traces_[index].report, traces_[index].elapsed_s) = std::move(result);
          finished[index] = true;
          // In order, so that the output does not depend on which job was quicker.
          for (; told < traces_.size() && finished[told]; ++told) Tell(traces_[told], call.console);
          show_progress();
        });
  }

  // Each stands among the traces, so that a CI which reads only the JSON or the JUnit file fails
  // too.
  void AddWhatWasNotChecked(const FoundTraces& found, Console& console) {
    const auto add = [&](const std::string& place, const std::string& why, bool refused) {
      ReplayReport& report = traces_.emplace_back(JudgedTrace{place}).report;
      const std::string message = Cat(place, ": ", why);
      if (refused) {
        report.refusal = message;
      } else {
        report.findings.failures.push_back({Failure::Kind::kEmpty, "no traces", {}, message});
      }
      console.Error(message);
    };
    std::vector<std::string> names;
    for (const JudgedTrace& trace : traces_) {
      names.insert(names.end(), trace.report.event_names.begin(), trace.report.event_names.end());
    }
    if (traces_.empty() && !found.paths.empty()) {
      add(absl::StrJoin(places_, ", "),
          Cat("this shard has no traces. Use at most ", found.paths.size(), " shards."), false);
    }
    for (const auto& [folder, why] : found.empty_folders) add(folder, why, false);
    for (const auto& [path, why] : found.unread_expectations) add(path, why, true);
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    for (const std::string& name : options_.ignored) {
      if (names.empty() || std::binary_search(names.begin(), names.end(), name)) continue;
      add(Cat("--ignore ", name),
          Cat("no game or trace here has such an event or field. ", SuggestName(name, names)),
          true);
    }
  }

  Verdict Summarise(Console& console) const {
    Verdict verdict = Verdict::kPassed;
    Value::Array results;
    size_t passed = 0;
    for (const JudgedTrace& trace : traces_) {
      results.push_back(ResultOfTrace(trace));
      passed += trace.report.ok() ? 1U : 0U;
      if (!trace.report.ok()) {
        verdict =
            std::max(verdict, trace.report.refusal.empty() ? Verdict::kFailed : Verdict::kRefused);
      }
    }
    if (traces_.size() > 1) console.Say(Cat(passed, " of ", traces_.size(), " traces passed"));
    console.Result(
        Value::Object{{"ok", verdict == Verdict::kPassed}, {"traces", std::move(results)}});
    return verdict;
  }

  std::vector<std::string> places_;
  ReplayOptions options_;
  std::string level_;
  std::string rig_;
  std::string content_;
  std::string bot_;
  Output junit_;
  JobLimits limits_;
  Shard shard_;
  std::vector<std::string> inputs_;
  std::vector<JudgedTrace> traces_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeReplayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace afield
