// What `shrink` works on: a run's inputs in memory, and edits that make them smaller. An edit is
// played straight from the case, so only the few that are kept cost a pass over its samples.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/search/trial.h"
#include "io/trace/trace_reader.h"

namespace afield {

// It holds only for the case that it was made from.
struct Edit {
  // Items of one of the level's lists.
  struct Items {
    std::string_view list{};
    int64_t first = 0;
    int64_t end = 0;
  };
  // The samples from `first` on come so many ticks earlier, but not before the tick `join`. The
  // carried ones lead them, and are no more than those that are dropped before them.
  struct Move {
    size_t first = 0;
    Tick earlier = 0;
    Tick join = 0;
    std::vector<Sample> carried{};
  };

  Tick ticks = 0;
  std::vector<bool> dropped{};  // For each sample.
  Move move{};
  Items without{};
  std::optional<GnssFix> first_fix{};  // If it is dropped, the level stays where it was laid.
};

// All the inputs of a run.
struct Case {
  RunSetup setup{};
  TickRate rate{};
  std::vector<Sample> samples{};  // Without the end of the run.
  Tick ticks = 0;

  // Of a trace's sound part, with today's tuning as `replay` has it.
  static absl::StatusOr<Case> Of(const GameDefinition& game, const TraceReader& trace);

  Edit Unchanged() const { return EndingAt(ticks); }
  Edit EndingAt(Tick end) const;
  // Takes out the ticks from `from` up to `to`, and closes the gap. What their samples leave
  // standing is carried over it, as by `cut`.
  Edit WithoutTicks(Tick from, Tick to) const;
  void Apply(const Edit& edit);

  // This and the game must outlive the result, and that the runs which it makes.
  RunMaker Maker(const GameDefinition& game, Edit edit) const;
  RunMaker Maker(const GameDefinition& game) const { return Maker(game, Unchanged()); }

  int64_t data_samples(const Edit& edit) const;
  int64_t data_samples() const { return data_samples(Unchanged()); }
  // Of the level's "entities" or "geometry".
  int64_t items(std::string_view list) const;
};

}  // namespace afield
