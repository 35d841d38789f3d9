#include "harness/report/event_robustness.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/findings.h"
#include "harness/run/trace_run.h"
#include "io/host/trace_source.h"
#include "sim/sensors/disturbed_source.h"

namespace afield {
namespace {

// Enough for a standard error of about 1% in the whole.
constexpr int64_t kUsualTrials = 2000;
constexpr int64_t kFewestUsualRuns = 1;
constexpr int64_t kMostUsualRuns = 200;
// A game in another program is played from the start for each trial.
constexpr int64_t kTrialsFromTheStart = 40;
// The GNSS filter follows a changed error only after many fixes.
constexpr double kSettleWithFixesS = 20;

// An event's subject and object.
using Parties = std::pair<std::string, std::string>;
// How many events there were in each tick.
using EventsByParties = std::map<Parties, std::map<Tick, int64_t>>;

// The like events of one tick, and the ticks in which another counts as one of them.
struct Occasion {
  Parties parties;
  Tick tick = 0;
  int64_t count = 0;
  Tick first = 0;
  Tick last = 0;
};

struct Retrial {
  int64_t happened = 0;
  bool touched = false;

  void Visit(StateVisitor& state) {
    state.Field("happened", happened);
    state.Field("touched", touched);
  }
};

// Today's game on the trace's samples, which can be disturbed at any moment.
struct DisturbableRun {
  Run run;
  DisturbedSource* source = nullptr;
};

absl::StatusOr<DisturbableRun> StartDisturbable(const GameCatalog& games,
                                                const TraceReader& trace) {
  AFIELD_ASSIGN_OR_RETURN(const GameDefinition* game, games.GameFor(trace));
  AFIELD_ASSIGN_OR_RETURN(RunSetup setup, ChangedSetup(*game, trace, {.current_content = true}));
  AFIELD_ASSIGN_OR_RETURN(Run run, Run::Create(*game, std::move(setup)));
  auto source = std::make_unique<DisturbedSource>(std::make_unique<TraceSource>(trace, 0),
                                                  run.setup().rig, run.simulation().vocabulary());
  DisturbableRun started{std::move(run), source.get()};
  started.run.Add(std::move(source));
  return started;
}

class EventCensus final : public Sink {
 public:
  explicit EventCensus(std::string name) : name_(std::move(name)) {}

  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> samples) override {
    for (const Sample& sample : samples) fixes |= std::holds_alternative<GnssFix>(sample.payload);
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& simulation) override {
    for (const Event& event : simulation.events()) Take(simulation.ticks() - 1, event);
    return absl::OkStatus();
  }
  void Take(Tick tick, const Event& event) {
    if (event.name == name_) ++events[{event.subject.name, event.object.name}][tick];
  }

  EventsByParties events;
  bool fixes = false;

 private:
  std::string name_;
};

// No two occasions of the same parties share a tick, so one event never stands in for two.
std::vector<Occasion> OccasionsOf(const EventsByParties& events, Tick within) {
  std::vector<Occasion> occasions;
  for (const auto& [parties, counts] : events) {
    for (const auto& [tick, count] : counts) {
      Occasion occasion{parties, tick, count, tick - within, tick + within};
      if (!occasions.empty() && occasions.back().parties == parties) {
        Occasion& before = occasions.back();
        const Tick middle = (before.tick + tick) / 2;
        before.last = std::min(before.last, middle);
        occasion.first = std::max(occasion.first, middle + 1);
      }
      occasions.push_back(std::move(occasion));
    }
  }
  std::stable_sort(occasions.begin(), occasions.end(),
                   [](const Occasion& a, const Occasion& b) { return a.first < b.first; });
  return occasions;
}

int64_t CountInWindow(const Occasion& occasion, const std::map<Tick, int64_t>& counts) {
  int64_t count = 0;
  for (auto at = counts.lower_bound(occasion.first);
       at != counts.end() && at->first <= occasion.last; ++at) {
    count += at->second;
  }
  return count;
}

int64_t CountOn(const Occasion& occasion, const EventsByParties& events) {
  const auto found = events.find(occasion.parties);
  if (found == events.end()) return 0;
  return std::min(CountInWindow(occasion, found->second), occasion.count);
}

// An entity that is spawned after the errors begin may get another number, as when two are spawned
// in the other order. So the event also counts if there are as many of its kind as there were.
// That needs the world that spawns them. With none, zone1 and zone2 are never the same.
class Likeness {
 public:
  Likeness(const Occasion& occasion, const World* world, const EventsByParties& undisturbed)
      : occasion_(occasion),
        subject_unborn_(world != nullptr && IsUnborn(occasion.parties.first, *world)),
        object_unborn_(world != nullptr && IsUnborn(occasion.parties.second, *world)),
        others_(CountLike(undisturbed) - occasion.count) {}

  int64_t Count(const EventsByParties& events) const {
    return std::clamp(CountLike(events) - others_, CountOn(occasion_, events), occasion_.count);
  }

 private:
  // A player's number is never another.
  static bool IsUnborn(const std::string& name, const World& world) {
    return !world.Find(name) && name.substr(0, name.find_first_of("0123456789")) != "player";
  }

  int64_t CountLike(const EventsByParties& events) const {
    const auto alike = [](std::string_view a, std::string_view b, bool unborn) {
      const auto stem = [](std::string_view name) {
        return name.substr(0, name.find_last_not_of("0123456789") + 1);
      };
      return a == b || (unborn && stem(a) == stem(b));
    };
    int64_t count = 0;
    for (const auto& [parties, counts] : events) {
      if (!alike(parties.first, occasion_.parties.first, subject_unborn_) ||
          !alike(parties.second, occasion_.parties.second, object_unborn_))
        continue;
      count += CountInWindow(occasion_, counts);
    }
    return count;
  }

  const Occasion& occasion_;
  bool subject_unborn_;
  bool object_unborn_;
  int64_t others_;
};

void AddEvents(const Occasion& occasion, int64_t count, TickRate rate, double agreement,
               const std::string& left_out, EventRobustness& result) {
  std::vector<JudgedEvent>& list = left_out.empty() ? result.judged : result.left_out;
  list.insert(list.end(), static_cast<size_t>(count),
              {rate.EndOf(occasion.tick), occasion.parties.first, occasion.parties.second,
               agreement, left_out});
}

// Plays on from shortly before the occasion, in a process that is a copy of this one for each run.
// A game in another program cannot be copied, so then each run plays up to there itself.
absl::Status JudgeOccasion(const Occasion& occasion, const EventsByParties& undisturbed,
                           const EventRobustnessOptions& options, DisturbableRun& going,
                           bool from_the_start, Random& seeds, EventRobustness& result) {
  Run& run = going.run;
  const Tick begin = occasion.first - TicksIn(Seconds(result.settle_s), run.rate());
  if (!from_the_start) AFIELD_RETURN_IF_ERROR(run.PlayTo(begin, {}));
  const Likeness likeness(occasion, from_the_start ? nullptr : &run.simulation().world(),
                          undisturbed);
  const uint64_t seed = seeds.Bits();
  int64_t happened = 0;
  bool touched = options.sensors == SensorProfile{};
  bool repeats = false;
  AFIELD_RETURN_IF_ERROR(RunJobs<Retrial>(
      static_cast<size_t>(result.runs) + 1, options.limits,
      [&](size_t index, Pulse& pulse) {
        run.PlayTo(begin, {&pulse}).IgnoreError();
        // The first is the control.
        if (index > 0) {
          going.source->Begin({.sensors = options.sensors,
                               .seed = seed + index,
                               .from = run.rate().StartOf(run.simulation().ticks()),
                               .fade = Seconds(begin > 0 ? result.settle_s : 0)});
        }
        EventCensus census(options.event);
        const auto settled = [&] {
          return run.simulation().ticks() > occasion.last ||
                 CountOn(occasion, census.events) == occasion.count;
        };
        run.Play({&pulse, &census}, settled).IgnoreError();
        // Only the job's copy is moved. A game in another program then ends before the job does.
        const std::optional<Run> ending =
            from_the_start ? std::optional(std::move(run)) : std::nullopt;
        return Retrial{likeness.Count(census.events), going.source->touched()};
      },
      [&](size_t index, Retrial retrial, const Death* death) {
        if (index == 0) {
          repeats = retrial.happened == occasion.count;
          return;
        }
        happened += retrial.happened;
        touched |= retrial.touched || death != nullptr;
        if (death != nullptr && result.deaths++ == 0) {
          result.first_death = from_the_start ? FailureOf(*death).message : death->cause;
        }
      }));
  std::string left_out;
  if (!touched) left_out = "no pose, fix or orientation came shortly before it, to put an error in";
  if (!repeats) {
    left_out = "it does not happen again even with no error, so the game reads more than samples";
  }
  AddEvents(occasion, occasion.count, run.rate(),
            static_cast<double>(happened) / static_cast<double>(occasion.count * result.runs),
            left_out, result);
  return absl::OkStatus();
}

void LeaveOutThoseGone(const TraceReader& trace, const std::string& name,
                       const EventsByParties& now, EventRobustness& result) {
  EventCensus recorded(name);
  TraceCursor cursor = trace.Read({.events = true});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& [tick, event] = std::get<RecordedEvent>(*record);
    recorded.Take(tick, event);
  }
  const TickRate rate = trace.header().rate;
  for (const Occasion& occasion :
       OccasionsOf(recorded.events, TicksIn(Seconds(result.within_s), rate))) {
    AddEvents(occasion, occasion.count - CountOn(occasion, now), rate, 0,
              "it was recorded, but today's game does not raise it even with no error", result);
  }
}

absl::Status CheckEventName(const std::string& name, const Vocabulary& vocabulary) {
  std::vector<std::string> names;
  for (const EventType& type : vocabulary.events) names.push_back(type.name);
  if (std::find(names.begin(), names.end(), name) != names.end()) return absl::OkStatus();
  return BadInput("--event: the game has no event \"", name, "\". ", SuggestName(name, names));
}

}  // namespace

absl::StatusOr<EventRobustness> JudgeEventRobustness(const GameCatalog& games,
                                                     const TraceReader& trace,
                                                     const EventRobustnessOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(DisturbableRun plain, StartDisturbable(games, trace));
  AFIELD_RETURN_IF_ERROR(CheckEventName(options.event, plain.run.simulation().vocabulary()));
  EventCensus census(options.event);
  AFIELD_RETURN_IF_ERROR(plain.run.Play({&census}));

  EventRobustness result;
  // The time that a slow walk takes to cross four sigmas.
  const double sigma_m = options.sensors.position_error_m.horizontal.sigma();
  result.within_s = options.within_s.value_or(std::clamp(std::ceil(4 * sigma_m), 1.0, 10.0));
  result.settle_s = options.settle_s.value_or(census.fixes ? kSettleWithFixesS : 1);
  const std::vector<Occasion> occasions =
      OccasionsOf(census.events, TicksIn(Seconds(result.within_s), plain.run.rate()));
  const int64_t trials = games.outside() ? kTrialsFromTheStart : kUsualTrials;
  result.runs = options.runs.value_or(std::clamp(
      trials / std::max<int64_t>(std::ssize(occasions), 1), kFewestUsualRuns, kMostUsualRuns));

  AFIELD_ASSIGN_OR_RETURN(DisturbableRun going, StartDisturbable(games, trace));
  Random seeds(options.seed, "runs");
  for (const Occasion& occasion : occasions) {
    AFIELD_RETURN_IF_ERROR(
        JudgeOccasion(occasion, census.events, options, going, games.outside(), seeds, result));
  }
  LeaveOutThoseGone(trace, options.event, census.events, result);
  for (std::vector<JudgedEvent>* list : {&result.judged, &result.left_out}) {
    std::stable_sort(list->begin(), list->end(),
                     [](const JudgedEvent& a, const JudgedEvent& b) { return a.time < b.time; });
  }
  if (result.judged.empty() && result.left_out.empty()) {
    return BadInput(trace.path(), ": ", options.event, " never happens, so there is nothing to ",
                    "judge again. `afield info` lists the events that do.");
  }
  if (result.judged.empty()) {
    const JudgedEvent& first = result.left_out.front();
    return BadInput(trace.path(), ": no ", options.event, " can be judged. The first, at ",
                    first.time.seconds(), " s, was left out because ", first.left_out, ".");
  }
  for (const JudgedEvent& event : result.judged) result.agreement += event.agreement;
  result.agreement /= static_cast<double>(result.judged.size());
  return result;
}

}  // namespace afield
