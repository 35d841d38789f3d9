#pragma once

#include <optional>
#include <vector>

#include "afield/sample.h"
#include "afield/state.h"

namespace afield {

// Places a stream's device times in the run's time.
//
// A sample can arrive late but never early, so the least delay seen lately is the offset between
// the clocks, and the slope of that least delay is their drift. What delay all samples share cannot
// be told from offset: that is the rig's latency.
class StreamClock {
 public:
  explicit StreamClock(DeviceClock kind = DeviceClock::kSynchronised)
      : synchronised_(kind == DeviceClock::kSynchronised) {}

  // When the sample was measured: never after `now`, the end of its tick.
  Time Place(const Sample& sample, Time now);

  void Visit(StateVisitor& state);

 private:
  // Both times are in seconds since the base's.
  struct Passage {
    double device_s = 0;
    double delay_s = 0;  // Arrival less device time.

    void Visit(StateVisitor& state);
  };

  // An unbroken run of samples that the estimate does not explain.
  struct Doubt {
    int count = 0;
    bool early = false;
    Time since;
    Time promptest_arrival;
    Time promptest_device;

    void Visit(StateVisitor& state);
  };

  bool IsStuck(Time arrival, Time device);
  Time PlaceSynchronised(Time arrival, Time device, Time now);
  Time PlaceFree(Time arrival, Time device);
  // True once the doubt has lasted long enough to mean that the device's clock has stepped.
  bool Doubts(Time arrival, Time device, bool early);
  void Restart(Time arrival, Time device);
  void Remember(const Passage& passage);
  void FitDrift();
  double DelayAt(double device_s) const;

  bool synchronised_;
  Time newest_trusted_ = Time{} - Seconds(10);  // Of the stamps taken as synchronised.
  Time base_arrival_;
  Time base_device_;
  std::vector<Passage> promptest_;  // Of each recent stretch of device time, oldest first.
  double drift_ = 0;
  Doubt doubt_;
  std::optional<Time> last_device_;
  Time last_device_since_;
  int repeats_ = 0;
};

}  // namespace afield
