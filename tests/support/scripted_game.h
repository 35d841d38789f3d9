#pragma once

#include <functional>
#include <memory>

#include "afield/simulation.h"

namespace afield {

// A game made of functions, for testing the engine around it. It lists no state.
struct Script {
  std::function<void(World&)> act{};
  std::function<void(World&, const Event&)> react{};
};

inline GameDefinition ScriptedGame(const Script& script) {
  class Scripted final : public Game {
   public:
    explicit Scripted(Script script) : script_(std::move(script)) {}
    void Act(World& world) override {
      if (script_.act) script_.act(world);
    }
    void React(World& world, const Event& event) override {
      if (script_.react) script_.react(world, event);
    }
    void Visit(StateVisitor& /*state*/) override {}

   private:
    Script script_;
  };
  return {
      .name = "scripted",
      .vocabulary = {.events = {{"ping", {"n"}}}, .entity_classes = {"thing"}, .actions = {"fire"}},
      .create = [script](const GameSetup&) { return std::make_unique<Scripted>(script); }};
}

// On bare ground, with `level` merged into its level.
inline absl::StatusOr<std::unique_ptr<Simulation>> StartScript(
    const Script& script = {}, const Value& level = Value::Object{}) {
  RunSetup setup{.game = "scripted",
                 .level = Value::Object{{"afield_level", 1}, {"game", "scripted"}}};
  setup.level.Merge(level);
  return Simulation::Create(ScriptedGame(script), setup);
}

}  // namespace afield
