#pragma once

#include <cstdint>
#include <optional>

#include "afield/math.h"
#include "afield/random.h"
#include "afield/time.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

// Where something really was, as a source gave it.
struct TruePose {
  Time time{};  // On the stream's clock.
  Time arrival{};
  Pose pose{};
};

// When a sensor measures, and when each measurement arrives.
class ReportSchedule {
 public:
  struct Report {
    TruePose truth{};  // At the time of the measurement, with the report's own arrival.
    Vec3 velocity_mps{};
  };

  ReportSchedule(const ReportTiming& timing, const Random& random);

  // Takes the source's next pose. Call Next until it gives nothing before taking another.
  void Take(const TruePose& truth);
  // The next report that the poses so far settle. None arrives before the pose that settled it, and
  // none overtakes another.
  std::optional<Report> Next();

 private:
  std::optional<Time> NextMeasurement();
  bool InDropout(Time time);
  Duration DrawWait(double mean_s);

  ReportTiming timing_;
  Random random_;
  std::optional<TruePose> newest_;
  TruePose before_;
  Time first_measurement_;
  int64_t measurements_ = 0;
  Time dropout_begins_;
  Time dropout_ends_;
  Time last_arrival_;
};

}  // namespace afield
