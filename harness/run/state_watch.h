// Picks fields of a run's state by their paths, for `export state`, `view --watch` and the report.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "afield/simulation.h"

namespace afield {

class StateWatch {
 public:
  // In a pattern, `*` is any text. A pattern also takes all the fields below what it matches.
  explicit StateWatch(std::vector<std::string> patterns);

  // The game's own come first.
  std::vector<StateField> Fields(const Simulation& simulation);
  // Those that are not as they were at the last call. One that is gone has no data.
  std::vector<StateField> Changes(const Simulation& simulation);
  // An error if a pattern has matched nothing so far.
  absl::Status CheckPatterns(const Simulation& simulation) const;

 private:
  std::vector<std::string> patterns_;
  std::string prefix_;  // That they all share.
  std::set<std::string> unmatched_;
  std::vector<StateField> last_;
};

}  // namespace afield
