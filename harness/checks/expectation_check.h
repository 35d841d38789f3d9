#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/checks/check.h"
#include "harness/checks/expectations.h"
#include "harness/checks/pattern_doubts.h"

namespace afield {

// Judges expectations as the run goes. A failure says what happened instead. An entity or a field
// of state that the run never had is an error, so that a slip cannot make a "never" pass.
class ExpectationCheck final : public Check {
 public:
  // `heard` is the part of the run that is played. An expectation that reaches outside it can fail
  // only by happening too often.
  ExpectationCheck(const Expectations& expectations, const RunSetup& setup, TimeWindow heard,
                   Findings& findings);

  // For one of many variations, which need not all spawn the same entities.
  void AllowUnspawned() { whole_run_ = false; }

  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Finish(const Simulation& simulation) override;

 private:
  struct Progress {
    Expectation expectation;
    bool partial = false;
    int64_t matches = 0;
    bool settled = false;
    std::deque<std::string> matched{};  // The last few.
    std::deque<std::string> others{};   // Of the wanted name, as near the window as they came.
    size_t others_after = 0;
    PatternDoubts doubts{};
    std::map<std::string, std::vector<Time>> times_of{};  // With "per", by participant.
    std::map<std::string, double> sums{};
  };

  void Meet(Participant& participant);
  void Hear(const Event& event, const World& world, Progress& progress);
  void Count(const Event& event, const World& world, Progress& progress);
  bool JudgeTotals(const World& world, Progress& progress);
  absl::Status JudgeState(const Simulation& simulation, Progress& progress);
  void JudgeEnd(const World& world, Progress& progress);
  void Fail(std::string_view way, Failure::Miss miss, const World& world, std::string_view detail,
            Progress& progress);
  bool NamesTheUnseen(const Progress& progress) const;
  absl::Status CheckNames(const Vocabulary& vocabulary) const;
  absl::Status CheckWhatNeverMatched(const Simulation& simulation);

  std::string origin_;
  bool whole_run_;
  Findings& findings_;
  std::optional<Introduction> outside_;  // If the game is in another program.
  std::vector<Progress> progress_;
  // The entities that expectations name and that have not yet been seen, and who names each.
  std::vector<std::pair<ParticipantPattern, std::string>> unseen_;
  // The class of each entity that was in an event. A later event may come after the entity's end.
  std::map<std::string, std::string> classes_;
  std::set<std::string> known_texts_;  // Those of the level and the content.
  Event event_;                        // The one being heard, with its classes.
};

}  // namespace afield
