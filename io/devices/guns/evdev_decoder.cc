#include "io/devices/guns/evdev_decoder.h"

#include <linux/input.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "io/trace/bookmarks.h"

namespace afield {
namespace {

constexpr uint32_t kRightTrigger = 0;
constexpr uint32_t kLeftTrigger = 5;
constexpr uint32_t kPadUp = 10;    // And down is the next.
constexpr uint32_t kPadLeft = 12;  // And right.

// The first five of a gamepad's do in the shooter what they do in a window.
constexpr std::pair<uint16_t, uint32_t> kButtonNumbers[] = {{BTN_LEFT, 0},
                                                            {BTN_RIGHT, 1},
                                                            {BTN_MIDDLE, 2},
                                                            {BTN_TR2, kRightTrigger},
                                                            {BTN_TR, 1},
                                                            {BTN_START, 2},
                                                            {BTN_TL, 3},
                                                            {BTN_SOUTH, 4},
                                                            {BTN_TL2, kLeftTrigger},
                                                            {BTN_EAST, 6},
                                                            {BTN_WEST, 7},
                                                            {BTN_NORTH, 8},
                                                            {BTN_THUMBL, 9},
                                                            {BTN_DPAD_UP, kPadUp},
                                                            {BTN_DPAD_DOWN, kPadUp + 1},
                                                            {BTN_DPAD_LEFT, kPadLeft},
                                                            {BTN_DPAD_RIGHT, kPadLeft + 1}};

std::optional<uint32_t> ButtonOfKey(uint16_t code) {
  // A joystick's, or those of the board that a home-made gun is wired to.
  if (code >= BTN_JOYSTICK && code < BTN_GAMEPAD) return static_cast<uint32_t>(code - BTN_JOYSTICK);
  for (const auto& [key, number] : kButtonNumbers) {
    if (key == code) return number;
  }
  return std::nullopt;
}

std::string_view CommandOfKey(uint16_t code) {
  if (code == BTN_SELECT || code == BTN_SIDE) return kBookmarkCommand;
  return code == BTN_THUMBR || code == BTN_EXTRA ? "recentre" : "";
}

// From how far along its range a stick is. Linux's axes are positive rightward and downward, and
// ours the other way.
double StickDeflection(double fraction) {
  constexpr double kDeadZone = 0.15;
  const double value = 1 - 2 * fraction;
  return (value - std::clamp(value, -kDeadZone, kDeadZone)) / (1 - kDeadZone);
}

}  // namespace

void EvdevDecoder::Feed(std::string_view bytes, std::vector<Payload>& payloads) {
  partial_ += bytes;
  size_t used = 0;
  for (input_event event{}; partial_.size() - used >= sizeof(event); used += sizeof(event)) {
    std::memcpy(&event, partial_.data() + used, sizeof(event));
    Take(event.type, event.code, event.value, payloads);
  }
  partial_.erase(0, used);
}

void EvdevDecoder::Take(uint16_t type, uint16_t code, int32_t value,
                        std::vector<Payload>& payloads) {
  if (type == EV_SYN && code == SYN_DROPPED) {
    // A release may be among the lost, and a trigger must not stick.
    for (const auto& [button, controls] : std::exchange(held_, {})) {
      payloads.emplace_back(ButtonEdge{button, false});
    }
    std::fill(sticks_.begin(), sticks_.end(), 0);
    overrun_ = true;
  } else if (type == EV_SYN && code == SYN_REPORT) {
    overrun_ = false;
    EndReport(payloads);
  } else if (type == EV_ABS && !overrun_) {
    TakeAxis(code, value, payloads);
  } else if (type == EV_KEY && !overrun_ && (value == 0 || value == 1)) {
    if (const std::optional<uint32_t> button = ButtonOfKey(code)) {
      Hold(*button, code, value == 1, payloads);
    } else if (value == 1 && !CommandOfKey(code).empty()) {
      payloads.emplace_back(Command{std::string(CommandOfKey(code))});
    }
  }
}

void EvdevDecoder::TakeAxis(uint16_t code, int32_t value, std::vector<Payload>& payloads) {
  const auto found = ranges_.find(code);
  if (found == ranges_.end() || found->second.max <= found->second.min) return;
  const double min = found->second.min;
  const double fraction = std::clamp((value - min) / (found->second.max - min), 0.0, 1.0);
  const uint32_t control = uint32_t{KEY_CNT} + code;
  const auto pull = [&](uint32_t button) {
    // It lets go later than it catches, or a trembling finger would fire again and again.
    if (fraction > 0.5 || fraction < 0.3) Hold(button, control, fraction > 0.5, payloads);
  };
  // A pad that has no RX axis has its right stick where others have their triggers.
  const bool z_is_stick = !ranges_.contains(ABS_RX);
  if (code == ABS_Y) {
    sticks_[0] = StickDeflection(fraction);
  } else if (code == ABS_X) {
    sticks_[1] = StickDeflection(fraction);
  } else if (code == (z_is_stick ? ABS_Z : ABS_RX)) {
    sticks_[2] = StickDeflection(fraction);
  } else if (code == (z_is_stick ? ABS_RZ : ABS_RY)) {
    sticks_[3] = StickDeflection(fraction);
  } else if (code == ABS_RZ || code == ABS_GAS) {
    pull(kRightTrigger);
  } else if (code == ABS_Z || code == ABS_BRAKE) {
    pull(kLeftTrigger);
  } else if (code == ABS_HAT0X || code == ABS_HAT0Y) {
    const uint32_t first = code == ABS_HAT0X ? kPadLeft : kPadUp;
    Hold(first, control, value < 0, payloads);
    Hold(first + 1, control, value > 0, payloads);
  }
}

void EvdevDecoder::Hold(uint32_t button, uint32_t control, bool down,
                        std::vector<Payload>& payloads) {
  const bool was_down = held_.contains(button);
  if (down) {
    held_[button].insert(control);
  } else if (was_down && held_[button].erase(control) > 0 && held_[button].empty()) {
    held_.erase(button);
  }
  if (held_.contains(button) != was_down) payloads.emplace_back(ButtonEdge{button, down});
}

void EvdevDecoder::EndReport(std::vector<Payload>& payloads) {
  // A tracked player who never touches the sticks is not to be taken for one who steers.
  const bool untouched = sent_axes_.values.empty() &&
                         std::count(sticks_.begin(), sticks_.end(), 0) == std::ssize(sticks_);
  if (untouched || sticks_ == sent_axes_.values) return;
  sent_axes_.values = sticks_;
  payloads.emplace_back(sent_axes_);
}

}  // namespace afield
