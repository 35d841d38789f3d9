#include "io/devices/device_rig.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/device_frame.h"
#include "core/tracking/stream_pattern.h"
#include "io/formats/words.h"
#include "io/import/rig_entries.h"

namespace afield {
namespace {

bool RigSettles(const Value& rig, std::string_view name, std::string_view key) {
  const Value* streams = rig.Find("streams");
  const Value::Object* entries = streams != nullptr ? streams->object() : nullptr;
  return entries != nullptr &&
         std::any_of(entries->begin(), entries->end(), [&](const Value::Member& entry) {
           return MatchesStream(entry.key, name) && entry.value.Find(key) != nullptr;
         });
}

}  // namespace

absl::StatusOr<Value> FrameKeysOf(const DeviceUri& uri) {
  Value keys;
  for (const char* key : {"axes", "body_axes"}) {
    const std::string* axes = uri.Find(key);
    if (axes == nullptr) continue;
    const std::string fault = FaultOfAxes(Lowered(*axes));
    if (!fault.empty()) return uri.Mistake(Cat(key, ": ", fault));
    keys[key] = Lowered(*axes);
  }
  AFIELD_ASSIGN_OR_RETURN(const std::string units, uri.Choice("units", "m cm mm in"));
  if (!units.empty()) keys["units"] = units;
  return keys;
}

void StoreStreamEntry(std::string_view name, const Value& defaults, const Value& overrides,
                      Value& rig) {
  Value unsaid;
  if (const Value::Object* members = defaults.object()) {
    for (const Value::Member& member : *members) {
      if (!RigSettles(rig, name, member.key)) unsaid[member.key] = member.value;
    }
  }
  if (unsaid.is_null() && overrides.is_null()) return;
  Value entry = LayeredEntries({unsaid, RigEntry(rig, name), overrides});
  if (rig.is_null()) rig["afield_rig"] = 1;
  // A rig of the wrong shape is left for the core to refuse.
  const Value* streams = rig.Find("streams");
  if (rig.object() != nullptr && (streams == nullptr || streams->object() != nullptr)) {
    rig["streams"][name] = std::move(entry);
  }
}

}  // namespace afield
