// Files for tests and benchmarks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace afield {

// Real recordings are in $AFIELD_DATA, by default ../shared/data beside the checkout.
bool HasRealData();
std::string RealData(std::string_view relative_path);
std::string InSourceTree(std::string_view relative_path);
std::string InBuildTree(std::string_view relative_path);

// The paths in a folder that end in `suffix`, sorted.
std::vector<std::string> FilesIn(const std::string& folder, std::string_view suffix);
// Empty if the file cannot be read.
std::string ContentsOf(const std::string& path);

// A new, empty folder, which is removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string Path(std::string_view name) const;
  // Returns the path.
  std::string Write(std::string_view name, std::string_view contents) const;

 private:
  std::string path_;
};

}  // namespace afield

#define AFIELD_NEEDS_REAL_DATA() \
  if (!::afield::HasRealData()) GTEST_SKIP() << "No real data: set AFIELD_DATA to its folder."
