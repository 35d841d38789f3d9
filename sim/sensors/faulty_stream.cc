#include "sim/sensors/faulty_stream.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "sim/sensors/damage.h"

namespace afield {
namespace {

// Long enough for the next fix of a slow receiver to overtake.
constexpr Duration kLongestWaitToBeOvertaken = Seconds(2.5);

}  // namespace

FaultyStream::FaultyStream(StreamId id, const StreamDeclaration& declaration,
                           const std::vector<Fault>& faults, uint64_t seed)
    : synchronised_(declaration.clock == DeviceClock::kSynchronised) {
  for (const Fault& fault : faults) {
    if (fault.role && *fault.role != declaration.role) continue;
    // Named so that adding a fault of another kind leaves this one's dice as they were.
    const auto alike = std::count_if(faults_.begin(), faults_.end(), [&](const ActiveFault& other) {
      return other.fault.kind == fault.kind;
    });
    const std::string name = Cat("faults/", declaration.role.ToString(), "/", id, "/",
                                 static_cast<int>(fault.kind), "/", alike);
    faults_.push_back({.fault = fault, .random = Random(seed ^ fault.dice, name)});
    if (fault.kind == FaultKind::kMagnet) plumb_line_.emplace();
  }
}

void FaultyStream::Take(Sample reading, DeliveryQueue& queue) {
  Expire(reading.arrival, queue);
  for (const ActiveFault& active : faults_) {
    const std::shared_ptr<bool>& applied = active.fault.applied;
    if (applied != nullptr && !*applied) *applied = CanSpoil(active.fault, reading);
  }
  Roll(reading.arrival);
  SpoilValues(reading);
  SpoilClock(reading);
  if (!Hit(FaultKind::kLoss)) Send(std::move(reading), queue);
}

void FaultyStream::Expire(Time until, DeliveryQueue& queue) {
  if (overtaken_.empty() || settled() >= until) return;
  last_arrival_ = settled();
  Release(queue);
}

Time FaultyStream::settled() const {
  return overtaken_.empty() ? last_arrival_ : last_arrival_ + kLongestWaitToBeOvertaken;
}

bool FaultyStream::CanSpoil(const Fault& fault, const Sample& reading) const {
  if (fault.chance == 0 || !fault.IsOpen(reading.arrival)) return false;
  Payload spoilt = reading.payload;
  Random dice;
  switch (fault.kind) {
    case FaultKind::kDelay:
      return fault.size != 0;
    case FaultKind::kClockStep:
    case FaultKind::kClockDrift:
      return fault.size != 0 && (reading.device_time || synchronised_);
    case FaultKind::kFreeze:
      return CanStick(reading.payload);
    case FaultKind::kLeap:
      Displace(kForward * fault.size, spoilt);
      return fault.size != 0 && spoilt != reading.payload;
    case FaultKind::kNan:
      PlantNan(dice, spoilt);
      return spoilt != reading.payload;
    case FaultKind::kMagnet:
      Deflect(fault.size, kUp, spoilt);
      return spoilt != reading.payload;
    default:
      return true;
  }
}

void FaultyStream::Roll(Time now) {
  for (ActiveFault& active : faults_) {
    const bool hit = active.fault.IsOpen(now) && active.random.Chance(active.fault.chance);
    if (hit && !active.hit && active.fault.kind == FaultKind::kLeap) {
      const double bearing_rad = active.random.Uniform(-kPi, kPi);
      active.leap_m = Vec3{Cos(bearing_rad), Sin(bearing_rad), 0} * active.fault.size;
    }
    active.hit = hit;
  }
}

bool FaultyStream::Hit(FaultKind kind) const {
  return std::any_of(faults_.begin(), faults_.end(), [kind](const ActiveFault& active) {
    return active.hit && active.fault.kind == kind;
  });
}

double FaultyStream::Total(FaultKind kind) const {
  double total = 0;
  for (const ActiveFault& active : faults_) {
    if (active.hit && active.fault.kind == kind) total += active.fault.size;
  }
  return total;
}

void FaultyStream::SpoilValues(Sample& reading) {
  Payload& values = reading.payload;
  Vec3 up;
  if (const auto* imu = std::get_if<ImuSample>(&values); imu != nullptr && plumb_line_) {
    plumb_line_->Update(reading.device_time.value_or(reading.arrival),
                        {.gyro_radps = imu->gyro_radps, .accel_mps2 = imu->accel_mps2});
    up = Inverse(plumb_line_->world_from_sensor()) * kUp;
  }
  for (const ActiveFault& active : faults_) {
    if (!active.hit) continue;
    if (active.fault.kind == FaultKind::kMagnet) Deflect(active.fault.size, up, values);
    if (active.fault.kind == FaultKind::kLeap) Displace(active.leap_m, values);
  }
  Payload& earlier = earlier_.at(values.index());
  if (Hit(FaultKind::kFreeze)) RepeatValues(earlier, values);
  RememberValues(values, earlier);
  for (ActiveFault& active : faults_) {
    if (active.hit && active.fault.kind == FaultKind::kNan) PlantNan(active.random, values);
  }
}

void FaultyStream::SpoilClock(Sample& reading) const {
  double error_s = Total(FaultKind::kClockStep);
  for (const ActiveFault& active : faults_) {
    if (active.fault.kind != FaultKind::kClockDrift) continue;
    error_s += active.fault.size * active.fault.OpenFor(reading.arrival).seconds();
  }
  // The arrival can stand in for a missing stamp only where the stream's clock is the run's.
  if (error_s == 0 || (!reading.device_time && !synchronised_)) return;
  reading.device_time = reading.device_time.value_or(reading.arrival) + Seconds(error_s);
}

void FaultyStream::Send(Sample reading, DeliveryQueue& queue) {
  // A late sample holds up those behind it, as on a serial line, and they then come in a burst.
  last_arrival_ = std::max(last_arrival_, reading.arrival + Seconds(Total(FaultKind::kDelay)));
  reading.arrival = last_arrival_;
  const bool waits = overtaken_.empty() && Hit(FaultKind::kReorder);
  for (int copies = Hit(FaultKind::kDuplicate) ? 2 : 1; copies > 0; --copies) {
    waits ? overtaken_.push_back(reading) : queue.Add(reading);
  }
  if (!waits) Release(queue);
}

void FaultyStream::Release(DeliveryQueue& queue) {
  for (Sample& late : overtaken_) {
    late.arrival = last_arrival_;
    queue.Add(std::move(late));
  }
  overtaken_.clear();
}

}  // namespace afield
