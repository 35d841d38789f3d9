#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "afield/game.h"

namespace afield {

// Counts presses. It throws at the action "smash", and the setting "forgetful" unlists its state.
class BellGame final : public Game {
 public:
  explicit BellGame(const GameSetup& setup)
      : forgetful_(setup.settings["forgetful"].FlagOr(false)), seed_(setup.seed) {}

  void Act(World& world) override {
    for (const Action& action : world.actions()) {
      const EntityId player = world.Find("player" + std::to_string(action.role.player));
      if (action.name == "smash") throw std::logic_error("the bell cracked");
      if (!action.pressed) continue;
      world.Raise(Event("rang", player).With("rings", ++rings_).With("seed", seed_));
    }
  }
  void Visit(StateVisitor& state) override {
    if (!forgetful_) state.Field("rings", rings_);
  }

  static GameDefinition Definition() {
    const auto stays_west = [](const Game& /*game*/, const World& world) {
      const bool strayed = world.PoseAt({}, world.now()).world_from_body.position_m.x > 100.5;
      return strayed ? std::optional<std::string>("too far east") : std::nullopt;
    };
    return {.name = "bell",
            .vocabulary = {.events = {{"rang", {"rings", "seed"}}},
                           .entity_classes = {"coin", "gem"},
                           .role_parts = {"foot"},
                           .actions = {"wave", "ring", "smash"},
                           .axes = {"lean"}},
            .create = [](const GameSetup& setup) { return std::make_unique<BellGame>(setup); },
            .invariants = {{"stays_west", stays_west}}};
  }

 private:
  bool forgetful_;
  uint64_t seed_;
  int rings_ = 0;
};

}  // namespace afield
