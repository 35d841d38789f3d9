#include "sim/bots/bot_guns.h"

#include <algorithm>
#include <map>
#include <set>

#include "afield/simulation.h"
#include "core/base/status_macros.h"
#include "sim/bots/bot_source.h"

namespace afield {
namespace {

class WithoutGuns final : public Source {
 public:
  explicit WithoutGuns(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    polled_.clear();
    AFIELD_RETURN_IF_ERROR(source_->Poll(until, seen, polled_));
    for (Sample& sample : polled_) {
      const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload);
      if (declaration != nullptr && declaration->role.part == "gun") guns_.insert(sample.stream);
      if (!guns_.contains(sample.stream)) samples.push_back(std::move(sample));
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return source_->has_more(); }

 private:
  std::unique_ptr<Source> source_;
  std::set<StreamId> guns_;
  std::vector<Sample> polled_;
};

class GunsForAll final : public Source {
 public:
  GunsForAll(const GameDefinition& game, uint64_t seed, const std::set<int>& only)
      : game_(game), seed_(seed), for_all_(only.empty()) {
    for (const int player : only) guns_[player] = nullptr;
  }

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    for (const Player& player : seen.world().players()) {
      if (for_all_) guns_.try_emplace(player.number);
    }
    for (auto& [player, gun] : guns_) {
      if (gun == nullptr) gun = MakeGunSource(game_, player, seed_);
      const size_t first = samples.size();
      AFIELD_RETURN_IF_ERROR(gun->Poll(until, seen, samples));
      // Each bot numbers its streams from zero.
      for (size_t i = first; i < samples.size(); ++i) {
        samples[i].stream =
            samples[i].stream * StreamId{kMaxPlayers} + static_cast<StreamId>(player - 1);
      }
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  const GameDefinition& game_;
  uint64_t seed_;
  bool for_all_;
  std::map<int, std::unique_ptr<Source>> guns_;
};

}  // namespace

void ReplaceGunsWithBots(const GameDefinition& game, uint64_t seed,
                         std::vector<std::unique_ptr<Source>>& sources, const std::set<int>& only) {
  for (std::unique_ptr<Source>& source : sources) {
    source = std::make_unique<WithoutGuns>(std::move(source));
  }
  sources.push_back(std::make_unique<GunsForAll>(game, seed, only));
}

}  // namespace afield
