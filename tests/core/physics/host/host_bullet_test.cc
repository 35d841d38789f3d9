#include <btBulletCollisionCommon.h>

#include "tests/core/physics/yard.h"

// The host's Bullet is a different build from ours, so sharing any symbol would corrupt one of
// them.
static_assert(sizeof(btScalar) == sizeof(float));

namespace {

int host_allocations = 0;

std::vector<uint64_t> TumbleACrate() {
  afield::Yard yard;
  const afield::EntityId crate = yard.Add({.shape = {{afield::Box{}}}}, {0, 0, 1});
  yard->SetVelocity(crate, {2, 0, 0}, {1, 2, 3});
  yard.Run(2);
  return yard.Save();
}

TEST(HostBullet, NeitherReplacesOursNorIsReplacedByIt) {
  const std::vector<uint64_t> undisturbed = TumbleACrate();

  gContactBreakingThreshold = 5;
  btAlignedAllocSetCustom(
      [](size_t size) {
        ++host_allocations;
        return std::malloc(size);
      },
      std::free);
  EXPECT_EQ(TumbleACrate(), undisturbed);
  EXPECT_EQ(host_allocations, 0);

  const btDefaultCollisionConfiguration configuration;
  EXPECT_GT(host_allocations, 0);
  EXPECT_FLOAT_EQ(btBoxShape({1, 2, 3}).getHalfExtentsWithMargin().z(), 3);
}

}  // namespace
