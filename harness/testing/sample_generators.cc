#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

#include "afield/geodesy.h"
#include "afield/testing/generators.h"
#include "harness/testing/shrinking_rows.h"

namespace afield {
namespace {

constexpr int kMostSamples = 50;
// In open sea, so that no trace seems to show where somebody lives.
constexpr Geodetic kOpenSea{45, -30, 0};

enum SampleColumn : size_t { kRole = kPoseColumns, kPayload, kGap, kButton, kFlaw, kFlawPlace };

enum class PayloadKind : uint8_t {
  kPose,
  kPress,
  kRelease,
  kAxes,
  kOrientation,
  kFix,
  kImu,
  kSighting,
  kLink,
};
// Poses come more often than the others, since most games do little without them.
constexpr int64_t kExtraPoseShare = 3;
constexpr int64_t kLastPayload = static_cast<int64_t>(PayloadKind::kLink) + kExtraPoseShare;

using Limits = std::numeric_limits<double>;
constexpr std::array<double, 6> kWildNumbers = {
    Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(), 1e12, -1e3};
constexpr std::array<int64_t, 4> kWildTimesNs = {0, -kNanosecondsPerSecond,
                                                 std::numeric_limits<int64_t>::max(),
                                                 std::numeric_limits<int64_t>::min()};
constexpr auto kFlaws = static_cast<int64_t>(kWildNumbers.size() + kWildTimesNs.size());
// The flaw's column counts up to here before it spoils anything.
constexpr int64_t kSoundShare = 2 * kFlaws;

Payload PayloadOfRow(const NumberRow& row) {
  const Pose pose = PoseInRow(row);
  const Vec3 facing = pose.orientation * kForward;
  const auto button = static_cast<uint32_t>(row[kButton]);
  switch (static_cast<PayloadKind>(std::max<int64_t>(row[kPayload] - kExtraPoseShare, 0))) {
    case PayloadKind::kPose:
      break;
    case PayloadKind::kPress:
      return ButtonEdge{button, true};
    case PayloadKind::kRelease:
      return ButtonEdge{button, false};
    case PayloadKind::kAxes:
      return AxesSample{{std::clamp(facing.y, -1.0, 1.0), std::clamp(facing.z, -1.0, 1.0)}};
    case PayloadKind::kOrientation:
      return OrientationSample{pose.orientation};
    case PayloadKind::kFix: {
      const Geodetic place = LocalFrame(kOpenSea).ToGeodetic(pose.position_m);
      return GnssFix{.lat_deg = place.lat_deg,
                     .lon_deg = place.lon_deg,
                     .height_m = place.height_m,
                     .horizontal_sigma_m = 1};
    }
    case PayloadKind::kImu: {
      const Quat body_from_world = Inverse(pose.orientation);
      return ImuSample{Cross(kForward, facing), body_from_world * Vec3{0, 0, 9.81},
                       body_from_world * Vec3{0, 20, -44}};
    }
    case PayloadKind::kSighting:
      return MarkerSighting{"tag", pose};
    case PayloadKind::kLink:
      return LinkStatus{button % 2 == 0};
  }
  return PoseSample{pose.position_m, pose.orientation};
}

// The real numbers of a payload that PayloadOfRow made.
std::vector<double*> NumbersIn(Payload& payload) {
  std::vector<double*> numbers;
  const auto add_vector = [&](Vec3& v) { numbers.insert(numbers.end(), {&v.x, &v.y, &v.z}); };
  const auto add_turn = [&](Quat& q) { numbers.insert(numbers.end(), {&q.x, &q.y, &q.z, &q.w}); };
  if (auto* pose = std::get_if<PoseSample>(&payload)) {
    add_vector(pose->position_m);
    add_turn(*pose->orientation);
  } else if (auto* axes = std::get_if<AxesSample>(&payload)) {
    for (double& value : axes->values) numbers.push_back(&value);
  } else if (auto* turned = std::get_if<OrientationSample>(&payload)) {
    add_turn(turned->orientation);
  } else if (auto* fix = std::get_if<GnssFix>(&payload)) {
    numbers = {&fix->lat_deg, &fix->lon_deg, &*fix->height_m, &*fix->horizontal_sigma_m};
  } else if (auto* imu = std::get_if<ImuSample>(&payload)) {
    for (Vec3* v : {&*imu->gyro_radps, &*imu->accel_mps2, &*imu->mag_ut}) add_vector(*v);
  } else if (auto* sighting = std::get_if<MarkerSighting>(&payload)) {
    add_vector(sighting->camera_from_marker.position_m);
    add_turn(sighting->camera_from_marker.orientation);
  }
  return numbers;
}

void Spoil(size_t flaw, size_t place, Sample& sample) {
  if (flaw >= kWildNumbers.size()) {
    sample.device_time = Time{kWildTimesNs[flaw - kWildNumbers.size()]};
  } else if (auto* edge = std::get_if<ButtonEdge>(&sample.payload)) {
    if (place % 2 == 0) {
      edge->seen = Time{kWildTimesNs[flaw % kWildTimesNs.size()]};
    } else {
      edge->button = std::numeric_limits<uint32_t>::max();
    }
  } else if (const std::vector<double*> numbers = NumbersIn(sample.payload); !numbers.empty()) {
    *numbers[place % numbers.size()] = kWildNumbers[flaw];
  }
}

std::vector<Sample> SamplesOfRows(const std::vector<NumberRow>& rows,
                                  const std::vector<Role>& roles) {
  std::vector<Sample> samples;
  std::vector<int64_t> declared;  // The role of each stream.
  Time now;
  for (const NumberRow& row : rows) {
    // Up to two seconds, which loses a fast tracker, but mostly far less.
    const int64_t gap_ms = row[kGap] * row[kGap] * row[kGap] / 500;
    now = now + Milliseconds(static_cast<double>(gap_ms));
    const auto stream = static_cast<StreamId>(
        std::find(declared.begin(), declared.end(), row[kRole]) - declared.begin());
    if (stream == declared.size()) {
      declared.push_back(row[kRole]);
      const Role& role = roles[static_cast<size_t>(row[kRole])];
      samples.push_back({stream, now, std::nullopt, StreamDeclaration{role.ToString(), role}});
    }
    samples.push_back({stream, now, std::nullopt, PayloadOfRow(row)});
    if (row[kFlaw] >= kSoundShare) {
      Spoil(static_cast<size_t>(row[kFlaw] - kSoundShare), static_cast<size_t>(row[kFlawPlace]),
            samples.back());
    }
  }
  return samples;
}

rc::Gen<std::vector<Sample>> SamplesWithFlawsUpTo(int64_t last_flaw,
                                                  const AnySamplesOptions& options) {
  if (options.roles.empty()) throw std::invalid_argument("Samples need at least one role.");
  std::vector<Role> roles;
  for (const std::string& text : options.roles) {
    absl::StatusOr<Role> role = Role::Parse(text);
    if (!role.ok()) throw std::invalid_argument(std::string(role.status().message()));
    roles.push_back(*std::move(role));
  }
  const std::vector<NumberColumn> columns = PoseColumnsAnd(
      options.area,
      {{0, std::ssize(roles) - 1}, {0, kLastPayload}, {0, 100}, {0, 3}, {0, last_flaw}, {0, 8}});
  return rc::gen::map(
      ShrinkingRows(columns, 0, kMostSamples),
      [roles](const std::vector<NumberRow>& rows) { return SamplesOfRows(rows, roles); });
}

}  // namespace

rc::Gen<std::vector<Sample>> SoundSamples(const AnySamplesOptions& options) {
  return SamplesWithFlawsUpTo(0, options);
}

rc::Gen<std::vector<Sample>> BrokenSamples(const AnySamplesOptions& options) {
  return SamplesWithFlawsUpTo(kSoundShare + kFlaws - 1, options);
}

}  // namespace afield
