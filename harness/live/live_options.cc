#include "harness/live/live_options.h"

#include "absl/strings/str_split.h"
#include "afield/program.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/devices/devices.h"

namespace afield {
namespace {

absl::Status TakeEmissions(const std::string& list, Emissions& emit) {
  for (const absl::string_view name : absl::StrSplit(list, ',')) {
    if (name != "events" && name != "poses") {
      return BadInput("\"", name, "\" cannot be emitted. Give events, poses or events,poses.");
    }
    (name == "events" ? emit.events : emit.poses) = true;
  }
  return absl::OkStatus();
}

}  // namespace

void DeclareLiveFlags(LiveOptions& options, Flags& flags) {
  flags.Texts(
      "DEVICE", "[ROLE=]URI", options.devices,
      Cat("Default: keyboard and mouse. Such as: ", ExampleUris(flags.program().devices), "."));
  flags.Text("--record", "TRACE", options.record, "Record the run in this new file.");
  flags.Switch("--record-camera", options.record_camera, "Keep the camera's frames in it too.");
  flags.Switch("--headless", options.headless, "Open no window, and show the devices' status.");
  flags.Number("--duration", "S", {0.001, kRunSeconds.max}, options.duration_s,
               "End after this long. Default: at Escape or Ctrl-C.");
  flags.Custom("--emit", "events,poses", "Stream either or both to standard output, as JSON Lines.",
               [&options](const std::string& list) { return TakeEmissions(list, options.emit); });
  flags
      .Custom("--button", "ROLE:N=COMMAND",
              "Make a device's button a bookmark or recentre button: gun:2=bookmark.",
              [&options](const std::string& text) -> absl::Status {
                AFIELD_ASSIGN_OR_RETURN(CommandButton button, CommandButton::Parse(text));
                options.buttons.push_back(std::move(button));
                return absl::OkStatus();
              })
      .repeated = true;
  DeclareViewFlags(flags, options.view);
  flags.Text("--video", "FILE", options.video, "A video or picture to show as the real world.");
}

}  // namespace afield
