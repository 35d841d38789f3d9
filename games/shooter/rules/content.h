// The numbers that a designer tunes, read from content.json, and the names that they add to the
// game's vocabulary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/game.h"
#include "afield/level.h"
#include "afield/time.h"
#include "afield/value.h"

namespace afield::shooter {

// A player's hit capsules, in order.
enum class BodyPart : uint8_t { kHead, kChest, kLegs };
enum class Key : uint8_t { kSilver, kGold };

struct AmmoKind {
  std::string name;
  int start = 0;
  int max = 0;
};

struct Flight {
  std::string model;
  double speed_mps = 0;
  double lift_mps = 0;  // Added along the gun's own up.
  bool falls = false;
  std::optional<double> bounce;  // The share of its speed that it keeps. Without, walls stop it.
  Duration lasts;
};

struct Blast {
  int damage = 0;
  double radius_m = 0;
  double loss_per_m = 0;
};

struct Pulse {
  Duration at;
  Duration length;
  double strength = 0;
};

// A player's weapon or a monster's attack. One without a projectile hits at once.
struct Weapon {
  std::string name;
  int damage = 0;  // Of each pellet.
  int pellets = 1;
  double spread_across = 0;  // The most that a pellet strays, per metre.
  double spread_up = 0;
  Duration period;
  double range_m = 0;
  double radius_m = 0;
  std::optional<Flight> projectile;
  std::optional<Blast> blast;

  // Only for players.
  std::optional<size_t> ammo;
  int ammo_per_shot = 0;
  std::vector<Pulse> haptics;

  // Only for monsters.
  Duration windup;
  BodyPart aims_at = BodyPart::kChest;
};

struct MonsterKind {
  std::string name;
  int health = 0;
  double speed_mps = 0;
  double radius_m = 0;
  double height_m = 0;
  double keeps_m = 0;           // It comes no closer to an enemy that it can see.
  std::vector<size_t> attacks;  // It uses the first that is in range.
  Duration flinch;
  int flinch_damage = 0;
  bool fights_own_kind = false;
  Colour colour;
};

struct Senses {
  double sight_m = 0;
  double view_cosine = 0;
  double near_m = 0;  // This close, it notices what is behind it too.
  double hearing_m = 0;
  double muffled_hearing_m = 0;  // Through walls.
  double call_m = 0;             // One that sees a player wakes the others this near.
  Duration memory;
  double sleep_beyond_m = 0;
  Duration aim_lag;
};

struct ItemKind {
  enum class Gift : uint8_t { kHealth, kArmour, kAmmo, kWeapon, kKey, kInvulnerability };

  std::string name;
  Gift gives = Gift::kHealth;
  size_t which = 0;  // The ammunition, weapon or key.
  int amount = 0;    // Points, rounds or seconds.
  double absorbs = 0;
  Duration returns;
  Colour colour;
};

struct PlayerKind {
  int health = 0;
  std::vector<size_t> weapons;
  double reach_m = 0;
  double reach_per_sigma = 0;
  double max_reach_m = 0;
  double step_m = 0;
  double jump_mps = 0;
  Duration restart_hold;
};

struct CrateKind {
  double size_m = 0;
  double density_kgpm3 = 0;
  double push_ns_per_damage = 0;
};

struct Content {
  PlayerKind player;
  std::vector<AmmoKind> ammo;
  // The players' weapons, from worst to best, and then the monsters' attacks.
  std::vector<Weapon> weapons;
  size_t player_weapons = 0;
  Senses senses;
  std::vector<MonsterKind> monsters;
  std::vector<ItemKind> items;
  CrateKind crates;
};

// After a mistake, which is recorded in the reader, indices may be out of range.
Content ReadContent(const ValueReader& content);

// Limits that keep sums of points and times far from overflow.
inline constexpr Range kPoints{0, 100'000};
inline constexpr Range kSeconds{0, 1e6};

template <typename Kind>
std::optional<size_t> IndexOf(const std::vector<Kind>& kinds, std::string_view name) {
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i].name == name) return i;
  }
  return std::nullopt;
}

// The index of the kind that `name` names. Any other name is a mistake.
template <typename Kind>
size_t ReadKind(const ValueReader& name, const std::vector<Kind>& kinds) {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Kind& kind : kinds) names.push_back(kind.name);
  return name.Choice(names);
}

template <typename Kind>
std::vector<size_t> ReadKinds(const ValueReader& list, const std::vector<Kind>& kinds) {
  std::vector<size_t> indices;
  for (const ValueReader& name : list.Items()) indices.push_back(ReadKind(name, kinds));
  return indices;
}

// The names that every level shares. games/shooter/README.md describes them.
Vocabulary FixedVocabulary();
// Adds the monsters and items as classes, and the kinds of ammunition as fields of `spawned`.
void AddNamesOf(const Content& content, Vocabulary& vocabulary);

}  // namespace afield::shooter
