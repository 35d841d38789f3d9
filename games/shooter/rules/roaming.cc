#include "roaming.h"

#include "items.h"
#include "monsters.h"
#include "scanned_room.h"
#include "targets.h"

namespace afield::shooter {
namespace {

constexpr int64_t kRoamHz = 4;
constexpr int kFirstWave = 3;
constexpr double kLongestLeadS = 4;
constexpr double kFastestMps = 8;
constexpr double kStandingMps = 0.3;

// A place at that angle from the way that the player is going, or else facing.
Vec3 PlaceNear(View view, EntityId id, const Roamer& roamer, double angle_rad, double distance_m) {
  const Pose pose = view.world.PoseOf(id);
  const Vec3 ahead = Length(roamer.velocity_mps) > kStandingMps ? Normalized(roamer.velocity_mps)
                                                                : pose.orientation * kForward;
  return pose.position_m + Quat::FromYawPitchRoll(angle_rad) * ahead * distance_m;
}

int Hunters(View view) {
  return static_cast<int>(
      std::count_if(view.state.monsters.begin(), view.state.monsters.end(),
                    [](const auto& row) { return !row.value.def && row.value.alive(); }));
}

void SendWave(Match& match, const RoamingSettings& roaming, EntityId id, Roamer& roamer) {
  Random& random = match.state.roaming_random;
  const bool drew_blood = match.state.fighters.Find(id)->hurt_at >= roamer.last_wave_at;
  roamer.wave_size = std::clamp(roamer.wave_size + (drew_blood ? -1 : 1), 1, roaming.max_monsters);
  roamer.last_wave_at = match.now;
  roamer.wave_at = match.now + roaming.wave_period;
  if (roaming.monsters.empty()) return;

  const int room =
      roaming.max_monsters * static_cast<int>(match.state.roamers.size()) - Hunters(match);
  // All round one who stands, and across the path of one who walks and would leave them behind.
  const double arc_rad = Length(roamer.velocity_mps) > kStandingMps ? kPi * 0.7 : 2 * kPi;
  const auto first_kind = static_cast<size_t>(random.Integer(0, 1000));
  for (int i = 0; i < std::min(roamer.wave_size, room); ++i) {
    const double angle_rad = arc_rad * ((i + random.Uniform()) / roamer.wave_size - 0.5);
    const double distance_m = random.Uniform(roaming.nearest_m, roaming.farthest_m);
    Vec3 at_m = PlaceNear(match, id, roamer, angle_rad, distance_m);
    if (InScannedRoom(match)) {
      const std::optional<Vec3> floor_m = FloorForMonster(match, id, at_m);
      if (!floor_m) return;
      at_m = *floor_m;
    }
    const size_t kind =
        roaming.monsters[(first_kind + static_cast<size_t>(i)) % roaming.monsters.size()];
    const Quat facing = Quat::Facing(Horizontal(roamer.was_at_m - at_m));
    if (const EntityId monster = SpawnMonster(match, kind, {at_m, facing}, std::nullopt)) {
      TurnOn(match, monster, id, "arrival");
    }
  }
}

// Health or ammunition that is running low, or else anything of use.
std::optional<size_t> ChooseSupply(Match& match, const RoamingSettings& roaming, EntityId id) {
  const Content& content = match.rules.content;
  const Fighter& fighter = *match.state.fighters.Find(id);
  std::optional<size_t> chosen;
  double most_need = 0;
  for (const size_t supply : roaming.supplies) {
    const ItemKind& kind = content.items[supply];
    double need = match.state.roaming_random.Uniform();
    if (kind.gives == ItemKind::Gift::kHealth) {
      need += 2 - 2.0 * fighter.health / content.player.health;
    } else if (kind.gives == ItemKind::Gift::kAmmo && fighter.ammo[kind.which] < kind.amount) {
      need += 2 - 2.0 * fighter.ammo[kind.which] / kind.amount;
    }
    if (Wants(match, fighter, {.kind = supply}) && (!chosen || need > most_need)) {
      chosen = supply;
      most_need = need;
    }
  }
  return chosen;
}

void DropSupply(Match& match, const RoamingSettings& roaming, EntityId id, Roamer& roamer) {
  roamer.supply_at = match.now + roaming.supply_period;
  const bool missed = match.state.items.Find(roamer.supply) != nullptr;
  if (missed) Remove(match, roamer.supply);
  roamer.supply_lead_s =
      missed ? roamer.supply_lead_s / 4 : std::min(2 * roamer.supply_lead_s + 1, kLongestLeadS);
  const std::optional<size_t> kind = ChooseSupply(match, roaming, id);
  if (!kind) return;
  const Vec3 feet_m = match.state.stances.Find(id)->feet_m;
  const Vec3 ahead_m = feet_m + roamer.velocity_mps * roamer.supply_lead_s;
  std::optional<Vec3> at_m = ahead_m;
  if (InScannedRoom(match)) {
    at_m = FloorForItem(match, id, ahead_m);
  } else if (!match.rules.terrain.open()) {
    at_m = match.rules.terrain.RoomNear(ahead_m, {}).value_or(feet_m);
  }
  if (at_m) roamer.supply = SpawnItem(match, {.kind = *kind, .position_m = *at_m});
}

void StackCrates(Match& match, const RoamingSettings& roaming, EntityId id, Roamer& roamer) {
  roamer.crates_at = match.now + roaming.crate_period;
  // A room has cover of its own.
  if (InScannedRoom(match)) return;
  constexpr size_t kMostCratesEach = 4;
  if (match.state.crates.size() >= kMostCratesEach * match.state.roamers.size()) return;
  const double angle_rad = match.state.roaming_random.Uniform(-0.5, 0.5);
  const Vec3 place_m = PlaceNear(match, id, roamer, angle_rad, roaming.farthest_m);
  const std::optional<Vec3> floor_m = match.rules.terrain.RoomNear(place_m, {});
  if (!floor_m) return;
  const double side_m = match.rules.content.crates.size_m;
  for (const double above_m : {0.0, side_m}) {
    SpawnCrate(match, {.pose = {*floor_m + kUp * above_m}, .size_m = {side_m, side_m, side_m}},
               true);
  }
}

void ForgetWhatIsBehind(Match& match, const RoamingSettings& roaming) {
  const auto behind = [&](Vec3 at_m) {
    return std::none_of(
        match.state.stances.begin(), match.state.stances.end(), [&](const auto& row) {
          return Length(Horizontal(row.value.feet_m - at_m)) <= roaming.forget_beyond_m;
        });
  };
  RemoveIf(match, match.state.monsters, [&](EntityId /*id*/, const Monster& monster) {
    return !monster.def && behind(monster.feet_m);
  });
  RemoveIf(match, match.state.items,
           [&](EntityId /*id*/, const Item& item) { return !item.def && behind(item.position_m); });
  RemoveIf(match, match.state.crates, [&](EntityId id, const Crate& crate) {
    return crate.roams && behind(match.world.PoseOf(id).position_m);
  });
}

void Attend(Match& match, const RoamingSettings& roaming, EntityId id, Vec3 feet_m) {
  if (match.state.roamers.Find(id) == nullptr) {
    match.state.roamers.Add(id, {.was_at_m = feet_m,
                                 .wave_at = match.now + Seconds(1),
                                 .last_wave_at = match.now,
                                 .wave_size = kFirstWave - 1,
                                 .supply_at = match.now + Seconds(3),
                                 .crates_at = match.now + Seconds(2)});
  }
  Roamer& roamer = *match.state.roamers.Edit(id);
  // A leap is the tracker's doing, and says nothing of where the player is going.
  const Vec3 velocity_mps = Horizontal(feet_m - roamer.was_at_m) * kRoamHz;
  if (Length(velocity_mps) < kFastestMps) {
    roamer.velocity_mps = Lerp(roamer.velocity_mps, velocity_mps, 0.15);
  }
  roamer.was_at_m = feet_m;
  // A player who has cleared the field need not wait long.
  if (Hunters(match) == 0) roamer.wave_at = std::min(roamer.wave_at, match.now + Seconds(4));
  if (match.now >= roamer.wave_at) SendWave(match, roaming, id, roamer);
  if (match.now >= roamer.supply_at) DropSupply(match, roaming, id, roamer);
  if (match.now >= roamer.crates_at) StackCrates(match, roaming, id, roamer);
}

}  // namespace

void Roam(Match& match, const RoamingSettings& roaming) {
  if (!match.Every(kRoamHz) || match.state.round.ended_at) return;
  ForgetWhatIsBehind(match, roaming);
  for (const auto& [id, stance] : match.state.stances) {
    if (InPlay(match, id)) Attend(match, roaming, id, stance.feet_m);
  }
}

}  // namespace afield::shooter
