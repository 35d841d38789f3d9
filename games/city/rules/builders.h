// What players point at and do to the city, and the treasury that they share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "afield/world.h"
#include "land.h"

namespace afield::city {

// The gun if it is tracked, or else the hand, or else the head.
Role PointerOf(const World& world, int player);

struct Pointed {
  LotId lot = kNoLot;
  Vec3 from_m{};
  Vec3 to_m{};  // Where the ray ends: on a tile, on the room, or at the limit of reach.
};

// The first tile, or empty lot, along the role's forward axis. The room hides what is behind it.
Pointed PointedAt(const World& world, const Land& land, const Role& role, Time when);

// What a player builds: an index of the kinds of building, or the next number for a road.
using Tool = size_t;

std::string_view NameOfTool(const CityRules& rules, Tool tool);
int CostOf(const CityRules& rules, Tool tool);

// The last thing that a player tried.
struct Deed {
  Time time{};
  Vec3 position_m{};
  std::string outcome{};  // "built", "demolished", or why not.

  void Visit(StateVisitor& state);
};

class Builders {
 public:
  explicit Builders(const CityRules& rules);

  // Carries out this tick's presses, in order. True if the land has changed.
  bool Work(World& world, Land& land);
  void Earn(int64_t amount) { funds_ = SaturatingAdd(funds_, amount); }

  int64_t funds() const { return funds_; }
  Tool ToolOf(int player) const { return Of(player).tool % (rules_.buildings.size() + 1); }
  const std::optional<Deed>& LastDeedOf(int player) const { return Of(player).last; }
  // The reason, or empty if they can.
  std::string_view WhyNotBuild(const Land& land, LotId id, Tool tool) const;

  void Visit(StateVisitor& state);

 private:
  struct Builder {
    uint32_t tool = 0;
    std::optional<Deed> last{};

    void Visit(StateVisitor& state);
  };

  const Builder& Of(int player) const { return builders_[static_cast<size_t>(player - 1)]; }
  bool Attempt(World& world, Land& land, const Action& action);

  const CityRules& rules_;
  int64_t funds_;
  std::array<Builder, kMaxPlayers> builders_{};
  bool written_ = false;  // The builders, since the last tick's hash.
};

}  // namespace afield::city
