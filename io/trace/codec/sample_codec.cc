#include "io/trace/codec/sample_codec.h"

#include <utility>
#include <variant>

#include "io/trace/codec/batch.h"
#include "io/trace/codec/json_codec.h"

namespace afield {
namespace {

// These enums are stored by number.
static_assert(static_cast<int>(trace::FixKind::MAX) == static_cast<int>(FixKind::kSimulated));
static_assert(static_cast<int>(trace::DeviceClock::MAX) ==
              static_cast<int>(DeviceClock::kSynchronised));

std::optional<int64_t> NanosecondsOf(const std::optional<Time>& time) {
  return time ? std::optional(time->ns) : std::nullopt;
}

// Passes a vector or quaternion, which may be missing, as FlatBuffers takes structs.
template <typename T>
class StructField {
 public:
  explicit StructField(const std::optional<T>& value) {
    if (value) field_ = ToField(*value);
  }
  const auto* get() const { return field_ ? &*field_ : nullptr; }

 private:
  std::optional<decltype(ToField(T{}))> field_;
};
using Vec3Field = StructField<Vec3>;
using QuatField = StructField<Quat>;

// Whatever writes to the builder gets a statement of its own, so that the bytes do not depend on
// the order in which a compiler evaluates arguments.
Offset<trace::StreamDeclaration> EncodePayload(Builder& builder, const StreamDeclaration& in) {
  const auto name = builder.CreateString(in.name);
  const auto role = builder.CreateString(in.role.ToString());
  const auto rig = EncodeJson(builder, in.rig);
  return trace::CreateStreamDeclaration(
      builder, name, role, static_cast<trace::DeviceClock>(in.clock), in.in_world_frame, rig);
}

auto EncodePayload(Builder& builder, const GnssFix& in) {
  return trace::CreateGnssFix(builder, static_cast<trace::FixKind>(in.kind), in.lat_deg, in.lon_deg,
                              in.height_m, in.horizontal_sigma_m, in.vertical_sigma_m, in.hdop,
                              in.satellites, in.speed_mps, in.course_rad, in.utc_ns);
}

auto EncodePayload(Builder& builder, const PoseSample& in) {
  return trace::CreatePoseSample(builder, Vec3Field(in.position_m).get(),
                                 QuatField(in.orientation).get(), in.position_sigma_m);
}

auto EncodePayload(Builder& builder, const OrientationSample& in) {
  return trace::CreateOrientationSample(builder, QuatField(in.orientation).get(), in.true_north);
}

auto EncodePayload(Builder& builder, const ImuSample& in) {
  return trace::CreateImuSample(builder, Vec3Field(in.gyro_radps).get(),
                                Vec3Field(in.accel_mps2).get(), Vec3Field(in.mag_ut).get());
}

auto EncodePayload(Builder& builder, const ButtonEdge& in) {
  return trace::CreateButtonEdge(builder, in.button, in.pressed, NanosecondsOf(in.seen));
}

auto EncodePayload(Builder& builder, const AxesSample& in) {
  return trace::CreateAxesSample(builder, builder.CreateVector(in.values));
}

auto EncodePayload(Builder& builder, const MarkerSighting& in) {
  const Pose& pose = in.camera_from_marker;
  return trace::CreateMarkerSighting(builder, builder.CreateString(in.marker),
                                     Vec3Field(pose.position_m).get(),
                                     QuatField(pose.orientation).get(), in.position_sigma_m);
}

auto EncodePayload(Builder& builder, const ScanPatch& in) {
  const auto patch = builder.CreateString(in.patch);
  const auto vertices =
      builder.CreateVectorOfNativeStructs<trace::Vec3, Vec3>(in.vertices_m, ToField);
  const auto triangles = builder.CreateVector(in.triangles);
  return trace::CreateScanPatch(builder, patch, vertices, triangles);
}

auto EncodePayload(Builder& builder, const Command& in) {
  const auto name = builder.CreateString(in.name);
  const auto arguments = EncodeJson(builder, in.arguments);
  return trace::CreateCommand(builder, name, arguments);
}

auto EncodePayload(Builder& builder, const LinkStatus& in) {
  return trace::CreateLinkStatus(builder, in.connected, builder.CreateString(in.detail));
}

auto EncodePayload(Builder& builder, const GameData& in) {
  return trace::CreateGameData(builder, builder.CreateVector(in.bytes));
}

auto EncodePayload(Builder& builder, const EndOfRun& /*in*/) {
  return trace::CreateEndOfRun(builder);
}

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

Offset<trace::Sample> EncodeSample(Builder& builder, const Sample& sample) {
  const Offset<void> payload = std::visit(
      [&](const auto& in) { return EncodePayload(builder, in).Union(); }, sample.payload);
  trace::SampleBuilder out(builder);
  if (sample.device_time) out.add_device_time_ns(sample.device_time->ns);
  out.add_arrival_ns(sample.arrival.ns);
  out.add_sequence(sample.sequence);
  out.add_stream(sample.stream);
  builder.AddOffset(kPayloadFields.at(sample.payload.index()), payload);
  return out.Finish();
}

Offset<trace::RosterEntry> EncodeRosterEntry(Builder& builder, const Sample& sample) {
  return trace::CreateRosterEntry(
      builder, sample.stream, sample.sequence, sample.arrival.ns, NanosecondsOf(sample.device_time),
      EncodePayload(builder, std::get<StreamDeclaration>(sample.payload)));
}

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
