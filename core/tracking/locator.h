#pragma once

#include <optional>

#include "core/tracking/feeds.h"
#include "core/tracking/glide.h"
#include "core/tracking/walk_estimator.h"

namespace afield {

// A smooth path, a point every tick, from GNSS fixes and sightings of surveyed markers. It is in
// the real frame, and uses nothing that has not yet arrived.
class Locator {
 public:
  void AddFix(const Receipt& from, PlaceFix fix);
  // While markers are in sight they overrule the receiver, and show what its error is.
  void AddSighting(const Receipt& from, Vec3 position_m, double sigma_m);

  // Moves on to the end of a tick, and gives the horizontal position there.
  Vec3 Advance(Time now, Duration tick);
  // Completes the tick. The height is a marker's if one is in sight, and otherwise this.
  void Record(Time now, Duration tick, double assumed_height_m);

  PositionEstimate At(Time when, Duration tick, bool predict) const;
  bool empty() const { return estimator_.empty(); }
  bool has_path() const { return !path_.empty(); }
  bool IsLive(Time now) const { return fixes_.IsLive(now) || sightings_.IsLive(now); }
  bool has_height(Time now) const { return sightings_.IsLive(now); }
  // Without the sideways drift of a correction.
  Vec3 travel_mps() const { return course_.velocity_mps; }

  void Visit(StateVisitor& state);

 private:
  // The estimate, carried on until the next fix is overdue, and then to a halt.
  struct Course {
    Time start;
    Vec3 position_m;
    Vec3 velocity_mps;
    double turn_radps = 0;
    double steady_s = 0;

    TimedPosition At(Time when) const;
    void Visit(StateVisitor& state);
  };

  struct PathPoint {
    Time time;
    Vec3 position_m;
    Vec3 velocity_mps;
    Time measured;

    void Visit(StateVisitor& state);
  };

  bool IsStanding() const;
  Vec3 BelievableVelocity() const;
  void SetCourse(Time since);

  WalkEstimator estimator_;
  ReportRate fixes_;
  ReportRate sightings_;
  std::optional<Time> newest_fix_;
  std::optional<Time> newest_sighting_;
  Vec3 receiver_error_m_;
  double sighted_height_m_ = 0;
  std::optional<double> stated_speed_mps_;
  bool estimate_changed_ = false;
  bool leaps_ = true;  // The path is to begin again at the estimate.
  bool holding_ = false;
  double sigma_m_ = 0;
  Course course_;
  Glide glide_;
  TimeSeries<PathPoint> path_;
};

}  // namespace afield
