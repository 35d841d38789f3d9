// A gun's driver on its thread, and a pseudo-terminal in the place of its device.
#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <termios.h>

#include <cstdlib>
#include <filesystem>

#include "io/devices/device_thread.h"
#include "io/devices/guns/gun_drivers.h"
#include "io/devices/guns/haptic_output.h"
#include "tests/support/files.h"

namespace afield {

class PluggedGun {
 public:
  using Maker = std::function<absl::StatusOr<std::unique_ptr<DeviceDriver>>(DevicePlan&)>;

  // The device is absent at first.
  PluggedGun(const std::string& scheme, const std::string& query, const Maker& make) {
    Value rig;
    const Warn warn;
    DevicePlan plan{.uris = {DeviceUri::Parse(scheme + "://" + path + query).value()},
                    .streams = {{"gun", {1, "gun"}}},
                    .rig = rig,
                    .warn = warn};
    std::unique_ptr<DeviceDriver> driver = make(plan).value();
    haptics = dynamic_cast<HapticOutput*>(driver.get());
    thread_ = std::make_unique<DeviceThread>(std::move(driver), plan.streams);
    thread_->Start(clock_);
  }

  void Plug() {
    far_end_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY));
    termios raw{};
    tcgetattr(far_end_.get(), &raw);
    cfmakeraw(&raw);
    tcsetattr(far_end_.get(), TCSANOW, &raw);
    unlockpt(far_end_.get());
    std::filesystem::create_symlink(ptsname(far_end_.get()), path);
    while (!Await<LinkStatus>().connected) {
    }
  }
  // Returns why the driver says that it is down.
  std::string Unplug() {
    std::filesystem::remove(path);
    far_end_ = Descriptor();
    return Await<LinkStatus>().detail;
  }
  void Stop() { thread_.reset(); }

  void Send(std::string_view bytes) {
    ASSERT_EQ(write(far_end_.get(), bytes.data(), bytes.size()), std::ssize(bytes));
  }
  std::string Receive(size_t count) {
    std::string bytes;
    pollfd readable{far_end_.get(), POLLIN, 0};
    for (char byte = 0; bytes.size() < count && poll(&readable, 1, 60'000) == 1 &&
                        read(far_end_.get(), &byte, 1) == 1;) {
      bytes += byte;
    }
    return bytes;
  }

  // The next sample of a kind. Others before it are passed over.
  template <typename Kind>
  Kind Await() {
    for (const Time limit = clock_.Now() + Seconds(60); clock_.Now() < limit;) {
      thread_->Take(limit, samples_);
      while (next_ < samples_.size()) {
        if (const Kind* found = std::get_if<Kind>(&samples_[next_++].payload)) return *found;
      }
      clock_.SleepUntil(clock_.Now() + Milliseconds(2));
    }
    throw std::runtime_error("the sample never came");
  }

  const ScratchFolder folder;
  const std::string path = folder.Path("gun");
  HapticOutput* haptics = nullptr;

 private:
  SystemClock clock_;
  Descriptor far_end_;
  std::unique_ptr<DeviceThread> thread_;
  std::vector<Sample> samples_;
  size_t next_ = 0;
};

}  // namespace afield
