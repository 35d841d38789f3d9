// The stage: a game of objects whose classes respond to events, by rules in the level's JSON or in
// C++. games/stage/README.md describes each filter and action.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "afield/game.h"

namespace afield {

// The level says what these mean for each quantity.
enum class Band : uint8_t { kLow, kMedium, kHigh };

// What a quantity must be. The default allows anything.
using Limit = std::variant<std::monostate, Band, Range>;

// Matches the objects for which everything that is set holds.
struct Filter {
  std::optional<Category> category{};
  std::string object_class{};  // Or a class that extends it.
  std::string name{};
  std::string state{};
  std::optional<Mode> mode{};
  Limit speed_mps{};
  Limit momentum_ns{};
  Limit tilt_deg{};
  Limit mass_kg{};
};

// Limits on an event's own fields. An event without the field does not match.
struct EventFilter {
  Limit speed_mps{};
  Limit momentum_ns{};
  Limit tilt_deg{};
};

// An event, as one of its participants sees it.
struct Notice {
  const Event& event;
  EntityId self{};
  EntityId other{};  // None if there is no other, or it is the level's geometry.

  // How fast, and in which direction, the event's impact drove `id`. Zero if there was none.
  Vec3 BlowOn(EntityId id) const;
};

struct Shattering {
  int fragments = 12;
  double speed_mps = 1;          // At which they fly apart.
  Vec3 velocity_mps{};           // Added to the object's own.
  Duration lasts = Seconds(5);   // Zero is for ever.
  std::string fragment_class{};  // An actor's. Without one, the fragments raise no events.
};

struct Explosion {
  double radius_m = 1;
  double speed_mps = 5;
  int fragments = 0;
};

// What a behaviour can ask and do. A command for an object that has gone, or with a class, state or
// event that the level does not have, does nothing.
class Stage {
 public:
  // Make and remove objects through the stage, so that their classes and events follow.
  virtual World& world() = 0;
  virtual Random& random() = 0;

  // These also know an object that went earlier in this tick.
  virtual bool Matches(EntityId id, const Filter& filter) const = 0;
  virtual std::string_view StateOf(EntityId id) const = 0;
  virtual Pose PoseOf(EntityId id) const = 0;
  // In handle order.
  virtual std::vector<EntityId> FindAll(const Filter& filter) const = 0;
  virtual std::vector<EntityId> ContentsOf(EntityId container) const = 0;
  virtual std::vector<EntityId> LoadOf(EntityId marker) const = 0;

  // None if it is refused.
  virtual EntityId Spawn(std::string_view object_class, const Pose& pose, Vec3 velocity_mps) = 0;
  virtual void Destroy(EntityId id) = 0;
  virtual void SetState(EntityId id, std::string_view state) = 0;
  virtual void SetGrip(EntityId id, const Grip& grip) = 0;

  virtual void Shatter(EntityId id, const Shattering& how) = 0;
  // Adds the velocity to each of the container's contents.
  virtual void PassImpact(EntityId container, Vec3 velocity_mps) = 0;
  // With no class, the result has that of `first`.
  virtual EntityId Merge(EntityId first, EntityId second, std::string_view object_class) = 0;
  virtual void Explode(EntityId id, const Explosion& how) = 0;

  virtual void StartTimer(EntityId id, std::string_view event, Duration delay) = 0;
  virtual void StopTimer(EntityId id, std::string_view event) = 0;

  // Zero for a counter that the level does not have.
  virtual int64_t CountOf(std::string_view counter) const = 0;
  // If that changes it, raises `counted` with `by` as the subject, which may be none.
  virtual void SetCount(std::string_view counter, int64_t value, EntityId by) = 0;

 protected:
  Stage() = default;
  ~Stage() = default;
};

struct Rule {
  enum class Part : uint8_t { kEither, kSubject, kObject };

  std::string object_class;  // Whose rule it is. Classes that extend it have it too.
  std::vector<std::string> on;
  Part as = Part::kEither;
  Filter self{};
  Filter other{};
  EventFilter event{};
  std::map<std::string, Range> counters{};  // What each of these must be.
  // Undoes the collision before responding. For a choice, call Bodies::CancelResponse instead.
  bool replace_response = false;
  std::function<void(Stage& stage, const Notice& notice)> respond{};
};

// The C++ behind a stage. Like a Game, it lists all that it remembers in Visit.
class Behaviour {
 public:
  Behaviour() = default;
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  virtual ~Behaviour() = default;

  // Asked for once. They follow the level's rules for the same class.
  virtual std::vector<Rule> Rules() = 0;
  // Every tick, before physics.
  virtual void Act(Stage& /*stage*/) {}
  virtual void Present(const World& /*world*/, const Viewer& /*viewer*/, Scene& /*scene*/) const {}
  virtual void Visit(StateVisitor& /*state*/) {}
};

// The game "stage". Copy it, and replace its name and factory, to add behaviour in C++.
GameDefinition StageGame();

// For a factory. `behaviour` may be null.
std::unique_ptr<Game> CreateStage(const GameSetup& setup, std::unique_ptr<Behaviour> behaviour);

// The games "stage" and "spheres", with their levels and scenarios. This alone needs more than
// afield::core: link afield::stage, and include afield/program.h.
struct Program;
Program StageProgram();

// For a game whose levels write shapes and colours as the stage's do.
namespace stage {
// One part or a list of them, for an object of this category.
Shape ReadShape(const ValueReader& in, Category category);
Colour ReadColour(const ValueReader& in);
}  // namespace stage

}  // namespace afield
