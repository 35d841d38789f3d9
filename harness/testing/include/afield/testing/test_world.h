// The fixture for a game's unit tests: put players somewhere, press buttons, step, and look at the
// events. docs/property-testing.md is the guide.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "afield/game.h"
#include "afield/simulation.h"
#include "afield/source.h"
#include "afield/testing/printers.h"

namespace afield {

// A steady move from wherever the role is.
struct PathLeg {
  Pose to{};
  Duration takes{};
  bool tracked = true;  // If not, the role reports nothing on the way.

  friend bool operator==(const PathLeg&, const PathLeg&) = default;
};

struct TestWorldOptions {
  std::string rig_json{};  // Applies to what is fed, since placed roles are in the world frame.
  uint64_t seed = 1;
};

// A run of a game that a test directs. All that it does to the game is done with samples, so it can
// be saved as a trace.
//
//   TestWorld world(TagGame(), R"({"entities": [{"class": "base"}]})");
//   world.Place("player2/head", {{5, 0, 1.7}});
//   EXPECT_THAT(world.Wait(Seconds(1)), Not(Contains(IsEvent("tagged"))));
//
// A broken invariant, or a mistake such as a misspelt role, throws std::runtime_error. That fails a
// GoogleTest test with its message, and makes rapidcheck shrink the case.
class TestWorld {
 public:
  // The level may leave out "afield_level" and "game".
  explicit TestWorld(GameDefinition game, std::string_view level_json = "{}",
                     const TestWorldOptions& options = {});
  TestWorld(const TestWorld&) = delete;
  TestWorld& operator=(const TestWorld&) = delete;
  ~TestWorld();

  // These take effect as the world is stepped. A role is "gun" or "player2/head".
  // The role reports this pose in every tick from now on.
  void Place(std::string_view role, const Pose& pose);
  // The role sets off, and stays where the last leg ends. One that was never placed starts where
  // the first leg ends.
  void Follow(std::string_view role, const std::vector<PathLeg>& path);
  // The role reports no pose until it is placed or moved again.
  void Drop(std::string_view role);
  // One of the game's actions. It is held until it is released.
  void Press(std::string_view role, std::string_view action);
  void Release(std::string_view role, std::string_view action);
  // Any other sample from the role, such as axes or a command.
  void Send(std::string_view role, Payload payload);
  // Each call's samples number and declare their own streams, and are in order of arrival. Those
  // whose time has passed arrive in the next tick.
  void Feed(std::vector<Sample> samples);
  void Feed(std::unique_ptr<Source> source);

  // These step, check the invariants after every tick, and return the events that were raised.
  std::vector<Event> Step(Tick ticks = 1);
  std::vector<Event> Wait(Duration duration);
  // Follows one leg, and waits until the role is there.
  std::vector<Event> Move(std::string_view role, const Pose& to, Duration takes);
  // At least one tick, and on until every path has been followed and all that was fed has arrived.
  std::vector<Event> Play();

  // All so far.
  const std::vector<Event>& events() const;
  // A name that the game does not have is a mistake, so an empty result can be trusted.
  std::vector<Event> events(std::string_view name) const;
  const Simulation& simulation() const;
  const World& world() const { return simulation().world(); }

  // Plays the run so far again, restoring each checkpoint, and throws if anything differs. It must
  // be longer than Simulation::kCheckpointInterval.
  void CheckRestoring() const;
  // Writes the run so far as a synthetic trace, and makes its folder if need be.
  void Save(const std::string& path) const;
  // Saves when the world is destroyed, if an exception is ending the test or GoogleTest has seen a
  // failure since this call. Of a property's cases, the smallest that fails is the one left.
  void SaveIfFailing(std::string path);

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace afield
