#include "planner.h"

#include <utility>

#include "afield/text.h"

namespace afield::story {
namespace {

constexpr size_t kDeepestAgenda = 64;
// A task may repeat itself until something happens, so a plan is good once it is this long.
constexpr size_t kHorizonActions = 32;
// The steps that one search may try.
constexpr int kSearchBudget = 2000;

class Search {
 public:
  Search(const Script& script, const StoryState& state, size_t actor)
      : script_(script), actor_(actor), self_(state.actors[actor]) {}

  // How things would be, part of the way through a plan.
  struct Prospect {
    std::vector<uint8_t> facts;
    std::vector<Whereabouts> props;
    Agenda agenda;
    std::vector<const Step*> own_actions{};
    size_t actions = 0;
    bool beyond_task = false;
  };

  std::optional<Plan> Choose(size_t task, const Prospect& before) {
    if (before.agenda.size() >= kDeepestAgenda) return std::nullopt;
    const Knowledge known{before.facts, before.props};
    for (const size_t index : script_.tasks[task].methods) {
      if (--budget_ < 0) break;
      const Method& method = script_.methods[index];
      const auto setbacks = self_.setbacks.find(index);
      if (setbacks != self_.setbacks.end() && setbacks->second >= method.tries) continue;
      if (!known.Holds(method.needs) || !known.Holds(method.continues)) continue;
      Prospect prospect = before;
      prospect.agenda.push_back({index});
      if (Finish(prospect)) return Plan{index, std::move(prospect.own_actions)};
    }
    return std::nullopt;
  }

 private:
  bool Finish(Prospect& prospect) {
    Agenda& agenda = prospect.agenda;
    while (!agenda.empty() && prospect.actions < kHorizonActions) {
      const std::vector<Step>& steps = script_.methods[agenda.back().method].steps;
      if (agenda.back().step >= steps.size()) {
        agenda.pop_back();
        if (!agenda.empty()) ++agenda.back().step;
        prospect.beyond_task |= agenda.size() <= self_.agenda.size();
        continue;
      }
      const Step& step = steps[agenda.back().step];
      if (step.verb == Verb::kTask) {
        std::optional<Plan> rest = Choose(step.task, prospect);
        if (rest) prospect.own_actions = std::move(rest->actions);
        return rest.has_value();
      }
      if (--budget_ < 0 || !Suppose(step, prospect)) return false;
      if (!step.until.empty()) break;
      ++agenda.back().step;
    }
    return true;
  }

  // Applies the action, if it could be done.
  bool Suppose(const Step& step, Prospect& prospect) const {
    using Kind = Whereabouts::Kind;
    if (step.prop) {
      Whereabouts& at = prospect.props[*step.prop];
      const bool in_hand = at.Is(Kind::kActor, actor_);
      if (step.verb == Verb::kTake && !in_hand && !at.at_rest()) return false;
      if ((step.verb == Verb::kPut || step.verb == Verb::kGive) && !in_hand) return false;
      at = step.place ? Whereabouts{Kind::kPlace, *step.place}
                      : Whereabouts{Kind::kActor, step.partner.value_or(actor_)};
    }
    for (const auto [fact, value] : step.changes) prospect.facts[fact] = value ? 1 : 0;
    ++prospect.actions;
    if (!prospect.beyond_task) prospect.own_actions.push_back(&step);
    return true;
  }

  const Script& script_;
  size_t actor_;
  const Actor& self_;
  int budget_ = kSearchBudget;
};

}  // namespace

std::optional<Plan> PlanTask(const Script& script, const StoryState& state, size_t actor,
                             size_t task) {
  const Actor& self = state.actors[actor];
  return Search(script, state, actor).Choose(task, {state.facts, self.beliefs, self.agenda});
}

std::string Describe(const Script& script, const Step& action) {
  std::string text(kVerbNames[static_cast<size_t>(action.verb)]);
  if (action.prop) text += Cat(" ", script.props[*action.prop].name);
  if (action.place) text += Cat(" ", script.places[*action.place].name);
  if (action.partner) text += Cat(" ", script.actors[*action.partner].name);
  return action.to_visitor ? Cat(text, " visitor") : text;
}

}  // namespace afield::story
