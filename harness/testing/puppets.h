// Turns the moves and presses that a TestWorld is told into samples.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "afield/source.h"
#include "afield/testing/test_world.h"

namespace afield {

// The roles that a test directs, each as a perfect sensor in the world frame.
class Puppets final : public Source {
 public:
  // From where the role is `now`, instead of whatever it was doing.
  void Follow(const Role& role, const std::vector<PathLeg>& path, Time now);
  void Drop(const Role& role);
  // In the next tick, after its pose.
  void Send(const Role& role, Payload payload);

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override;
  // Some path has not been followed to its end.
  bool has_more() const override;

 private:
  struct Puppet {
    // Takes the legs that have ended, and moves along the next.
    void AdvanceTo(Time time);

    Role role;
    bool declared = false;
    bool tracked = false;
    std::optional<Pose> pose{};
    // The first of the legs began here, and then.
    Pose from{};
    Time since{};
    std::deque<PathLeg> legs{};
    std::vector<Payload> waiting{};
  };

  Puppet& PuppetOf(const Role& role);

  std::vector<Puppet> puppets_;  // By stream.
};

}  // namespace afield
