#include <random>

#include "io/devices/devices.h"
#include "io/devices/guns/duty_limiter.h"
#include "tests/io/devices/guns/plugged.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

TEST(DutyLimiter, ShortensALongPulseAndLetsThePlungerReturn) {
  DutyLimiter limiter(0.25, Milliseconds(100));
  const auto at = [](double ms) { return Time{} + Milliseconds(ms); };
  EXPECT_EQ(limiter.Grant(at(0), Seconds(3)), Milliseconds(100));
  EXPECT_EQ(limiter.Grant(at(50), Milliseconds(30)), Duration{});
  EXPECT_EQ(limiter.Grant(at(110), Milliseconds(30)), Duration{});
  EXPECT_EQ(limiter.Grant(at(115), Milliseconds(30)), Milliseconds(30));
}

TEST(DutyLimiter, InNoTwoSecondsIsTheCoilOnForMoreThanItsShare) {
  std::mt19937 random(1);
  for (const int percent : {2, 10, 25, 60}) {
    DutyLimiter limiter(percent / 100.0, Milliseconds(150));
    std::vector<int> on(61'000);  // For each millisecond.
    for (size_t ms = 0; ms < 60'000; ms += 1 + random() % 40) {
      const Duration wanted = Milliseconds(static_cast<double>(1 + random() % 300));
      const Duration granted =
          limiter.Grant(Time{} + Milliseconds(static_cast<double>(ms)), wanted);
      std::fill_n(&on[ms], granted.ns / 1'000'000, 1);
    }
    int total = 0;
    int in_window = 0;
    for (size_t ms = 0; ms < on.size(); ++ms) {
      total += on[ms];
      in_window += on[ms] - (ms >= 2000 ? on[ms - 2000] : 0);
      ASSERT_LE(in_window, 20 * percent) << "at " << ms << " ms";
    }
    EXPECT_GT(total, 600 * percent * 0.8) << "most of its share is to be used";
  }
}

TEST(Solenoid, SendsTimedPulsesAndReconnectsWithoutStaleOnes) {
  PluggedGun gun("solenoid", "?max_pulse_s=0.08", MakeSolenoidDriver);
  EXPECT_THAT(gun.Await<LinkStatus>().detail, testing::HasSubstr("does not exist"));
  gun.haptics->Play({Milliseconds(11), 1});
  gun.Plug();
  EXPECT_EQ(gun.Receive(7), "\nP 0 0\n");
  gun.haptics->Play({Seconds(1), 0.4});
  EXPECT_EQ(gun.Receive(9), "P 80 102\n");
  EXPECT_THAT(gun.Unplug(), testing::HasSubstr("unplugged"));
  gun.Plug();
  gun.haptics->Play({Seconds(1), std::nan("")});
  gun.Stop();
  EXPECT_EQ(gun.Receive(100), "\nP 0 0\nP 0 0\n");
}

TEST(GunUris, MistakesAreRefusedWithTheRightForm) {
  const auto open = [](const std::string& uri) {
    Value rig;
    return Devices::Open({&uri, 1}, rig, {}).status();
  };
  for (const char* good : {"gamepad://0", "gamepad://", "mouse://3?grab=false", "mouse:///dev/x"}) {
    EXPECT_THAT(open(good), IsOk());
  }
  EXPECT_THAT(open("gamepad://first"), FailsWith("gamepad://0"));
  EXPECT_THAT(open("mouse://dev/input/event5"), FailsWith("mouse:///dev/input/event5"));
  EXPECT_THAT(open("solenoid:///dev/x?duty=25"), FailsWith("duty"));
}

}  // namespace
}  // namespace afield
