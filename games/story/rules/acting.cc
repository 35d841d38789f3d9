#include "acting.h"

#include <algorithm>

#include "afield/text.h"
#include "planner.h"
#include "props.h"
#include "steps.h"

namespace afield::story {
namespace {

constexpr Duration kPuzzlement = Milliseconds(900);
// Bounds the work of a beat, for a role whose steps take no time.
constexpr int kMostStepsInBeat = 8;

class Performer {
 public:
  Performer(const Play& play, size_t index)
      : play_(play), index_(index), self_(play.state.actors[index]), agenda_(self_.agenda) {}

  void Think() {
    if (self_.phase == Actor::Phase::kDone || self_.partner_of) return;
    if (self_.phase == Actor::Phase::kWings) {
      self_.phase = Actor::Phase::kPlaying;
      if (!Adopt(play_.script.actors[index_].task, "planned")) return Retire("gave_up");
    }
    if (self_.puzzled > Duration{}) {
      self_.puzzled = self_.puzzled - kBeat;
      if (self_.puzzled <= Duration{}) SetGesture(play_, self_, Gesture::kNone);
      return;
    }
    int steps = 0;
    while (steps++ < kMostStepsInBeat && Advance()) {
    }
  }

 private:
  const Method& MethodAt(size_t depth) const { return play_.script.methods[agenda_[depth].method]; }

  // True if a step has ended, and the next can begin at once.
  bool Advance() {
    while (!agenda_.empty() && agenda_.back().step >= MethodAt(agenda_.size() - 1).steps.size()) {
      agenda_.pop_back();
      if (!agenda_.empty()) ++agenda_.back().step;
    }
    if (agenda_.empty()) {
      Retire("finished");
      return false;
    }
    for (size_t depth = 0; depth < agenda_.size(); ++depth) {
      if (play_.state.KnownTo(self_).Holds(MethodAt(depth).continues)) continue;
      Recover(depth, {.failure = "changed"});
      return false;
    }
    const size_t depth = agenda_.size() - 1;
    const Step& step = MethodAt(depth).steps[agenda_.back().step];
    if (step.verb == Verb::kTask) {
      if (Adopt(step.task, "planned")) return true;
      Recover(depth, {.failure = "no_plan"});
      return false;
    }
    const Attempt attempt = CarryOut(play_, index_, step);
    if (!attempt.failure.empty()) Recover(depth, attempt);
    if (!attempt.done) return false;
    EndAction(play_, index_);
    play_.Change(step.changes, self_.entity);
    ++agenda_.back().step;
    return true;
  }

  bool Adopt(size_t task, std::string_view event) {
    const Script& script = play_.script;
    const std::optional<Plan> plan = PlanTask(script, play_.state, index_, task);
    if (!plan) return false;
    agenda_.push_back({plan->method});
    std::string actions;
    for (const Step* action : plan->actions) {
      actions += Cat(actions.empty() ? "" : ", ", Describe(script, *action));
    }
    play_.world.Raise(Event(event, self_.entity)
                          .With("task", script.tasks[task].name)
                          .With("method", script.methods[plan->method].name)
                          .With("actions", actions));
    return true;
  }

  // Drops the method at that depth, and looks for another way to do its task. If there is none, the
  // method that asked for the task has failed too.
  void Recover(size_t depth, Attempt attempt) {
    EndAction(play_, index_);
    self_.puzzled = kPuzzlement;
    SetGesture(play_, self_, Gesture::kShrug);
    agenda_.resize(depth + 1);
    while (!agenda_.empty()) {
      const Method& method = MethodAt(agenda_.size() - 1);
      ++self_.setbacks[agenda_.back().method];
      agenda_.pop_back();
      play_.world.Raise(Event("plan_failed", self_.entity, attempt.obstacle)
                            .With("task", play_.script.tasks[method.task].name)
                            .With("method", method.name)
                            .With("reason", attempt.failure));
      if (Adopt(method.task, "replanned")) return;
      attempt = {.failure = "no_plan"};
    }
    Retire("gave_up");
  }

  void Retire(std::string_view event) {
    self_.phase = Actor::Phase::kDone;
    SetGesture(play_, self_, Gesture::kNone);
    play_.world.Raise(Event(event, self_.entity));
  }

  const Play& play_;
  size_t index_;
  Actor& self_;
  Agenda& agenda_;
};

EntityId PutOnMark(World& world, std::string_view entity_class, const std::string& name,
                   const Pose& pose) {
  const EntityId id = world.Find(name);
  if (!id) return world.Spawn({std::string(entity_class), name, pose});
  world.Move(id, pose);
  return id;
}

}  // namespace

void RaiseCurtain(const Play& play) {
  const Script& script = play.script;
  StoryState& state = play.state;
  state = {.moods = state.moods, .visitors = state.visitors};
  state.facts.resize(script.facts.size());
  for (const PlaceDef& place : script.places) {
    state.places.push_back(PutOnMark(play.world, "place", place.name, place.pose));
  }
  for (const PropDef& prop : script.props) {
    const Pose pose{prop.start.point_m, prop.orientation};
    state.props.push_back({PutOnMark(play.world, "prop", prop.name, pose)});
    state.whereabouts.push_back(prop.start);
  }
  for (const ActorDef& def : script.actors) {
    const Vec3 feet_m = def.pose.position_m;
    const double yaw_rad = Yaw(def.pose.orientation);
    Actor& actor = state.actors.emplace_back();
    actor.entity =
        PutOnMark(play.world, "actor", def.name, {feet_m, Quat::FromYawPitchRoll(yaw_rad)});
    actor.gait = {feet_m, feet_m, yaw_rad};
    for (const Whereabouts& at : state.whereabouts) {
      actor.beliefs.push_back(IsConcealed(script, at) ? Whereabouts{} : at);
    }
    for (size_t i = 0; i < script.methods.size(); ++i) {
      const Method& method = script.methods[i];
      if (method.chance < 1 && !state.moods.Chance(method.chance)) actor.setbacks[i] = method.tries;
    }
  }
  play.world.Raise(Event("story_began"));
}

void PlayBeat(const Play& play) {
  StoryState& state = play.state;
  if (state.ending) return;
  for (size_t i = 0; i < state.actors.size(); ++i) {
    LookAround(play, i);
    Performer(play, i).Think();
  }
  const auto is_done = [](const Actor& actor) { return actor.phase == Actor::Phase::kDone; };
  if (!std::all_of(state.actors.begin(), state.actors.end(), is_done)) return;
  const std::vector<Ending>& endings = play.script.endings;
  size_t ending = 0;
  while (!state.truth().Holds(endings[ending].needs)) ++ending;
  state.ending = ending;
  play.world.Raise(
      Event("story_ended").With("ending", endings[ending].name).With("text", endings[ending].text));
}

}  // namespace afield::story
