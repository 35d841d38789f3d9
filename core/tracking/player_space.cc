#include "core/tracking/player_space.h"

#include <algorithm>

namespace afield {
namespace {

constexpr int kSurveysAveraged = 10;
constexpr double kSurveyEaseS = 0.5;

}  // namespace

bool IsSameSpace(const PlaySpace& a, const PlaySpace& b) {
  return a.world_from_space == b.world_from_space && a.scale == b.scale;
}

void Visit(StateVisitor& state, PlaySpace& space) {
  state.Field("world_from_space", space.world_from_space);
  state.Field("scale", space.scale);
}

void Placement::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("space", space);
  state.Field("space_from_real", space_from_real);
}

void PlayerSpace::Set(const PlaySpace& space) {
  const Pose& pose = space.world_from_space;
  if (!IsFinite(pose) || Length(pose.position_m) > 1e8) return;
  if (!(space.scale >= 1e-3 && space.scale <= 1e3)) return;
  space_ = space;
  // A space that is read and set again must keep its bits.
  if (std::abs(Dot(pose.orientation, pose.orientation) - 1) > 1e-12) {
    space_.world_from_space.orientation = Normalized(pose.orientation);
  }
}

void PlayerSpace::Recentre(Vec3 position_m, double turn_rad) {
  const Vec3 off_centre_m =
      Horizontal(Inverse(space_.world_from_space) * position_m) / space_.scale;
  centring_ = Pose{{}, Quat::FromYawPitchRoll(turn_rad)} * Pose{-off_centre_m, {}} * centring_;
  centring_.orientation = Normalized(centring_.orientation);
}

void PlayerSpace::Survey(Time now, double yaw_rad, Vec3 tracked_m, Vec3 surveyed_m) {
  const bool continues = surveyed_ && now - *surveyed_ < Seconds(2);
  surveys_ = continues ? std::min(surveys_ + 1, kSurveysAveraged) : 1;
  surveyed_ = now;
  // Averaged at the tracked point, since far from the origin a little yaw is a long way.
  const double share = 1.0 / surveys_;
  const Vec3 place_m = Lerp(survey_target_ * tracked_m, surveyed_m, share);
  const Quat turn =
      Normalized(Slerp(survey_target_.orientation, Quat::FromYawPitchRoll(yaw_rad), share));
  survey_target_ = {place_m - turn * tracked_m, turn};
}

void PlayerSpace::Ease(Time now, double tick_s) {
  if (!surveyed_ || survey_ == survey_target_) return;
  survey_ = Interpolate(survey_, survey_target_, tick_s / kSurveyEaseS);
  survey_.orientation = Normalized(survey_.orientation);
  if (now - *surveyed_ > Seconds(20 * kSurveyEaseS)) survey_ = survey_target_;
}

void PlayerSpace::Place(Time since, const Pose& start_from_real) {
  // The start of a tick is the end of the last, whose poses have been seen and must stand.
  const Placement placement{since + Duration{1}, space_, centring_ * start_from_real * survey_};
  if (history_.empty() || !IsSameSpace(history_.newest().space, space_) ||
      history_.newest().space_from_real != placement.space_from_real) {
    history_.Add(placement);
  }
}

void PlayerSpace::Visit(StateVisitor& state) {
  state.Field("space", space_);
  state.Field("centring", centring_);
  state.Field("survey", survey_);
  state.Field("survey_target", survey_target_);
  state.Field("surveyed", surveyed_);
  state.Field("surveys", surveys_);
  state.Field("history", history_);
  if (history_.empty()) Place({-1}, {});
}

}  // namespace afield
