// Decides where a search branches. For each feature that any run has reached, it keeps one place at
// which that happened, and it sends branches to the places that are rarest and least tried.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "afield/random.h"
#include "harness/search/coverage.h"
#include "harness/search/variations.h"

namespace afield {

// A moment of a run.
struct Place {
  std::shared_ptr<const Plan> plan{};
  Reach reach{};
  std::shared_ptr<const Snapshot> snapshot{};  // The latest before it, if any was kept.
};

class Guide {
 public:
  size_t features() const { return known_.size(); }

  // Whether Learn would keep this as its feature's place.
  bool Wants(const Reach& reach) const;
  // Takes what a run reached. Nothing after `last` ticks becomes a place. `inherited` is the
  // snapshot that the run went on from.
  void Learn(const Plan& plan, Coverage coverage, Tick last,
             const std::shared_ptr<const Snapshot>& inherited);

  // The place that most deserves a branch. Null if there is none.
  const Place* Best() const;
  // Any place, with the rare ones more likely. There must be a Best.
  const Place& Draw(Random& random) const;
  void CountTry(const Place& place);
  // A branch from there has failed, and more would mostly fail in the same way.
  void Discourage(const Place& place);

 private:
  struct Feature {
    Place place{};
    double runs = 0;       // That reached it.
    double seed_runs = 0;  // Those of them that were no branch.
    double tries = 0;
    double tries_before_place = 0;
  };

  std::map<uint64_t, Feature> known_;
  std::shared_ptr<size_t> snapshot_bytes_ = std::make_shared<size_t>(0);
};

}  // namespace afield
