#include "io/devices/serial_port.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr std::pair<int, speed_t> kBaudRates[] = {
    {1200, B1200},      {2400, B2400},       {4800, B4800},       {9600, B9600},
    {19200, B19200},    {38400, B38400},     {57600, B57600},     {115200, B115200},
    {230400, B230400},  {460800, B460800},   {500000, B500000},   {576000, B576000},
    {921600, B921600},  {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
    {3000000, B3000000}};

std::optional<speed_t> SpeedOf(int baud) {
  for (const auto& [rate, speed] : kBaudRates) {
    if (rate == baud) return speed;
  }
  return std::nullopt;
}

// Those that are plugged in and might be the one that was meant: ttyACM0 for ttyUSB0.
std::vector<std::string> DevicesLike(const std::filesystem::path& path) {
  const auto family = [](const std::filesystem::path& device) {
    std::string name = device.filename();
    name.erase(name.find_last_not_of("0123456789") + 1);
    return IsAmong(name, "ttyUSB ttyACM ttyAMA rfcomm") ? "ttyUSB" : name;
  };
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path.parent_path(), error), end;
       !error && entry != end && paths.size() < 8; entry.increment(error)) {
    if (entry->path() != path && family(entry->path()) == family(path)) {
      paths.push_back(entry->path());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string HowToGetPermission(const std::string& path) {
  struct stat file {};
  group entry{};
  group* found = nullptr;
  std::array<char, 16384> buffer{};
  if (stat(path.c_str(), &file) == 0 && (file.st_mode & S_IRGRP) != 0 && file.st_gid != 0) {
    getgrgid_r(file.st_gid, &entry, buffer.data(), buffer.size(), &found);
  }
  if (found == nullptr)
    return "Give its group access, by a udev rule or chmod, and join the group.";
  return Cat("Run `sudo usermod -aG ", found->gr_name, " $USER`, and log in again.");
}

}  // namespace

absl::Status WhyNotOpened(const std::string& path, int error_number) {
  if (error_number == ENOENT) {
    const std::vector<std::string> others = DevicesLike(path);
    return absl::NotFoundError(
        Cat(path, " does not exist. Plug the device in",
            others.empty() ? "." : Cat(", or try ", absl::StrJoin(others, " or "), ".")));
  }
  if (error_number == EACCES || error_number == EPERM) {
    return absl::PermissionDeniedError(
        Cat("permission to open ", path, " is denied. ", HowToGetPermission(path)));
  }
  if (error_number == EBUSY || error_number == EWOULDBLOCK) {
    return absl::UnavailableError(Cat("another program is using ", path,
                                      ". Stop it or, if it is gpsd, use gpsd:// instead."));
  }
  return absl::UnavailableError(
      Cat(path, " cannot be opened: ", std::generic_category().message(error_number),
          ". Check the cable, and plug it in again."));
}

absl::StatusOr<Descriptor> OpenSerialPort(const std::string& path, int baud, PortAccess access) {
  const int mode = access == PortAccess::kRead    ? O_RDONLY
                   : access == PortAccess::kWrite ? O_WRONLY
                                                  : O_RDWR;
  Descriptor port(open(path.c_str(), mode | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (!port.is_open()) return WhyNotOpened(path, errno);
  if (struct stat file{}; fstat(port.get(), &file) == 0 && S_ISFIFO(file.st_mode)) return port;

  termios settings{};
  if (tcgetattr(port.get(), &settings) != 0) {
    return BadInput(path, " is not a serial port. To play a log, write file://", path, ".");
  }
  if (access != PortAccess::kWrite && flock(port.get(), LOCK_EX | LOCK_NB) != 0) {
    return WhyNotOpened(path, errno);
  }
  cfmakeraw(&settings);
  settings.c_iflag &= ~tcflag_t{IXOFF | IXANY};
  settings.c_cflag &= ~tcflag_t{CSTOPB | CRTSCTS};
  settings.c_cflag |= CLOCAL | CREAD;
  const std::optional<speed_t> speed = SpeedOf(baud);
  if (!speed || cfsetspeed(&settings, *speed) != 0 ||
      tcsetattr(port.get(), TCSANOW, &settings) != 0) {
    return BadInput(path, " cannot be set to ", baud, " baud. Try another rate.");
  }
  return port;
}

absl::StatusOr<int> BaudOf(const DeviceUri& uri, int fallback) {
  const absl::StatusOr<int> baud = uri.IntegerOr("baud", fallback, {1, 1e7});
  if (baud.ok() && SpeedOf(*baud)) return baud;
  std::vector<int> rates;
  for (const auto& [rate, speed] : kBaudRates) rates.push_back(rate);
  return uri.Mistake("serial ports have no baud rate of ", uri.TextOr("baud", ""),
                     ". Use one of: ", absl::StrJoin(rates, ", "), ".");
}

}  // namespace afield
