#include "io/base/links.h"

#include <algorithm>
#include <filesystem>

namespace afield {

bool LeadsOutOf(const std::string& folder, const std::string& path) {
  std::error_code error;
  const std::filesystem::path home = std::filesystem::canonical(folder, error);
  const std::filesystem::path file = std::filesystem::canonical(path, error);
  return !error &&
         std::mismatch(home.begin(), home.end(), file.begin(), file.end()).first != home.end();
}

}  // namespace afield
