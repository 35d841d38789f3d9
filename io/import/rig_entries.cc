#include "io/import/rig_entries.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/tracking/stream_pattern.h"
#include "io/formats/words.h"

namespace afield {
namespace {

void StoreEntry(std::string_view name, Value entry, Value& rig) {
  if (entry == Value(Value::Object{}) && RigEntry(rig, name).is_null()) return;
  if (rig.is_null()) rig["afield_rig"] = 1;
  rig["streams"][name] = std::move(entry);
}

// The name that a key which matches nothing was plainly meant to be, or null.
const std::string* MeantName(std::string_view key, std::span<const std::string> names) {
  const std::string lowered = Lowered(Trimmed(key));
  const std::string_view file = std::string_view(lowered).substr(lowered.find_last_of("/\\") + 1);
  for (const std::string& name : names) {
    const std::string other = Lowered(name);
    if (MatchesStream(lowered, other) || file == other ||
        lowered == other.substr(0, other.rfind('.'))) {
      return &name;
    }
  }
  return nullptr;
}

}  // namespace

const Value& RigEntry(const Value& rig, std::string_view name) {
  static const Value kNone;
  const Value* streams = rig.Find("streams");
  const Value* entry = streams != nullptr ? streams->Find(name) : nullptr;
  return entry != nullptr ? *entry : kNone;
}

void OverrideEntry(const Value& stronger, Value& entry) {
  if (stronger.object() == nullptr) return;
  for (const auto& [key, value] : *stronger.object()) {
    if (key.ends_with("_bindings") && value.object() != nullptr) {
      for (const auto& [control, binding] : *value.object()) entry[key][control] = binding;
    } else if (key == "import") {
      entry[key].Merge(value);
    } else {
      entry[key] = value;
    }
  }
}

Value PatternEntries(const Value& rig, std::string_view name) {
  Value::Object entries;
  if (const Value* streams = rig.Find("streams");
      streams != nullptr && streams->object() != nullptr) {
    for (const Value::Member& entry : *streams->object()) {
      if (entry.key != name && MatchesStream(entry.key, name)) entries.push_back(entry);
    }
  }
  std::stable_sort(
      entries.begin(), entries.end(),
      [](const Value::Member& a, const Value::Member& b) { return a.key.size() < b.key.size(); });
  Value layered;
  for (const Value::Member& entry : entries) OverrideEntry(entry.value, layered);
  return layered;
}

Value LayeredEntries(std::initializer_list<Value> entries) {
  Value layered = Value::Object{};
  for (const Value& entry : entries) {
    if (entry.object() != nullptr) layered.Merge(entry);
  }
  return layered;
}

void StoreInRig(const FilePlan& plan, Value& rig) {
  const Value* import = plan.entry.Find("import");
  if (import != nullptr) {
    Value entry = RigEntry(rig, plan.argument.name);
    entry["import"] = *import;
    StoreEntry(plan.argument.name, std::move(entry), rig);
  }
  for (const PlannedStream& stream : plan.streams) {
    Value entry = stream.entry;
    if (import != nullptr && stream.name == plan.argument.name) entry["import"] = *import;
    // The core lets a role in the rig override the stream's own.
    if (PatternEntries(rig, stream.name).Find("role") != nullptr ||
        RigEntry(rig, stream.name).Find("role") != nullptr) {
      entry["role"] = stream.role().ToString();
    }
    // The options that the other files need must not turn a receiver's heading.
    if (plan.input.is_geographic) {
      for (const char* key : {"units", "axes", "body_axes"}) {
        const Value* own = RigEntry(rig, stream.name).Find(key);
        entry.Merge(Value::Object{{key, own != nullptr ? *own : Value()}});
      }
    }
    StoreEntry(stream.name, std::move(entry), rig);
  }
}

static absl::StatusOr<std::vector<std::string>> IdleEntries(const Value& rig,
                                                            std::span<const std::string> names,
                                                            std::span<const std::string> paths) {
  std::vector<std::string> idle;
  const Value* streams = rig.Find("streams");
  if (streams == nullptr || streams->object() == nullptr) return idle;
  for (const Value::Member& entry : *streams->object()) {
    const std::string& key = entry.key;
    if (std::ranges::any_of(names, [&](const auto& name) { return MatchesStream(key, name); }) ||
        std::ranges::count(paths, key) > 0) {
      continue;
    }
    const std::string before_colon = key.substr(0, key.find(':'));
    const bool is_of_file = std::ranges::count(names, before_colon) > 0;
    if (!is_of_file && before_colon != key && before_colon.size() > 1 &&
        before_colon.find('.') == std::string::npos) {
      continue;  // It begins with a URI's scheme.
    }
    const std::string* meant = MeantName(key, names);
    if (meant != nullptr && RigEntry(rig, *meant).is_null()) {
      return BadInput("the rig's entry ", Excerpt(key), " is not applied to ", Excerpt(*meant),
                      ", since a key is the whole name, in its own letter case and with no "
                      "folder. Rename the entry.");
    }
    if (is_of_file && key.find('*') == std::string::npos) {
      return BadInput("the rig's entry ", Excerpt(key), " names no device of that file. ",
                      SuggestName(key, names));
    }
    idle.push_back(key);
  }
  return idle;
}

absl::StatusOr<std::vector<std::string>> IdleEntries(const Value& rig,
                                                     std::span<const FilePlan> plans) {
  std::vector<std::string> names;
  std::vector<std::string> paths;
  for (const FilePlan& plan : plans) {
    names.push_back(plan.argument.name);
    paths.push_back(plan.argument.path);
    for (const Channel& channel : plan.channels) {
      if (!channel.device.empty()) names.push_back(Cat(plan.argument.name, ":", channel.device));
    }
  }
  return IdleEntries(rig, names, paths);
}

absl::StatusOr<std::vector<std::string>> FitRigToStreams(std::span<const std::string> streams,
                                                         Value& rig) {
  std::vector<std::string> names(streams.begin(), streams.end());
  for (const std::string& stream : streams) {
    const std::string file = stream.substr(0, stream.find(':'));
    if (file == stream || RigEntry(rig, file).is_null()) continue;
    names.push_back(file);
    Value entry = RigEntry(rig, file);
    if (entry.object() == nullptr) continue;
    // These chose the file's streams, and are no setting of each.
    entry.Merge(Value::Object{{"import", {}}, {"role", {}}});
    OverrideEntry(RigEntry(rig, stream), entry);
    StoreEntry(stream, std::move(entry), rig);
  }
  return IdleEntries(rig, names, {});
}

}  // namespace afield
