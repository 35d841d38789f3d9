#include "io/devices/device_rig.h"

#include <utility>

#include "core/base/status_macros.h"
#include "io/import/rig_entries.h"

namespace afield {

absl::Status StoreDeviceInRig(const DeviceUri& uri, std::string_view name, const Value& defaults,
                              Value& rig) {
  constexpr std::pair<std::string_view, std::string_view> kFrameKeys[] = {
      {"axes", "enu ned opengl unity"},
      {"body_axes", "flu frd camera opengl unity rfu"},
      {"units", "m cm mm in"}};
  Value typed;
  for (const auto& [key, choices] : kFrameKeys) {
    AFIELD_ASSIGN_OR_RETURN(const std::string choice, uri.Choice(key, choices));
    if (!choice.empty()) typed[key] = choice;
  }
  // The core lays every entry over "*" by itself.
  Value unsaid;
  if (const Value::Object* members = defaults.object()) {
    for (const Value::Member& member : *members) {
      if (RigEntry(rig, "*").Find(member.key) == nullptr) unsaid[member.key] = member.value;
    }
  }
  const Value& shared = RigEntry(rig, uri.scheme + ":");
  if (typed.is_null() && unsaid.is_null() && shared.is_null()) return absl::OkStatus();

  Value entry = LayeredEntries({unsaid, shared, RigEntry(rig, name), typed});
  if (rig.is_null()) rig["afield_rig"] = 1;
  // A rig of the wrong shape is left for the core to refuse.
  const Value* streams = rig.Find("streams");
  if (rig.object() != nullptr && (streams == nullptr || streams->object() != nullptr)) {
    rig["streams"][name] = std::move(entry);
  }
  return absl::OkStatus();
}

}  // namespace afield
