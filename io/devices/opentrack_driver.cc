#include <algorithm>
#include <utility>

#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/formats/trackers/opentrack_decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr double kUsualEyeHeightM = 1.65;

class OpentrackProtocol final : public DeviceProtocol {
 public:
  OpentrackProtocol(DeviceUri uri, OpentrackAxes inverted)
      : uri_(std::move(uri)), inverted_(inverted) {}

  std::unique_ptr<Decoder> MakeDecoder() override { return MakeOpentrackDecoder("", inverted_); }

  std::string WhySilent(StreamId /*stream*/, const Symptoms& symptoms) const override {
    if (symptoms.bytes == 0) return WhyNoDatagram(uri_, "opentrack's output \"UDP over network\"");
    return Cat("datagrams come, but not opentrack's. Check what sends to this port.",
               FirstFault(symptoms.report));
  }

 private:
  const DeviceUri uri_;
  const OpentrackAxes inverted_;
};

}  // namespace

MadeDriver MakeOpentrackDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  const std::vector<std::string> names = {"x", "y", "z", "yaw", "pitch", "roll"};
  OpentrackAxes inverted;
  for (const std::string& name : SplitList(Lowered(uri.TextOr("invert", "")), ',')) {
    const auto axis = std::find(names.begin(), names.end(), name);
    if (axis == names.end()) {
      return uri.Mistake("opentrack has no axis ", Excerpt(name), ". ", SuggestName(name, names));
    }
    inverted.set(static_cast<size_t>(axis - names.begin()));
  }
  // opentrack measures from where the head was when it was centred, and not from the floor.
  const Value* height = plan.rig.Find("eye_height_m");
  const bool is_given = height != nullptr && height->number() != nullptr;
  plan.stream_defaults["axes"] = "opengl";
  plan.stream_defaults["origin"]["position_m"] =
      Vec3{0, 0, is_given ? *height->number() : kUsualEyeHeightM};
  return MakeUdpDriver(plan, std::make_unique<OpentrackProtocol>(uri, inverted));
}

}  // namespace afield
