#include "core/physics/solver_bodies.h"

#include <utility>

namespace afield {
namespace {

SlotMotion SlotMotionOf(const Twist& twist) {
  return {Packed(twist.velocity_mps), Packed(twist.spin_radps)};
}

}  // namespace

uint32_t SolverBodies::Add(Body& body) {
  Slot& slot = slots.emplace_back(Slot{.body = &body});
  twists.push_back(SlotMotionOf(body.twist));
  if (body.dynamic()) {
    const double extra = std::exchange(body.stiffening_kgm2, 0);
    const Vec3& own = body.inertia_kgm2;
    const btVector3 inverse(1 / (own.x + extra), 1 / (own.y + extra), 1 / (own.z + extra));
    const btMatrix3x3& turn = body.transform().getBasis();
    const auto entry = [&](int i, int j) { return (turn[i] * inverse).dot(turn[j]); };
    slot.diagonal = Packed({entry(0, 0), entry(1, 1), entry(2, 2)}, 1 / body.def.mass_kg);
    slot.mixed = Packed({entry(0, 1), entry(0, 2), entry(1, 2)});
  }
  return body.slot = static_cast<uint32_t>(slots.size() - 1);
}

void SolverBodies::Restart() {
  twists[0] = {};
  for (size_t i = kFirstBody; i < slots.size(); ++i) {
    twists[i] = SlotMotionOf(slots[i].body->twist);
    slots[i].colours = 0;
  }
}

void SolverBodies::Finish() {
  for (size_t i = kFirstBody; i < slots.size(); ++i) {
    Body& body = *slots[i].body;
    body.slot = 0;
    const Lanes sum = twists[i].linear + twists[i].angular + pushes[i].linear + pushes[i].angular;
    if (!body.dynamic() || !std::isfinite(SumOfThree(sum))) continue;
    body.twist = {Unpacked(twists[i].linear), Unpacked(twists[i].angular)};
    body.push_m = Unpacked(pushes[i].linear);
    body.push_rad = Unpacked(pushes[i].angular);
  }
  slots.resize(kFirstBody);
  twists.assign(kFirstBody, {});
}

}  // namespace afield
