#include "io/formats/ros/ros_decoder.h"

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
constexpr int64_t kStudiedImuMessages = 500;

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

bool IsStaticTf(std::string_view topic) { return topic.ends_with("tf_static"); }

// Left and forward come first, and are positive that way. The right stick is among the triggers,
// which rest at 1: after the left one on most pads, and before both in game_controller_node's six.
std::vector<size_t> SticksAmong(const std::vector<double>& axes) {
  if (axes.size() < 2) return std::vector<size_t>(axes.size());
  if (axes.size() < 4) return {1, 0};
  if (axes.size() >= 6 && axes[3] == 1 && axes[4] == 1) return {1, 0, 2, 5};
  if (axes.size() >= 8 || (axes.size() >= 6 && axes[2] == 1)) return {1, 0, 3, 4};
  return {1, 0, 2, 3};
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
      {"sensor_msgs/msg/MagneticField", &RosDecoder::ReadField},
      {"sensor_msgs/msg/Joy", &RosDecoder::ReadJoy},
      {"tf2_msgs/msg/TFMessage", &RosDecoder::ReadTransforms},
  };
  return kTypes;
}

RosDecoder::RosDecoder(std::string origin, RosOptions options)
    : report_{.origin = std::move(origin),
              .place_name = "message",
              .format = "ros",
              .description = "ROS 2 bag"},
      options_(std::move(options)) {}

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

int64_t RosDecoder::MessagesToStudy(std::string_view topic, std::string_view type) {
  if (type.ends_with("/TFMessage") && IsStaticTf(topic)) return INT64_MAX;
  return type.ends_with("/Imu") || type.ends_with("/MagneticField") ? kStudiedImuMessages : 0;
}

void RosDecoder::Study(const RosMessage& message) {
  // Faults are counted when the message comes again.
  const DecodeReport report = report_;
  Readings none;
  is_studying_ = true;
  Decode(message, none);
  is_studying_ = false;
  report_ = report;
  count_ = 0;
}

void RosDecoder::Settle() { imus_.Settle(!options_.named.empty()); }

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

PoseSample RosDecoder::InOwnAxes(const Pose& pose, std::string_view parent,
                                 std::string_view child) const {
  const Quat world = options_.keeps_world_axes ? Quat{} : EnuFromFrame(parent);
  const Quat body = options_.keeps_body_axes ? Quat{} : FluFromFrame(child);
  if (world == Quat{} && body == Quat{}) return {pose.position_m, pose.orientation};
  return {world * pose.position_m, world * pose.orientation * Inverse(body)};
}

// It does not name the body's frame, which has the same kind of axes as the world's.
void RosDecoder::ReadPose(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  if (const std::optional<Pose> pose = CheckedPose(reader)) {
    Add(InOwnAxes(*pose, frame_id_, frame_id_), out);
  }
}

void RosDecoder::ReadOdometry(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  const std::string_view child = reader.Text();
  if (const std::optional<Pose> pose = CheckedPose(reader)) {
    Add(InOwnAxes(*pose, frame_id_, child.empty() ? frame_id_ : child), out);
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
              .lon_deg = place.y,
              .height_m = place.z};
  // Status -2 is what a driver leaves when it sets none.
  if (status == -1) fix.kind = FixKind::kNone;
  if (reader.Read<uint8_t>() != 0) {
    fix.horizontal_sigma_m = RootOfVariance((covariance[0] + covariance[4]) / 2);
    fix.vertical_sigma_m = RootOfVariance(covariance[8]);
  }
  if (const std::optional<GnssFix> checked = CheckedFix(fix)) {
    Add(*checked, out);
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
  std::optional<Quat> orientation = present(reader.Rotation());
  if (orientation && !IsRotation(*orientation)) orientation.reset();
  const ImuSample raw{present(reader.Vector()), present(reader.Vector())};
  if (!reader.overrun()) AddInertial(orientation, raw, out);
}

void RosDecoder::ReadField(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  const Vec3 field_ut = reader.Vector() * 1e6;
  if (!reader.overrun() && IsFinite(field_ut) && field_ut != Vec3{})
    AddInertial({}, {.mag_ut = field_ut}, out);
}

void RosDecoder::AddInertial(const std::optional<Quat>& orientation, ImuSample raw, Readings& out) {
  if (is_studying_) return imus_.Study(message_.topic, frame_id_, orientation, raw);
  const RosImus::Use* use = imus_.UseOf(message_.topic);
  if (use == nullptr || use->lead.empty()) return;
  if (!use->gyro) raw.gyro_radps.reset();
  if (!use->accel) raw.accel_mps2.reset();
  if (use->orientation ? !orientation : raw == ImuSample{}) {
    return report_.Skip(count_, Cat(Excerpt(message_.topic), " has no reading"));
  }
  const std::optional<uint32_t> channel = report_.ChannelFor(use->lead, count_);
  if (!channel) return;
  // So that either half's name finds it.
  report_.channels[*channel].topic = use->partner.empty() ? use->lead : use->partner;
  const Quat body_from_sensor =
      options_.keeps_body_axes ? Quat{} : frames_.BodyFromSensor(frame_id_);
  for (std::optional<Vec3>* vector : {&raw.gyro_radps, &raw.accel_mps2, &raw.mag_ut}) {
    if (*vector) **vector = body_from_sensor * **vector;
  }
  out.push_back({*channel, TimeOn(*channel), raw, count_});
  if (!use->orientation || !orientation) return;
  const bool is_ned = !options_.keeps_world_axes && frame_id_.ends_with("_ned");
  out.back().payload = OrientationSample{(is_ned ? EnuFromFrame(frame_id_) : Quat{}) *
                                         *orientation * Inverse(body_from_sensor)};
}

void RosDecoder::ReadJoy(AlignedReader& reader, Readings& out) {
  ReadHeader(reader);
  std::vector<double> axes;
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    axes.push_back(reader.Read<float>());
  }
  std::vector<bool> buttons;
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    buttons.push_back(reader.Read<int32_t>() != 0);
  }
  const std::optional<uint32_t> channel = report_.ChannelFor(message_.topic, count_);
  if (reader.overrun() || !channel) return;
  states_.resize(report_.channels.size());
  if (states_[*channel].sticks.empty()) states_[*channel].sticks = SticksAmong(axes);
  AxesSample sticks;
  for (const size_t axis : states_[*channel].sticks) {
    if (axis < axes.size()) sticks.values.push_back(axes[axis]);
  }
  if (!sticks.values.empty()) Add(std::move(sticks), out);
  std::vector<bool> before = std::exchange(states_[*channel].buttons, buttons);
  before.resize(buttons.size());
  for (uint32_t i = 0; i < buttons.size(); ++i) {
    if (buttons[i] != before[i]) Add(ButtonEdge{i, buttons[i]}, out);
  }
}

void RosDecoder::ReadTransforms(AlignedReader& reader, Readings& out) {
  // A child may come before its parent, so all are noted before any is posed.
  std::vector<std::pair<std::string_view, Time>> moved;
  const bool is_static = IsStaticTf(message_.topic);
  for (auto left = reader.Read<uint32_t>(); left > 0 && !reader.overrun(); --left) {
    ReadHeader(reader);
    const std::string_view child = WithoutSlash(reader.Text());
    const std::optional<Pose> pose = CheckedPose(reader);
    if (!pose || !frames_.Set(child, frame_id_, *pose, is_static)) continue;
    if (!is_static) moved.emplace_back(child, stamp_);
    // A robot has too many fixed frames to follow them all.
    const auto names_it = [child](const std::string& name) {
      return name == child || name.ends_with(Cat("tf/", child));
    };
    if (is_static && (child == "head" || std::ranges::any_of(options_.named, names_it)) &&
        std::ranges::count(riders_, child) == 0) {
      riders_.emplace_back(child);
    }
  }
  const auto add = [&](std::string_view frame) {
    const auto [root, root_from_frame] = frames_.InRoot(frame);
    Add(InOwnAxes(root_from_frame, root, frame), out, frame);
  };
  for (const auto& [child, stamp] : moved) {
    stamp_ = stamp;
    add(child);
    for (const std::string& rider : riders_) {
      if (rider != child && frames_.Carrier(rider) == child) add(rider);
    }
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
