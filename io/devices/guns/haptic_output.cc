#include "io/devices/guns/haptic_output.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <utility>

namespace afield {

HapticOutput::HapticOutput(Role role)
    : role_(std::move(role)), wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void HapticOutput::Play(Kick kick) {
  constexpr Duration kLongest = Seconds(5);
  if (!(kick.strength > 0) || kick.length <= Duration{}) return;
  const std::lock_guard lock(mutex_);
  waiting_ = Kick{std::min(kick.length, kLongest), std::min(kick.strength, 1.0)};
  eventfd_write(wake_.get(), 1);
}

std::optional<Kick> HapticOutput::TakeKick() {
  const std::lock_guard lock(mutex_);
  eventfd_t count = 0;
  if (waiting_) eventfd_read(wake_.get(), &count);
  return std::exchange(waiting_, std::nullopt);
}

}  // namespace afield
