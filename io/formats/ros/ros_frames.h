// The frames of a ROS bag: TF's tree, and the suffixes by which REP 103 marks other axes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "afield/math.h"

namespace afield {

// For a fixed frame and for one on a body. Each is the identity unless the name ends in _ned, _frd
// or _optical.
Quat EnuFromFrame(std::string_view frame);
Quat FluFromFrame(std::string_view frame);

class RosFrames {
 public:
  // False if there are too many frames.
  bool Set(std::string_view child, std::string_view parent, const Pose& parent_from_child,
           bool is_static);

  // The root of a frame's tree, and its pose there.
  std::pair<std::string_view, Pose> InRoot(std::string_view frame) const;
  // The nearest frame, at or above this one, that is not fixed to its parent.
  std::string_view Carrier(std::string_view frame) const;
  // How a sensor is mounted on its body, whose axes are forward, left and up.
  Quat BodyFromSensor(std::string_view frame) const;

 private:
  struct Link {
    std::string parent;
    Pose parent_from_child{};
    bool is_static = false;
  };

  // Goes up while `passes` says so of a frame and its link.
  template <typename Passes>
  std::pair<std::string_view, Pose> Climb(std::string_view frame, const Passes& passes) const;

  std::map<std::string, Link, std::less<>> links_;  // By child.
};

}  // namespace afield
