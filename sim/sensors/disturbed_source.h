// Makes a recording a little worse or a little different: adds a sensor profile's errors to
// readings that were really measured, and shifts them in place and time. `explore` and `robustness`
// use it. WithSensors, by contrast, makes readings out of perfect poses.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "afield/source.h"
#include "core/tracking/rig.h"
#include "sim/sensors/delivery_queue.h"
#include "sim/sensors/report_schedule.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

struct Disturbance {
  // From this time on, everything is this far from where it was recorded. All but a shift at the
  // run's start are reached in a glide, so that nothing seems to leap.
  struct Shift {
    Time from{};
    Vec3 offset_m{};
  };

  SensorProfile sensors{};
  uint64_t seed = 0;
  // The errors grow to their full size over `fade`, for the same reason.
  Time from{};
  Duration fade{};
  std::vector<Shift> shifts{};  // In order of time.
  Duration later{};             // Every sample but a declaration comes this much later.
};

// Errors go into poses, fixes and orientations, in each device's own axes and units. The profile's
// timing applies to the kinds of reading that its sensors give.
class DisturbedSource final : public Source {
 public:
  // `rig` and `vocabulary` are the run's.
  DisturbedSource(std::unique_ptr<Source> source, const Value& rig, const Vocabulary& vocabulary);

  // Until this is called, which may be in the middle of a run, samples pass untouched.
  void Begin(Disturbance disturbance) { disturbance_ = std::move(disturbance); }
  // Whether a reading has come since then that can have an error.
  bool touched() const { return touched_; }

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override;
  bool has_more() const override { return source_->has_more() || !queue_.empty(); }

 private:
  // What a sensor does to one kind of reading.
  struct Sensor {
    SensorError position_error_m;
    SensorError orientation_error_rad;
    ReportSchedule schedule;
    double rate_hz = 0;
    double reports_due = 1;
    Time last{};
  };
  struct Device {
    int player = 1;
    bool synchronised = false;
    DeviceFrame frame{};
    Quat tracker_from_real{};
    std::map<size_t, Sensor> sensors{};  // By kind of payload.
  };
  // One GNSS receiver's error, which moves all of a player's poses together, from fix to fix.
  struct Receiver {
    SensorError error_m;
    Time next_fix{};
    Vec3 last_m{};
    Vec3 next_m{};
  };

  void Declare(StreamId id, const StreamDeclaration& declaration);
  // False if the reading is dropped.
  bool Disturb(Device& device, Sample& reading);
  Sensor& SensorFor(Device& device, const Sample& reading) const;
  Vec3 ReceiverError(int player, Time time);
  Vec3 ShiftAt(Time time) const;

  std::unique_ptr<Source> source_;
  Rig rig_;
  std::optional<Disturbance> disturbance_;
  std::map<StreamId, Device> devices_;
  std::map<int, Receiver> receivers_;
  std::vector<Sample> polled_;
  DeliveryQueue queue_;
  bool touched_ = false;
};

}  // namespace afield
