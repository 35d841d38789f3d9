#include "io/import/rig_entries.h"

#include <algorithm>
#include <utility>

#include "core/tracking/stream_pattern.h"

namespace afield {
namespace {

void StoreEntry(std::string_view name, Value entry, Value& rig) {
  if (entry == Value(Value::Object{}) && RigEntry(rig, name).is_null()) return;
  if (rig.is_null()) rig["afield_rig"] = 1;
  rig["streams"][name] = std::move(entry);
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

}  // namespace afield
