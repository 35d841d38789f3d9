#include "io/formats/ros_decoder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "afield/text.h"
#include "io/formats/measurements.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Stamps further than this from those of the other topics are on another clock.
constexpr Duration kSameClock = Seconds(60);
constexpr size_t kMostFrames = 4096;
constexpr int kDeepestFrame = 64;

using Covariance = std::array<double, 9>;

Covariance ReadCovariance(AlignedReader& reader) {
  Covariance covariance{};
  for (double& entry : covariance) entry = reader.Read<double>();
  return covariance;
}

std::optional<double> RootOfVariance(double variance) {
  if (!std::isfinite(variance) || variance <= 0) return std::nullopt;
  return std::sqrt(variance);
}

std::string_view WithoutSlash(std::string_view frame) {
  return frame.substr(frame.starts_with('/') ? 1 : 0);
}

}  // namespace

struct RosDecoder::Type {
  std::string_view name;
  void (RosDecoder::*read)(AlignedReader&, Readings&);
};

const std::vector<RosDecoder::Type>& RosDecoder::Types() {
  static const std::vector<Type> kTypes = {
      {"geometry_msgs/msg/PoseStamped", &RosDecoder::ReadPose},
      {"geometry_msgs/msg/PoseWithCovarianceStamped", &RosDecoder::ReadPose},
      {"geometry_msgs/msg/TransformStamped", &RosDecoder::ReadOdometry},
      {"nav_msgs/msg/Odometry", &RosDecoder::ReadOdometry},
      {"sensor_msgs/msg/NavSatFix", &RosDecoder::ReadFix},
      {"sensor_msgs/msg/Imu", &RosDecoder::ReadImu},
      {"sensor_msgs/msg/Joy", &RosDecoder::ReadJoy},
      {"tf2_msgs/msg/TFMessage", &RosDecoder::ReadTransforms},
  };
  return kTypes;
}

RosDecoder::RosDecoder(std::string origin)
    : report_{.origin = std::move(origin),
              .place_name = "message",
              .format = "ros",
              .description = "ROS 2 bag"} {}

bool RosDecoder::Understands(std::string_view type) {
  return std::any_of(Types().begin(), Types().end(),
                     [type](const Type& known) { return known.name == type; });
}

std::string RosDecoder::KnownTypes() {
  std::string names;
  for (const Type& type : Types()) {
    names += Cat(names.empty() ? "" : ", ", type.name.substr(type.name.rfind('/') + 1));
  }
  return names;
}

void RosDecoder::Decode(const RosMessage& message, Readings& out) {
  message_ = message;
  ++count_;
  const std::string_view cdr = message.cdr;
  if (cdr.size() < 4 || cdr[0] != 0 || (cdr[1] != 0 && cdr[1] != 1)) {
    report_.Skip(count_, Cat(Excerpt(message.topic), " is not in plain CDR"));
    return;
  }
  AlignedReader reader(cdr.substr(4), cdr[1] == 1 ? std::endian::little : std::endian::big);
  const size_t before = out.size();
  for (const Type& type : Types()) {
    if (type.name == message.type) (this->*type.read)(reader, out);
  }
  if (reader.overrun()) {
    out.resize(before);
    report_.Skip(count_, Cat(Excerpt(message.topic), " is too short for its type"));
  }
}

void RosDecoder::ReadHeader(AlignedReader& reader) {
  const auto seconds = reader.Read<int32_t>();
  stamp_ = Time{seconds * kNanosecondsPerSecond + reader.Read<uint32_t>()};
  frame_id_ = WithoutSlash(reader.Text());
}

std::optional<Pose> RosDecoder::CheckedPose(AlignedReader& reader) {
  const Pose pose{reader.Vector(), reader.Rotation()};
  if (reader.overrun()) return std::nullopt;
  if (IsFinite(pose) && IsRotation(pose.orientation)) return pose;
  report_.Skip(count_, Cat(Excerpt(message_.topic), " has NaN or a quaternion of length 0"));
  return std::nullopt;
}

void RosDecoder::ReadPose(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  if (const std::optional<Pose> pose = CheckedPose(reader)) {
    Add(PoseSample{pose->position_m, pose->orientation}, out);
  }
}

void RosDecoder::ReadOdometry(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  reader.Text();  // The child's frame.
  if (const std::optional<Pose> pose = CheckedPose(reader)) {
    Add(PoseSample{pose->position_m, pose->orientation}, out);
  }
}

void RosDecoder::ReadFix(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  const auto status = reader.Read<int8_t>();
  reader.Read<uint16_t>();  // The constellations.
  const Vec3 place = reader.Vector();
  const Covariance covariance = ReadCovariance(reader);
  GnssFix fix{.kind = status > 0 ? FixKind::kDifferential : FixKind::kAutonomous,
              .lat_deg = place.x,
              .lon_deg = place.y};
  if (std::isfinite(place.z)) fix.height_m = place.z;
  if (reader.Read<uint8_t>() != 0) {
    fix.horizontal_sigma_m = RootOfVariance((covariance[0] + covariance[4]) / 2);
    fix.vertical_sigma_m = RootOfVariance(covariance[8]);
  }
  // Status -2 is what a driver leaves when it sets none.
  if (status == -1 || std::isnan(place.x) || (place.x == 0 && place.y == 0)) {
    Add(GnssFix{.kind = FixKind::kNone}, out);
  } else if (IsOnEarth(fix)) {
    Add(fix, out);
  } else {
    report_.Skip(count_, Cat(Excerpt(message_.topic), " has a position that is not on Earth"));
  }
}

void RosDecoder::ReadImu(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  // A covariance that begins with -1 marks its quantity as absent.
  const auto present = [&reader](auto value) {
    const bool absent = ReadCovariance(reader)[0] == -1;
    return absent || !IsFinite(value) ? std::nullopt : std::optional(value);
  };
  const std::optional<Quat> orientation = present(reader.Rotation());
  const ImuSample imu{present(reader.Vector()), present(reader.Vector())};
  const bool is_raw = imu.gyro_radps && imu.accel_mps2 && imu.accel_mps2 != Vec3{};
  if (!is_raw && orientation && IsRotation(*orientation)) {
    Add(OrientationSample{*orientation}, out);
  } else if (imu != ImuSample{}) {
    Add(imu, out);
  } else {
    report_.Skip(count_, Cat(Excerpt(message_.topic), " has no reading"));
  }
}

void RosDecoder::ReadJoy(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  AxesSample axes;
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    axes.values.push_back(reader.Read<float>());
  }
  std::vector<bool> buttons;
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    buttons.push_back(reader.Read<int32_t>() != 0);
  }
  const std::optional<uint32_t> channel = report_.ChannelFor(message_.topic, count_);
  if (reader.overrun() || !channel) return;
  if (!axes.values.empty()) Add(std::move(axes), out);
  states_.resize(report_.channels.size());
  std::vector<bool> before = std::exchange(states_[*channel].buttons, buttons);
  before.resize(buttons.size());
  for (uint32_t i = 0; i < buttons.size(); ++i) {
    if (buttons[i] != before[i]) Add(ButtonEdge{i, buttons[i]}, out);
  }
}

void RosDecoder::ReadTransforms(AlignedReader& reader, Readings& out) {
  // A child may come before its parent, so all are noted before any is posed.
  std::vector<std::pair<std::string, Time>> moved;
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    ReadHeader(reader);
    const std::string child(WithoutSlash(reader.Text()));
    const std::optional<Pose> pose = CheckedPose(reader);
    if (!pose || (frames_.size() == kMostFrames && !frames_.contains(child))) continue;
    frames_[child] = {std::string(frame_id_), *pose};
    moved.emplace_back(child, stamp_);
  }
  if (message_.topic.ends_with("tf_static")) return;
  for (const auto& [child, stamp] : moved) {
    auto frame = frames_.find(child);
    Pose root_from_child = frame->second.parent_from_child;
    for (int depth = 0; depth < kDeepestFrame; ++depth) {
      frame = frames_.find(frame->second.parent);
      if (frame == frames_.end()) break;
      const Pose& link = frame->second.parent_from_child;
      root_from_child = Pose{link.position_m, Normalized(link.orientation)} * root_from_child;
    }
    stamp_ = stamp;
    Add(PoseSample{root_from_child.position_m, root_from_child.orientation}, out, child);
  }
}

void RosDecoder::Add(Payload payload, Readings& out, std::string_view frame) {
  const std::string device = Cat(message_.topic, frame.empty() ? "" : "/", frame);
  const std::optional<uint32_t> channel = report_.ChannelFor(device, count_);
  if (!channel) return;
  report_.channels[*channel].topic = message_.topic;
  // A topic of poses is meant to be followed. Of TF's frames, the base is the likeliest to be.
  const int frame_rank = frame.starts_with("base") ? 1 : IsAmong(frame, "odom map world") ? 3 : 2;
  report_.channels[*channel].rank = frame.empty() ? 0 : frame_rank;
  out.push_back({*channel, TimeOn(*channel), std::move(payload), count_});
}

Time RosDecoder::TimeOn(uint32_t channel) {
  states_.resize(report_.channels.size());
  std::optional<Duration>& shift = states_[channel].shift;
  if (stamp_ == Time{}) {
    if (!log_lead_) log_lead_ = Duration{};
    return message_.log_time - *log_lead_;
  }
  if (!shift) {
    const Duration lead = message_.log_time - stamp_;
    if (!log_lead_) log_lead_ = lead;
    const Duration apart = lead - *log_lead_;
    shift = std::abs(apart.seconds()) > kSameClock.seconds() ? apart : Duration{};
    if (shift != Duration{}) {
      report_.warnings.push_back(
          Cat(report_.origin, ": the stamps of ", Excerpt(report_.channels[channel].device),
              " are on another clock than the rest, so it is lined up by when it was recorded."));
    }
  }
  return stamp_ + *shift;
}

}  // namespace afield
