#include <algorithm>
#include <chrono>
#include <set>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/corpus.h"
#include "harness/checks/expectations.h"
#include "harness/commands/shard.h"
#include "harness/commands/trace_search.h"
#include "harness/console/subcommand.h"
#include "harness/run/within_memory.h"
#include "io/base/json.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

struct JudgedTrace {
  std::string path;
  ReplayReport report{};
  double elapsed_s = 0;
};

// Of a long list of differences, in a corpus whose totals follow.
std::string FirstLinesOf(const std::string& message) {
  constexpr int kLines = 5;
  size_t end = 0;
  for (int line = 0; line < kLines && end != std::string::npos; ++line)
    end = message.find('\n', end + 1);
  return end == std::string::npos ? message
                                  : message.substr(0, end) + "\nFor the rest, replay it alone.";
}

// In a corpus, a note that many traces share is told once.
void Tell(const JudgedTrace& trace, bool brief, std::set<std::string>& told_notes,
          Console& console) {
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
  console.Say(line);
  for (const Failure& failure : report.findings.failures) {
    const std::string text = Cat(trace.path, ": ", failure.message);
    if (failure.kind == Failure::Kind::kDamage) {
      console.Warning(text);
    } else {
      console.Say(Cat("  ", Hanging(brief && failure.kind == Failure::Kind::kEvents
                                        ? FirstLinesOf(failure.message)
                                        : failure.message)));
    }
  }
  for (const std::string& note : report.findings.notes) {
    if (report.updated) {
      console.Say(Cat("  ", Hanging(note)));
    } else if (told_notes.insert(note).second) {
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
    flags
        .Custom(
            "--set", "KEY=VALUE", "Change the tuning, such as player.reach_m=0.4. May be repeated.",
            [this](const std::string& text) -> absl::Status {
              AFIELD_ASSIGN_OR_RETURN(const std::vector<Setting> values, ParseSettings(text));
              if (values.size() > 1)
                return BadInput("it takes one value. To try several, use `sweep`.");
              if (std::ranges::count(options_.changes.settings, values[0].key, &Setting::key) > 0)
                return BadInput(values[0].key,
                                " is given twice. To try several values, use `sweep`.");
              options_.changes.settings.push_back(values[0]);
              return absl::OkStatus();
            })
        .repeated = true;
    flags.Text("--against", "PROGRAM", options_.against,
               "Compare with another build of the game, and not with the recording.");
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
    if (options_.update && !found.unread_expectations.empty()) {
      const auto& [path, why] = *found.unread_expectations.begin();
      return BadInput(path, ": ", why, " Nothing was updated.");
    }
    for (size_t i = 0; i < paths.size(); ++i) {
      if (shard_.Has(i)) traces_.push_back({paths[i]});
      inputs_.insert(inputs_.end(), {paths[i], ExpectationsPathOf(paths[i])});
    }
    std::optional<OutputFile> junit;
    if (!junit_.path.empty()) {
      AFIELD_ASSIGN_OR_RETURN(junit, OutputFile::Create(junit_, "a JUnit file", inputs_));
    }
    const Value label = shard_.Label(paths, DescribeOptions());
    AFIELD_RETURN_IF_ERROR(JudgeAll(call));
    AddWhatWasNotChecked(found, call.console);
    Value::Array results;
    std::vector<double> elapsed_s;
    for (const JudgedTrace& trace : traces_) {
      results.push_back(ResultOfTrace(trace.path, trace.report));
      elapsed_s.push_back(trace.elapsed_s);
    }
    Value corpus = ResultOfCorpus(std::move(results));
    for (const auto& [key, value] : *label.object()) corpus[key] = value;
    return TellOfCorpus(corpus, elapsed_s, std::move(junit), call.console);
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
    const bool sets = !options_.changes.settings.empty();
    if (sets && options_.update) {
      return BadInput(
          "--set is for trying a value. To accept one, put it in the game's content, and then use "
          "--update.");
    }
    if (!options_.against.empty() &&
        (sets || options_.update || options_.from_s || !options_.ignored.empty() ||
         !(options_.check + level_ + rig_ + bot_).empty())) {
      return BadInput(
          "--against plays a trace from its start in both builds. It goes with --content, --expect "
          "and --to, and no other change.");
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

  // Those that decide a verdict, other than the paths of files.
  std::string DescribeOptions() const {
    std::string text = Cat(options_.check, content_, bot_, absl::StrJoin(options_.ignored, ","),
                           " ", options_.from_s.value_or(0), " ", options_.to_s.value_or(0));
    for (const auto& [key, value] : options_.changes.settings) text += Cat(key, "=", ToJson(value));
    return text;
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
    std::set<std::string> told_notes;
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
          for (; told < traces_.size() && finished[told]; ++told)
            Tell(traces_[told], traces_.size() > 1, told_notes, call.console);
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
