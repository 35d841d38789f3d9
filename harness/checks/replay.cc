#include "harness/checks/replay.h"

#include <algorithm>
#include <limits>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/game_world.h"
#include "harness/checks/differences.h"
#include "harness/checks/event_check.h"
#include "harness/checks/expectation_check.h"
#include "harness/checks/hash_check.h"
#include "harness/checks/live_checks.h"
#include "harness/checks/other_build.h"
#include "harness/run/run_counts.h"
#include "io/base/shell_words.h"
#include "io/host/outside_game.h"
#include "io/host/recorder.h"

namespace afield {
namespace {

constexpr double kDefaultToleranceS = 0.1;

class Replay {
 public:
  Replay(const GameCatalog& games, const TraceReader& trace, TraceRun& replayed,
         const ReplayOptions& options, Tick from, ReplayReport& report)
      : games_(games),
        trace_(trace),
        replayed_(replayed),
        options_(options),
        from_(from),
        report_(report),
        findings_(report.findings),
        recorded_(trace, from),
        losses_(trace.Verify()) {}

  absl::Status Judge(Sink* listener) {
    AFIELD_RETURN_IF_ERROR(ChooseCheck());
    if (!options_.ignored.empty()) ListEventNames();
    for (const std::string& key : replayed_.idle_rig_entries) {
      findings_.notes.push_back(DescribeIdleEntry(key));
    }
    if (replayed_.empty) {
      findings_.failures.push_back(
          {Failure::Kind::kEmpty, "no ticks", std::nullopt,
           from_ > 0 ? "there is no tick to replay: --from lies at or after its end."
                     : "there is no tick to replay."});
    } else {
      AFIELD_RETURN_IF_ERROR(AddChecks());
      AFIELD_RETURN_IF_ERROR(Play(listener));
      RequireComparison();
    }
    if (losses_.empty()) {
      for (const auto more : {replayed_.samples->losses(), recorded_.losses()}) {
        if (losses_.empty()) losses_.assign(more.begin(), more.end());
      }
    }
    if (!losses_.empty()) {
      findings_.failures.push_back({Failure::Kind::kDamage, std::string(losses_[0].KindName()),
                                    std::nullopt, DescribeLosses(trace_.path(), losses_)});
    }
    return options_.update ? Update(listener) : absl::OkStatus();
  }

 private:
  absl::Status ChooseCheck() {
    std::string& check = report_.check;
    if (!options_.against.empty()) {
      check = "against";
      return absl::OkStatus();
    }
    const std::string revisions = DescribeRevisions(trace_, replayed_.run);
    if ((check == "bits" || check == "sync") && !replayed_.same_revision && !options_.update) {
      return BadInput(trace_.path(), ": was ", revisions, ", so their hashes cannot be compared. ",
                      "Use --check events, or --update to accept this revision's results.");
    }
    if (check.empty() && options_.changes.bot_guns) check = "invariants";
    if (options_.update) {
      if (const std::string& game = replayed_.run.setup().game;
          game != trace_.header().setup.game) {
        return BadInput(trace_.path(), ": is a trace of \"", trace_.header().setup.game,
                        "\", and that level is for \"", game,
                        "\". To play its samples in another game, export and import them.");
      }
      if (check.empty()) check = "bits";
      return absl::OkStatus();
    }
    if (check.empty() && !options_.ignored.empty()) check = "events";
    if (check.empty() && replayed_.exact()) check = "bits";
    if (check.empty()) {
      check = "events";
      findings_.notes.push_back(Cat("comparing events instead of bits, because ",
                                    replayed_.same_revision
                                        ? Cat("this is not as it was recorded:", SetupChanges())
                                        : Cat("it was ", revisions, ".")));
    } else if (!replayed_.same_revision) {
      findings_.notes.push_back(Cat("it was ", revisions, "."));
    }
    return absl::OkStatus();
  }

  std::string SetupChanges() const {
    constexpr Sides kSides{"recorded", "now"};
    const RunSetup& recorded = trace_.header().setup;
    const RunSetup& now = replayed_.run.setup();
    return Cat(ValueDifferences("content", recorded.content, now.content, kSides),
               ValueDifferences("level", recorded.level, now.level, kSides),
               ValueDifferences("rig", recorded.rig, now.rig, kSides));
  }

  EventTolerance Tolerance() const {
    const Simulation& simulation = replayed_.run.simulation();
    // While the code is said to be the same, an event that moves was moved by the change on trial.
    const Revision& recorded = trace_.header().revision;
    const bool may_move = options_.changes.level || options_.changes.rig ||
                          recorded.engine != simulation.revision().engine ||
                          recorded.game != simulation.revision().game;
    return EventTolerance{Seconds(options_.tolerance_s.value_or(may_move ? kDefaultToleranceS : 0)),
                          options_.field_tolerance, options_.ignored};
  }

  // Lists what may be ignored: the game's events and fields, and any others that were recorded.
  void ListEventNames() {
    std::set<std::string> names;
    for (const EventType& type : replayed_.run.simulation().vocabulary().events) {
      names.insert(type.name);
      for (const std::string& field : type.fields) names.insert(Cat(type.name, ".", field));
    }
    TraceCursor cursor = trace_.Read({.events = true, .on_loss = OnLoss::kSkip});
    while (const TraceRecord* record = cursor.Next()) {
      const Event& event = std::get<RecordedEvent>(*record).event;
      names.insert(event.name);
      for (const EventField& field : event.fields) names.insert(Cat(event.name, ".", field.name));
    }
    report_.event_names.assign(names.begin(), names.end());
  }

  template <typename T, typename... Arguments>
  T* Add(Arguments&&... arguments) {
    auto check = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T* const added = check.get();
    checks_.push_back(std::move(check));
    return added;
  }

  absl::Status AddSyncCheck() {
    if (from_ > 0 && IsOutsideGame(*replayed_.game)) {
      return BadInput(trace_.path(), ": a game in another program is checked for sync by a second ",
                      "run from the start. Leave out --from.");
    }
    Add<SyncCheck>(*replayed_.game, replayed_.run.setup(), findings_);
    return absl::OkStatus();
  }

  absl::Status AddChecks() {
    const Run& run = replayed_.run;
    const TraceHeader& header = trace_.header();
    Add<InvariantCheck>(findings_);
    if (options_.update) {
      // With no tolerance, so that every event that moved is listed.
      events_ = Add<EventCheck>(recorded_, header.rate, from_, EventTolerance{}, changes_);
      if (run.rate() != header.rate) {
        return BadInput(trace_.path(),
                        ": the new level has another rate, so its ticks would not be ",
                        "the recorded ones. Give the level a rate_hz of ", header.rate.hz, ".");
      }
      AFIELD_ASSIGN_OR_RETURN(
          recorder_,
          Recorder::Create({trace_.path(), /*force=*/true}, {}, run,
                           {header.command, header.synthetic, header.made_from,
                            header.recovered_from, FrameOrigin{trace_}, header.made_from_digest}));
    } else if (report_.check == "against") {
      AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<AgainstCheck> check,
                              AgainstCheck::Create(OtherBuild(options_.against, *replayed_.game),
                                                   trace_.path(), !options_.changes.current_content,
                                                   AgainstCheck::Scope::kAll, findings_));
      against_ = check.get();
      checks_.push_back(std::move(check));
    } else if (report_.check == "events") {
      events_ = Add<EventCheck>(recorded_, header.rate, from_, Tolerance(), findings_);
    } else if (report_.check != "invariants") {
      hashes_ = Add<HashCheck>(recorded_, *replayed_.game, run.setup(), findings_);
    }
    if (report_.check == "sync") AFIELD_RETURN_IF_ERROR(AddSyncCheck());

    AFIELD_ASSIGN_OR_RETURN(const auto file, FindExpectations(trace_.path(), options_.expect));
    if (!file) return absl::OkStatus();
    AFIELD_ASSIGN_OR_RETURN(const Expectations expectations,
                            ReadExpectations(*file, run.simulation().vocabulary()));
    if (expectations.sync && report_.check != "sync") AFIELD_RETURN_IF_ERROR(AddSyncCheck());
    TimeWindow heard;
    if (from_ > 0) heard.from = Time{} + Seconds(*options_.from_s);
    if (options_.to_s && TicksIn(Seconds(*options_.to_s), header.rate) < trace_.Outline().ticks) {
      heard.to = Time{} + Seconds(*options_.to_s);
    }
    if (!losses_.empty() && losses_[0].span) {
      heard.to = std::min(heard.to.value_or(losses_[0].span->from), losses_[0].span->from);
    }
    Add<ExpectationCheck>(expectations, run.setup(), heard, findings_);
    report_.expectations = std::ssize(expectations.list);
    return absl::OkStatus();
  }

  absl::Status Play(Sink* listener) {
    Run& run = replayed_.run;
    const Time start = run.simulation().world().now();
    RunCounts totals;
    std::vector<Sink*> sinks = {&totals};
    for (const auto& check : checks_) sinks.push_back(check.get());
    if (recorder_ != nullptr) sinks.push_back(recorder_.get());
    if (listener != nullptr) sinks.push_back(listener);
    AFIELD_RETURN_IF_ERROR(options_.to_s
                               ? run.PlayTo(TicksIn(Seconds(*options_.to_s), run.rate()), sinks)
                               : run.Play(sinks));
    report_.ticks = totals.ticks;
    report_.samples = totals.samples;
    report_.events = totals.events;
    report_.duration = run.simulation().world().now() - start;
    report_.final_hash = run.simulation().hash();
    for (const auto& check : checks_) AFIELD_RETURN_IF_ERROR(check->Finish(run.simulation()));
    if (hashes_ != nullptr) {
      AFIELD_RETURN_IF_ERROR(hashes_->Confirm(run));
      report_.verified_ticks = hashes_->verified_ticks();
      report_.first_divergent_tick = hashes_->first_divergent_tick();
    } else if (events_ != nullptr && !options_.update) {
      report_.verified_ticks = events_->compared_ticks();
    } else if (against_ != nullptr) {
      report_.verified_ticks = against_->agreed_ticks();
      report_.first_divergent_tick = against_->parted_at();
    }
    CountEvents(totals, start + report_.duration);
    return absl::OkStatus();
  }

  void CountEvents(const RunCounts& totals, Time end) {
    const bool as_recorded = hashes_ != nullptr && report_.verified_ticks == report_.ticks;
    for (const auto& [name, count] : totals.events_by_name) {
      report_.event_counts[name] = {as_recorded ? count : 0, count};
    }
    const Simulation& simulation = replayed_.run.simulation();
    TraceCursor cursor = trace_.Read({.events = true, .from_tick = from_});
    for (const TraceRecord* record = nullptr;
         !as_recorded && (record = cursor.Next()) != nullptr;) {
      const auto& [tick, event] = std::get<RecordedEvent>(*record);
      if (trace_.header().rate.StartOf(tick) >= end) break;
      ++report_.event_counts[event.name].recorded;
    }
    const auto is_difference = [](const Failure& failure) {
      return failure.kind == Failure::Kind::kEvents || failure.kind == Failure::Kind::kDivergence;
    };
    report_.changed =
        !changes_.failures.empty() ||
        std::any_of(findings_.failures.begin(), findings_.failures.end(), is_difference) ||
        std::any_of(
            report_.event_counts.begin(), report_.event_counts.end(), [this](const auto& entry) {
              return report_.check == "invariants" && entry.second.recorded != entry.second.now;
            });

    Vocabulary engine;
    GameWorld::AddOwnNames(engine);
    for (const EventType& type :
         std::span(simulation.vocabulary().events).subspan(engine.events.size())) {
      if (!totals.events_by_name.contains(type.name)) report_.never_raised.push_back(type.name);
    }
  }

  void RequireComparison() {
    if (options_.update || report_.check == "invariants" || report_.first_divergent_tick) return;
    // The trace of a crash has its last tick's samples, and no results for them. At --to, the
    // last three ticks may have only their tags to vouch for them.
    const Tick left = report_.ticks - report_.verified_ticks;
    if (report_.verified_ticks > 0 &&
        (left <= (options_.to_s ? 3 : 1) || !losses_.empty() || !findings_.failures.empty())) {
      return;
    }
    findings_.failures.push_back(
        {Failure::Kind::kEmpty, "not compared", std::nullopt,
         Cat(report_.verified_ticks > 0 ? Cat("none of the last ", left) : "none of these",
             " ticks has recorded results to compare with. To judge them by invariants alone, add "
             "--check invariants. To give them results, run replay --update.")});
  }

  // Results that the next run would not give must not replace a trace's. This run comes after the
  // first, so the game need not bear two copies of itself.
  absl::Status CheckThatItRepeats(Sink* listener) {
    AFIELD_ASSIGN_OR_RETURN(TraceRun again, StartTraceRun(games_, trace_, options_.changes));
    std::vector<Sink*> sinks;
    if (listener != nullptr) sinks.push_back(listener);
    AFIELD_RETURN_IF_ERROR(again.run.Play(sinks));
    if (again.run.simulation().hash() != report_.final_hash) {
      findings_.failures.push_back(
          {Failure::Kind::kSync, "sync", std::nullopt,
           "the game answers differently in two runs of the same samples."});
    }
    return absl::OkStatus();
  }

  absl::Status Update(Sink* listener) {
    if (findings_.failures.empty() && games_.outside()) {
      AFIELD_RETURN_IF_ERROR(CheckThatItRepeats(listener));
    }
    if (!findings_.failures.empty()) {
      findings_.notes.emplace_back("it was left as it is, since it fails.");
      return absl::OkStatus();
    }
    // The hashes are chained, so the last vouches for all.
    RecordedOutputs end(trace_, report_.ticks - 1);
    if (replayed_.exact() && trace_.header().format_version == kTraceFormatVersion &&
        changes_.failures.empty() && end.MoveTo(report_.ticks - 1) &&
        end.hash() == report_.final_hash) {
      report_.verified_ticks = report_.ticks;
      return absl::OkStatus();
    }
    AFIELD_RETURN_IF_ERROR(recorder_->Close());
    report_.updated = true;
    if (!replayed_.same_revision) {
      findings_.notes.push_back(Cat("it was ", DescribeRevisions(trace_, replayed_.run), "."));
    }
    if (!replayed_.same_inputs)
      findings_.notes.push_back(Cat("it now holds these:", SetupChanges()));
    if (!changes_.failures.empty()) findings_.notes.push_back(changes_.failures[0].message);
    if (events_->uncompared_events() > 0) {
      findings_.notes.push_back(Cat(events_->uncompared_events(),
                                    " events were added, in ticks that had no recorded results."));
    } else if (changes_.failures.empty()) {
      findings_.notes.emplace_back(
          "no event was added, lost or moved, and no field of one changed.");
    }
    return absl::OkStatus();
  }

  const GameCatalog& games_;
  const TraceReader& trace_;
  TraceRun& replayed_;
  const ReplayOptions& options_;
  Tick from_;
  ReplayReport& report_;
  Findings& findings_;
  Findings changes_;  // What an update changes.
  RecordedOutputs recorded_;
  std::vector<TraceLoss> losses_;
  std::vector<std::unique_ptr<Check>> checks_;
  HashCheck* hashes_ = nullptr;
  const EventCheck* events_ = nullptr;
  const AgainstCheck* against_ = nullptr;
  std::unique_ptr<Recorder> recorder_;
};

// A game in another program that differs from its trace may have changed, or may differ from
// itself. Two more runs, side by side, tell which. They also find the tick, where an update has
// seen only that two runs end differently.
void AskWhetherItRepeats(const GameCatalog& games, const TraceReader& trace,
                         const ReplayOptions& options, const std::vector<Sink*>& listeners,
                         ReplayReport& report) {
  std::vector<Failure>& failures = report.findings.failures;
  const auto has = [&failures](Failure::Kind kind) {
    return std::any_of(failures.begin(), failures.end(),
                       [kind](const Failure& failure) { return failure.kind == kind; });
  };
  const auto lacks_tick = [](const Failure& failure) {
    return failure.kind == Failure::Kind::kSync && !failure.tick;
  };
  const bool differs = has(Failure::Kind::kDivergence) || has(Failure::Kind::kEvents);
  if (std::none_of(failures.begin(), failures.end(), lacks_tick) &&
      (has(Failure::Kind::kSync) || !differs))
    return;
  absl::StatusOr<TraceRun> again = StartTraceRun(games, trace, options.changes);
  if (!again.ok()) return;
  Run& run = again->run;
  Findings found;
  SyncCheck twice(*again->game, run.setup(), found);
  std::vector<Sink*> sinks = listeners;
  sinks.push_back(&twice);
  // Chance may spare the first tick that differed.
  const Tick last = report.first_divergent_tick
                        ? *report.first_divergent_tick + TicksIn(Seconds(10), run.rate())
                        : std::numeric_limits<Tick>::max();
  try {
    run.Play(sinks, [&] { return !found.failures.empty() || run.simulation().ticks() > last; })
        .IgnoreError();
  } catch (const GameDied&) {
    return;  // It may not bear a second copy of itself.
  }
  if (!found.failures.empty()) std::erase_if(failures, lacks_tick);
  failures.insert(failures.begin(), found.failures.begin(), found.failures.end());
}

absl::Status ReplayInto(const GameCatalog& games, const std::string& path,
                        const ReplayOptions& options, Sink* listener, ReplayReport& report) {
  AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path));
  const Tick from = trace.header().rate.TickAt(Time{} + Seconds(options.from_s.value_or(0)));
  std::vector<Sink*> on_the_way;
  if (listener != nullptr) on_the_way.push_back(listener);
  {
    AFIELD_ASSIGN_OR_RETURN(TraceRun run,
                            StartTraceRun(games, trace, options.changes, from, on_the_way));
    AFIELD_RETURN_IF_ERROR(Replay(games, trace, run, options, from, report).Judge(listener));
  }
  if (games.outside()) AskWhetherItRepeats(games, trace, options, on_the_way, report);
  return absl::OkStatus();
}

}  // namespace

void EventCount::Visit(StateVisitor& state) {
  state.Field("recorded", recorded);
  state.Field("now", now);
}

void ReplayReport::Visit(StateVisitor& state) {
  state.Field("check", check);
  state.Field("refusal", refusal);
  state.Field("findings", findings);
  state.Field("ticks", ticks);
  state.Field("verified_ticks", verified_ticks);
  state.Field("samples", samples);
  state.Field("events", events);
  state.Field("expectations", expectations);
  state.Field("duration", duration);
  state.Field("final_hash", final_hash);
  state.Field("first_divergent_tick", first_divergent_tick);
  state.Field("updated", updated);
  state.Field("event_counts", event_counts);
  state.Field("never_raised", never_raised);
  state.Field("changed", changed);
  state.Field("event_names", event_names);
}

ReplayReport ReplayTrace(const GameCatalog& games, const std::string& path,
                         const ReplayOptions& options, Sink* listener) {
  ReplayReport report{options.check};
  const absl::Status status = ReplayInto(games, path, options, listener, report);
  if (absl::IsAborted(status)) {
    report.findings.failures.push_back(
        {Failure::Kind::kCrash, "against", {}, std::string(status.message())});
  } else {
    report.refusal = std::string(status.message());
  }
  return report;
}

std::string DescribeLosses(const std::string& path, std::span<const TraceLoss> losses) {
  constexpr size_t kMostLossesShown = 10;
  std::string text = "the trace is damaged or incomplete:";
  for (const TraceLoss& loss : losses.first(std::min(losses.size(), kMostLossesShown))) {
    text += Cat("\n  ", loss.ToString());
  }
  if (losses.size() > kMostLossesShown) {
    text += Cat("\n  and ", losses.size() - kMostLossesShown, " more places");
  }
  const std::optional<TraceLoss::Span>& first = losses.front().span;
  if (first && first->from == Time{} && !first->to)
    return text + "\nNo tick of it is left to recover.";
  return Cat(text, "\nTo keep what can be trusted, run: afield recover ", ShellWord(path),
             " -o recovered.mcap");
}

}  // namespace afield
