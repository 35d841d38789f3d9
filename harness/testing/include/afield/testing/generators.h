// rapidcheck generators. What they make shrinks towards few things, near the origin, in round
// numbers, and stays within its options as it does.
#pragma once

#include <rapidcheck.h>

#include <ostream>
#include <string>
#include <vector>

#include "afield/sample.h"
#include "afield/testing/printers.h"
#include "afield/testing/test_world.h"

namespace afield {

// A box of the world. Points in it are whole centimetres.
struct TestArea {
  Vec3 min_m{-10, -10, 0};
  Vec3 max_m{10, 10, 2};
};

rc::Gen<Vec3> AnyPoint(const TestArea& area = {});
// With any yaw, pitch and roll.
rc::Gen<Pose> AnyPose(const TestArea& area = {});

struct AnyPathOptions {
  TestArea area{};
  double max_speed_mps = 5;
  bool dropouts = false;  // Whether a leg may be untracked.
};

// For TestWorld::Follow: a leg of no time to the start, and up to ten moves and pauses.
rc::Gen<std::vector<PathLeg>> AnyPath(const AnyPathOptions& options = {});

// A hand's stroke about a shoulder, from rest to rest, with a blade along its forward axis.
struct HandSwing {
  Pose middle{};          // Of the blade's striking point, half way. It is moving to its own left.
  double speed_mps = 10;  // Of that point then, which is its fastest.
  double arc_deg = 90;
  double blade_m = 0.6;  // From the hand to that point.

  // For TestWorld::Follow. The hand rests for a quarter of a second before it, and after.
  std::vector<PathLeg> Path() const;
  friend bool operator==(const HandSwing&, const HandSwing&) = default;
};

struct AnySwingOptions {
  TestArea area{{0.8, -0.5, 0.8}, {1.2, 0.5, 1.8}};  // Of the middle. It may be a single point.
  double min_speed_mps = 1;
  double max_speed_mps = 30;
  double blade_m = 0.6;
};

// Through 60 to 180 degrees in any plane, with the blade pointing within 60 degrees of +x in yaw
// and pitch at the middle. It shrinks towards a slow, short, level stroke.
rc::Gen<HandSwing> AnySwing(const AnySwingOptions& options = {});

struct AnyLevelOptions {
  TestArea area{};
  std::vector<std::string> entity_classes{};
  bool geometry = true;
};

// The JSON of a level for TestWorld: up to ten entities, which stand on the area's floor and are
// named "CLASS1", "CLASS2" and so on, and solid boxes, which may be a centimetre thin.
rc::Gen<std::string> AnyLevel(const AnyLevelOptions& options = {});

struct AnySamplesOptions {
  TestArea area{};
  std::vector<std::string> roles{"head", "gun"};
};

// For TestWorld::Feed: up to fifty poses, orientations, fixes, inertial readings, button edges,
// axes, marker sightings and link changes, with a declared stream for each role. Every value is one
// that a working device could report, but they need not describe a possible motion.
rc::Gen<std::vector<Sample>> SoundSamples(const AnySamplesOptions& options = {});
// The same, with about a third spoilt: by a number that is not finite or far out of range, or by a
// wild device time. Shrinking mends those that do not matter.
rc::Gen<std::vector<Sample>> BrokenSamples(const AnySamplesOptions& options = {});

std::ostream& operator<<(std::ostream& out, const PathLeg& leg);
std::ostream& operator<<(std::ostream& out, const HandSwing& swing);
std::ostream& operator<<(std::ostream& out, const Sample& sample);

}  // namespace afield
