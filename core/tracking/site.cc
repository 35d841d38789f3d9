#include "core/tracking/site.h"

namespace afield {

Site::Site(const Anchor& anchor) : anchor_(anchor) {
  if (anchor.origin) frame_.emplace(*anchor.origin);
}

Vec3 Site::OnMap(const Geodetic& place) const {
  const Geodetic level_with_origin{place.lat_deg, place.lon_deg, frame_->origin().height_m};
  return Horizontal(frame_->ToLocal(level_with_origin)) - StartInFrame();
}

Vec3 Site::Locate(const Geodetic& place) {
  if (!frame_) frame_.emplace(place);
  return OnMap(place);
}

// North here is not north at the origin: meridians converge, by any angle near a pole.
Vec3 Site::DirectionAt(const Geodetic& place, double course_rad) const {
  const Vec3 north = Normalized(OnMap({place.lat_deg + 1e-4, place.lon_deg}) - OnMap(place));
  return north * Cos(course_rad) + Cross(north, kUp) * Sin(course_rad);
}

std::optional<Pose> Site::RealFromMarker(const SurveyedMarker& marker) {
  if (marker.place) {
    if (!frame_) return std::nullopt;
    return Pose{OnMap(*marker.place) + marker.pose.position_m, marker.pose.orientation};
  }
  // A marker that is surveyed in the level pins it, so that it can be turned no more.
  turned_ = true;
  return Inverse(start_from_real_) *
         Pose{marker.pose.position_m - anchor_.start_m, marker.pose.orientation};
}

std::optional<Geodetic> Site::ToGeodetic(Vec3 level_m) const {
  if (!frame_ || !(Length(level_m) < 5e6)) return std::nullopt;
  Vec3 local_m =
      Horizontal(Inverse(start_from_real_) * (level_m - anchor_.start_m)) + StartInFrame();
  // Down from the map's plane, to where the Earth is at the origin's height.
  Geodetic place = frame_->ToGeodetic(local_m);
  for (int round = 0; round < 3; ++round) {
    local_m.z -= place.height_m - frame_->origin().height_m;
    place = frame_->ToGeodetic(local_m);
  }
  place.height_m = frame_->origin().height_m + level_m.z - (anchor_.origin ? 0 : anchor_.start_m.z);
  return place;
}

void Site::TurnTo(double heading_rad, std::optional<Vec3> outdoors_m) {
  turned_ = true;
  const Quat turn = Quat::FromYawPitchRoll(anchor_.start_yaw_rad.value_or(0) - heading_rad);
  // A level with a place on Earth keeps its origin there. Any other turns about someone who is
  // outdoors, who may have had to walk to show a heading, so that they are not moved.
  Vec3 pivot_m;
  if (outdoors_m) pivot_m = anchor_.origin ? -StartInFrame() : Horizontal(*outdoors_m);
  start_from_real_ = {pivot_m - turn * pivot_m, turn};
}

void Site::Visit(StateVisitor& state) {
  std::optional<Vec3> origin;
  if (frame_) {
    origin = {frame_->origin().lat_deg, frame_->origin().lon_deg, frame_->origin().height_m};
  }
  state.Field("origin_lat_lon_height", origin);
  state.Field("turned", turned_);
  state.Field("start_from_real", start_from_real_);
  if (!state.restoring()) return;
  frame_.reset();
  if (origin) frame_.emplace(Geodetic{origin->x, origin->y, origin->z});
}

}  // namespace afield
