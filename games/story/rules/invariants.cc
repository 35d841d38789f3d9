#include "invariants.h"

#include <algorithm>

#include "afield/text.h"

namespace afield::story {
namespace {

// Whether a visitor could give the condition this truth.
bool IsUpToVisitor(const Script& script, const Condition& condition, bool truth) {
  if (!condition.fact) return true;
  const auto does_it = [&](const FactChange& change) {
    return change.fact == condition.fact && change.value == (condition.wanted == truth);
  };
  return std::any_of(script.phrases.begin(), script.phrases.end(), [&](const Phrase& phrase) {
    return std::any_of(phrase.changes.begin(), phrase.changes.end(), does_it);
  });
}

// The condition that the actor waits for without limit, if only another actor can release them.
const Condition* Awaited(const StoryView& view, const Actor& actor) {
  const Step* step = view.ActionOf(actor);
  if (step == nullptr || step->length || actor.partner_of) return nullptr;
  const Knowledge known = view.state.KnownTo(actor);
  for (const Frame& frame : actor.agenda) {
    for (const Condition& condition : view.script.methods[frame.method].continues) {
      if (!known.Holds(condition) || IsUpToVisitor(view.script, condition, false)) return nullptr;
    }
  }
  for (const Condition& condition : step->until) {
    if (!known.Holds(condition) && !IsUpToVisitor(view.script, condition, true)) return &condition;
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> FindDeadlock(const StoryView& view) {
  const std::vector<Actor>& actors = view.state.actors;
  const auto is_stuck = [&view](const Actor& actor) {
    return actor.phase == Actor::Phase::kDone || Awaited(view, actor) != nullptr;
  };
  if (view.state.ending || !std::all_of(actors.begin(), actors.end(), is_stuck))
    return std::nullopt;
  std::string waits;
  for (const Actor& actor : actors) {
    const Condition* awaited = Awaited(view, actor);
    if (awaited == nullptr) continue;
    const Method& method = view.script.methods[actor.agenda.back().method];
    waits += Cat(view.world.NameOf(actor.entity), " waits for ", awaited->wanted ? "" : "not ",
                 view.script.facts[awaited->fact.value_or(0)], " in ",
                 view.script.tasks[method.task].name, "; ");
  }
  return Cat(waits, "nobody else has anything left to do. Give one of these waits a for_s.");
}

std::optional<std::string> FindCollision(const StoryView& view) {
  constexpr double kSlackM = 1e-6;
  const auto gap_m = [](Vec3 a_m, Vec3 b_m) { return Length(Horizontal(a_m - b_m)) + kSlackM; };
  for (const Actor& actor : view.state.actors) {
    const Gait& gait = actor.gait;
    if (gait.feet_m == gait.was_m) continue;
    const auto walked_into = [&](std::string_view what) {
      return Cat(view.world.NameOf(actor.entity), " has walked into ", what);
    };
    if (!view.script.floor.IsFree(gait.feet_m)) return walked_into("the geometry");
    for (const Actor& other : view.state.actors) {
      if (&other != &actor && gap_m(gait.feet_m, other.gait.feet_m) < kActorClearanceM) {
        return walked_into(view.world.NameOf(other.entity));
      }
    }
    for (const Visitor& visitor : view.state.visitors) {
      const double before_m = Length(Horizontal(gait.was_m - visitor.feet_m));
      if (gap_m(gait.feet_m, visitor.feet_m) < std::min(kVisitorClearanceM, before_m)) {
        return walked_into(view.world.NameOf(visitor.entity));
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> FindStrayPartner(const StoryView& view) {
  const std::vector<Actor>& actors = view.state.actors;
  for (size_t i = 0; i < actors.size(); ++i) {
    const std::optional<size_t> leader = actors[i].partner_of;
    if (!leader) continue;
    const Step* step = view.ActionOf(actors[*leader]);
    if (step == nullptr || step->partner != i || actors[*leader].partner_of) {
      return Cat(view.script.actors[i].name, " attends to ", view.script.actors[*leader].name,
                 ", who is doing something else");
    }
  }
  return std::nullopt;
}

}  // namespace afield::story
