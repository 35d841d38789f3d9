#include "harness/search/shrink.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <tuple>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/search/reductions.h"
#include "harness/search/second_opinion.h"

namespace afield {
namespace {

// How many runs a reduction may spend in one turn on trials that gain little or nothing. They
// double each time that it has used them up.
constexpr double kFirstPatienceRuns = 5;
constexpr double kLeastRunWork = 20'000;  // A smaller case gets the patience of one this large.
constexpr double kLittleGain = 1.0 / 32;
// A case that has come down to this share is worth a fresh look.
constexpr double kMuchSmaller = 0.75;

// A trial has hung if a tick takes this many times as long as the slowest of the whole run.
constexpr double kHangFactor = 10;
constexpr double kLeastHangS = 0.5;

double WorkOf(Tick ticks, int64_t samples) { return static_cast<double>(ticks + samples); }

// No shorter run can break an expectation that is about a later time.
Tick LeastTicksFor(const Failure& failure, const Standards& standards, TickRate rate) {
  if (failure.kind != Failure::Kind::kExpectation || failure.miss == Failure::Miss::kAbsent ||
      !standards.expectations) {
    return 0;
  }
  const Value& entry =
      (*standards.expectations->value.Find("expect")->array())[failure.expectation];
  const Value* from = entry.Find("at_s");
  if (const Value* window = entry.Find("between_s")) from = &window->array()->front();
  if (from == nullptr || from->number() == nullptr) return 0;
  // A sum is judged when the run ends, so its tick may be anywhere in the window.
  return std::min(failure.tick.value_or(0), rate.TickAt(Time{} + Seconds(*from->number())));
}

class Shrinker final : public Reducer {
 public:
  Shrinker(const GameDefinition& game, Case original, const ShrinkOptions& options)
      : game_(game), options_(options), best_{std::move(original)} {
    if (!options.against.empty())
      other_.emplace(OtherBuild(options.against, game), options.standards);
  }

  absl::StatusOr<Shrunk> Shrink() && {
    // Only the limit that `replay` has can say that a run hangs.
    double slowest_tick_s = 0;
    JobLimits patient = options_.limits;
    patient.slowest_tick_s = &slowest_tick_s;
    TrialResult first = Judge(now().Unchanged(), patient);
    if (other_ && first.failure) {
      AFIELD_RETURN_IF_ERROR(
          other_->CheckPasses(now().Maker(game_), now().ticks, *first.failure, patient));
    } else if (other_ && first.refusal.empty()) {
      compares_ = true;
      first = Judge(now().Unchanged(), patient);
    }
    if (!first.refusal.empty()) return BadInput(first.refusal);
    if (!first.failure) return std::move(best_);
    best_.failure = first.failure;
    hasty_ = options_.limits;
    hasty_.timeout_s =
        std::min(hasty_.timeout_s, std::max(kLeastHangS, kHangFactor * slowest_tick_s));
    AFIELD_RETURN_IF_ERROR(CheckSamplesAreTheCause());

    const bool doubtful =
        failure().kind == Failure::Kind::kHang && hasty_.timeout_s < patient.timeout_s;
    Case whole = doubtful ? now() : Case{};
    Search();
    if (doubtful && !FailsAlike(Judge(now().Unchanged(), patient))) {
      best_.smallest = std::move(whole);
      best_.failure = first.failure;
      Truncate();
    }
    return std::move(best_);
  }

  const Case& now() const override { return best_.smallest; }
  const Failure& failure() const override { return *best_.failure; }
  Tick longest() const override { return longest_; }

  bool Adopt(const Edit& edit) override {
    if (MustStop() || edit.ticks < least_ticks_) return false;
    const int64_t samples = now().data_samples(edit);
    if (needs_samples_ && samples == 0) return false;
    if (!tried_
             .emplace(edit.ticks, std::hash<std::vector<bool>>()(edit.dropped), edit.move.join,
                      edit.without.list, edit.without.first, edit.without.end)
             .second) {
      return false;
    }
    const Tick played_before = best_.ticks_played;
    const TrialResult result = Judge(edit, hasty_);
    const Tick played = best_.ticks_played - played_before;
    const double work = WorkOf(played, samples * played / edit.ticks);
    const auto passes_there = [&] {
      return other_->CheckPasses(now().Maker(game_, edit), played, *result.failure, hasty_).ok();
    };
    const bool kept = FailsAlike(result) && (!other_ || compares_ || passes_there());
    const double size_before = size_;
    if (kept) Keep(edit, *result.failure);
    allowance_ -= work;
    if (size_ > size_before * (1 - kLittleGain)) patience_ -= work;
    return kept;
  }

  bool MustStop() override {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    if (allowance_ < 0) {
      best_.end = Shrunk::End::kStalled;
    } else if (spent.count() > options_.budget_s) {
      best_.end = Shrunk::End::kOutOfTime;
    }
    return over() || patience_ < 0;
  }

 private:
  bool over() const { return best_.end != Shrunk::End::kMinimal; }

  // Otherwise the smallest case would be an empty one, which shows nothing.
  absl::Status CheckSamplesAreTheCause() {
    if (failure().kind != Failure::Kind::kExpectation || other_) return absl::OkStatus();
    needs_samples_ = now().data_samples() > 0;
    Edit empty = now().Unchanged();
    for (size_t i = 0; i < now().samples.size(); ++i) empty.dropped[i] = now().samples[i].is_data();
    if (failure().miss != Failure::Miss::kAbsent && !FailsAlike(Judge(empty, hasty_))) {
      return absl::OkStatus();
    }
    return BadInput(
        failure().message,
        "\nAn empty run, with no samples, breaks this too, so that is what it would shrink to. ",
        "Expect never to happen something that only the bug does, or give a build that passes with "
        "--against.");
  }

  void Search() {
    start_ = std::chrono::steady_clock::now();
    least_ticks_ = LeastTicksFor(failure(), options_.standards, now().rate);
    halved_at_ = size_ = WorkOf(now().ticks, now().data_samples());
    allowance_ = options_.spare_work + options_.runs_for_each_halving * size_;
    patience_ = allowance_;
    const bool late = failure().miss == Failure::Miss::kTooMany && least_ticks_ > 0;
    if (!late || !DelayOpening(*this)) Truncate();
    longest_ = now().ticks;
    while (!over() && ReduceAtThisLength()) {
    }
  }

  // Gives the reductions their turns, round after round. Returns true as soon as the case is much
  // shorter, since the time that is left is then the best thing to cut.
  bool ReduceAtThisLength() {
    const std::vector<Reduction> reductions = Reductions();
    const double shorter = kMuchSmaller * static_cast<double>(now().ticks);
    // One that has found nothing rests until the case is much smaller, or the others find nothing.
    std::vector<double> rests_until(reductions.size(), size_);
    std::vector<double> runs(reductions.size(), kFirstPatienceRuns);
    while (!over()) {
      const int64_t cuts_before_round = cuts_;
      bool tried_all = true;
      for (size_t i = 0; i < reductions.size() && !over(); ++i) {
        if (size_ > rests_until[i]) {
          tried_all = false;
          continue;
        }
        const int64_t cuts_before = cuts_;
        patience_ = runs[i] * std::max(size_, kLeastRunWork);
        reductions[i](*this);
        if (static_cast<double>(now().ticks) < shorter) return true;
        if (cuts_ == cuts_before) rests_until[i] = kMuchSmaller * size_;
        if (patience_ >= 0) continue;
        tried_all = false;
        runs[i] *= 2;
      }
      if (cuts_ > cuts_before_round) continue;
      if (tried_all) break;
      rests_until.assign(reductions.size(), size_);
    }
    return false;
  }

  TrialResult Judge(const Edit& edit, const JobLimits& limits) {
    const RunMaker make = now().Maker(game_, edit);
    TrialResult result = compares_ ? other_->Compare(make, edit.ticks, limits)
                                   : TryInJob(make, options_.standards,
                                              best_.failure ? &*best_.failure : nullptr, limits);
    ++best_.trials;
    best_.ticks_played +=
        result.failure ? std::min(edit.ticks, result.failure->tick.value_or(0) + 1) : edit.ticks;
    return result;
  }

  bool FailsAlike(const TrialResult& result) const {
    return result.failure && result.failure->SameWayAs(failure());
  }

  void Keep(const Edit& edit, const Failure& failure) {
    best_.smallest.Apply(edit);
    best_.failure = failure;
    Truncate();
    ++cuts_;
    if (size_ <= halved_at_ / 2) {
      halved_at_ = size_;
      allowance_ += options_.runs_for_each_halving * size_;
    }
    if (options_.on_progress) options_.on_progress(now());
  }

  void Truncate() {
    best_.smallest.Apply(now().EndingAt(std::min(now().ticks, failure().tick.value_or(0) + 1)));
    size_ = WorkOf(now().ticks, now().data_samples());
    tried_.clear();
  }

  const GameDefinition& game_;
  const ShrinkOptions& options_;
  Shrunk best_;
  std::chrono::steady_clock::time_point start_;
  JobLimits hasty_;  // For the trials, of which one that is far slower than the whole run has hung.
  bool needs_samples_ = false;
  Tick least_ticks_ = 0;
  Tick longest_ = 0;
  std::optional<SecondOpinion> other_;
  bool compares_ = false;  // The failure is a difference between the builds.
  int64_t cuts_ = 0;
  // The edits of the present case that have been played, by what tells them apart.
  std::set<std::tuple<Tick, size_t, Tick, std::string_view, int64_t, int64_t>> tried_;
  double size_ = 0;
  double halved_at_ = 0;
  double allowance_ = 0;  // The work that the search may still do.
  double patience_ = 0;   // What this reduction may still spend on little.
};

}  // namespace

absl::StatusOr<Shrunk> Shrink(const GameDefinition& game, Case original,
                              const ShrinkOptions& options) {
  return Shrinker(game, std::move(original), options).Shrink();
}

}  // namespace afield
