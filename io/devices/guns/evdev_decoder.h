// Linux's input events, which a mouse or a gamepad gives with or without a window.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "afield/sample.h"

namespace afield {

struct AxisRange {
  int32_t min = 0;
  int32_t max = 0;
};

// By the axis's ABS_ code.
using AxisRanges = std::map<uint16_t, AxisRange>;

class EvdevDecoder {
 public:
  // Axes that have no range are ignored.
  explicit EvdevDecoder(AxisRanges ranges = {}) : ranges_(std::move(ranges)) {}

  // Takes `struct input_event`s, split anywhere. Buttons give their edges at once, and sticks a
  // sample at the end of each report that has moved them.
  void Feed(std::string_view bytes, std::vector<Payload>& payloads);
  // Forward, left, turn and look up. Empty until a stick has been moved.
  const AxesSample& axes() const { return sent_axes_; }

 private:
  void Take(uint16_t type, uint16_t code, int32_t value, std::vector<Payload>& payloads);
  void TakeAxis(uint16_t code, int32_t value, std::vector<Payload>& payloads);
  void Hold(uint32_t button, uint32_t control, bool down, std::vector<Payload>& payloads);
  void EndReport(std::vector<Payload>& payloads);

  AxisRanges ranges_;
  std::string partial_;
  bool overrun_ = false;  // Events were lost, and the rest of their report means nothing.
  // For each button that is down, the controls that hold it: a trigger may be a key and an axis.
  std::map<uint32_t, std::set<uint32_t>> held_;
  std::vector<double> sticks_ = std::vector<double>(4);
  AxesSample sent_axes_;
};

}  // namespace afield
