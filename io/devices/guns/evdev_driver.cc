#include <fcntl.h>
#include <linux/input.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/devices/guns/evdev_decoder.h"
#include "io/devices/guns/evdev_nodes.h"
#include "io/devices/guns/gun_drivers.h"
#include "io/devices/guns/haptic_output.h"
#include "io/devices/serial_port.h"

namespace afield {
namespace {

// Axes are sent again this often, so that a stick that is held still is not taken for lost.
constexpr Duration kStickRepeat = Milliseconds(100);

struct EvdevSettings {
  EvdevKind kind = EvdevKind::kMouse;
  std::string path{};  // Empty if it is given by number.
  size_t number = 0;
  bool grab = false;
};

class EvdevDriver final : public DeviceDriver, public HapticOutput {
 public:
  EvdevDriver(Role role, EvdevSettings settings, DeviceControl control)
      : HapticOutput(std::move(role)),
        settings_(std::move(settings)),
        control_(std::move(control)) {}

  absl::Status Serve(DeviceLink& link) override {
    AFIELD_ASSIGN_OR_RETURN(const std::string path, FindPath());
    AFIELD_ASSIGN_OR_RETURN(const Descriptor device, Open(path));
    EvdevDecoder decoder(RangesOf(device));
    int16_t effect = -1;
    TakeKick();
    link.Up(0);
    std::array<pollfd, 2> waited{{{device.get(), POLLIN, 0}, {kick_descriptor(), POLLIN, 0}}};
    std::array<char, 128 * sizeof(input_event)> buffer{};
    std::vector<Payload> payloads;
    for (Time repeat_due; link.Wait(waited, kStickRepeat); payloads.clear()) {
      if (const std::optional<Kick> kick = TakeKick()) Rumble(device, *kick, effect);
      if (waited[0].revents != 0) {
        const ssize_t count = read(device.get(), buffer.data(), buffer.size());
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
          return absl::UnavailableError(
              "it has been unplugged, or is switched off. Connect it again.");
        }
        if (count > 0) decoder.Feed({buffer.data(), static_cast<size_t>(count)}, payloads);
      }
      if (const Time now = SystemClock().Now();
          now >= repeat_due && !decoder.axes().values.empty()) {
        payloads.emplace_back(decoder.axes());
        repeat_due = now + kStickRepeat;
      }
      const Time arrival = link.Now();
      for (Payload& payload : payloads)
        link.Deliver({.arrival = arrival, .payload = std::move(payload)});
    }
    return absl::OkStatus();
  }

 private:
  // By number, it is first looked for by its name again: when one of two is unplugged, the other
  // takes its number.
  absl::StatusOr<std::string> FindPath() {
    if (!settings_.path.empty()) return settings_.path;
    const std::vector<EvdevNode> nodes = ListEvdevNodes(settings_.kind);
    const char* const noun = settings_.kind == EvdevKind::kMouse ? "mouse" : "gamepad";
    const bool has_number = settings_.number < nodes.size();
    if (has_number &&
        nodes[settings_.number].name == name_.value_or(nodes[settings_.number].name)) {
      name_ = nodes[settings_.number].name;
      return nodes[settings_.number].path;
    }
    std::string others;
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].name == name_) return nodes[i].path;
      others += Cat(i == 0 ? ", or use " : " or ", noun, "://", i, " (", nodes[i].name, ")");
    }
    return absl::NotFoundError(Cat(
        name_ ? Cat("\"", *name_, "\" is gone") : Cat("there is no ", noun, " ", settings_.number),
        ". Connect it", others, "."));
  }

  // A FIFO will do in a device's place.
  absl::StatusOr<Descriptor> Open(const std::string& path) const {
    constexpr int kFlags = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    struct stat file {};
    if (stat(path.c_str(), &file) != 0) return WhyNotOpened(path, errno);
    // Only rumble needs writing.
    const bool writes = settings_.kind == EvdevKind::kGamepad && S_ISCHR(file.st_mode);
    Descriptor device(writes ? open(path.c_str(), O_RDWR | kFlags) : -1);
    if (!device.is_open()) device = Descriptor(open(path.c_str(), O_RDONLY | kFlags));
    if (!device.is_open()) return WhyNotOpened(path, errno);
    if (S_ISFIFO(file.st_mode)) return device;
    if (int version = 0; control_(device.get(), EVIOCGVERSION, &version) != 0) {
      return BadInput(path, " is not an event device. Use a number, or a name under ",
                      "/dev/input/by-id that has \"event\" in it.");
    }
    // Any argument but null takes it.
    if (int any = 1; settings_.grab && control_(device.get(), EVIOCGRAB, &any) != 0) {
      return absl::UnavailableError(
          Cat("another program has taken ", path, " for itself. Stop it."));
    }
    return device;
  }

  AxisRanges RangesOf(const Descriptor& device) const {
    AxisRanges ranges;
    if (settings_.kind == EvdevKind::kMouse) return ranges;
    for (uint16_t code = 0; code <= ABS_HAT0Y; ++code) {
      input_absinfo axis{};
      if (control_(device.get(), EVIOCGABS(unsigned{code}), &axis) == 0 &&
          axis.maximum > axis.minimum) {
        ranges[code] = {axis.minimum, axis.maximum};
      }
    }
    return ranges;
  }

  // The kernel times the effect, and removes it when the device is closed.
  void Rumble(const Descriptor& device, const Kick& kick, int16_t& effect_id) const {
    if (settings_.kind == EvdevKind::kMouse) return;
    ff_effect effect{};
    effect.type = FF_RUMBLE;
    effect.id = effect_id;
    effect.replay.length = static_cast<uint16_t>(std::max<int64_t>(kick.length.ns / 1'000'000, 1));
    effect.u.rumble.strong_magnitude = static_cast<uint16_t>(kick.strength * 0xFFFF);
    effect.u.rumble.weak_magnitude = effect.u.rumble.strong_magnitude;
    if (control_(device.get(), EVIOCSFF, &effect) != 0) return;
    effect_id = effect.id;
    input_event play{};
    play.type = EV_FF;
    play.code = static_cast<uint16_t>(effect.id);
    play.value = 1;
    [[maybe_unused]] const ssize_t count = write(device.get(), &play, sizeof(play));
  }

  const EvdevSettings settings_;
  const DeviceControl control_;
  std::optional<std::string> name_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeEvdevDriverWith(DevicePlan& plan,
                                                                  DeviceControl control) {
  const DeviceUri& uri = plan.uris.front();
  EvdevSettings settings{uri.scheme == "mouse" ? EvdevKind::kMouse : EvdevKind::kGamepad};
  if (uri.path != "/") settings.path = uri.path;
  const bool by_number = ParseInto(uri.host, settings.number) && settings.path.empty();
  if (uri.port || (!uri.host.empty() && !by_number) ||
      (!settings.path.empty() && !settings.path.starts_with('/'))) {
    return uri.Mistake(uri.scheme, " takes a number or a path, as in ", uri.scheme, "://0 or ",
                       uri.scheme, ":///dev/input/event5.");
  }
  AFIELD_ASSIGN_OR_RETURN(settings.grab, uri.FlagOr("grab", settings.kind == EvdevKind::kMouse));
  return std::make_unique<EvdevDriver>(plan.streams.front().role, std::move(settings),
                                       std::move(control));
}

absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeEvdevDriver(DevicePlan& plan) {
  return MakeEvdevDriverWith(plan, [](int descriptor, unsigned long request, void* argument) {
    return ioctl(descriptor, request, argument);
  });
}

}  // namespace afield
