#include "harness/run/state_watch.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "afield/text.h"

namespace afield {
namespace {

// Brackets are part of a path, and no set of characters.
std::string AsGlob(const std::string& pattern) {
  return absl::StrReplaceAll(pattern, {{"\\", "\\\\"}, {"[", "\\["}});
}

bool TakesPath(const std::string& pattern, const std::string& path) {
  const size_t wild = pattern.find_first_of("*?");
  if (path.compare(0, wild, pattern, 0, wild) == 0 && wild + 1 == pattern.size() &&
      pattern.back() == '*')
    return true;
  if (wild == std::string::npos) {
    return path.starts_with(pattern) &&
           (path.size() == pattern.size() || path[pattern.size()] == '.' ||
            path[pattern.size()] == '[');
  }
  const std::string glob = AsGlob(pattern);
  return fnmatch(glob.c_str(), path.c_str(), 0) == 0 ||
         fnmatch((glob + "[.[]*").c_str(), path.c_str(), 0) == 0;
}

}  // namespace

StateWatch::StateWatch(std::vector<std::string> patterns)
    : patterns_(std::move(patterns)), unmatched_(patterns_.begin(), patterns_.end()) {
  if (!patterns_.empty()) prefix_ = patterns_[0].substr(0, patterns_[0].find_first_of("*?"));
  for (const std::string& pattern : patterns_) {
    prefix_.erase(
        std::mismatch(prefix_.begin(), prefix_.end(), pattern.begin(), pattern.end()).first,
        prefix_.end());
  }
}

std::vector<StateField> StateWatch::Fields(const Simulation& simulation) {
  if (patterns_.empty()) return {};
  std::vector<StateField> fields = simulation.Describe(prefix_);
  std::erase_if(fields, [this](const StateField& field) {
    bool taken = false;
    for (const std::string& pattern : patterns_) {
      if (!TakesPath(pattern, field.path)) continue;
      taken = true;
      if (!unmatched_.empty()) unmatched_.erase(pattern);
    }
    return !taken;
  });
  const auto is_games = [](const StateField& field) { return field.path.starts_with("game"); };
  std::rotate(fields.begin(), std::find_if(fields.begin(), fields.end(), is_games), fields.end());
  return fields;
}

std::vector<StateField> StateWatch::Changes(const Simulation& simulation) {
  const std::vector<StateField> before = std::exchange(last_, Fields(simulation));
  std::vector<StateField> changes;
  size_t same = 0;
  for (; same < std::min(before.size(), last_.size()) && before[same].path == last_[same].path;
       ++same) {
    if (before[same].value != last_[same].value) changes.push_back(last_[same]);
  }
  // From here on, a list has grown or shrunk.
  std::map<std::string_view, std::string_view> gone;
  for (size_t i = same; i < before.size(); ++i) gone.emplace(before[i].path, before[i].value);
  for (size_t i = same; i < last_.size(); ++i) {
    const auto old = gone.extract(last_[i].path);
    if (old.empty() || old.mapped() != last_[i].value) changes.push_back(last_[i]);
  }
  for (const auto& [path, value] : gone) changes.push_back({std::string(path), "absent"});
  return changes;
}

absl::Status StateWatch::CheckPatterns(const Simulation& simulation) const {
  if (unmatched_.empty()) return absl::OkStatus();
  const std::string& pattern = *unmatched_.begin();
  std::vector<std::string> paths;
  for (StateField& field : simulation.Describe(pattern.starts_with("w") ? "world" : "game")) {
    paths.push_back(std::move(field.path));
  }
  return BadInput("--watch ", pattern, ": the state has no such field. ",
                  SuggestName(pattern, paths));
}

}  // namespace afield
