#include "core/tracking/controls.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// An edge stamped further back than this is from a clock that has stepped, and is not a late one.
constexpr Duration kLatestEdge = Seconds(1);

std::string_view ActionOf(uint32_t button, const StreamRig& rig, const Vocabulary& vocabulary) {
  const auto bound = rig.button_bindings.find(button);
  if (bound != rig.button_bindings.end()) return bound->second;
  return button < vocabulary.actions.size() ? vocabulary.actions[button] : std::string_view();
}

double Shaped(double value, const AxisBinding& binding) {
  const double beyond =
      std::max(std::abs(value) - binding.dead_zone, 0.0) / (1 - binding.dead_zone);
  return (value < 0) == binding.invert ? beyond : -beyond;
}

}  // namespace

std::optional<std::string> Controls::Take(const ButtonEdge& edge, std::optional<Time> stamp,
                                          const StreamRig& rig, const Vocabulary& vocabulary) {
  std::string action(ActionOf(edge.button, rig, vocabulary));
  if (action.empty() && !buttons_.contains(edge.button)) return std::nullopt;
  Button& button = buttons_[edge.button];
  std::optional<Time>& same = edge.pressed ? button.pressed_at : button.released_at;
  const std::optional<Time>& opposite = edge.pressed ? button.released_at : button.pressed_at;
  // Where every edge has one stamp, only the button's state can show a duplicate.
  const bool changes = edge.pressed == button.held.empty();
  if (stamp && stamp == same && !(changes && stamp == opposite)) return std::nullopt;
  same = stamp;
  const bool overtaken =
      stamp && opposite && *stamp < *opposite && *opposite - *stamp < kLatestEdge;
  if (!edge.pressed && !button.held.empty()) action = button.held;
  if (!overtaken) button.held = edge.pressed ? action : "";
  if (action.empty()) return std::nullopt;
  return action;
}

void Controls::Take(const AxesSample& sample, Time measured, const StreamRig& rig,
                    const Vocabulary& vocabulary) {
  if (axes_measured_ > measured) return;
  axes_measured_ = measured;
  const std::vector<std::string>& names = vocabulary.axes;
  axes_.assign(names.size(), 0);
  for (uint32_t number = 0; number < sample.values.size(); ++number) {
    if (std::isnan(sample.values[number])) continue;
    double value = std::clamp(sample.values[number], -1.0, 1.0);
    size_t index = number;
    if (const auto bound = rig.axis_bindings.find(number); bound != rig.axis_bindings.end()) {
      value = Shaped(value, bound->second);
      const auto name = std::find(names.begin(), names.end(), bound->second.axis);
      index = static_cast<size_t>(name - names.begin());
    }
    if (index < axes_.size()) axes_[index] += value;
  }
}

std::vector<std::string> Controls::LetGo() {
  axes_.clear();
  std::vector<std::string> released;
  for (auto& [number, button] : buttons_) {
    if (!button.held.empty()) released.push_back(std::exchange(button.held, {}));
  }
  return released;
}

bool Controls::IsHeld(std::string_view action) const {
  return !action.empty() && std::any_of(buttons_.begin(), buttons_.end(), [&](const auto& entry) {
    return entry.second.held == action;
  });
}

void Controls::Button::Visit(StateVisitor& state) {
  state.Field("held", held);
  state.Field("pressed_at", pressed_at);
  state.Field("released_at", released_at);
}

void Controls::Visit(StateVisitor& state) {
  state.Field("buttons", buttons_);
  state.Field("axes", axes_);
  state.Field("axes_measured", axes_measured_);
}

}  // namespace afield
