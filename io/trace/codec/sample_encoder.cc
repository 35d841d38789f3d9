#include <variant>

#include "io/trace/codec/json_codec.h"
#include "io/trace/codec/sample_codec.h"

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

}  // namespace afield
