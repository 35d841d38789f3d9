#include "core/physics/solver.h"

namespace afield {
namespace {

constexpr int kIterations = 8;
constexpr int kPushIterations = 3;
// A step is solved again without the joints that break in it, so that a blow carries on through.
constexpr int kMostBreakingRounds = 4;

}  // namespace

void Solver::Solve(std::span<btPersistentManifold* const> manifolds, std::span<Joint* const> joints,
                   double step_s) {
  if (manifolds.empty() && joints.empty()) return;
  JointRows::Stiffen(joints, step_s);
  for (int round = 1;; ++round) {
    contact_rows_.Build(manifolds, step_s);
    joint_rows_.Build(joints, step_s);
    for (int left = kIterations; left-- > 0;) {
      contact_rows_.SolveTwists();
      joint_rows_.SolveTwists(left);
    }
    if (!joint_rows_.BreakOverloaded(round == kMostBreakingRounds)) break;
    bodies_.Restart();
  }
  contact_rows_.StoreImpulses();
  joint_rows_.StoreImpulses();

  bodies_.pushes.assign(bodies_.slots.size(), {});
  if (contact_rows_.any_overlap() || !joints.empty()) {
    for (int i = 0; i < kPushIterations; ++i) {
      joint_rows_.SolvePushes(i);
      contact_rows_.SolvePushes();
    }
  }
  bodies_.Finish();
}

}  // namespace afield
