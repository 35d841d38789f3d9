// The smallest of games: it counts each ten metres that the player walks.

#include <memory>

#include "afield/game.h"
#include "afield/main.h"

namespace {

class Laps : public afield::Game {
 public:
  void Act(afield::World& world) override {
    const afield::TrackedPose head = world.PoseAt({.part = "head"}, world.now());
    const afield::Vec3 here_m = afield::Horizontal(head.world_from_body.position_m);
    if (afield::Distance(here_m, last_m_) < 10) return;
    last_m_ = here_m;
    world.Raise(afield::Event("lapped", world.players().front().entity).With("laps", ++laps_));
  }

  void Visit(afield::StateVisitor& state) override {
    state.Field("last_m", last_m_);
    state.Field("laps", laps_);
  }

 private:
  afield::Vec3 last_m_;
  int laps_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const afield::GameDefinition game{
      .name = "laps",
      .vocabulary = {.events = {{"lapped", {"laps"}}}},
      .create = [](const afield::GameSetup& /*setup*/) { return std::make_unique<Laps>(); }};
  return afield::Main(argc, argv, game);
}
