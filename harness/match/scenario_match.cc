#include "harness/match/scenario_match.h"

#include <algorithm>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

// Passes on only one player's streams.
class OnePlayer final : public Source {
 public:
  OnePlayer(std::unique_ptr<Source> source, int player)
      : source_(std::move(source)), player_(player) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    polled_.clear();
    AFIELD_RETURN_IF_ERROR(source_->Poll(until, seen, polled_));
    for (Sample& sample : polled_) {
      const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload);
      if (declaration != nullptr && declaration->role.player == player_) own_.insert(sample.stream);
      if (own_.contains(sample.stream)) samples.push_back(std::move(sample));
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return source_->has_more(); }

 private:
  std::unique_ptr<Source> source_;
  int player_;
  std::set<StreamId> own_;
  std::vector<Sample> polled_;
};

// For each source, whom it declares in the first tick. That uses the sources up.
absl::StatusOr<std::vector<std::set<int>>> PlayersOfSources(const ScenarioParts& parts) {
  const Run& run = parts.prepared.run;
  std::vector<std::set<int>> players;
  for (const std::unique_ptr<Source>& source : parts.sources) {
    std::vector<Sample> samples;
    AFIELD_RETURN_IF_ERROR(source->Poll(run.rate().EndOf(0), run.simulation(), samples));
    std::set<int>& declared = players.emplace_back();
    for (const Sample& sample : samples) {
      if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
        declared.insert(declaration->role.player);
      }
    }
  }
  return players;
}

}  // namespace

absl::StatusOr<SimulatedMatchOptions> DealScenario(const GameCatalog& games,
                                                   const ScenarioOptions& scenario,
                                                   const std::string& network) {
  SimulatedMatchOptions options;
  AFIELD_ASSIGN_OR_RETURN(options.network, NetworkSpec::Parse(network, scenario.run.seed));
  AFIELD_ASSIGN_OR_RETURN(const ScenarioParts parts, PrepareScenarioParts(games, scenario));
  AFIELD_ASSIGN_OR_RETURN(const std::vector<std::set<int>> players, PlayersOfSources(parts));
  for (const std::set<int>& declared : players) {
    if (!declared.empty()) options.players = std::max(options.players, *declared.rbegin());
  }
  if (const int named = options.network.last_player(); named > options.players) {
    return BadInput("--network names player", named, ", but ", scenario.scenario,
                    " has nobody after player", options.players, ".");
  }
  if (const Time start = options.network.latest_start(); start >= Time{} + parts.duration) {
    return BadInput("--network has a part that begins at ", start.seconds(),
                    " s, but the run ends at ", parts.duration.seconds(),
                    " s, so it would test nothing.");
  }
  options.spectator_joins = Time{parts.duration.ns / 2};
  options.sources_of = [&games, scenario, players](
                           int player) -> absl::StatusOr<std::vector<std::unique_ptr<Source>>> {
    AFIELD_ASSIGN_OR_RETURN(ScenarioParts all, PrepareScenarioParts(games, scenario));
    std::vector<std::unique_ptr<Source>> own;
    for (size_t i = 0; i < all.sources.size() && i < players.size(); ++i) {
      // One that has declared nothing yet may be anyone's.
      if (!players[i].empty() && !players[i].contains(player)) continue;
      own.push_back(std::make_unique<OnePlayer>(std::move(all.sources[i]), player));
    }
    return own;
  };
  return options;
}

}  // namespace afield
