#include <vector>

#include "io/devices/device_driver.h"

namespace afield {

std::span<const DeviceScheme> DeviceSchemes() {
  static const std::vector<DeviceScheme> kTable = {
      // Trackers and receivers.

      // Guns and cameras.
  };
  return kTable;
}

}  // namespace afield
