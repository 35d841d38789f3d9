// Walking by stick or keys, for any game. It moves a player's whole play space, which collides,
// climbs, falls and rides on what moves under it. docs/writing-games.md is the guide.
//
//   explicit Maze(const GameSetup& setup) : steering_(setup) {}
//   void Act(World& world) override { steering_.Act(world); }
//   void Visit(StateVisitor& state) override { state.Field("steering", steering_); }
//
// A player whose position is tracked really walks, and is never moved, unless the level allows it
// and they have pushed a stick themselves.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "afield/game.h"
#include "afield/terrain.h"

namespace afield {

// A level's "settings.steering" overrides the first four.
struct SteeringSettings {
  bool play_space = false;  // Whether a player whose position is tracked may steer, as in a CAVE.
  double speed_mps = 1.6;   // At full deflection.
  double turn_degps = 90;
  double scale = 1;  // World metres per real metre. It scales the body, speed and steps too.
  double step_m = 0.3;
  double jump_mps = 4.5;  // For a game that has the action "jump".
};

class Steering {
 public:
  // Adds the axes "forward", "left" and "turn" to the vocabulary, unless it has them.
  explicit Steering(const GameSetup& setup, const SteeringSettings& usual = {});

  // Once a tick. Returns the players who began to steer in it.
  std::vector<int> Act(World& world);

  bool Steers(int player) const { return riders_.contains(player); }
  // Whether they steer, and are neither jumping, falling nor in flight.
  bool IsOnFloor(int player) const;
  // The box that collides, for a player of that scale.
  Walker WalkerAt(double scale) const;

  // These do nothing to a player who does not steer, and show in the next tick's poses.

  // Stands them at that place, looking along its yaw.
  void Place(World& world, int player, const Pose& feet);
  // Throws them. Until they land, the stick can only bend their flight.
  void Launch(int player, Vec3 velocity_mps);

  void Visit(StateVisitor& state);

 private:
  struct Rider {
    Pose home{};   // Their play space before they steered.
    Pose stand{};  // Under their head and facing as it does, in the play space.
    Vec3 velocity_mps{};
    bool on_floor = false;
    bool launched = false;
    EntityId carrier{};  // The body that they stand on, and where it was.
    Vec3 carrier_m{};

    void Visit(StateVisitor& state);
  };
  class Stride;

  void Steer(World& world, int player, const TrackedPose& head, Rider& rider);
  const Terrain& TerrainOf(const Level& level);

  SteeringSettings settings_;
  std::map<int, Rider> riders_;  // By player.

  // Derived from the level when someone first steers, so that other runs pay nothing.
  std::optional<Terrain> terrain_;
  size_t fixed_triangles_ = 0;
  uint64_t patches_hash_ = 0;
};

}  // namespace afield
