#include <vector>

#include "io/devices/device_driver.h"
#include "io/guns/gun_drivers.h"

namespace afield {

std::span<const DeviceScheme> DeviceSchemes() {
  static const std::vector<DeviceScheme> kTable = {
      // Trackers and receivers.

      // Guns and cameras.
      {.name = "gamepad",
       .example = "gamepad://0",
       .parameters = "grab",
       .make = MakeEvdevDriver,
       .form = AddressForm::kOwn,
       .default_part = "gun"},
      {.name = "mouse",
       .example = "mouse://0",
       .parameters = "grab",
       .make = MakeEvdevDriver,
       .form = AddressForm::kOwn,
       .default_part = "gun"},
      {.name = "solenoid",
       .example = "solenoid:///dev/ttyACM0",
       .parameters = "baud duty max_pulse_s",
       .make = MakeSolenoidDriver,
       .default_part = "gun"},
  };
  return kTable;
}

}  // namespace afield
