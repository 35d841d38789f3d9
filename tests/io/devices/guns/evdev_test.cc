#include <linux/input.h>

#include <mutex>
#include <random>

#include "io/devices/guns/evdev_decoder.h"
#include "io/devices/guns/evdev_nodes.h"
#include "tests/io/devices/guns/plugged.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string InputEvent(uint16_t type, uint16_t code, int32_t value) {
  input_event event{};
  event.type = type;
  event.code = code;
  event.value = value;
  return {reinterpret_cast<const char*>(&event), sizeof(event)};
}

std::string Report(uint16_t type, uint16_t code, int32_t value) {
  return InputEvent(type, code, value) + InputEvent(EV_SYN, SYN_REPORT, 0);
}

std::vector<Payload> Decoded(EvdevDecoder& decoder, std::string_view bytes) {
  std::vector<Payload> payloads;
  decoder.Feed(bytes, payloads);
  return payloads;
}

Payload Edge(uint32_t button, bool pressed) { return ButtonEdge{button, pressed}; }

// As the kernel's xpad driver has them.
AxisRanges XboxRanges() {
  return {{ABS_X, {-32768, 32767}},  {ABS_Y, {-32768, 32767}}, {ABS_RX, {-32768, 32767}},
          {ABS_RY, {-32768, 32767}}, {ABS_Z, {0, 255}},        {ABS_RZ, {0, 255}},
          {ABS_HAT0X, {-1, 1}}};
}

TEST(EvdevDecoder, AMouseGivesTheSameEdgesHoweverItsBytesAreSplit) {
  const std::string bytes = Report(EV_KEY, BTN_LEFT, 1) + Report(EV_REL, REL_X, 9) +
                            Report(EV_KEY, BTN_LEFT, 2) + Report(EV_KEY, BTN_LEFT, 0) +
                            Report(EV_KEY, BTN_SIDE, 1) + Report(EV_KEY, BTN_SIDE, 0);
  for (size_t piece = 1; piece <= bytes.size(); ++piece) {
    EvdevDecoder decoder;
    std::vector<Payload> payloads;
    for (size_t at = 0; at < bytes.size(); at += piece)
      decoder.Feed(bytes.substr(at, piece), payloads);
    ASSERT_THAT(payloads, ElementsAre(Edge(0, true), Edge(0, false), Payload(Command{"bookmark"})));
  }
}

TEST(EvdevDecoder, ATriggerThatTremblesOrIsAlsoAKeyFiresOnce) {
  EvdevDecoder pad(XboxRanges());
  std::string pull = Report(EV_KEY, BTN_TR2, 1);
  for (const int depth : {130, 120, 135, 110, 255}) pull += Report(EV_ABS, ABS_RZ, depth);
  EXPECT_THAT(Decoded(pad, pull), ElementsAre(Edge(0, true)));
  EXPECT_THAT(Decoded(pad, Report(EV_ABS, ABS_RZ, 20)), IsEmpty());
  EXPECT_THAT(Decoded(pad, Report(EV_KEY, BTN_TR2, 0)), ElementsAre(Edge(0, false)));
}

TEST(EvdevDecoder, SticksSayNothingUntilTheyLeaveTheMiddle) {
  EvdevDecoder pad(XboxRanges());
  EXPECT_THAT(Decoded(pad, Report(EV_ABS, ABS_X, 2000)), IsEmpty());
  EXPECT_THAT(Decoded(pad, InputEvent(EV_ABS, ABS_Y, -32768) + Report(EV_ABS, ABS_RX, 32767)),
              ElementsAre(Payload(AxesSample{{1, 0, -1, 0}})));
  EXPECT_THAT(Decoded(pad, Report(EV_ABS, ABS_HAT0X, -1) + Report(EV_ABS, ABS_HAT0X, 1)),
              ElementsAre(Edge(12, true), Edge(12, false), Edge(13, true)));
}

TEST(EvdevDecoder, APlainPadsRightStickIsNotTakenForItsTrigger) {
  EvdevDecoder pad({{ABS_Z, {0, 255}}, {ABS_RZ, {0, 255}}});
  EXPECT_THAT(Decoded(pad, Report(EV_ABS, ABS_RZ, 255)),
              ElementsAre(Payload(AxesSample{{0, 0, 0, -1}})));
}

TEST(EvdevDecoder, WhenEventsAreLostTheTriggerIsLetGo) {
  EvdevDecoder mouse;
  EXPECT_THAT(Decoded(mouse, Report(EV_KEY, BTN_LEFT, 1) + InputEvent(EV_SYN, SYN_DROPPED, 0) +
                                 Report(EV_KEY, BTN_RIGHT, 1) + Report(EV_KEY, BTN_MIDDLE, 1)),
              ElementsAre(Edge(0, true), Edge(0, false), Edge(2, true)));
}

TEST(EvdevDecoder, NonsenseGivesOnlyAlternatingEdgesAndAxesInRange) {
  std::mt19937 random(1);
  EvdevDecoder pad(XboxRanges());
  std::map<uint32_t, bool> down;
  for (int i = 0; i < 100'000; ++i) {
    const auto type = static_cast<uint16_t>(random() % 4);
    const auto code = static_cast<uint16_t>(type == EV_KEY ? 0x100 + random() % 80 : random() % 20);
    const auto value = static_cast<int32_t>(i % 2 == 0 ? random() % 3 : random());
    for (const Payload& payload : Decoded(pad, InputEvent(type, code, value))) {
      if (const auto* edge = std::get_if<ButtonEdge>(&payload)) {
        ASSERT_NE(std::exchange(down[edge->button], edge->pressed), edge->pressed);
      } else if (const auto* axes = std::get_if<AxesSample>(&payload)) {
        ASSERT_THAT(axes->values, testing::Each(testing::DoubleNear(0, 1)));
      }
    }
  }
  EXPECT_EQ(down.size(), 16);
}

TEST(EvdevNodes, AreListedByKindInTheKernelsOrder) {
  if (sizeof(long) != 8) GTEST_SKIP() << "These bitmaps are a 64-bit kernel's.";
  const ScratchFolder sysfs;
  const auto add = [&](const std::string& node, const char* name, const char* key,
                       const char* rel) {
    std::filesystem::create_directories(sysfs.Path(node + "/device/capabilities"));
    sysfs.Write(node + "/device/name", Cat(name, "\n"));
    sysfs.Write(node + "/device/capabilities/key", Cat(key, "\n"));
    sysfs.Write(node + "/device/capabilities/rel", Cat(rel, "\n"));
  };
  add("event10", "Gun", "70000 0 0 0 0", "903");
  add("event2", "Mouse", "1f0000 0 0 0 0", "1943");
  add("mouse0", "Mouse", "1f0000 0 0 0 0", "1943");
  add("event3", "Touchpad", "e520 10000 0 0 0 0", "0");
  add("event4", "Pad", "7cdb000000000000 0 0 0 0", "0");
  add("event0", "Power", "10000000000000 0", "0");
  EXPECT_THAT(
      ListEvdevNodes(EvdevKind::kMouse, sysfs.path()),
      ElementsAre(EvdevNode{"/dev/input/event2", "Mouse"}, EvdevNode{"/dev/input/event10", "Gun"}));
  EXPECT_THAT(ListEvdevNodes(EvdevKind::kGamepad, sysfs.path()),
              ElementsAre(EvdevNode{"/dev/input/event4", "Pad"}));
}

TEST(Gamepad, FiresRumblesAndReconnects) {
  std::mutex mutex;
  std::vector<ff_effect> uploads;
  const DeviceControl kernel = [&](int /*descriptor*/, unsigned long request, void* argument) {
    if (request == EVIOCGABS(ABS_GAS)) static_cast<input_absinfo*>(argument)->maximum = 1023;
    if (request != EVIOCSFF) return 0;
    const std::lock_guard lock(mutex);
    uploads.push_back(*static_cast<ff_effect*>(argument));
    static_cast<ff_effect*>(argument)->id = 7;
    return 0;
  };
  PluggedGun gun("gamepad", "",
                 [&](DevicePlan& plan) { return MakeEvdevDriverWith(plan, kernel); });
  for (int connection = 0; connection < 2; ++connection) {
    gun.Plug();
    const std::string bytes = Report(EV_ABS, ABS_GAS, 900) + Report(EV_KEY, BTN_SOUTH, 1);
    gun.Send(bytes.substr(0, 55));
    EXPECT_EQ(gun.Await<ButtonEdge>(), (ButtonEdge{0, true}));
    gun.Send(bytes.substr(55));
    EXPECT_EQ(gun.Await<ButtonEdge>(), (ButtonEdge{4, true}));
    for (const double strength : {1.0, 0.5}) {
      gun.haptics->Play({Milliseconds(80), strength});
      EXPECT_EQ(gun.Receive(sizeof(input_event)), InputEvent(EV_FF, 7, 1));
    }
    EXPECT_THAT(gun.Unplug(), HasSubstr("unplugged"));
  }
  gun.Stop();
  ASSERT_EQ(uploads.size(), 4);
  for (size_t i = 0; i < uploads.size(); ++i) {
    EXPECT_EQ(uploads[i].id, i % 2 == 0 ? -1 : 7) << "a pad has room for only a few effects";
    EXPECT_EQ(uploads[i].replay.length, 80);
    EXPECT_EQ(uploads[i].u.rumble.strong_magnitude, i % 2 == 0 ? 0xFFFF : 0x7FFF);
  }
}

TEST(Mouse, AFileThatIsNoEventDeviceIsNotRead) {
  PluggedGun gun("mouse", "", MakeEvdevDriver);
  EXPECT_THAT(gun.Await<LinkStatus>().detail, HasSubstr("does not exist"));
  gun.folder.Write("gun", Report(EV_KEY, BTN_LEFT, 1));
  EXPECT_THAT(gun.Await<LinkStatus>().detail, HasSubstr("is not an event device"));
}

}  // namespace
}  // namespace afield
