#include "harness/search/cut.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/acquisition.h"
#include "core/world/game_world.h"
#include "harness/checks/event_comparison.h"
#include "harness/checks/replay.h"
#include "harness/search/relocation.h"
#include "harness/search/window.h"

namespace afield {
namespace {

// A tracker that starts afresh takes a moment to agree with the old one to the last digit.
constexpr Duration kCutToleranceTime = Milliseconds(100);
constexpr double kCutToleranceFields = 0.01;
// Any run begins by raising such events as player_joined, once its sensors have reported.
constexpr Duration kOpening = Seconds(2);
// Earlier starts are tried one by one until they have played this many times the ticks of the whole
// run, and this many more.
constexpr Tick kRunsForStarts = 8;
constexpr Tick kSpareTicksForStarts = 500'000;

class CutSource final : public Source {
 public:
  // `window` has been given all the samples before the tick that holds `from`.
  CutSource(const TraceReader& trace, Window window, Time from, Time to,
            std::optional<Relocation> relocation)
      : cursor_(trace.Read({.samples = true,
                            .from_tick = trace.header().rate.TickAt(from),
                            .on_loss = OnLoss::kSkip})),
        next_(cursor_.Next()),
        from_(from),
        to_(to),
        window_(std::move(window)),
        relocation_(std::move(relocation)) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    const size_t first = samples.size();
    const Time limit = std::min(from_ + (until - Time{}), to_);
    for (; next_ != nullptr && std::get<Sample>(*next_).arrival < limit; next_ = cursor_.Next()) {
      window_.Take(std::get<Sample>(*next_), samples);
    }
    window_.Flush(samples);
    for (size_t i = first; relocation_ && i < samples.size(); ++i) relocation_->Apply(samples[i]);
    return absl::OkStatus();
  }
  bool has_more() const override { return next_ != nullptr; }

 private:
  TraceCursor cursor_;
  const TraceRecord* next_;
  Time from_;
  Time to_;
  Window window_;
  std::optional<Relocation> relocation_;
};

Geodetic PlaceOf(const GnssFix& fix) {
  return {fix.lat_deg, fix.lon_deg, fix.height_m.value_or(0)};
}

// Zeros count only if the run really is there.
std::optional<GnssFix> FirstFix(const TraceReader& trace, Tick from) {
  std::optional<GnssFix> zeros;
  TraceCursor cursor = trace.Read({.samples = true, .from_tick = from, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    const GnssFix* fix = SoundFixIn(std::get<Sample>(*record));
    if (fix == nullptr) continue;
    if (fix->lat_deg != 0 || fix->lon_deg != 0) {
      return zeros && !IsStrayZero(*zeros, PlaceOf(*fix)) ? *zeros : *fix;
    }
    if (!zeros) zeros = *fix;
  }
  return zeros;
}

// The one by which a level with no place on Earth was laid there.
std::optional<GnssFix> FirstGoodFix(const TraceReader& trace) {
  const std::optional<GnssFix> first = FirstFix(trace, 0);
  Acquisition acquisition;
  if (!first || acquisition.Admits(*first, {})) return first;
  acquisition = {};
  TraceCursor cursor = trace.Read({.samples = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    const GnssFix* fix = SoundFixIn(sample);
    if (fix != nullptr && acquisition.Admits(*fix, sample.arrival)) return *fix;
  }
  return first;
}

// Where the window was: its first fix or, if it has none to go by, the run's.
std::optional<Geodetic> PlaceOfWindow(const TraceReader& trace, Tick from) {
  const std::optional<GnssFix> first = FirstFix(trace, 0);
  if (!first) return std::nullopt;
  const GnssFix fix = FirstFix(trace, from).value_or(*first);
  return PlaceOf(IsStrayZero(fix, PlaceOf(*first)) ? *first : fix);
}

// The start that was asked for, and then earlier ones: each second for two minutes, and after that
// ever fewer, so that a long trace is searched quickly.
std::vector<double> StartsToTry(double from_s) {
  std::vector<double> starts_s = {from_s};
  for (int64_t back_s = 1; starts_s.back() > 0; back_s += back_s < 120 ? 1 : back_s / 10) {
    starts_s.push_back(std::max(0.0, std::ceil(from_s) - static_cast<double>(back_s)));
  }
  return starts_s;
}

// Keeps a run's events, by the end of their tick.
struct EventLog final : Sink {
  absl::Status OnTick(const Simulation& simulation) override {
    const std::span<const Event> raised = simulation.events();
    if (simulation.ticks() == 1) first_tick_end = simulation.world().now();
    if (!raised.empty()) events[simulation.world().now()].assign(raised.begin(), raised.end());
    return absl::OkStatus();
  }

  std::map<Time, std::vector<Event>> events;
  Time first_tick_end;
};

// Compares the run of a window with the same moments of the whole run.
class WindowComparison final : public Sink {
 public:
  WindowComparison(const EventLog& whole, Time from)
      : whole_(whole.events), from_(from), next_(whole_.upper_bound(from)) {
    Vocabulary engine;
    GameWorld::AddOwnNames(engine);
    for (const auto& [time, events] : whole_) {
      // Of the game's own events, only its answers to the start and to a new player.
      const bool greets = time == whole.first_tick_end ||
                          std::ranges::count(events, "player_joined", &Event::name) > 0;
      for (const Event& event : events) {
        if (greets || (time <= Time{} + kOpening &&
                       std::ranges::count(engine.events, event.name, &EventType::name) > 0)) {
          opening_.push_back(event);
        }
      }
    }
  }

  absl::Status OnTick(const Simulation& simulation) override {
    const Duration since = simulation.world().now() - Time{};
    std::vector<Event> then;
    for (; next_ != whole_.end() && next_->first <= from_ + since; ++next_) {
      then.insert(then.end(), next_->second.begin(), next_->second.end());
    }
    std::vector<Event> now;
    for (const Event& event : simulation.events()) {
      if (since > kOpening || !OnlyOpensTheRun(event, from_ + since)) now.push_back(event);
    }
    comparison.Take(from_ + since, then, now);
    return absl::OkStatus();
  }

  EventComparison comparison{{kCutToleranceTime, kCutToleranceFields}};

 private:
  // Whether the whole run also began with such an event, and had none at this time.
  bool OnlyOpensTheRun(const Event& event, Time time) {
    const auto alike = [&event](const Event& other) {
      return other.name == event.name && other.subject.name == event.subject.name &&
             other.object.name == event.object.name;
    };
    for (auto near = whole_.upper_bound(std::max(from_, time - kCutToleranceTime));
         near != whole_.end() && near->first <= time + kCutToleranceTime; ++near) {
      if (std::any_of(near->second.begin(), near->second.end(), alike)) return false;
    }
    const auto found = std::find_if(opening_.begin(), opening_.end(), alike);
    if (found == opening_.end()) return false;
    opening_.erase(found);
    return true;
  }

  const std::map<Time, std::vector<Event>>& whole_;
  Time from_;
  std::map<Time, std::vector<Event>>::const_iterator next_;
  std::vector<Event> opening_;
};

// Makes runs of windows that all end at one time.
class Cutter {
 public:
  Cutter(const GameDefinition& game, const TraceReader& trace, double from_s, Time to)
      : game_(game),
        trace_(trace),
        rate_(trace.header().rate),
        to_(to),
        starts_s_(StartsToTry(from_s)),
        first_fix_(FirstGoodFix(trace)) {
    Window past(Time{std::numeric_limits<int64_t>::max()});
    std::vector<Sample> none;
    TraceCursor cursor = trace.Read({.samples = true, .on_loss = OnLoss::kSkip});
    const TraceRecord* next = cursor.Next();
    for (const double start_s : std::vector(starts_s_.rbegin(), starts_s_.rend())) {
      const Time from = Time{} + Seconds(start_s);
      for (; next != nullptr && rate_.TickAt(std::get<Sample>(*next).arrival) < rate_.TickAt(from);
           next = cursor.Next()) {
        past.Take(std::get<Sample>(*next), none);
      }
      windows_.emplace(start_s, past.MovedTo(from));
    }
  }

  absl::StatusOr<Run> RunFrom(double start_s, std::optional<Relocation> relocation) const {
    const Time from = Time{} + Seconds(start_s);
    AFIELD_ASSIGN_OR_RETURN(RunSetup setup, ChangedSetup(game_, trace_, {}));
    if (first_fix_ && from > Time{}) PinLevel(*first_fix_, setup.level);
    if (relocation) relocation->Apply(setup);
    AFIELD_ASSIGN_OR_RETURN(Run run, Run::Create(game_, std::move(setup)));
    run.Add(std::make_unique<CutSource>(trace_, windows_.at(start_s), from, to_,
                                        std::move(relocation)));
    run.SetLength(TicksIn(to_ - from, rate_));
    return run;
  }

  absl::Status CheckPlaysAsItDid(const std::optional<Relocation>& relocation) {
    const double from_s = starts_s_.front();
    if (from_s == 0 && !relocation) return absl::OkStatus();
    AFIELD_ASSIGN_OR_RETURN(Run whole, RunFrom(0, std::nullopt));
    AFIELD_RETURN_IF_ERROR(whole.Play({&whole_}));
    AFIELD_ASSIGN_OR_RETURN(const std::string differences,
                            Differences(from_s, relocation, /*all=*/true));
    if (differences.empty()) return absl::OkStatus();

    AFIELD_ASSIGN_OR_RETURN(const std::string remedy, NameEarlierStart(relocation));
    return BadInput(trace_.path(), ": the game starts afresh in a cut, and from ", from_s,
                    " s it does not play as it did. ", remedy,
                    " To accept another game on the same samples, add --fresh.", differences);
  }

 private:
  // A difference that comes late costs nearly a whole run for each start. So once those tried in
  // turn have cost too much, the rest are bisected, which may pass over the latest that would do.
  absl::StatusOr<std::string> NameEarlierStart(const std::optional<Relocation>& relocation) {
    const Tick allowed = kSpareTicksForStarts + kRunsForStarts * rate_.TickAt(to_);
    size_t differs = 0;
    size_t plays = starts_s_.size();
    bool in_turn = true;
    while (differs + 1 < plays) {
      in_turn = ticks_played_ < allowed;
      const size_t next = in_turn ? differs + 1 : (differs + plays) / 2;
      AFIELD_ASSIGN_OR_RETURN(const std::string first,
                              Differences(starts_s_[next], relocation, /*all=*/false));
      (first.empty() ? plays : differs) = next;
    }
    if (plays == starts_s_.size()) {
      return "No earlier start that was tried does, once the walk is moved and hidden.";
    }
    return Cat(in_turn ? "The latest start" : "A start", " that does is --from ",
               SaturatingCast(starts_s_[plays]), ".");
  }

  // Empty if the window plays as it did. Without `all`, it stops at the first.
  absl::StatusOr<std::string> Differences(double start_s,
                                          const std::optional<Relocation>& relocation, bool all) {
    AFIELD_ASSIGN_OR_RETURN(Run run, RunFrom(start_s, relocation));
    WindowComparison window(whole_, Time{} + Seconds(start_s));
    AFIELD_RETURN_IF_ERROR(
        run.Play({&window}, [&] { return !all && window.comparison.differs(); }));
    ticks_played_ += run.simulation().ticks();
    window.comparison.Finish();
    return window.comparison.differs() ? window.comparison.Describe() : "";
  }

  const GameDefinition& game_;
  const TraceReader& trace_;
  TickRate rate_;
  Time to_;
  std::vector<double> starts_s_;
  std::optional<GnssFix> first_fix_;
  std::map<double, Window> windows_;  // By start.
  EventLog whole_;
  Tick ticks_played_ = 0;  // In windows.
};

}  // namespace

absl::StatusOr<PreparedRun> PrepareCut(const GameCatalog& games, const TraceReader& trace,
                                       const CutOptions& options, const Warn& warn) {
  const TraceHeader& header = trace.header();
  AFIELD_ASSIGN_OR_RETURN(const GameDefinition* game, games.GameFor(trace));
  const TraceSurvey survey = trace.Survey();
  if (!survey.losses.empty())
    warn(Cat(trace.path(), ": ", DescribeLosses(trace.path(), survey.losses)));
  const Time end = header.rate.StartOf(survey.ticks);
  const Time from = Time{} + Seconds(options.from_s);
  const Time to = options.to_s ? std::min(end, Time{} + Seconds(*options.to_s)) : end;
  if (to <= from) {
    return BadInput(trace.path(), ": nothing lies between --from and --to. The run lasts ",
                    end.seconds(), " s.");
  }

  std::optional<Relocation> relocation;
  if (options.move_to) {
    const std::optional<Geodetic> place = PlaceOfWindow(trace, header.rate.TickAt(from));
    if (!place) warn(Cat(trace.path(), ": has no fix, so there is little to move."));
    AFIELD_ASSIGN_OR_RETURN(relocation, Relocation::Plan(trace, place, *options.move_to));
    if (!relocation->left_out().empty()) {
      warn(Cat(trace.path(), ": these could show where it was, and are left out: ",
               absl::StrJoin(relocation->left_out(), ", "), "."));
    }
  }
  Cutter cutter(*game, trace, options.from_s, to);
  if (!options.fresh) AFIELD_RETURN_IF_ERROR(cutter.CheckPlaysAsItDid(relocation));
  AFIELD_ASSIGN_OR_RETURN(Run run, cutter.RunFrom(options.from_s, std::move(relocation)));
  if (run.simulation().revision() != header.revision) {
    warn(Cat(trace.path(), ": was ", DescribeRevisions(trace, run), "."));
  }
  return PreparedRun{std::move(run), game, {trace.path()}};
}

}  // namespace afield
