#include "harness/report/robustness.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/report/tracking_errors.h"
#include "harness/run/trace_run.h"

namespace afield {
namespace {

// Tries each shot in every imagined run, and keeps the score.
class ShotTrials {
 public:
  explicit ShotTrials(const RobustnessOptions& options) : scatter_(options.seed, "pellets") {
    Random seeds(options.seed, "runs");
    for (int64_t run = 0; run < options.runs; ++run) {
      errors_.emplace_back(options.sensors, seeds.Bits());
    }
    result_.agreements.resize(errors_.size());
  }

  // False if the shot landed, but cannot be judged in this world.
  bool Try(const World& world, const PlayerShot& shot) {
    std::optional<ShotJudge> judge = ShotJudge::For(world, shot);
    if (!judge) {
      // A miss whose target is gone, or that had none, stays a miss.
      if (!shot.landed) Count(shot, 0);
      return !shot.landed;
    }
    double landings = 0;
    for (size_t run = 0; run < errors_.size(); ++run) {
      if (!judge->Lands(errors_[run].For(shot), scatter_)) continue;
      ++landings;
      if (shot.landed) ++result_.agreements[run];
    }
    Count(shot, landings / static_cast<double>(errors_.size()));
    return true;
  }

  void GiveUp() { ++result_.unjudged; }

  Robustness Finish() && {
    for (double& agreement : result_.agreements) {
      agreement /= static_cast<double>(std::max<int64_t>(result_.all.landed, 1));
    }
    std::sort(result_.agreements.begin(), result_.agreements.end());
    return std::move(result_);
  }

 private:
  void Count(const PlayerShot& shot, double chance) {
    const auto add = [&](ShotOdds& odds) {
      ++odds.shots;
      odds.landed += shot.landed ? 1 : 0;
      (shot.landed ? odds.still_landing : odds.newly_landing) += chance;
    };
    add(result_.all);
    add(result_.by_weapon[shot.launch.weapon]);
    if (shot.target.name.empty()) return;
    add(PlayerNumberOf(shot.target) ? result_.at_players : result_.at_others);
    size_t band = kRangeBandsM.size() - 1;
    while (band > 0 && shot.distance_m.value_or(0) < kRangeBandsM[band]) --band;
    add(result_.by_range[band]);
  }

  std::vector<TrackingErrors> errors_;
  Random scatter_;
  Robustness result_;
};

// Judges each shot just after the tick in which it ends.
class AfterShots final : public Sink {
 public:
  explicit AfterShots(ShotTrials& trials) : trials_(trials) {}

  absl::Status OnTick(const Simulation& simulation) override {
    const World& world = simulation.world();
    for (const Event& event : simulation.events()) {
      std::optional<PlayerShot> shot = pairer_.Take(world.now(), event);
      if (!shot) continue;
      ++shots;
      landed += shot->landed ? 1 : 0;
      if (!shot->distance_m && shot->launch.placed() && world.Exists(shot->target.id)) {
        shot->distance_m = Distance(world.PoseOf(shot->target.id).position_m, shot->launch.from_m);
      }
      if (!trials_.Try(world, *shot)) put_off.push_back(*std::move(shot));
    }
    return absl::OkStatus();
  }

  int64_t shots = 0;
  int64_t landed = 0;
  // Those whose target that tick destroyed or moved.
  std::vector<PlayerShot> put_off;

 private:
  ShotTrials& trials_;
  ShotPairer pairer_;
};

// Plays the trace again, to judge shots just before the ticks in which they end.
absl::Status JudgeBeforeTheirTicks(const GameCatalog& games, const TraceReader& trace,
                                   const std::vector<PlayerShot>& shots, ShotTrials& trials) {
  if (shots.empty()) return absl::OkStatus();
  AFIELD_ASSIGN_OR_RETURN(TraceRun again, StartTraceRun(games, trace));
  Run& run = again.run;
  for (const PlayerShot& shot : shots) {
    AFIELD_RETURN_IF_ERROR(run.PlayTo(run.rate().TickAt(shot.ended) - 1, {}));
    if (!trials.Try(run.simulation().world(), shot)) trials.GiveUp();
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Robustness> JudgeRobustness(const GameCatalog& games, const TraceReader& trace,
                                           const RobustnessOptions& options, const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(TraceRun replayed, StartTraceRun(games, trace));
  if (!replayed.same_revision) {
    warn(Cat(trace.path(), ": was ", DescribeRevisions(trace, replayed.run),
             ", so these shots may differ from those that were recorded."));
  }
  ShotTrials trials(options);
  AfterShots after(trials);
  if (!replayed.empty) AFIELD_RETURN_IF_ERROR(replayed.run.Play({&after}));
  if (after.landed == 0) {
    return BadInput(trace.path(), ": ",
                    after.shots == 0 ? "no player fired a shot" : "no player's shot landed",
                    ", so there is nothing to judge again. Use a trace with hits in it, such as "
                    "one that was imported with --bot gun.");
  }
  AFIELD_RETURN_IF_ERROR(JudgeBeforeTheirTicks(games, trace, after.put_off, trials));
  Robustness result = std::move(trials).Finish();
  constexpr std::string_view kRemedy =
      " Check that `fired` has the fields that docs/robustness.md lists.";
  if (result.all.landed == 0) {
    return BadInput(trace.path(), ": none of the ", after.landed,
                    " shots that landed does so again from what its events say.", kRemedy);
  }
  if (result.unjudged > 0) {
    warn(Cat(trace.path(), ": ", result.unjudged, " of ", after.landed,
             " landed shots do not land again even with no error, and are left out."));
  }
  return result;
}

}  // namespace afield
