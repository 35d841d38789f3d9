#include "core/physics/solver.h"

namespace afield {
namespace {

constexpr int kPushIterations = 3;
// A step is solved again without the joints that break in it, so that a blow carries on through.
constexpr int kMostBreakingRounds = 4;

}  // namespace

btContactSolverInfo Solver::SettingsFor(double step_s) {
  btContactSolverInfo info;
  info.m_timeStep = step_s;
  info.m_numIterations = 8;
  // Each step undoes this share of an overlap, but for the slop, which keeps a stack still.
  info.m_erp2 = 0.4;
  info.m_linearSlop = 0.0002;
  info.m_restitutionVelocityThreshold = 0.2;
  return info;
}

btScalar Solver::solveGroup(btCollisionObject** /*bodies*/, int /*body_count*/,
                            btPersistentManifold** manifolds, int manifold_count,
                            btTypedConstraint** /*constraints*/, int /*constraint_count*/,
                            const btContactSolverInfo& info, btIDebugDraw* /*drawer*/,
                            btDispatcher* /*dispatcher*/) {
  if (manifold_count == 0 && joints_.empty()) return 0;
  JointRows::Stiffen(joints_, info.m_timeStep);
  for (int round = 1;; ++round) {
    contact_rows_.Build({manifolds, static_cast<size_t>(manifold_count)}, info);
    joint_rows_.Build(joints_, info.m_timeStep);
    for (int left = info.m_numIterations; left-- > 0;) {
      contact_rows_.SolveTwists();
      joint_rows_.SolveTwists(left);
    }
    if (!joint_rows_.BreakOverloaded(round == kMostBreakingRounds)) break;
    bodies_.Restart();
  }
  contact_rows_.StoreImpulses();
  joint_rows_.StoreImpulses();

  bodies_.pushes.assign(bodies_.slots.size(), {});
  if (contact_rows_.any_overlap() || !joints_.empty()) {
    for (int i = 0; i < kPushIterations; ++i) {
      joint_rows_.SolvePushes(i);
      contact_rows_.SolvePushes();
    }
  }
  bodies_.Finish();
  return 0;
}

}  // namespace afield
