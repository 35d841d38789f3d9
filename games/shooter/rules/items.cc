#include "items.h"

#include "guns.h"
#include "mechanisms.h"
#include "targets.h"

namespace afield::shooter {
namespace {

using Gift = ItemKind::Gift;

// What an item would add to a player.
struct Gain {
  int health = 0;
  std::optional<int> armour;  // Negative where fewer points of a better kind replace the old.
  double absorbs = 0;
  size_t ammo_kind = 0;
  int ammo = 0;
  bool weapon = false;
  bool key = false;
  int invulnerable_s = 0;

  bool any() const {
    return health > 0 || armour || ammo > 0 || weapon || key || invulnerable_s > 0;
  }
};

Gain GainFrom(View view, const Fighter& fighter, const Item& item) {
  const Content& content = view.rules.content;
  const ItemKind& kind = content.items[item.kind];
  const ItemDef* def = item.def ? &view.rules.layout.items[*item.def] : nullptr;
  const int amount = def != nullptr ? def->amount : kind.amount;
  Gain gain{.absorbs = def != nullptr ? def->absorbs : kind.absorbs};
  std::optional<size_t> ammo;
  switch (kind.gives) {
    case Gift::kHealth: {
      // Only a whole life at once takes a player above the usual.
      const int full = content.player.health;
      gain.health = std::clamp((amount >= full ? 2 * full : full) - fighter.health, 0, amount);
      break;
    }
    case Gift::kArmour:
      if (amount * gain.absorbs > fighter.armour * fighter.absorbs) {
        gain.armour = amount - fighter.armour;
      }
      break;
    case Gift::kAmmo:
      ammo = kind.which;
      break;
    case Gift::kWeapon:
      gain.weapon = !fighter.Has(kind.which);
      ammo = content.weapons[kind.which].ammo;
      break;
    case Gift::kKey:
      gain.key = (view.state.round.keys >> kind.which & 1) == 0;
      break;
    case Gift::kInvulnerability:
      gain.invulnerable_s = amount;
      break;
  }
  if (ammo) {
    gain.ammo_kind = *ammo;
    gain.ammo = std::min(amount, content.ammo[*ammo].max - fighter.ammo[*ammo]);
  }
  return gain;
}

bool InReach(View view, const Stance& stance, Vec3 item_m) {
  constexpr double kHalfItemM = 0.3;
  const Vec3 offset_m = Horizontal(item_m - stance.feet_m);
  return Dot(offset_m, offset_m) <= stance.reach_m * stance.reach_m &&
         item_m.z >= stance.feet_m.z - 2 * kHalfItemM && item_m.z <= stance.head_m.z + kHalfItemM &&
         !stance.in_wall && InSight(view, stance.head_m, item_m + kUp * kHalfItemM);
}

EntityId TakerOf(View view, const Item& item) {
  EntityId taker;
  const auto rank = [&item](const Stance& stance) {
    return std::tuple(Distance(stance.feet_m, item.position_m), PlaceOrder(stance.feet_m));
  };
  for (const auto& [id, stance] : view.state.stances) {
    if (!InReach(view, stance, item.position_m) || !InPlay(view, id)) continue;
    if (!Wants(view, *view.state.fighters.Find(id), item)) continue;
    if (!taker || rank(stance) < rank(*view.state.stances.Find(taker))) taker = id;
  }
  return taker;
}

void Give(Match& match, EntityId player, EntityId id, const Item& item) {
  const Content& content = match.rules.content;
  const ItemKind& kind = content.items[item.kind];
  Fighter& fighter = *match.state.fighters.Edit(player);
  const Gain gain = GainFrom(match, fighter, item);
  const Weapon& held = content.weapons[fighter.weapon];
  const bool unarmed = !held.ammo || fighter.ammo[*held.ammo] < held.ammo_per_shot;
  const bool was_empty = gain.ammo > 0 && fighter.ammo[gain.ammo_kind] == 0;

  Event picked_up =
      Event("picked_up", player, id).With("item", kind.name).With("position_m", item.position_m);
  fighter.health += gain.health;
  if (gain.health > 0) picked_up.With("health_gained", gain.health);
  if (gain.armour) {
    fighter.armour += *gain.armour;
    fighter.absorbs = gain.absorbs;
    picked_up.With("armour_gained", *gain.armour);
  }
  if (gain.ammo > 0) {
    fighter.ammo[gain.ammo_kind] += gain.ammo;
    picked_up.With("ammo", content.ammo[gain.ammo_kind].name).With("ammo_gained", gain.ammo);
  }
  if (gain.weapon) fighter.weapons |= uint64_t{1} << kind.which;
  if (gain.key) match.state.round.keys |= uint32_t{1} << kind.which;
  if (gain.invulnerable_s > 0)
    fighter.invulnerable_until = match.now + Seconds(gain.invulnerable_s);
  match.world.Raise(
      std::move(picked_up.With("reach_m", match.state.stances.Find(player)->reach_m)));
  match.state.cues.Sound(match.now, "pickup", item.position_m);

  if (gain.weapon && kind.which > fighter.weapon) return SwitchWeapon(match, player, kind.which);
  if (!unarmed || !was_empty) return;
  for (size_t i = content.player_weapons; i-- > 0;) {
    if (fighter.Has(i) && content.weapons[i].ammo == gain.ammo_kind) {
      return SwitchWeapon(match, player, i);
    }
  }
}

// Returns whether the item is gone for good.
bool Take(Match& match, EntityId player, EntityId id) {
  Item& item = *match.state.items.Edit(id);
  Give(match, player, id, item);
  if (!item.def) return true;
  SendSignal(match, match.rules.layout.items[*item.def].target, player, {});
  // Items come back for rivals to fight over, and weapons for the next friend.
  const ItemKind& kind = match.rules.content.items[item.kind];
  const Settings& settings = match.rules.settings;
  item.there_from = match.now + kind.returns;
  return !settings.competitive() && (settings.mode != Mode::kCoop || kind.gives != Gift::kWeapon);
}

}  // namespace

EntityId SpawnItem(Match& match, const Item& item) {
  const EntityId id =
      match.world.Spawn({.entity_class = match.rules.content.items[item.kind].name,
                         .name = item.def ? match.rules.layout.items[*item.def].name : "",
                         .pose = {item.position_m}});
  if (id) match.state.items.Add(id, item);
  return id;
}

void PickUpItems(Match& match) {
  if (!match.Every(30)) return;
  RemoveIf(match, match.state.items, [&match](EntityId id, const Item& item) {
    const EntityId taker = match.now >= item.there_from ? TakerOf(match, item) : EntityId{};
    return taker && Take(match, taker, id);
  });
}

bool Wants(View view, const Fighter& fighter, const Item& item) {
  return GainFrom(view, fighter, item).any();
}

void SpawnCrate(Match& match, const CrateDef& def, bool roams) {
  const Vec3 size_m = def.size_m;
  const double mass_kg = size_m.x * size_m.y * size_m.z * match.rules.content.crates.density_kgpm3;
  const EntityId id =
      match.world.Spawn({.entity_class = "crate",
                         .name = def.name,
                         .pose = def.pose * Pose{kUp * (size_m.z / 2)},
                         .body = BodyDef{.shape = {{Box{size_m}}}, .mass_kg = mass_kg}});
  if (id) match.state.crates.Add(id, {roams});
}

}  // namespace afield::shooter
