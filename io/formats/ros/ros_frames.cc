#include "io/formats/ros/ros_frames.h"

#include <numbers>

#include "io/formats/words.h"

namespace afield {
namespace {

constexpr size_t kMostFrames = 4096;
constexpr int kDeepestFrame = 64;

}  // namespace

Quat FluFromFrame(std::string_view frame) {
  if (frame.ends_with("_optical") || frame.ends_with("_optical_frame")) {
    return {-0.5, 0.5, -0.5, 0.5};
  }
  return frame.ends_with("_ned") || frame.ends_with("_frd") ? Quat{1, 0, 0, 0} : Quat{};
}

Quat EnuFromFrame(std::string_view frame) {
  constexpr double kHalfRoot = std::numbers::sqrt2 / 2;
  return frame.ends_with("_ned") ? Quat{kHalfRoot, kHalfRoot, 0, 0} : FluFromFrame(frame);
}

bool RosFrames::Set(std::string_view child, std::string_view parent, const Pose& parent_from_child,
                    bool is_static) {
  if (links_.size() == kMostFrames && !links_.contains(child)) return false;
  links_[std::string(child)] = {std::string(parent), parent_from_child, is_static};
  return true;
}

template <typename Passes>
std::pair<std::string_view, Pose> RosFrames::Climb(std::string_view frame,
                                                   const Passes& passes) const {
  Pose top_from_start;
  for (int depth = 0; depth < kDeepestFrame; ++depth) {
    const auto found = links_.find(frame);
    if (found == links_.end() || !passes(frame, found->second)) break;
    const Pose& link = found->second.parent_from_child;
    top_from_start = Pose{link.position_m, Normalized(link.orientation)} * top_from_start;
    frame = found->second.parent;
  }
  return {frame, top_from_start};
}

std::pair<std::string_view, Pose> RosFrames::InRoot(std::string_view frame) const {
  return Climb(frame, [](std::string_view /*child*/, const Link& /*link*/) { return true; });
}

std::string_view RosFrames::Carrier(std::string_view frame) const {
  return Climb(frame, [](std::string_view /*child*/, const Link& link) { return link.is_static; })
      .first;
}

Quat RosFrames::BodyFromSensor(std::string_view frame) const {
  const auto [top, top_from_sensor] = Climb(frame, [](std::string_view child, const Link& link) {
    const std::string_view parent = link.parent;
    return link.is_static && !child.ends_with("base_link") &&
           !IsAmong(parent.substr(parent.rfind('/') + 1), "odom map world earth");
  });
  return FluFromFrame(top) * top_from_sensor.orientation;
}

}  // namespace afield
