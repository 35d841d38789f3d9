#include "harness/calibrate/posture.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/tracking/tracker.h"
#include "harness/calibrate/take.h"

namespace afield {
namespace {

// Wrong axes tip a body by 90 or 180 degrees, and nobody who tries to hold it level is half that
// out.
constexpr double kMostTiltDeg = 50;
constexpr double kLowestHeadM = 0.5;
constexpr double kHighestHeadM = 2.5;
constexpr double kOffCourseDeg = 50;
constexpr double kBriskWalkMps = 0.7;
constexpr int kLeastCourses = 3;

struct SeenPosture {
  Posture posture;
  bool is_head = false;
  std::optional<double> off_course_deg{};  // The mean of the heading less the course.

  bool tipped() const { return posture.tilt_deg > kMostTiltDeg; }
  bool misplaced() const {
    return is_head && (posture.height_m < kLowestHeadM || posture.height_m > kHighestHeadM) &&
           posture.height_m;
  }
};

double BearingOf(const Quat& orientation) { return 90 - Degrees(Yaw(orientation)); }

// The tracker is given this stream alone, so that no other stands in for it or corrects it.
std::optional<SeenPosture> SeePosture(StreamId stream, std::span<const Sample> samples,
                                      const Value& rig) {
  const Level level;
  const Vocabulary vocabulary = VocabularyFor(rig);
  Tracker tracker(ValueReader(rig, "rig"), level, vocabulary, [](Vec3) { return 0.0; });
  TrackedPose pose;
  bool knows_north = false;
  bool leaves_origin = false;
  Vec3 off_course;
  int courses = 0;
  for (const Sample& sample : samples) {
    const Role* role = tracker.RoleOf(stream);
    if (const auto* fix = std::get_if<GnssFix>(&sample.payload)) {
      if (!pose.has_orientation || !(fix->speed_mps > kBriskWalkMps)) continue;
      if (!fix->course_rad || !std::isfinite(*fix->course_rad)) continue;
      const double off_rad =
          Radians(BearingOf(pose.world_from_body.orientation)) - *fix->course_rad;
      off_course += {Cos(off_rad), Sin(off_rad), 0};
      ++courses;
    } else if (sample.stream == stream) {
      tracker.Update({&sample, 1}, sample.arrival + Duration{1});
      if (role != nullptr && sample.is_data()) {
        const TrackedPose newest = tracker.PoseAt(*tracker.RoleOf(stream), sample.arrival);
        if (newest.has_orientation) pose = newest;
      }
      const auto* imu = std::get_if<ImuSample>(&sample.payload);
      const auto* whole = std::get_if<PoseSample>(&sample.payload);
      knows_north |= whole != nullptr ||
                     std::holds_alternative<OrientationSample>(sample.payload) ||
                     (imu != nullptr && imu->mag_ut.value_or(Vec3{}) != Vec3{});
      leaves_origin |= whole != nullptr && whole->position_m != Vec3{};
    }
  }
  if (!pose.has_orientation) return std::nullopt;
  const Quat& turned = pose.world_from_body.orientation;
  SeenPosture seen{{.pitch_deg = Degrees(Pitch(turned)),
                    .roll_deg = Degrees(Atan2((turned * kLeft).z, (turned * kUp).z)),
                    .tilt_deg = Degrees(AngleBetween(turned * kUp, kUp))},
                   tracker.RoleOf(stream)->part == "head"};
  if (pose.has_position && leaves_origin) seen.posture.height_m = pose.world_from_body.position_m.z;
  if (!knows_north) return seen;
  seen.posture.heading_deg = std::fmod(BearingOf(turned) + 360, 360);
  if (seen.is_head && courses >= kLeastCourses && Length(off_course) > 0.8 * courses) {
    seen.off_course_deg = Degrees(Atan2(off_course.y, off_course.x));
  }
  return seen;
}

// The named values of one of the stream's keys with which it would be upright.
std::string AxesThatFit(StreamId stream, std::span<const Sample> samples, const Value& rig,
                        std::string_view key, std::initializer_list<const char*> names) {
  const auto declared =
      std::find_if(samples.begin(), samples.end(), [stream](const Sample& sample) {
        return sample.stream == stream && std::holds_alternative<StreamDeclaration>(sample.payload);
      });
  std::string fitting;
  for (const char* name : names) {
    Value tried = rig;
    tried["afield_rig"] = 1;
    tried["streams"][std::get<StreamDeclaration>(declared->payload).name][key] = name;
    const std::optional<SeenPosture> seen = SeePosture(stream, samples, tried);
    if (!seen || seen->tipped() || seen->misplaced()) continue;
    fitting += Cat(fitting.empty() ? Cat("\"", key, "\": ") : " or ", "\"", name, "\"");
  }
  return fitting;
}

}  // namespace

std::optional<Posture> PostureOf(StreamId stream, std::span<const Sample> samples,
                                 const Value& rig) {
  const std::optional<SeenPosture> seen = SeePosture(stream, samples, rig);
  if (!seen) return std::nullopt;
  Posture posture = seen->posture;
  if (seen->tipped() || seen->misplaced()) {
    // A raw IMU finds up for itself, whatever its `axes`, so only the second key can mend it.
    const bool placed = posture.height_m.has_value();
    std::string fitting =
        placed ? AxesThatFit(stream, samples, rig, "axes", {"enu", "ned", "opengl", "unity"}) : "";
    if (fitting.empty()) {
      fitting =
          AxesThatFit(stream, samples, rig, "body_axes", {"flu", "rfu", "frd", "opengl", "camera"});
    }
    posture.trouble =
        Cat(seen->tipped()
                ? absl::StrFormat("it is tilted by %.0f degrees. If it is being held level, "
                                  "the rig's axes are wrong.",
                                  posture.tilt_deg)
                : absl::StrFormat("the head is at a height of %.2f m. If it is being worn, the "
                                  "rig's axes, units or origin are wrong.",
                                  posture.height_m.value_or(0)),
            fitting.empty() ? " See docs/rigs.md." : Cat(" Try ", fitting, " for this stream."));
  } else if (std::abs(seen->off_course_deg.value_or(0)) > kOffCourseDeg) {
    posture.trouble = absl::StrFormat(
        "it faces %.0f degrees clockwise from the way that you are walking. If you are looking "
        "ahead, the rig's axes are wrong: change its \"body_axes\", or its mount's \"yaw_deg\".",
        seen->off_course_deg.value_or(0));
  }
  return posture;
}

std::string DescribePosture(const Posture& posture) {
  const auto whole = [](double degrees) { return std::lround(degrees); };
  return Cat(posture.heading_deg ? Cat("heading ", whole(*posture.heading_deg) % 360, " degrees")
                                 : "no compass",
             ", pitch ", whole(posture.pitch_deg), ", roll ", whole(posture.roll_deg),
             posture.height_m ? absl::StrFormat(", %.2f m up", *posture.height_m) : "");
}

}  // namespace afield
