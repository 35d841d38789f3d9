#include <utility>
#include <variant>

#include "io/trace/codec/batch.h"
#include "io/trace/codec/json_codec.h"
#include "io/trace/codec/sample_codec.h"

namespace afield {
namespace {

std::optional<Time> TimeOf(const std::optional<int64_t>& ns) {
  return ns ? std::optional(Time{*ns}) : std::nullopt;
}

template <typename T>
T& Reuse(Payload& payload) {
  T* held = std::get_if<T>(&payload);
  return held != nullptr ? *held : payload.emplace<T>();
}

bool DecodeDeclaration(const trace::StreamDeclaration& in, TextBudget& budget, Payload& payload) {
  absl::StatusOr<Role> role = Role::Parse(budget.Take(in.role()));
  if (!role.ok() || in.clock() > trace::DeviceClock::MAX) return false;
  auto& out = Reuse<StreamDeclaration>(payload);
  out.name = budget.Take(in.name());
  out.role = *std::move(role);
  out.clock = static_cast<DeviceClock>(in.clock());
  out.in_world_frame = in.in_world_frame();
  return DecodeJson(in.rig(), budget, out.rig) && budget.ok();
}

GnssFix DecodeFix(const trace::GnssFix& in) {
  return {.kind = static_cast<FixKind>(in.kind()),
          .lat_deg = in.lat_deg().value_or(0),
          .lon_deg = in.lon_deg().value_or(0),
          .height_m = in.height_m(),
          .horizontal_sigma_m = in.horizontal_sigma_m(),
          .vertical_sigma_m = in.vertical_sigma_m(),
          .hdop = in.hdop(),
          .satellites = in.satellites(),
          .speed_mps = in.speed_mps(),
          .course_rad = in.course_rad(),
          .utc_ns = in.utc_ns()};
}

void DecodeMarker(const trace::MarkerSighting& in, MarkerSighting& out) {
  out.marker = FromField(in.marker());
  out.camera_from_marker = {FromField(in.position_m()), FromField(in.orientation())};
  out.position_sigma_m = in.position_sigma_m();
}

void DecodeScan(const trace::ScanPatch& in, ScanPatch& out) {
  out.patch = FromField(in.patch());
  CopyField(in.vertices_m(), out.vertices_m);
  CopyField(in.triangles(), out.triangles);
}

bool DecodePayload(const trace::Sample& in, size_t index, TextBudget& budget, Payload& out) {
  switch (kPayloadFields.at(index)) {
    case trace::Sample::VT_DECLARATION:
      return DecodeDeclaration(*in.declaration(), budget, out);
    case trace::Sample::VT_FIX:
      out = DecodeFix(*in.fix());
      return IsStorable(std::get<GnssFix>(out).kind);
    case trace::Sample::VT_POSE: {
      const trace::PoseSample& pose = *in.pose();
      out = PoseSample{FromField(pose.position_m()), FromOptionalField(pose.orientation()),
                       pose.position_sigma_m()};
      return true;
    }
    case trace::Sample::VT_ORIENTATION:
      out = OrientationSample{FromField(in.orientation()->orientation()),
                              in.orientation()->true_north()};
      return true;
    case trace::Sample::VT_IMU: {
      const trace::ImuSample& imu = *in.imu();
      out = ImuSample{FromOptionalField(imu.gyro_radps()), FromOptionalField(imu.accel_mps2()),
                      FromOptionalField(imu.mag_ut())};
      return true;
    }
    case trace::Sample::VT_BUTTON: {
      const trace::ButtonEdge& edge = *in.button();
      out = ButtonEdge{edge.button(), edge.pressed(), TimeOf(edge.seen_ns())};
      return true;
    }
    case trace::Sample::VT_AXES:
      CopyField(in.axes()->values(), Reuse<AxesSample>(out).values);
      return true;
    case trace::Sample::VT_MARKER:
      DecodeMarker(*in.marker(), Reuse<MarkerSighting>(out));
      return true;
    case trace::Sample::VT_SCAN:
      DecodeScan(*in.scan(), Reuse<ScanPatch>(out));
      return true;
    case trace::Sample::VT_COMMAND:
      Reuse<Command>(out).name = FromField(in.command()->name());
      return DecodeJson(in.command()->arguments(), budget, Reuse<Command>(out).arguments);
    case trace::Sample::VT_LINK:
      Reuse<LinkStatus>(out).connected = in.link()->connected();
      Reuse<LinkStatus>(out).detail = FromField(in.link()->detail());
      return true;
    case trace::Sample::VT_GAME_DATA:
      CopyField(in.game_data()->bytes(), Reuse<GameData>(out).bytes);
      return true;
    case trace::Sample::VT_END_OF_RUN:
      out = EndOfRun{};
      return true;
    default:
      return false;
  }
}

// trace::Sample and trace::RosterEntry have these fields in common.
template <typename Table>
void DecodeEnvelope(const Table& in, Sample& out) {
  out.stream = in.stream();
  out.sequence = in.sequence();
  out.arrival = {in.arrival_ns()};
  out.device_time = TimeOf(in.device_time_ns());
}

}  // namespace

bool IsStorable(FixKind kind) { return static_cast<trace::FixKind>(kind) <= trace::FixKind::MAX; }

std::optional<size_t> PayloadIndexOf(const trace::Sample& in) {
  for (size_t i = 0; i < kPayloadFields.size(); ++i) {
    const auto field = static_cast<trace::Sample::FlatBuffersVTableOffset>(kPayloadFields[i]);
    if (flatbuffers::IsFieldPresent(&in, field)) return i;
  }
  return std::nullopt;
}

bool DecodeSample(const trace::Sample& in, size_t payload_index, TextBudget& budget, Sample& out) {
  DecodeEnvelope(in, out);
  return DecodePayload(in, payload_index, budget, out.payload);
}

bool DecodeRosterEntry(const trace::RosterEntry& in, TextBudget& budget, Sample& out) {
  DecodeEnvelope(in, out);
  return in.declaration() != nullptr && DecodeDeclaration(*in.declaration(), budget, out.payload);
}

}  // namespace afield
