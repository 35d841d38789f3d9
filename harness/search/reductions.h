// The ways in which `shrink` tries to make a case smaller. Each proposes edits, and knows nothing
// of how they are judged or of how much work is left.
#pragma once

#include <functional>
#include <vector>

#include "harness/search/case.h"

namespace afield {

// The search, as a reduction sees it.
class Reducer {
 public:
  Reducer() = default;
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;
  virtual ~Reducer() = default;

  virtual const Case& now() const = 0;
  virtual const Failure& failure() const = 0;
  // No case may have more ticks than this, the length of the first that failed.
  virtual Tick longest() const = 0;
  // Applies the edit if the case then fails in the same way.
  virtual bool Adopt(const Edit& edit) = 0;
  // The reduction has had its turn, and nothing more will be adopted in it.
  virtual bool MustStop() = 0;
};

using Reduction = std::function<void(Reducer&)>;

// In the order to try them: those that cut time come first, since they make every later trial
// quicker.
std::vector<Reduction> Reductions();

// For an event that is forbidden only late in a run, which cannot be moved earlier, and whose
// recorded aim depends on all that went before. The run's opening depends on nothing, and may do
// the same if it comes late. The case must still have the time that follows its failure.
bool DelayOpening(Reducer& search);

}  // namespace afield
