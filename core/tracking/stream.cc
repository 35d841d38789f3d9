#include "core/tracking/stream.h"

#include <algorithm>

#include "core/tracking/stored_value.h"

namespace afield {
namespace {

// Room for map coordinates, whose northings reach ten thousand kilometres.
constexpr double kFurthestPoseM = 2e7;
constexpr double kFurthestMarkerM = 1000;
constexpr double kGravityMps2 = 9.81;
constexpr double kLeastSpeedWithCourseMps = 0.3;

// Comparisons with NaN are false, so each of these refuses it.
bool IsRotation(const Quat& q) { return Dot(q, q) > 0.01 && Dot(q, q) < 100; }
bool IsWithin(const std::optional<double>& value, double low, double high) {
  return value && *value >= low && *value <= high;
}

Vec3 AxisPart(const Quat& q) { return {q.x, q.y, q.z}; }

}  // namespace

Stream::Stream(const StreamDeclaration& declaration)
    : declaration_(declaration), clock_(declaration.clock) {}

void Stream::Configure(const Rig& run_rig, const Vocabulary& vocabulary) {
  own_rig_.reset();
  if (!declaration_.rig.is_null()) {
    own_rig_ = ReadRigIfSound(declaration_.rig, vocabulary).value_or(Rig{});
  }
  const Rig& rig = own_rig_ ? *own_rig_ : run_rig;
  const bool rigged = !declaration_.in_world_frame;
  settings_ = rigged ? rig.ForStream(declaration_.name) : StreamRig{};
  frame_ = settings_.Frame();
  true_from_magnetic_ = Quat::FromYawPitchRoll(rigged ? -rig.declination_rad : 0);
  role_ = settings_.role.value_or(declaration_.role);
  // A joiner's rig cannot speak for another player.
  if (own_rig_ || !settings_.role_names_player) role_.player = declaration_.role.player;
  role_.player = std::clamp(role_.player, 1, kMaxPlayers);
}

void Stream::PatchOwnRig(const Value& patch, const Vocabulary& vocabulary) {
  PatchRig(declaration_.rig, patch, vocabulary);
}

Receipt Stream::Stamp(const Sample& sample, Time now) {
  return {.stream = sample.stream,
          .arrival = std::min(sample.arrival, now),
          .measured = clock_.Place(sample, now) - settings_.latency,
          .timeout = settings_.timeout,
          .in_world_frame = declaration_.in_world_frame};
}

Quat Stream::BodyOrientation(const Quat& tracker_from_sensor) const {
  return settings_.real_from_tracker.orientation * tracker_from_sensor *
         Inverse(settings_.body_from_sensor.orientation);
}

std::optional<double> Stream::Feed(const Receipt& from, const PoseSample& sample,
                                   RoleTrack& track) {
  // A tracker that has lost its target spoils one half, and the other is not to be trusted either.
  const Vec3 sensor_m = frame_.Position(sample.position_m);
  if (!(Length(sensor_m) < kFurthestPoseM)) return std::nullopt;
  if (sample.orientation && !IsRotation(*sample.orientation)) return std::nullopt;

  std::optional<Quat> orientation;
  if (sample.orientation) orientation = BodyOrientation(frame_.Orientation(*sample.orientation));
  // A bot or a test's puppet that states no error is exact, and may shake and stop as it likes.
  if (!from.in_world_frame || sample.position_sigma_m.value_or(0) != 0) {
    position_watch_.Add(from.arrival, sample.position_m);
    if (sample.orientation) orientation_watch_.Add(from.arrival, AxisPart(*sample.orientation));
  }
  if (orientation && settings_.use != PoseUse::kPosition && !orientation_watch_.frozen())
    track.AddOrientation(from, {*orientation});
  if (settings_.use == PoseUse::kOrientation || position_watch_.frozen()) return std::nullopt;

  Vec3 position_m = settings_.real_from_tracker * sensor_m;
  if (const Vec3 lever_m = settings_.body_from_sensor.position_m; lever_m != Vec3{}) {
    position_m -= (orientation ? *orientation : track.RealOrientationAt(from.measured)) * lever_m;
  }
  const bool has_sigma = IsWithin(sample.position_sigma_m, 0, 1e4);
  return track.AddPosition(from,
                           {position_m, has_sigma ? frame_.Length(*sample.position_sigma_m) : 0,
                            sample.position_m == Vec3{}});
}

void Stream::Feed(const Receipt& from, const OrientationSample& sample, RoleTrack& track) {
  if (settings_.use == PoseUse::kPosition || !IsRotation(sample.orientation)) return;
  orientation_watch_.Add(from.arrival, AxisPart(sample.orientation));
  if (orientation_watch_.frozen()) return;
  const Quat orientation = BodyOrientation(frame_.Orientation(sample.orientation));
  track.AddOrientation(from, {sample.true_north ? orientation : true_from_magnetic_ * orientation,
                              OrientationSource::kCompass});
}

void Stream::Feed(const Receipt& from, const ImuSample& sample, RoleTrack& track) {
  if (settings_.use == PoseUse::kPosition) return;
  ImuSample converted;
  if (sample.gyro_radps && Length(*sample.gyro_radps) < 1e3) {
    converted.gyro_radps = frame_.Spin(*sample.gyro_radps);
  }
  if (sample.accel_mps2 && Length(*sample.accel_mps2) < 500) {
    // Not the gyroscope, since some report exactly zero at rest.
    force_watch_.Add(from.arrival, *sample.accel_mps2);
    converted.accel_mps2 = frame_.Direction(*sample.accel_mps2);
  }
  if (sample.mag_ut && IsFinite(*sample.mag_ut))
    converted.mag_ut = frame_.Direction(*sample.mag_ut);
  if (converted == ImuSample{} || force_watch_.frozen()) return;

  if (!imu_) {
    imu_.emplace();
    newest_imu_ = from.measured;
  }
  imu_->Update(from.measured, converted);
  newest_imu_ = std::max(newest_imu_, from.measured);
  if (!imu_->has_orientation()) return;

  const bool knows_north = imu_->has_absolute_heading();
  const Quat world_from_sensor =
      (knows_north ? true_from_magnetic_ : Quat{}) * imu_->world_from_sensor();
  // The filter's answer is for its newest sample, which a late one is not.
  Receipt newest = from;
  newest.measured = newest_imu_;
  const Quat body = BodyOrientation(frame_.OfBody(world_from_sensor));
  const Quat real_from_sensor = settings_.real_from_tracker.orientation * world_from_sensor;
  track.AddOrientation(
      newest, {body, OrientationSource::kImu, knows_north,
               real_from_sensor * imu_->angular_velocity_radps(), imu_->heading_correction_rad()});
  if (!converted.accel_mps2 || *converted.accel_mps2 == Vec3{}) return;
  track.AddMotion({from.stream, from.measured,
                   real_from_sensor * *converted.accel_mps2 - kUp * kGravityMps2, body,
                   knows_north});
}

void Stream::Feed(const Receipt& from, const GnssFix& fix, Site& site, RoleTrack& track) {
  if (fix.kind == FixKind::kNone || settings_.use == PoseUse::kOrientation) return;
  if (!IsWithin(fix.lat_deg, -90, 90) || !IsWithin(fix.lon_deg, -360, 360)) return;
  const Geodetic place{fix.lat_deg, fix.lon_deg,
                       IsWithin(fix.height_m, -1e3, 2e4) ? *fix.height_m : 0};
  if (!acquisition_.Admits(fix, from.arrival)) return;
  const Vec3 lever_m =
      track.RealOrientationAt(from.measured) * settings_.body_from_sensor.position_m;
  PlaceFix located{from.measured, site.Locate(place) - Horizontal(lever_m), SigmaOfFix(fix)};
  if (IsWithin(fix.speed_mps, 0, 350)) {
    located.speed_mps = fix.speed_mps;
    if (IsWithin(fix.course_rad, -10, 10)) {
      located.velocity_mps = site.DirectionAt(place, *fix.course_rad) * *fix.speed_mps;
    } else if (*fix.speed_mps < kLeastSpeedWithCourseMps) {
      located.velocity_mps = Vec3{};
    }
  }
  track.AddFix(from, located);
}

std::optional<Pose> Stream::BodyFromMarker(const MarkerSighting& sighting) const {
  if (!IsRotation(sighting.camera_from_marker.orientation)) return std::nullopt;
  const Pose sensor_from_marker = frame_.Relative(sighting.camera_from_marker);
  if (!(Length(sensor_from_marker.position_m) < kFurthestMarkerM)) return std::nullopt;
  return settings_.body_from_sensor * sensor_from_marker;
}

// A degree of doubt about the marker's direction moves the camera by 2% of its distance.
double Stream::SigmaOf(const MarkerSighting& sighting) const {
  const double distance_m = frame_.Length(Length(sighting.camera_from_marker.position_m));
  const bool stated = IsWithin(sighting.position_sigma_m, 1e-9, 1e4);
  return (stated ? frame_.Length(*sighting.position_sigma_m) : 0.01) + 0.02 * distance_m + 0.001;
}

GeometryChunk Stream::InWorld(const ScanPatch& patch, const Placement& placement) const {
  constexpr Colour kPlaster{0.86, 0.83, 0.78};
  GeometryChunk chunk{role_.ToString() + "/" + patch.patch, GeometryKind::kReal, kPlaster,
                      patch.vertices_m, patch.triangles};
  if (declaration_.in_world_frame) return chunk;
  for (Vec3& vertex_m : chunk.vertices_m) {
    vertex_m = placement.ToWorld(settings_.real_from_tracker * frame_.Position(vertex_m));
  }
  // The outside of a left-handed mesh is its clockwise side.
  for (size_t i = 0; frame_.is_left_handed() && i + 2 < chunk.triangles.size(); i += 3) {
    std::swap(chunk.triangles[i + 1], chunk.triangles[i + 2]);
  }
  return chunk;
}

void Stream::Visit(StateVisitor& state) {
  state.Field("name", declaration_.name);
  state.Field("declared_role", declaration_.role);
  state.Field("in_world_frame", declaration_.in_world_frame);
  VisitValue(state, "own_rig", declaration_.rig);
  state.Field("clock", clock_);
  state.Field("controls", controls_);
  state.Field("imu", imu_);
  state.Field("newest_imu", newest_imu_);
  state.Field("acquisition", acquisition_);
  state.Field("position_watch", position_watch_);
  state.Field("orientation_watch", orientation_watch_);
  state.Field("force_watch", force_watch_);
}

}  // namespace afield
