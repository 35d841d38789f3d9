#include "harness/commands/trace_search.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectations.h"
#include "io/base/input_file.h"
#include "io/base/json.h"

namespace afield {
namespace {

struct FolderContents {
  std::set<std::string> traces;
  std::set<std::string> others;
  std::set<std::filesystem::path> folders;  // Links may lead to one twice, or in a circle.
};

absl::Status SearchFolder(const std::filesystem::path& folder, bool deep,
                          FolderContents& contents) {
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
      if (deep) AFIELD_RETURN_IF_ERROR(SearchFolder(path, deep, contents));
    } else if (IsTraceName(path)) {
      contents.traces.insert(path);
    } else {
      contents.others.insert(path);
    }
  }
  return absl::OkStatus();
}

// "Bug-12.expects.json" and "bug12.mcap" both give "bug12".
std::string GistOf(const std::filesystem::path& path) {
  std::string name = absl::AsciiStrToLower(path.filename().string());
  name.resize(
      std::min({name.size(), name.find("expect", 1), name.find(".mcap"), name.find(".json")}));
  std::erase_if(name, [](char c) { return std::string_view(" -_.").find(c) != std::string::npos; });
  return name;
}

bool LooksLikeExpectations(const std::filesystem::path& path, const FolderContents& contents) {
  const std::string name = absl::AsciiStrToLower(path.filename().string());
  const auto has = [&name](std::string_view part) { return name.find(part) != std::string::npos; };
  if (!name.ends_with(".json")) {
    // Such as Notepad's NAME.expect.json.txt, but not an editor's backup of a file that is read.
    const std::string text = path.string();
    const std::string original = text.substr(0, text.rfind(".expect.json")) + ".expect.json";
    return has(".expect") && !name.starts_with('.') && !name.starts_with('#') &&
           !contents.others.contains(original);
  }
  if (has(".expect.") || has(".expects.")) return true;
  constexpr uintmax_t kLargestOpened = 1 << 20;  // Larger ones are levels.
  std::error_code error;
  return std::filesystem::file_size(path, error) <= kLargestOpened &&
         ReadJsonFile(path).value_or(Value()).Find("expect") != nullptr;
}

// With `only`, just those whose names are nearly that trace's.
void FindUnreadExpectations(const FolderContents& contents, const std::string& only,
                            FoundTraces& found) {
  std::set<std::string> unread = contents.others;
  for (const std::string& trace : contents.traces) unread.erase(ExpectationsPathOf(trace));
  for (const std::filesystem::path path : unread) {
    const bool near =
        only.empty() || GistOf(path) == GistOf(only) ||
        path.filename().string().starts_with(std::filesystem::path(only).stem().string() + ".");
    if (!near || !LooksLikeExpectations(path, contents)) continue;
    found.unread_expectations[path.lexically_normal()] =
        "no trace reads these expectations. NAME.mcap reads only NAME.expect.json, spelt just so. "
        "Rename the file, or move it away.";
  }
}

}  // namespace

bool IsTraceName(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".mcap"); }

absl::StatusOr<FoundTraces> FindTraces(const std::vector<std::string>& places, TraceUse use) {
  namespace fs = std::filesystem;
  std::error_code error;
  FoundTraces found;
  std::set<std::string> traces;
  std::map<fs::path, FolderContents> neighbours;
  for (const std::string& place : places) {
    if (!fs::is_directory(place, error)) {
      traces.insert(place);
      const fs::path folder =
          fs::path(place).has_parent_path() ? fs::path(place).parent_path() : ".";
      // A trace may be readable in a folder that cannot be listed.
      SearchFolder(folder, /*deep=*/false, neighbours[folder]).IgnoreError();
      if (IsTraceName(place)) FindUnreadExpectations(neighbours[folder], place, found);
      continue;
    }
    FolderContents contents;
    AFIELD_RETURN_IF_ERROR(SearchFolder(place, /*deep=*/true, contents));
    if (contents.traces.empty()) {
      found.empty_folders[place] = "there are no traces (*.mcap) here, so nothing was checked.";
    }
    for (const std::string& trace : contents.traces) {
      if (use == TraceUse::kRewrite && LeadsOutOf(place, trace)) {
        return BadInput(trace, ": a link takes it out of ", place, ", so nothing was updated. ",
                        "Remove the link, or name the traces one by one.");
      }
    }
    FindUnreadExpectations(contents, "", found);
    traces.merge(contents.traces);
  }
  std::set<fs::path> files;
  for (const std::string& path : traces) {
    const auto is_new = [&](const std::string& name) {
      const fs::path file = fs::canonical(name, error);
      return !error && files.insert(file).second;
    };
    // A second name for a trace counts if it brings expectations of its own.
    const bool expects_more = is_new(ExpectationsPathOf(path)) && use == TraceUse::kRead;
    if (is_new(path) || error || expects_more) found.paths.push_back(path);
  }
  return found;
}

}  // namespace afield
