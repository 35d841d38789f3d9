#include "harness/search/guide.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace afield {
namespace {

constexpr size_t kMostFeatures = 20'000;
constexpr size_t kMostTurns = 32;
constexpr size_t kMostSnapshotBytes = 256 << 20;
// A place may be a dead end for reasons that its feature does not show.
constexpr double kTriesOfOnePlace = 16;

}  // namespace

bool Guide::Wants(const Reach& reach) const {
  const auto found = known_.find(reach.feature);
  if (found == known_.end()) return known_.size() < kMostFeatures;
  // An earlier place is cheaper to come to, and has more of the run ahead of it.
  const Feature& feature = found->second;
  return feature.place.plan == nullptr || reach.ticks < feature.place.reach.ticks ||
         feature.tries - feature.tries_before_place >= kTriesOfOnePlace;
}

void Guide::Learn(const Plan& plan, Coverage coverage, Tick last,
                  const std::shared_ptr<const Snapshot>& inherited) {
  std::vector<std::shared_ptr<const Snapshot>> snapshots = {inherited};
  for (Snapshot& snapshot : coverage.snapshots) {
    const size_t bytes = snapshot.bytes();
    if (*snapshot_bytes_ + bytes > kMostSnapshotBytes) break;
    *snapshot_bytes_ += bytes;
    snapshots.emplace_back(new Snapshot(std::move(snapshot)),
                           [total = snapshot_bytes_, bytes](const Snapshot* gone) {
                             *total -= bytes;
                             delete gone;
                           });
  }
  const auto shared_plan = std::make_shared<const Plan>(plan);
  for (const Reach& reach : coverage.reached) {
    const bool wanted = Wants(reach);
    if (!wanted && !known_.contains(reach.feature)) continue;
    Feature& feature = known_[reach.feature];
    ++feature.runs;
    if (plan.turns.empty()) ++feature.seed_runs;
    if (!wanted || reach.ticks > last || plan.turns.size() >= kMostTurns) continue;
    feature.place = {shared_plan, reach,
                     snapshots[std::min(reach.snapshots, snapshots.size() - 1)]};
    feature.tries_before_place = feature.tries;
  }
}

const Place* Guide::Best() const {
  const Place* best = nullptr;
  double best_worth = 0;
  for (const auto& [key, feature] : known_) {
    // A feature that seeds reach by themselves needs less help than one that only branches do.
    const double worth =
        feature.place.reach.weight / (feature.runs * (feature.seed_runs + 1) * (feature.tries + 1));
    if (worth <= best_worth) continue;
    best = &feature.place;
    best_worth = worth;
  }
  return best;
}

const Place& Guide::Draw(Random& random) const {
  const auto rarity = [](const Feature& feature) {
    return feature.place.reach.weight / feature.runs;
  };
  double total = 0;
  for (const auto& [key, feature] : known_) total += rarity(feature);
  double left = random.Uniform(0, total);
  for (const auto& [key, feature] : known_) {
    left -= rarity(feature);
    if (left < 0) return feature.place;
  }
  return *Best();
}

void Guide::CountTry(const Place& place) { ++known_[place.reach.feature].tries; }

void Guide::Discourage(const Place& place) {
  double& tries = known_[place.reach.feature].tries;
  tries = 2 * tries + kTriesOfOnePlace;
}

}  // namespace afield
