#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "afield/random.h"
#include "afield/sample.h"
#include "core/tracking/inertial/orientation_filter.h"
#include "sim/sensors/delivery_queue.h"
#include "sim/sensors/fault.h"

namespace afield {

// The faults of one stream. Whatever their order in the list, the sensor's own come first, and then
// those of the link.
class FaultyStream {
 public:
  FaultyStream(StreamId id, const StreamDeclaration& declaration, const std::vector<Fault>& faults,
               uint64_t seed);

  void Take(Sample reading, DeliveryQueue& queue);
  // Gives up, as of `until`, on a sample that has waited too long to be overtaken.
  void Expire(Time until, DeliveryQueue& queue);
  // No sample taken so far will arrive later than this.
  Time settled() const;

 private:
  struct ActiveFault {
    Fault fault;
    Random random;
    bool hit = false;  // Whether it hits the newest reading.
    Vec3 leap_m{};
  };

  bool CanSpoil(const Fault& fault, const Sample& reading) const;
  void Roll(Time now);
  bool Hit(FaultKind kind) const;
  // The sum of the sizes of the faults of this kind that hit.
  double Total(FaultKind kind) const;
  void SpoilValues(Sample& reading);
  void SpoilClock(Sample& reading) const;
  void Send(Sample reading, DeliveryQueue& queue);
  void Release(DeliveryQueue& queue);

  std::vector<ActiveFault> faults_;
  bool synchronised_ = false;
  std::array<Payload, std::variant_size_v<Payload>> earlier_;  // By kind of payload.
  std::optional<OrientationFilter> plumb_line_;                // Tells a magnet which way is up.
  std::vector<Sample> overtaken_;
  Time last_arrival_;
};

}  // namespace afield
