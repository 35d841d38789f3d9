// The tracker's accuracy on real walks. A recording is played with some of its fixes withheld, and
// the path that comes out is compared with them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "afield/tracking.h"
#include "tests/core/tracking/scores.h"

namespace afield {

// With its IMU, where it has one.
RecordedSamples RtkWalk();
RecordedSamples SensorLoggerWalk();

struct WalkOptions {
  int every = 1;  // One fix in this many is given.
  // No fix is given between these two times.
  double cut_from_s = 0;
  double cut_to_s = 0;
  bool doppler = true;  // Without it, the fixes lose their speed and course, as in a GPX file.
  bool imu = true;
};

struct PlayedWalk {
  struct Point {
    double t_s = 0;
    TrackedPose pose;
    double speed_mps = 0;  // Since the tick before, whether or not that was tracked.
    double turn_deg = 0;   // Likewise, of the yaw.

    Vec3 ground_m() const { return Horizontal(pose.world_from_body.position_m); }
  };
  struct Fix {
    double t_s = 0;
    Vec3 position_m;
    bool withheld = false;
  };

  std::vector<Point> path;  // The head at every tick.
  std::vector<Fix> fixes;

  const Point& At(double t_s) const;
  // The least and greatest of a figure between two times.
  std::pair<double, double> Range(double Point::*figure, double from_s = 0,
                                  double to_s = 1e9) const;
};

PlayedWalk PlayWalk(const RecordedSamples& walk, const WalkOptions& options = {});

// At the withheld fixes.
struct WalkScore {
  Score mean_m;
  Score p95_m;
};
WalkScore ScoreWithheld(const PlayedWalk& walk);

// How often a circle of 10 m is entered again within 10 s of being left, by the path and by the
// fixes themselves. There are 420 circles, scattered along the walk.
struct Reentries {
  int ours = 0;
  int raw = 0;
};
Reentries CountReentries(const PlayedWalk& walk);

// An indoor walk is given fixes at 1 Hz up to one surveyed waypoint, and only its IMU after that.
// Errors are of the displacement from there to a later waypoint.
struct Outage {
  bool held_out = false;  // Of every third walk, which did not guide the design.
  double error_m = 0;
  double reference_error_m = 0;  // Of the data set's own code.
  TrackedPose at_end;
};
std::vector<Outage> PlayOutages();

}  // namespace afield
