#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties are seeded, so a failure repeats. Set RC_PARAMS to search further.
  setenv("RC_PARAMS", "seed=1", /*overwrite=*/0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
