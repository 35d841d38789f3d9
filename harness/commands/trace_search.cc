#include "harness/commands/trace_search.h"

#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectations.h"
#include "io/base/links.h"

namespace afield {
namespace {

struct FolderContents {
  std::set<std::string> traces;
  std::set<std::string> expectations;
  std::set<std::filesystem::path> folders;  // Links may lead to one twice, or in a circle.
};

absl::Status SearchFolder(const std::filesystem::path& folder, FolderContents& contents) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!contents.folders.insert(fs::canonical(folder, error)).second) return absl::OkStatus();
  std::set<fs::path> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.insert(entry->path());
  }
  if (error) {
    return BadInput(folder.string(), ": cannot be searched: ", error.message(),
                    ". Check its permissions.");
  }
  for (const fs::path& path : entries) {
    // macOS leaves a "._NAME" beside each file that it copies to a memory stick.
    if (path.filename().string().starts_with("._")) continue;
    if (fs::is_directory(path, error)) {
      AFIELD_RETURN_IF_ERROR(SearchFolder(path, contents));
    } else if (IsTraceName(path)) {
      contents.traces.insert(path);
    } else if (path.string().ends_with(".expect.json")) {
      contents.expectations.insert(path);
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsTraceName(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".mcap"); }

absl::StatusOr<std::vector<std::string>> FindTraces(const std::vector<std::string>& places,
                                                    TraceUse use, const Warn& warn) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::set<std::string> found;
  for (const std::string& place : places) {
    if (!fs::is_directory(place, error)) {
      found.insert(place);
      continue;
    }
    FolderContents contents;
    AFIELD_RETURN_IF_ERROR(SearchFolder(place, contents));
    if (contents.traces.empty() && places.size() > 1) warn(Cat(place, ": has no traces (*.mcap)."));
    for (const std::string& trace : contents.traces) {
      if (use == TraceUse::kRewrite && LeadsOutOf(place, trace)) {
        return BadInput(trace, ": a link takes it out of ", place, ", so nothing was updated. ",
                        "Remove the link, or name the traces one by one.");
      }
      contents.expectations.erase(ExpectationsPathOf(trace));
    }
    for (const std::string& path : contents.expectations) {
      warn(Cat(path, ": has no trace of the same name beside it. Rename one of them."));
    }
    found.merge(contents.traces);
  }
  std::set<fs::path> files;
  std::vector<std::string> paths;
  for (const std::string& path : found) {
    const fs::path file = fs::canonical(path, error);
    if (error || files.insert(file).second) paths.push_back(path);
  }
  return paths;
}

}  // namespace afield
