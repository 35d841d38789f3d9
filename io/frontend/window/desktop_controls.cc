#include "io/frontend/window/desktop_controls.h"

#include <SDL.h>

#include <algorithm>

#include "io/trace/bookmarks.h"

namespace afield::frontend {
namespace {

using Binding = DesktopControls::Binding;

constexpr double kLookRadps = 2.2;
// Axes are sent again this often, so that a stream at rest is not taken for lost.
constexpr Duration kAxesRepeat = Milliseconds(100);

constexpr Binding kPrimary{"fire", 0};
constexpr Binding kSecondary{.number = 1};
constexpr Binding kNext{"next_weapon"};
constexpr Binding kPrevious{"previous_weapon"};
constexpr Binding kJump{"jump"};
constexpr Binding kRestart{"restart"};
constexpr Binding kMark{.command = kBookmarkCommand};
constexpr Binding kRecentre{.command = "recentre"};

std::optional<Binding> BindingOfKey(SDL_Scancode key) {
  if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) {
    return Binding{.number = static_cast<uint32_t>(key - SDL_SCANCODE_1)};
  }
  switch (key) {
    case SDL_SCANCODE_LCTRL:
    case SDL_SCANCODE_RCTRL:
      return kPrimary;
    case SDL_SCANCODE_E:
      return kNext;
    case SDL_SCANCODE_Q:
      return kPrevious;
    case SDL_SCANCODE_SPACE:
      return kJump;
    case SDL_SCANCODE_R:
      return kRestart;
    case SDL_SCANCODE_B:
      return kMark;
    case SDL_SCANCODE_C:
      return kRecentre;
    default:
      return std::nullopt;
  }
}

std::optional<Binding> BindingOfMouse(int button) {
  if (button == SDL_BUTTON_LEFT) return kPrimary;
  if (button == SDL_BUTTON_RIGHT) return kSecondary;
  if (button == SDL_BUTTON_MIDDLE) return Binding{.number = 2};
  return std::nullopt;
}

std::optional<Binding> BindingOfPad(int button) {
  if (button == SDL_CONTROLLER_BUTTON_A) return kJump;
  if (button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) return kNext;
  if (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER) return kPrevious;
  if (button == SDL_CONTROLLER_BUTTON_START) return kRestart;
  if (button == SDL_CONTROLLER_BUTTON_BACK) return kMark;
  if (button == SDL_CONTROLLER_BUTTON_RIGHTSTICK) return kRecentre;
  return std::nullopt;
}

std::optional<uint32_t> NumberOf(const Binding& binding, const std::vector<std::string>& actions) {
  const auto named = std::find(actions.begin(), actions.end(), binding.action);
  return named == actions.end() ? binding.number : static_cast<uint32_t>(named - actions.begin());
}

}  // namespace

DesktopControls::DesktopControls(int player, bool mouse_look, bool gamepads)
    : player_(player), mouse_look_(mouse_look) {
  if (gamepads) gamepads_.emplace();
}

void DesktopControls::Take(const SDL_Event& event) {
  keys_.Take(event);
  if (gamepads_) gamepads_->Take(event);
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      if (event.key.repeat != 0) break;
      Press(BindingOfKey(event.key.keysym.scancode), event.type == SDL_KEYDOWN);
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      Press(BindingOfMouse(event.button.button), event.type == SDL_MOUSEBUTTONDOWN);
      break;
    case SDL_MOUSEWHEEL:
      if (event.wheel.y == 0) break;
      for (const bool pressed : {true, false})
        Press(event.wheel.y > 0 ? kNext : kPrevious, pressed);
      break;
    case SDL_MOUSEMOTION:
      gaze_.Turn(-event.motion.xrel * Gaze::kRadiansPerPixel,
                 -event.motion.yrel * Gaze::kRadiansPerPixel);
      break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      if (!gamepads_) break;
      Press(BindingOfPad(event.cbutton.button), event.type == SDL_CONTROLLERBUTTONDOWN);
      break;
    case SDL_CONTROLLERAXISMOTION:
      if (gamepads_) TakeTrigger(event.caxis.axis, event.caxis.value);
      break;
    default:
      break;
  }
}

void DesktopControls::Press(const std::optional<Binding>& binding, bool pressed) {
  if (binding) edges_.push_back({*binding, pressed, seen_});
}

void DesktopControls::TakeTrigger(int axis, int value) {
  if (axis != SDL_CONTROLLER_AXIS_TRIGGERLEFT && axis != SDL_CONTROLLER_AXIS_TRIGGERRIGHT) return;
  bool& pulled = triggers_[axis];
  // It lets go later than it catches, or a trembling finger would fire again and again.
  if (pulled == (value > (pulled ? 10000 : 16000))) return;
  pulled = !pulled;
  Press(axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT ? kPrimary : kSecondary, pulled);
}

void DesktopControls::Shown(Time seen, std::span<const HapticPulse> pulses, Time now) {
  seen_ = seen;
  if (gamepads_) gamepads_->Rumble(pulses, now);
}

AxesSample DesktopControls::Steer(double step_s, const Vocabulary& vocabulary) {
  const Gamepads::Sticks sticks = gamepads_ ? gamepads_->sticks() : Gamepads::Sticks{};
  const double look_left = sticks.look_left + keys_.Axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
  const double look_up = sticks.look_up + keys_.Axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN);
  gaze_.Turn(look_left * kLookRadps * step_s, look_up * kLookRadps * step_s);
  AxesSample axes;
  for (const std::string& name : vocabulary.axes) {
    double value = 0;
    if (name == "forward") value = sticks.forward + keys_.Axis(SDL_SCANCODE_W, SDL_SCANCODE_S);
    if (name == "left") value = sticks.left + keys_.Axis(SDL_SCANCODE_A, SDL_SCANCODE_D);
    if (name == "turn" && !mouse_look_) value = look_left;
    axes.values.push_back(std::clamp(value, -1.0, 1.0));
  }
  return axes;
}

void DesktopControls::Poll(Time until, const Vocabulary& vocabulary, std::vector<Sample>& samples) {
  const auto send = [&samples, arrival = until - Duration{1}](Payload payload) {
    samples.push_back({.arrival = arrival, .payload = std::move(payload)});
  };
  if (!polled_) send(StreamDeclaration{.name = "desktop", .role = {player_, "head"}});
  const AxesSample axes = Steer((until - polled_.value_or(until)).seconds(), vocabulary);
  polled_ = until;
  if (mouse_look_) send(OrientationSample{gaze_.orientation(), true});
  // A tracked player who never touches the keys is not to be taken for one who steers.
  const bool in_use =
      mouse_look_ || !axes_.values.empty() ||
      std::count(axes.values.begin(), axes.values.end(), 0) < std::ssize(axes.values);
  if (in_use && !axes.values.empty() && (axes != axes_ || until >= axes_due_)) {
    send(axes);
    axes_ = axes;
    axes_due_ = until + kAxesRepeat;
  }
  for (const Edge& edge : std::exchange(edges_, {})) {
    if (!edge.binding.command.empty()) {
      if (edge.pressed) send(Command{std::string(edge.binding.command)});
    } else if (const std::optional<uint32_t> button = NumberOf(edge.binding, vocabulary.actions)) {
      send(ButtonEdge{*button, edge.pressed, edge.seen});
    }
  }
}

}  // namespace afield::frontend
