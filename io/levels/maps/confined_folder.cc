#include "io/levels/maps/confined_folder.h"

#include <array>
#include <climits>
#include <cstdlib>

#include "afield/text.h"
#include "io/base/input_file.h"

namespace afield {
namespace {

constexpr uint64_t kLargestModelBytes = uint64_t{256} << 20;

// Empty if there is no such file.
std::string RealPathOf(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) != nullptr ? real.data() : "";
}

}  // namespace

ConfinedFolder::ConfinedFolder(const std::string& owner_path, std::string owner_kind)
    : folder_(RealPathOf(owner_path.substr(0, owner_path.rfind('/') + 1) + ".")),
      owner_kind_(std::move(owner_kind)) {
  if (!folder_.ends_with('/')) folder_ += '/';
}

absl::StatusOr<std::string> ConfinedFolder::Read(const std::string& path) const {
  const std::string real = path.starts_with('/') ? "" : RealPathOf(folder_ + path);
  if (!real.starts_with(folder_)) {
    return BadInput("\"", path, "\" is not a file within the ", owner_kind_,
                    "'s folder. Put it there or below, and name it from there.");
  }
  input_paths_.push_back(real);
  return ReadWholeFile(real, kLargestModelBytes);
}

}  // namespace afield
