#include <SDL.h>

#include "io/frontend/window/desktop_controls.h"
#include "io/frontend/window/playback_controls.h"
#include "tests/support/matchers.h"

namespace afield::frontend {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

SDL_Event Key(SDL_Scancode place, SDL_Keycode symbol = 0, bool down = true) {
  SDL_Event event{.type = down ? SDL_KEYDOWN : SDL_KEYUP};
  event.key.keysym = {place, symbol};
  return event;
}

SDL_Event Typed(SDL_Keycode symbol) { return Key(SDL_SCANCODE_F12, symbol); }

class Desk {
 public:
  explicit Desk(bool mouse_look, bool gamepads = false) : controls(1, mouse_look, gamepads) {}

  // The next tick's samples of one kind.
  template <typename Kind>
  std::vector<Kind> Next() {
    std::vector<Sample> samples;
    controls.Poll(TickRate{}.EndOf(tick_++), vocabulary, samples);
    std::vector<Kind> found;
    for (const Sample& sample : samples) {
      if (const Kind* payload = std::get_if<Kind>(&sample.payload)) found.push_back(*payload);
    }
    return found;
  }

  DesktopControls controls;
  Vocabulary vocabulary{.actions = {"wave", "jump", "fire"}, .axes = {"turn", "forward", "left"}};

 private:
  Tick tick_ = 0;
};

TEST(DesktopControls, TapWithinOneTickKeepsBothEdgesAndWhatWasSeen) {
  Desk desk(true);
  desk.controls.Shown(Time{5}, {}, {});
  desk.controls.Take(Key(SDL_SCANCODE_LCTRL));
  desk.controls.Take(Key(SDL_SCANCODE_LCTRL, 0, false));
  EXPECT_THAT(desk.Next<ButtonEdge>(),
              ElementsAre(ButtonEdge{2, true, Time{5}}, ButtonEdge{2, false, Time{5}}));
}

TEST(DesktopControls, ProgramsKeysHoldOnlyInAGameThatHasTheAction) {
  constexpr auto kKeys = std::to_array<KeyBinding>({{DeskKey::kSpace, "fly"},
                                                    {DeskKey::kZ, "wave"},
                                                    {DeskKey::kB, "wave"},
                                                    {DeskKey::kTab, "fire"},
                                                    {DeskKey::kRightShift, "jump"},
                                                    {DeskKey::kMouseRight, "wave"}});
  DesktopControls controls(1, false, false, kKeys);
  for (const SDL_Scancode key : {SDL_SCANCODE_SPACE, SDL_SCANCODE_Z, SDL_SCANCODE_B,
                                 SDL_SCANCODE_TAB, SDL_SCANCODE_RSHIFT, SDL_SCANCODE_X}) {
    controls.Take(Key(key));
  }
  controls.Take({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT}});
  std::vector<Sample> samples;
  controls.Poll(TickRate{}.EndOf(0), {.actions = {"wave", "jump", "fire"}}, samples);
  std::vector<uint32_t> buttons;
  for (const Sample& sample : samples) {
    if (const auto* edge = std::get_if<ButtonEdge>(&sample.payload))
      buttons.push_back(edge->button);
  }
  EXPECT_THAT(buttons, ElementsAre(1, 0, 0, 2, 1, 0));
}

static_assert(static_cast<int>(DeskKey::kPadRight) - static_cast<int>(DeskKey::kPadA) ==
              SDL_CONTROLLER_BUTTON_DPAD_RIGHT);

TEST(DesktopControls, BDropsABookmarkAndCRecentres) {
  Desk desk(true);
  for (const SDL_Scancode key : {SDL_SCANCODE_B, SDL_SCANCODE_C}) {
    for (const bool down : {true, false}) desk.controls.Take(Key(key, 0, down));
  }
  EXPECT_THAT(desk.Next<Command>(), ElementsAre(Command{"bookmark"}, Command{"recentre"}));
}

TEST(DesktopControls, GameWithOtherActionsGetsThemByNumber) {
  Desk desk(true);
  desk.vocabulary = {.actions = {"grab", "attract"}};
  for (const SDL_Scancode key : {SDL_SCANCODE_LCTRL, SDL_SCANCODE_SPACE, SDL_SCANCODE_2}) {
    desk.controls.Take(Key(key));
  }
  EXPECT_THAT(desk.Next<ButtonEdge>(), ElementsAre(ButtonEdge{0, true}, ButtonEdge{1, true}));
}

TEST(DesktopControls, MouseTurnsTheHeadAndKeysWalk) {
  Desk desk(true);
  SDL_Event motion{.type = SDL_MOUSEMOTION};
  motion.motion.xrel = 100;
  motion.motion.yrel = -100000;
  desk.controls.Take(motion);
  const Quat head = desk.Next<OrientationSample>().at(0).orientation;
  EXPECT_NEAR(Yaw(head), -0.25, 1e-9);
  EXPECT_NEAR(Pitch(head), Radians(89), 1e-9);
  desk.controls.Take(Key(SDL_SCANCODE_W));
  desk.controls.Take(Key(SDL_SCANCODE_D));
  EXPECT_THAT(desk.Next<AxesSample>(), ElementsAre(AxesSample{{0, 1, -1}}));
}

TEST(DesktopControls, TrackedPlayerIsLeftAloneUntilTheySteer) {
  Desk desk(false);
  EXPECT_THAT(desk.Next<AxesSample>(), IsEmpty());
  EXPECT_THAT(desk.Next<OrientationSample>(), IsEmpty());
  desk.controls.Take(Key(SDL_SCANCODE_LEFT));
  EXPECT_THAT(desk.Next<AxesSample>(), ElementsAre(AxesSample{{1, 0, 0}}));
}

TEST(DesktopControls, GamepadWalksFiresAndRumbles) {
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  Desk desk(true, true);
  std::vector<int> rumbles;
  const SDL_VirtualJoystickDesc pad{.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                    .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                    .naxes = SDL_CONTROLLER_AXIS_MAX,
                                    .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
                                    .userdata = &rumbles,
                                    .Rumble = [](void* list, Uint16 strength, Uint16) {
                                      static_cast<std::vector<int>*>(list)->push_back(strength);
                                      return 0;
                                    }};
  const int index = SDL_JoystickAttachVirtualEx(&pad);
  SDL_Joystick* joystick = SDL_JoystickOpen(index);
  ASSERT_NE(joystick, nullptr) << SDL_GetError();
  const auto pump = [&desk] {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) desk.controls.Take(event);
  };
  SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, -32768);
  SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768);
  pump();
  desk.Next<ButtonEdge>();
  SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, -32768);
  SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTX, 2000);
  pump();
  EXPECT_THAT(desk.Next<AxesSample>(), ElementsAre(AxesSample{{0, 1, 0}}));
  SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
  pump();
  EXPECT_THAT(desk.Next<ButtonEdge>(), ElementsAre(ButtonEdge{2, true}));
  const std::array pulses{HapticPulse{{}, Time{10}, Seconds(1), 1}};
  for (const int64_t now : {5, 15, 25}) desk.controls.Shown({}, pulses, Time{now});
  EXPECT_THAT(rumbles, ElementsAre(0xFFFF));
  SDL_JoystickDetachVirtual(index);
  pump();
  EXPECT_THAT(desk.Next<AxesSample>(), ElementsAre(AxesSample{{0, 0, 0}}));
}

TEST(PlaybackControls, PausesStepsSpeedsAndSeeks) {
  PlaybackControls controls({}, TickRate{100}, Time{} + Seconds(60));
  const auto after = [&controls](SDL_Keycode key) {
    controls.Take(Typed(key));
    controls.Advance(Seconds(1), {});
    return controls.Caption();
  };
  EXPECT_EQ(after(SDLK_UP), "2.01 / 60.0 s  x2");
  EXPECT_EQ(after(SDLK_DOWN), "3.01 / 60.0 s");
  EXPECT_EQ(after(SDLK_PERIOD), "3.02 / 60.0 s  paused");
  EXPECT_EQ(after(SDLK_COMMA), "3.01 / 60.0 s  paused");
  EXPECT_EQ(after(SDLK_LEFT), "0.01 / 60.0 s  paused");
  EXPECT_EQ(after(SDLK_5), "30.00 / 60.0 s  paused");
  EXPECT_EQ(after(SDLK_SPACE), "31.00 / 60.0 s");
  EXPECT_EQ(after(SDLK_END), "60.00 / 60.0 s");
}

TEST(PlaybackControls, BracketsSeekBookmarksWhichAreNamedAsTheyPass) {
  PlaybackControls controls({}, TickRate{100}, Time{} + Seconds(60),
                            {{Time{} + Seconds(15)}, {Time{} + Seconds(30), 0, "wrong wall"}});
  const auto after = [&controls](SDL_Keycode key) {
    controls.Take(Typed(key));
    return controls.Caption() + "|" + controls.BookmarkNotice();
  };
  EXPECT_THAT(controls.BookmarkPlaces(), ElementsAre(0.25, 0.5));
  EXPECT_EQ(after(SDLK_LEFTBRACKET), "0.01 / 60.0 s|");
  EXPECT_EQ(after(SDLK_RIGHTBRACKET), "15.00 / 60.0 s  paused|Bookmark 1");
  EXPECT_EQ(after(SDLK_RIGHTBRACKET), "30.00 / 60.0 s  paused|Bookmark 2: wrong wall");
  EXPECT_EQ(after(SDLK_RIGHTBRACKET), "30.00 / 60.0 s  paused|Bookmark 2: wrong wall");
  EXPECT_EQ(after(SDLK_LEFTBRACKET), "15.00 / 60.0 s  paused|Bookmark 1");
  EXPECT_EQ(after(SDLK_RIGHT), "20.00 / 60.0 s  paused|");
}

TEST(PlaybackControls, FreeCameraFliesFromWhereTheViewWas) {
  PlaybackControls controls({.paused = true}, {}, Time{} + Seconds(60));
  controls.Advance({}, {{1, 2, 3}, Quat::FromYawPitchRoll(kPi / 2)});
  controls.Take(Typed(SDLK_c));
  controls.Take(Key(SDL_SCANCODE_W));
  controls.Advance(Seconds(0.5), {});
  EXPECT_THAT(controls.watching().free_camera.value_or(Pose{}).position_m,
              IsNear(Vec3{1, 4, 3}, 1e-9));
  controls.Take(Typed(SDLK_c));
  EXPECT_FALSE(controls.watching().free_camera);
}

}  // namespace
}  // namespace afield::frontend
