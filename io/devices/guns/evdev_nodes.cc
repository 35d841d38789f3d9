#include "io/devices/guns/evdev_nodes.h"

#include <linux/input.h>

#include <climits>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/base/number_text.h"
#include "io/devices/device_uri.h"

namespace afield {
namespace {

std::string FirstLineOf(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

// sysfs writes a bitmap as hexadecimal longs, the highest first.
bool HasCapability(const std::filesystem::path& device, const char* kind, size_t bit) {
  constexpr size_t kWordBits = sizeof(unsigned long) * CHAR_BIT;
  const std::vector<std::string> words =
      SplitList(FirstLineOf(device / "capabilities" / kind), ' ');
  if (bit / kWordBits >= words.size()) return false;
  const std::string& word = words[words.size() - 1 - bit / kWordBits];
  return (ParseAs<uint64_t>(word, 16).value_or(0) >> bit % kWordBits & 1) != 0;
}

bool IsOfKind(const std::filesystem::path& device, EvdevKind kind) {
  if (kind == EvdevKind::kGamepad) {
    return HasCapability(device, "key", BTN_GAMEPAD) || HasCapability(device, "key", BTN_JOYSTICK);
  }
  // A touchpad has the button, but no relative motion.
  return HasCapability(device, "key", BTN_LEFT) && HasCapability(device, "rel", REL_X);
}

}  // namespace

std::vector<EvdevNode> ListEvdevNodes(EvdevKind kind, const std::string& sysfs) {
  std::map<std::pair<size_t, std::string>, EvdevNode> by_number;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(sysfs, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string node = entry->path().filename();
    const std::filesystem::path device = entry->path() / "device";
    if (!node.starts_with("event") || !IsOfKind(device, kind)) continue;
    by_number[{node.size(), node}] = {"/dev/input/" + node, FirstLineOf(device / "name")};
  }
  std::vector<EvdevNode> nodes;
  nodes.reserve(by_number.size());
  for (auto& [number, node] : by_number) nodes.push_back(std::move(node));
  return nodes;
}

}  // namespace afield
