// Which of a game's actions the keyboard, mouse and gamepad do in a window. docs/frontend.md lists
// the keys that every game has.
#pragma once

#include <cstdint>
#include <string_view>

namespace afield::frontend {

// A key is known by its place on a US keyboard, and has its USB usage number.
// clang-format off
enum class DeskKey : uint16_t {
  kA = 4, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK, kL, kM,
  kN, kO, kP, kQ, kR, kS, kT, kU, kV, kW, kX, kY, kZ,
  k1, k2, k3, k4, k5, k6, k7, k8, k9, k0, kEnter, kBackspace = 42, kTab, kSpace,
  kLeftControl = 224, kLeftShift, kLeftAlt, kRightControl = 228, kRightShift, kRightAlt,
  kWheelUp = 510, kWheelDown, kMouseLeft = 513, kMouseMiddle, kMouseRight,
  kPadLeftTrigger = 766, kPadRightTrigger, kPadA, kPadB, kPadX, kPadY, kPadBack, kPadGuide,
  kPadStart, kPadLeftStick, kPadRightStick, kPadLeftShoulder, kPadRightShoulder,
  kPadUp, kPadDown, kPadLeft, kPadRight,
};
// clang-format on

// It holds in any game that has the action, in place of the key's usual meaning.
struct KeyBinding {
  DeskKey key;
  std::string_view action;
};

}  // namespace afield::frontend
