#include "harness/search/cut.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/replay.h"
#include "harness/search/relocation.h"
#include "harness/search/window.h"

namespace afield {
namespace {

class CutSource final : public Source {
 public:
  CutSource(const TraceReader& trace, Time from, Time to, std::optional<Relocation> relocation)
      : cursor_(trace.Read({.samples = true, .on_loss = OnLoss::kSkip})),
        next_(cursor_.Next()),
        from_(from),
        to_(to),
        window_(from),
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

// Where the window was: its first fix or, if it has none to go by, the run's.
std::optional<Geodetic> PlaceOfWindow(const TraceReader& trace, Tick from) {
  const std::optional<GnssFix> first = FirstFix(trace, 0);
  if (!first) return std::nullopt;
  const GnssFix fix = FirstFix(trace, from).value_or(*first);
  return PlaceOf(IsStrayZero(fix, PlaceOf(*first)) ? *first : fix);
}

// Poses so far from their origin may be map coordinates, such as UTM's.
bool HasFarPoses(const TraceReader& trace) {
  constexpr double kFarM = 1e5;
  TraceCursor cursor = trace.Read({.samples = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    const auto* pose = std::get_if<PoseSample>(&std::get<Sample>(*record).payload);
    if (pose != nullptr && Distance(pose->position_m, {}) > kFarM) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<PreparedRun> PrepareCut(const GameCatalog& games, const TraceReader& trace,
                                       const CutOptions& options, const Warn& warn) {
  const TraceHeader& header = trace.header();
  AFIELD_ASSIGN_OR_RETURN(const GameDefinition* game, games.Find(header.setup.game, trace.path()));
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

  RunSetup setup = header.setup;
  setup.level_origin = Cat(trace.path(), ": level");
  setup.rig_origin = Cat(trace.path(), ": rig");
  if (const std::optional<GnssFix> fix = from > Time{} ? FirstFix(trace, 0) : std::nullopt) {
    PinLevel(*fix, setup.level);
  }
  std::optional<Relocation> relocation;
  if (options.move_to) {
    const std::optional<Geodetic> place = PlaceOfWindow(trace, header.rate.TickAt(from));
    if (!place) warn(Cat(trace.path(), ": has no fix, so there is little to move."));
    if (HasFarPoses(trace)) {
      warn(Cat(trace.path(),
               ": its poses are NOT moved, and some lie over 100 km from their origin. "
               "If they are map coordinates, such as UTM's, they still show where it was."));
    }
    relocation.emplace(place, *options.move_to, trace.Streams());
    relocation->Apply(setup);
  }
  AFIELD_ASSIGN_OR_RETURN(Run run, Run::Create(*game, std::move(setup)));
  if (run.simulation().revision() != header.revision) {
    warn(Cat(trace.path(), ": was ", DescribeRevisions(trace, run), "."));
  }
  if (relocation && !run.simulation().world().level().geometry.empty()) {
    warn(Cat(trace.path(),
             ": its level's geometry is kept, and the shapes of real buildings can "
             "still show where it was."));
  }
  run.Add(std::make_unique<CutSource>(trace, from, to, std::move(relocation)));
  run.SetLength(TicksIn(to - from, header.rate));
  return PreparedRun{std::move(run), game, {trace.path()}};
}

}  // namespace afield
