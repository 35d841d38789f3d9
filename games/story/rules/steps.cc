#include "steps.h"

#include <algorithm>

#include "props.h"
#include "walking.h"

namespace afield::story {
namespace {

constexpr double kOnTheSpotM = 0.2;
constexpr double kTalkingM = 1.1;
constexpr double kHailingM = 1.5;
// How long an actor puts up with a blocked way or a busy partner, and with a walk that never ends.
constexpr Duration kPatience = Seconds(5);
constexpr double kLongestWalkM = 60;
constexpr Duration kHandling = Milliseconds(700);
constexpr Duration kRummaging = Seconds(2);

class ActionRunner {
 public:
  ActionRunner(const Play& play, size_t index, const Step& step)
      : play_(play),
        index_(index),
        step_(step),
        self_(play.state.actors[index]),
        progress_(self_.progress),
        partner_(step.partner ? &play.state.actors[*step.partner] : nullptr) {}

  Attempt Run() {
    if (const Attempt doubt = CheckProp(); !doubt.failure.empty()) return doubt;
    progress_.spent = progress_.spent + kBeat;
    if (!progress_.arrived) {
      if (const Attempt approach = Approach(); !approach.done) return approach;
      progress_ = {.arrived = true};
      Begin();
    }
    if (partner_ != nullptr) {
      self_.gait.faces_m = partner_->gait.feet_m;
      partner_->gait.faces_m = self_.gait.feet_m;
    } else if (const Visitor* visitor = Listener()) {
      self_.gait.faces_m = visitor->feet_m;
    }
    if (!SayLines()) return {};
    if (!step_.until.empty()) {
      if (play_.state.KnownTo(self_).Holds(step_.until)) return {.done = true};
      const bool too_long = step_.length && progress_.spent >= *step_.length;
      return too_long ? Attempt{.failure = "timed_out"} : Attempt{};
    }
    return progress_.spent < TimeNeeded() ? Attempt{} : Conclude();
  }

 private:
  using Kind = Whereabouts::Kind;

  bool Believes(size_t prop) const { return self_.beliefs[prop].Is(Kind::kActor, index_); }

  // Fails as soon as the actor knows that the prop is not to be had.
  Attempt CheckProp() const {
    if (!step_.prop || step_.verb == Verb::kSearch || Believes(*step_.prop)) return {};
    const Whereabouts& belief = self_.beliefs[*step_.prop];
    if (step_.verb == Verb::kTake && belief.at_rest()) return {};
    return {.failure = belief.kind == Kind::kLost ? "missing" : "taken",
            .obstacle = play_.state.props[*step_.prop].entity};
  }

  // The nearest visitor, if the lines are meant for one.
  const Visitor* Listener() const {
    const std::vector<Visitor>& visitors = play_.state.visitors;
    if (!step_.to_visitor || visitors.empty()) return nullptr;
    return &*std::min_element(visitors.begin(), visitors.end(), [this](auto& a, auto& b) {
      return Distance(a.feet_m, self_.gait.feet_m) < Distance(b.feet_m, self_.gait.feet_m);
    });
  }

  // Near enough, and with no wall between.
  Destination Before(Vec3 base_m, double reach_m) const {
    return {base_m, reach_m, [&world = play_.world, base_m](Vec3 feet_m) {
              return IsInSight(world, feet_m + kUp * kEyeHeightM, base_m);
            }};
  }

  std::optional<Destination> Target() const {
    if (partner_ != nullptr) return Before(partner_->gait.feet_m + kUp, kTalkingM);
    if (const Visitor* visitor = Listener()) return Before(visitor->feet_m + kUp, kHailingM);
    if (step_.place) {
      const Vec3 spot_m = play_.script.places[*step_.place].pose.position_m;
      const bool onto = step_.verb == Verb::kGo && play_.script.floor.IsFree(spot_m);
      if (!onto) return Before(spot_m, kArmsReachM);
      return IsOccupied(play_, index_, spot_m) ? Before(spot_m, kTalkingM)
                                               : Destination{spot_m, kOnTheSpotM};
    }
    if (step_.prop && !Believes(*step_.prop)) {
      return Before(self_.beliefs[*step_.prop].point_m, kArmsReachM);
    }
    return std::nullopt;
  }

  bool IsPartnerBusy() const {
    const std::vector<Actor>& actors = play_.state.actors;
    const auto is_led = [this](const Actor& other) { return other.partner_of == step_.partner; };
    return partner_ != nullptr &&
           (partner_->partner_of || std::any_of(actors.begin(), actors.end(), is_led));
  }

  Attempt Approach() {
    if (step_.to_visitor && Listener() == nullptr) return {.failure = "absent"};
    const std::optional<Destination> target = Target();
    if (!target) return {.done = true};
    self_.gait.faces_m = target->point_m;
    const Headway headway = HeadFor(play_, index_, *target);
    const bool busy = IsPartnerBusy();
    if (headway == Headway::kArrived && !busy) return {.done = true};
    if (headway != Headway::kOnTheWay) progress_.held_up = progress_.held_up + kBeat;
    const double pace_mps = play_.script.actors[index_].speed_mps;
    if (progress_.held_up < kPatience && progress_.spent.seconds() * pace_mps < kLongestWalkM) {
      return {};
    }
    return {.failure = busy ? "busy" : "blocked",
            .obstacle = partner_ != nullptr ? partner_->entity : EntityId{}};
  }

  void Begin() {
    const bool handles = step_.prop && step_.verb != Verb::kGive;
    SetGesture(play_, self_, handles ? Gesture::kWork : step_.gesture);
    if (step_.verb == Verb::kGo && step_.place) {
      const Pose& mark = play_.script.places[*step_.place].pose;
      if (play_.script.floor.IsFree(mark.position_m)) {
        self_.gait.faces_m = self_.gait.feet_m + mark.orientation * kForward;
      }
    }
    if (partner_ == nullptr) return;
    partner_->partner_of = index_;
    partner_->gait.route_m.clear();
    SetGesture(play_, *partner_, step_.gesture);
    play_.world.Raise(Event("met", self_.entity, partner_->entity));
  }

  // Partners take turns. True once all has been said.
  bool SayLines() {
    if (step_.lines.empty()) return true;
    const Time now = play_.world.now();
    if (self_.speech.until > now || (partner_ != nullptr && partner_->speech.until > now)) {
      return false;
    }
    if (progress_.lines_said >= step_.lines.size()) return true;
    const std::string& line = step_.lines[progress_.lines_said++];
    if (partner_ == nullptr) {
      const Visitor* visitor = Listener();
      play_.Say(self_, line, visitor != nullptr ? visitor->entity : EntityId{});
    } else if (progress_.lines_said % 2 == 1) {
      play_.Say(self_, line, partner_->entity);
    } else {
      play_.Say(*partner_, line, self_.entity);
    }
    return false;
  }

  Duration TimeNeeded() const {
    if (step_.verb == Verb::kSearch) return kRummaging;
    return step_.prop ? kHandling : step_.length.value_or(Duration{});
  }

  Attempt Conclude() { return step_.prop ? Handle(*step_.prop) : Attempt{.done = true}; }

  Attempt Handle(size_t prop) {
    StoryState& state = play_.state;
    Whereabouts& at = state.whereabouts[prop];
    Whereabouts& belief = self_.beliefs[prop];
    const EntityId entity = state.props[prop].entity;
    const bool search = step_.verb == Verb::kSearch;
    const bool is_there = search ? at.Is(Kind::kPlace, step_.place.value_or(0))
                                 : at.Is(belief.kind, belief.index) &&
                                       (at.kind != Kind::kLoose || at.point_m == belief.point_m);
    if (!is_there) {
      if (!search || belief.Is(Kind::kPlace, step_.place.value_or(0))) belief = {};
      return {.failure = "missing", .obstacle = entity};
    }
    Event event(search ? "found" : "took", self_.entity, entity);
    if (step_.verb == Verb::kTake) {
      if (Believes(prop)) return {.done = true};
      at = {Kind::kActor, index_};
    } else if (step_.partner) {
      at = partner_->beliefs[prop] = {Kind::kActor, *step_.partner};
      event.name = "gave";
      event.With("to", play_.script.actors[*step_.partner].name);
    } else if (step_.place) {
      if (!search) {
        at = RoomAt(play_.script, *step_.place, state.whereabouts);
        event.name = "put";
      }
      event.With("place", play_.script.places[*step_.place].name);
    }
    belief = at;
    state.props[prop].meddled = false;
    play_.world.Raise(std::move(event));
    return {.done = true};
  }

  const Play& play_;
  size_t index_;
  const Step& step_;
  Actor& self_;
  Progress& progress_;
  Actor* partner_;
};

}  // namespace

Attempt CarryOut(const Play& play, size_t index, const Step& step) {
  return ActionRunner(play, index, step).Run();
}

void EndAction(const Play& play, size_t index) {
  Actor& self = play.state.actors[index];
  self.progress = {};
  self.gait.route_m.clear();
  self.gait.next_route = {};
  SetGesture(play, self, Gesture::kNone);
  for (Actor& other : play.state.actors) {
    if (other.partner_of != index) continue;
    other.partner_of.reset();
    const Step* resumed = play.view().ActionOf(other);
    const bool performs = resumed != nullptr && other.progress.arrived;
    SetGesture(play, other, performs ? resumed->gesture : Gesture::kNone);
  }
}

void SetGesture(const Play& play, Actor& actor, Gesture gesture) {
  if (actor.gesture == gesture) return;
  actor.gesture = gesture;
  actor.gesture_start = play.world.now();
}

}  // namespace afield::story
