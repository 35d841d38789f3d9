#pragma once

#include <mutex>
#include <optional>

#include "afield/role.h"
#include "afield/time.h"
#include "io/devices/descriptor.h"

namespace afield {

struct Kick {
  Duration length{};
  double strength = 1;  // From 0 to 1.
};

// What a driver also is if its device can kick or rumble. Only a live run ever calls Play.
class HapticOutput {
 public:
  HapticOutput(const HapticOutput&) = delete;
  HapticOutput& operator=(const HapticOutput&) = delete;
  virtual ~HapticOutput() = default;

  const Role& role() const { return role_; }
  // Returns at once. A kick that would come late is worse than none, so one that the device's
  // thread has not yet taken is replaced.
  void Play(Kick kick);

 protected:
  explicit HapticOutput(Role role);

  // For the device's thread. The descriptor is readable while a kick waits.
  int kick_descriptor() const { return wake_.get(); }
  std::optional<Kick> TakeKick();

 private:
  const Role role_;
  const Descriptor wake_;
  std::mutex mutex_;
  std::optional<Kick> waiting_;
};

}  // namespace afield
