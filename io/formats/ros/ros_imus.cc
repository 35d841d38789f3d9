#include "io/formats/ros/ros_imus.h"

#include <algorithm>

#include "io/formats/decoder.h"

namespace afield {
namespace {

size_t CommonPrefix(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string_view NamespaceOf(std::string_view topic) { return topic.substr(0, topic.rfind('/')); }

}  // namespace

void RosImus::Study(std::string_view topic, std::string_view frame,
                    const std::optional<Quat>& orientation, const ImuSample& raw) {
  if (topics_.size() == DecodeReport::kMaxChannels && !topics_.contains(topic)) return;
  Topic& seen = topics_[std::string(topic)];
  seen.frame = frame;
  const Vec3 force_mps2 = raw.accel_mps2.value_or(Vec3{});
  seen.has_gyro = seen.has_gyro || raw.gyro_radps.value_or(Vec3{}) != Vec3{};
  seen.has_accel = seen.has_accel || force_mps2 != Vec3{};
  ++seen.count;
  seen.force_mps2 += Length(force_mps2);
  seen.field_ut += Length(raw.mag_ut.value_or(Vec3{}));
  if (!orientation) return;
  seen.has_orientation = true;
  seen.has_turned = seen.has_turned || *orientation != Quat{};
  const double up = frame.ends_with("_ned") ? -1 : 1;
  seen.upward_mps2 += up * (Normalized(*orientation) * force_mps2).z;
}

// An orientation knows north, which raw readings may not. It is believed if gravity agrees.
bool RosImus::Topic::IsFused() const {
  if (!has_gyro && !has_accel) return has_orientation;
  const bool has_gravity = force_mps2 > 5 * count;
  return has_turned && (!has_gravity || upward_mps2 > 0.7 * force_mps2);
}

void RosImus::Settle(bool keeps_all) {
  for (auto& [name, topic] : topics_) {
    topic.use = {.lead = topic.field_ut > 0 ? "" : name, .orientation = topic.IsFused()};
  }
  // The other topic that passes a test and whose name begins most like this one's.
  const auto nearest = [this](const std::string& name, const auto& passes) {
    auto best = topics_.end();
    for (auto other = topics_.begin(); other != topics_.end(); ++other) {
      if (other->first == name || !passes(other->first, other->second)) continue;
      if (best == topics_.end() ||
          CommonPrefix(name, other->first) > CommonPrefix(name, best->first)) {
        best = other;
      }
    }
    return best == topics_.end() ? nullptr : &best->second;
  };
  const auto is_raw = [](const std::string& name, const Topic& topic) {
    return topic.use.lead == name && !topic.use.orientation;
  };
  for (auto& [name, topic] : topics_) {
    const std::string& frame = topic.frame;
    if (!is_raw(name, topic)) continue;
    if (!keeps_all && !frame.empty() &&
        nearest(name, [&frame](const std::string&, const Topic& other) {
          return other.use.orientation && other.frame == frame;
        })) {
      topic.use.lead.clear();
    } else if (topic.has_gyro && !topic.has_accel) {
      Topic* half = nearest(name, [&](const std::string& other_name, const Topic& other) {
        return is_raw(other_name, other) && other.has_accel && !other.has_gyro;
      });
      topic.use.accel = false;
      if (half == nullptr) continue;
      topic.use.partner = half->use.lead;
      half->use = {.lead = name, .partner = topic.use.partner, .gyro = false};
    }
  }
  for (auto& entry : topics_) {
    Topic& topic = entry.second;
    // The Earth's field is from 22 to 67 microtesla. Some drivers do not give it in tesla.
    if (topic.field_ut < 10 * topic.count || topic.field_ut > 300 * topic.count) continue;
    const Topic* imu = nearest(entry.first, [&](const std::string& name, const Topic& other) {
      return is_raw(name, other) &&
             (other.frame == topic.frame || NamespaceOf(name) == NamespaceOf(entry.first));
    });
    if (imu != nullptr) topic.use = imu->use;
  }
}

const RosImus::Use* RosImus::UseOf(std::string_view topic) const {
  const auto found = topics_.find(topic);
  return found != topics_.end() ? &found->second.use : nullptr;
}

}  // namespace afield
