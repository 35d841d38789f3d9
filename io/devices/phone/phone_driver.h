// What phone:// and sensorlogger:// share: a web server behind a Gate, and an address to be shown.
// A command finds these among its drivers, to print the address and to feed the pages' screens.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/base/clock.h"
#include "io/devices/devices.h"
#include "io/devices/drivers.h"
#include "io/devices/guns/haptic_output.h"
#include "io/devices/phone/gate.h"

namespace afield {

// A page's side of the run: it vibrates, and shows what it is given. Any thread may use it.
class PhoneScreen final : public HapticOutput {
 public:
  explicit PhoneScreen(Role role) : HapticOutput(std::move(role)) {}

  // Whether a page is there to see it.
  bool watched() const { return watched_; }
  void SetWatched(bool watched) { watched_ = watched; }
  // Replaces a view that has not been taken. page/screen.js says what one holds.
  void Show(Value view);
  Value TakeView();
  using HapticOutput::TakeKick;

 private:
  std::atomic<bool> watched_ = false;
  std::mutex view_mutex_;
  Value view_;
};

class PhoneDriver : public DeviceDriver, protected WebSite {
 public:
  absl::Status Serve(DeviceLink& link) final;

  // These are for any thread.

  // The addresses with their QR codes, once the server listens and whenever they change. They hold
  // the tokens, so they are for the terminal alone.
  std::optional<std::string> TakeInvitation();
  // Whether it listens, and some seat has yet to be taken.
  bool awaits_phones() const { return awaited_ > 0; }
  // Within this time it delivers all that it has taken from phones and is holding back.
  virtual Duration TimeToDeliver() const { return {}; }
  virtual std::vector<PhoneScreen*> screens() { return {}; }

 protected:
  // `absence` is the plan's.
  PhoneDriver(Gate gate, size_t largest_bytes, std::string absence);

  // For what happens as time passes.
  virtual void Review(Time now) = 0;
  void NoteTaken(size_t seat);

  const Gate& gate() const { return gate_; }
  WebServer& server() { return server_; }
  DeviceLink& link() { return *link_; }
  // The machine's time, which never stands still.
  Time Now() { return clock_.Now(); }

 private:
  bool OnTimer() final;

  const Gate gate_;
  const std::string absence_;
  WebServer server_;
  DeviceLink* link_ = nullptr;
  SystemClock clock_;
  std::vector<bool> taken_;
  std::atomic<size_t> awaited_ = 0;
  Time invitation_due_;
  std::string last_invitation_;
  std::mutex mutex_;
  std::optional<std::string> invitation_;
};

std::vector<PhoneDriver*> PhoneDriversOf(const Devices& devices);

MadeDriver MakePhoneDriver(DevicePlan& plan);
MadeDriver MakeSensorLoggerDriver(DevicePlan& plan);

}  // namespace afield
