// How many ticks `explore` takes to find each planted bug with its default settings, beside blind
// seeds. Every tick that is stepped before the failure is reported counts, whatever it was for.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "absl/strings/str_format.h"
#include "harness/checks/live_checks.h"
#include "harness/search/exploration.h"
#include "tests/bench/explore/planted_bugs.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr uint64_t kSearches = 20;
// Searches are given up here. A median that is this large is only a lower bound.
constexpr Tick kMostBlindTicks = 1'500'000;
constexpr Tick kMostGuidedTicks = 300'000;

uint64_t FirstSeedOf(uint64_t search) { return 1 + search * 1'000'000; }

Tick GuidedTicks(const PlantedBug& bug, const std::string& trace, uint64_t search) {
  const GameCatalog games({GameWith({bug})}, "");
  Tick ticks = kMostBlindTicks;
  Explore(Variations::Create(games, {.traces = {trace}}).value(),
          {.first_seed = FirstSeedOf(search), .seeds = 1'000'000, .limits = {.parallel = 0}},
          [&](const Explored& so_far, const Discovery* found) {
            if (!so_far.refusal.empty() || so_far.unlisted_state) std::abort();
            if (found != nullptr && found->failure.name != bug.name) std::abort();
            if (found != nullptr) ticks = so_far.ticks + so_far.branch_ticks;
            return found == nullptr && so_far.ticks + so_far.branch_ticks < kMostGuidedTicks;
          })
      .value();
  return ticks;
}

// A blind seed's samples are the same whatever the bug, so one pass serves them all.
std::map<std::string, Tick> BlindTicks(const std::vector<PlantedBug>& bugs,
                                       const std::string& trace, uint64_t search) {
  const GameCatalog games({GameWith(bugs)}, "");
  const Variations variations = Variations::Create(games, {.traces = {trace}}).value();
  std::map<std::string, Tick> found;
  Tick ticks = 0;
  for (uint64_t seed = FirstSeedOf(search); found.size() < bugs.size() && ticks < kMostBlindTicks;
       ++seed) {
    Run run = variations.Make({.seed = seed}).value().run;
    Findings findings;
    InvariantCheck check(findings);
    if (!run.Play({&check}).ok()) std::abort();
    for (const Failure& failure : findings.failures) {
      found.emplace(failure.name, std::min(ticks + failure.tick.value_or(0) + 1, kMostBlindTicks));
    }
    ticks += run.simulation().ticks();
  }
  for (const PlantedBug& bug : bugs) found.emplace(bug.name, kMostBlindTicks);
  return found;
}

double Median(std::vector<Tick> ticks) {
  std::sort(ticks.begin(), ticks.end());
  return static_cast<double>(ticks[(ticks.size() - 1) / 2] + ticks[ticks.size() / 2]) / 2;
}

void Measure() {
  const ScratchFolder folder;
  const std::string trace = folder.Path("laps.mcap");
  RecordLaps(trace);
  const std::vector<PlantedBug> bugs(PlantedBugs().begin(), PlantedBugs().end());
  std::map<std::string, std::vector<Tick>> blind;
  for (uint64_t search = 0; search < kSearches; ++search) {
    for (const auto& [name, ticks] : BlindTicks(bugs, trace, search)) blind[name].push_back(ticks);
  }
  absl::PrintF("Median ticks to the failure, over %d searches. A run has 601.\n", kSearches);
  absl::PrintF("%-14s %-9s %10s %8s %10s %8s %8s\n", "bug", "kind", "blind", "found", "guided",
               "found", "ratio");
  for (const PlantedBug& bug : bugs) {
    std::vector<Tick> guided;
    for (uint64_t search = 0; search < kSearches; ++search) {
      guided.push_back(GuidedTicks(bug, trace, search));
    }
    const auto found = [](const std::vector<Tick>& ticks) {
      return std::ssize(ticks) - std::count(ticks.begin(), ticks.end(), kMostBlindTicks);
    };
    constexpr const char* kKinds[] = {"shallow", "deep", "held out"};
    const std::vector<Tick>& unguided = blind[bug.name];
    const bool bound = found(unguided) * 2 <= std::ssize(unguided);
    absl::PrintF("%-14s %-9s %c%9.0f %8d %10.0f %8d   %c%5.3f\n", bug.name,
                 kKinds[static_cast<int>(bug.kind)], bound ? '>' : ' ', Median(unguided),
                 found(unguided), Median(guided), found(guided), bound ? '<' : ' ',
                 Median(guided) / Median(unguided));
  }
}

}  // namespace
}  // namespace afield

int main() { afield::Measure(); }
