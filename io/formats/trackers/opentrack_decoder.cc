#include "io/formats/trackers/opentrack_decoder.h"

#include <array>
#include <utility>

#include "afield/text.h"
#include "io/formats/aligned_reader.h"

namespace afield {
namespace {

class OpentrackDecoder final : public Decoder {
 public:
  OpentrackDecoder(std::string origin, OpentrackAxes inverted)
      : Decoder({.origin = std::move(origin),
                 .place_name = "datagram",
                 .format = "opentrack",
                 .description = "opentrack packets",
                 .channels = {Channel{}}}),
        inverted_(inverted) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    ++datagrams_;
    std::array<double, 6> values{};
    if (bytes.size() != sizeof(values)) {
      report_.Skip(datagrams_, Cat("it has ", bytes.size(), " bytes, where opentrack sends 48"));
      return absl::OkStatus();
    }
    AlignedReader reader(bytes, std::endian::little);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = reader.Read<double>() * (inverted_[i] ? -1 : 1);
    }
    const auto [left_cm, up_cm, back_cm, yaw_deg, pitch_deg, roll_deg] = values;
    const Vec3 position_m = Vec3{0 - left_cm, up_cm, back_cm} / 100;
    if (Length(position_m) < 1e4 && Length({yaw_deg, pitch_deg, roll_deg}) < 1e4) {
      const Quat orientation = Quat::FromAxisAngle({0, 1, 0}, Radians(-yaw_deg)) *
                               Quat::FromAxisAngle({1, 0, 0}, Radians(pitch_deg)) *
                               Quat::FromAxisAngle({0, 0, 1}, Radians(roll_deg));
      has_position_ = has_position_ || position_m != Vec3{};
      out.push_back({.payload = OrientationSample{orientation, true}, .place = datagrams_});
      if (has_position_) out.back().payload = PoseSample{position_m, orientation};
    } else {
      report_.Skip(datagrams_, "its numbers are no pose");
    }
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& /*out*/) override { return absl::OkStatus(); }

 private:
  const OpentrackAxes inverted_;
  int64_t datagrams_ = 0;
  bool has_position_ = false;
};

}  // namespace

std::unique_ptr<Decoder> MakeOpentrackDecoder(std::string origin, OpentrackAxes inverted) {
  return std::make_unique<OpentrackDecoder>(std::move(origin), inverted);
}

}  // namespace afield
