#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace afield {

enum class EvdevKind : uint8_t { kMouse, kGamepad };

struct EvdevNode {
  std::string path;  // "/dev/input/event5"
  std::string name;  // What the device calls itself.

  bool operator==(const EvdevNode&) const = default;
};

// Those of a kind that are plugged in, in the kernel's order. It opens none, and so needs no
// permission.
std::vector<EvdevNode> ListEvdevNodes(EvdevKind kind,
                                      const std::string& sysfs = "/sys/class/input");

}  // namespace afield
