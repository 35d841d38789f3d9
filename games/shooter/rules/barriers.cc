#include "barriers.h"

namespace afield::shooter {
namespace {

// The box of a walker's body, without the part that steps over things.
Vec3 CentreAboveStep(const Walker& walker) { return kUp * ((walker.height_m + walker.step_m) / 2); }
Vec3 HalfSizeAboveStep(const Walker& walker) {
  return {walker.half_width_m, walker.half_width_m, (walker.height_m - walker.step_m) / 2};
}

EntityId BarrierMeeting(View view, Vec3 centre_m, Vec3 half_size_m) {
  for (const auto& [id, mechanism] : view.state.mechanisms) {
    const MechanismDef& def = view.rules.layout.mechanisms[mechanism.def];
    if (IsBarrier(def) && Meets(def, PoseAtTravel(def, mechanism.travel), centre_m, half_size_m))
      return id;
  }
  return {};
}

}  // namespace

bool IsBarrier(const MechanismDef& def) {
  return def.kind == MechanismKind::kDoor || def.kind == MechanismKind::kButton;
}

Pose PoseAtTravel(const MechanismDef& def, double travel) {
  return {def.pose.position_m + def.slide_m * (def.starts_open ? 1 - travel : travel),
          def.pose.orientation};
}

bool Meets(const MechanismDef& def, const Pose& pose, Vec3 centre_m, Vec3 half_size_m) {
  const Vec3 offset_m = Inverse(pose.orientation) * (centre_m - pose.position_m);
  const Vec3 limit_m = def.size_m / 2 + half_size_m;
  return std::abs(offset_m.x) < limit_m.x && std::abs(offset_m.y) < limit_m.y &&
         std::abs(offset_m.z) < limit_m.z;
}

bool Crushes(const MechanismDef& def, const Pose& pose, Vec3 feet_m, const Walker& walker) {
  constexpr double kCore = 0.7;  // To brush past a walker does no harm.
  return Meets(def, pose, feet_m + CentreAboveStep(walker), HalfSizeAboveStep(walker) * kCore);
}

EntityId BarrierAt(View view, Vec3 point_m) { return BarrierMeeting(view, point_m, {}); }

EntityId BarrierAt(View view, Vec3 feet_m, const Walker& walker) {
  return BarrierMeeting(view, feet_m + CentreAboveStep(walker), HalfSizeAboveStep(walker));
}

bool Barred(View view, Vec3 feet_m, Vec3 to_m, const Walker& walker) {
  const EntityId barrier = BarrierAt(view, to_m, walker);
  if (!barrier) return false;
  const Vec3 centre_m = view.world.PoseOf(barrier).position_m;
  return barrier != BarrierAt(view, feet_m, walker) ||
         Distance(to_m, centre_m) < Distance(feet_m, centre_m);
}

}  // namespace afield::shooter
