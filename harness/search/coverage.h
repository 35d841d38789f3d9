// What a run reaches, in terms that can be compared between runs. A feature is one thing to reach:
// an event, its nth time, a range or text of one of its fields, a sequence of two or three events,
// or a set of events that have all happened.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "afield/simulation.h"
#include "io/base/sink.h"

namespace afield {

// The events of a run so far, as far as features depend on them. Names are hashed.
struct EventHistory {
  uint64_t last = 0;
  uint64_t before_last = 0;
  uint64_t all = 0;
  std::map<uint64_t, uint64_t> counts{};
};

// All that it takes to go on with a run and its coverage.
struct Snapshot {
  Checkpoint checkpoint{};
  EventHistory history{};

  size_t bytes() const;
  void Visit(StateVisitor& state);
};

// The first time that a run had a feature.
struct Reach {
  uint64_t feature = 0;
  double weight = 0;  // How much it says about where the run has got to.
  Tick ticks = 0;     // How many had been stepped.
  uint64_t hash = 0;
  size_t snapshots = 0;  // How many of the run's had been kept. The last is the one to go on from.

  void Visit(StateVisitor& state);
};

struct Coverage {
  std::vector<Reach> reached{};
  std::vector<Snapshot> snapshots{};
  bool strayed = false;  // A branch did not come to the state that it was to branch from.

  void Visit(StateVisitor& state);
};

class CoverageSink final : public Sink {
 public:
  // `fork` is where a branch leaves its parent; only what follows is covered. `wanted` says which
  // features are worth the snapshot before them, and may be null.
  CoverageSink(std::optional<Reach> fork, const Snapshot* resumed,
               std::function<bool(const Reach&)> wanted, Coverage& coverage);

  absl::Status OnTick(const Simulation& simulation) override;

 private:
  void Hear(const Event& event, const Simulation& simulation);
  void Note(std::initializer_list<uint64_t> words, double weight, const Simulation& simulation);

  std::optional<Reach> fork_;
  std::function<bool(const Reach&)> wanted_;
  Coverage& coverage_;
  EventHistory history_;
  std::unordered_set<uint64_t> noted_;
  std::optional<Snapshot> latest_;
  size_t kept_bytes_ = 0;
};

}  // namespace afield
