#include <sys/ioctl.h>

#include <array>
#include <cmath>

#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/devices/guns/duty_limiter.h"
#include "io/devices/guns/gun_drivers.h"
#include "io/devices/guns/haptic_output.h"
#include "io/devices/serial_port.h"

namespace afield {
namespace {

// Each pulse is one line with its length, so that the board times it. Nothing that happens to this
// program or the cable can then leave the coil on.
class SolenoidDriver final : public DeviceDriver, public HapticOutput {
 public:
  SolenoidDriver(Role role, std::string path, int baud, DutyLimiter limiter)
      : HapticOutput(std::move(role)),
        path_(std::move(path)),
        baud_(baud),
        limiter_(std::move(limiter)) {}

  absl::Status Serve(DeviceLink& link) override {
    AFIELD_ASSIGN_OR_RETURN(const Descriptor port,
                            OpenSerialPort(path_, baud_, PortAccess::kWrite));
    const absl::Status lost =
        absl::UnavailableError("it has been unplugged, or takes no more bytes. Check its cable.");
    // The first newline ends whatever the board has had of an earlier line.
    if (!Send(port, "\nP 0 0\n")) return lost;
    TakeKick();
    link.Up(0);
    std::array<pollfd, 2> waited{{{port.get(), 0, 0}, {kick_descriptor(), POLLIN, 0}}};
    while (link.Wait(waited, Seconds(1))) {
      if (waited[0].revents != 0) return lost;
      const std::optional<Kick> kick = TakeKick();
      // Pulses that queued would come late, and closer together than the limiter let them.
      if (!kick || IsBehind(port)) continue;
      const int64_t length_ms = limiter_.Grant(SystemClock().Now(), kick->length).ns / 1'000'000;
      if (length_ms == 0) continue;
      const int64_t power = std::max<int64_t>(std::lround(kick->strength * 255), 1);
      if (!Send(port, Cat("P ", length_ms, " ", power, "\n"))) return lost;
    }
    Send(port, "P 0 0\n");
    return absl::OkStatus();
  }

 private:
  static bool Send(const Descriptor& port, std::string_view line) {
    return write(port.get(), line.data(), line.size()) == std::ssize(line);
  }
  static bool IsBehind(const Descriptor& port) {
    int unsent = 0;
    return ioctl(port.get(), TIOCOUTQ, &unsent) == 0 && unsent > 0;
  }

  const std::string path_;
  const int baud_;
  DutyLimiter limiter_;  // It outlasts a reconnection, as the coil's heat does.
};

}  // namespace

absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeSolenoidDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  AFIELD_ASSIGN_OR_RETURN(const int baud, BaudOf(uri, 115200));
  AFIELD_ASSIGN_OR_RETURN(const double duty, uri.NumberOr("duty", 0.25, {0.005, 1}));
  AFIELD_ASSIGN_OR_RETURN(const double longest_s, uri.NumberOr("max_pulse_s", 0.1, {0.01, 2}));
  return std::make_unique<SolenoidDriver>(plan.streams.front().role, uri.path, baud,
                                          DutyLimiter(duty, Seconds(longest_s)));
}

}  // namespace afield
