#include "sim/bots/bot_source.h"

#include "sim/bots/gun_bot.h"

namespace afield {
namespace {

class BotSource final : public Source {
 public:
  explicit BotSource(std::unique_ptr<Bot> bot) : bot_(std::move(bot)) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    bot_->Play(seen, until, samples);
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  std::unique_ptr<Bot> bot_;
};

}  // namespace

std::unique_ptr<Source> AsSource(std::unique_ptr<Bot> bot) {
  return std::make_unique<BotSource>(std::move(bot));
}

std::unique_ptr<Source> MakeGunSource(const GameDefinition& game, int player, uint64_t seed) {
  return AsSource(game.create_bot ? game.create_bot(player, seed) : MakeGunBot(player, seed));
}

}  // namespace afield
