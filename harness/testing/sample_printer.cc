#include <optional>
#include <ostream>
#include <string_view>

#include "afield/testing/generators.h"
#include "io/base/json.h"

namespace afield {
namespace {

using internal::InFull;

struct PayloadPrinter {
  template <typename T>
  void IfAny(std::string_view name, const std::optional<T>& value) const {
    if (!value) return;
    out << ", " << name << " ";
    if constexpr (std::is_same_v<T, double>) {
      out << InFull(*value);
    } else {
      out << *value;
    }
  }

  void operator()(const StreamDeclaration& stream) const {
    out << "is \"" << stream.name << "\" for " << stream.role;
  }
  void operator()(const GnssFix& fix) const {
    out << (fix.kind == FixKind::kNone ? "no fix " : "fix ") << InFull(fix.lat_deg) << " "
        << InFull(fix.lon_deg);
    IfAny("height_m", fix.height_m);
    IfAny("horizontal_sigma_m", fix.horizontal_sigma_m);
    IfAny("vertical_sigma_m", fix.vertical_sigma_m);
    IfAny("hdop", fix.hdop);
    IfAny("satellites", fix.satellites);
    IfAny("speed_mps", fix.speed_mps);
    IfAny("course_rad", fix.course_rad);
    IfAny("utc_ns", fix.utc_ns);
  }
  void operator()(const PoseSample& pose) const {
    out << (pose.orientation ? "pose " : "position ")
        << Pose{pose.position_m, pose.orientation.value_or(Quat{})};
    IfAny("position_sigma_m", pose.position_sigma_m);
  }
  void operator()(const OrientationSample& turned) const {
    out << "orientation " << turned.orientation << (turned.true_north ? " from true north" : "");
  }
  void operator()(const ImuSample& imu) const {
    out << "imu";
    IfAny("gyro_radps", imu.gyro_radps);
    IfAny("accel_mps2", imu.accel_mps2);
    IfAny("mag_ut", imu.mag_ut);
  }
  void operator()(const ButtonEdge& edge) const {
    out << (edge.pressed ? "press " : "release ") << edge.button;
    IfAny("seen", edge.seen);
  }
  void operator()(const AxesSample& axes) const {
    out << "axes";
    for (const double value : axes.values) out << " " << InFull(value);
  }
  void operator()(const MarkerSighting& sighting) const {
    out << "marker " << sighting.marker << " at " << sighting.camera_from_marker;
    IfAny("position_sigma_m", sighting.position_sigma_m);
  }
  void operator()(const ScanPatch& scan) const {
    out << "scan patch " << scan.patch << " of " << scan.triangles.size() / 3 << " triangles";
  }
  void operator()(const Command& command) const {
    out << "command " << command.name << " " << ToJson(command.arguments);
  }
  void operator()(const LinkStatus& link) const {
    out << (link.connected ? "connected" : "disconnected");
    if (!link.detail.empty()) out << ", " << link.detail;
  }
  void operator()(const GameData& data) const { out << data.bytes.size() << " bytes of game data"; }
  void operator()(const EndOfRun& /*end*/) const { out << "end of run"; }

  std::ostream& out;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Sample& sample) {
  out << "(" << sample.arrival << ": stream " << sample.stream << " ";
  const PayloadPrinter printer{out};
  std::visit(printer, sample.payload);
  printer.IfAny("device_time", sample.device_time);
  return out << ")";
}

}  // namespace afield
