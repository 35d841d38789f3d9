#include "tests/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace afield {

namespace fs = std::filesystem;

bool HasRealData() { return fs::is_directory(RealData("")); }

std::string RealData(std::string_view relative_path) {
  const char* const folder = std::getenv("AFIELD_DATA");
  // A relative folder is taken from the checkout, wherever CTest runs the test.
  const fs::path root =
      fs::path(AFIELD_SOURCE_DIR) / (folder != nullptr ? folder : "../shared/data");
  return root / relative_path;
}

std::string InSourceTree(std::string_view relative_path) {
  return fs::path(AFIELD_SOURCE_DIR) / relative_path;
}

std::string InBuildTree(std::string_view relative_path) {
  return fs::path(AFIELD_BINARY_DIR) / relative_path;
}

std::vector<std::string> FilesIn(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().string().ends_with(suffix)) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string ContentsOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "afield-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) std::abort();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::Path(std::string_view name) const { return fs::path(path_) / name; }

std::string ScratchFolder::Write(std::string_view name, std::string_view contents) const {
  const fs::path file = Path(name);
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

}  // namespace afield
