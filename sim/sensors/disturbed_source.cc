#include "sim/sensors/disturbed_source.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "sim/sensors/damage.h"

namespace afield {
namespace {

constexpr Duration kShiftGlide = Seconds(1);

// From 0 to 1, with no sudden speed at either end.
double EasedIn(Duration since, Duration length) {
  if (since >= length) return 1;
  const double share = since > Duration{} ? since.seconds() / length.seconds() : 0;
  return share * share * (3 - 2 * share);
}

// The inverse of DeviceFrame::Direction.
Vec3 RawDirection(const DeviceFrame& frame, Vec3 direction) {
  return {Dot(frame.Direction({1, 0, 0}), direction), Dot(frame.Direction({0, 1, 0}), direction),
          Dot(frame.Direction({0, 0, 1}), direction)};
}

void WidenSigma(double added, std::optional<double>& sigma) {
  if (sigma && added > 0) sigma = std::sqrt(*sigma * *sigma + added * added);
}

}  // namespace

DisturbedSource::DisturbedSource(std::unique_ptr<Source> source, const Value& rig,
                                 const Vocabulary& vocabulary)
    : source_(std::move(source)), rig_(ReadRigIfSound(rig, vocabulary).value_or(Rig{})) {
  rig_.names = vocabulary;
}

absl::Status DisturbedSource::Poll(Time until, const Simulation& seen,
                                   std::vector<Sample>& samples) {
  polled_.clear();
  AFIELD_RETURN_IF_ERROR(source_->Poll(until, seen, polled_));
  for (Sample& sample : polled_) {
    if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      Declare(sample.stream, *declaration);
    } else if (disturbance_) {
      Device& device = devices_[sample.stream];
      if (!Disturb(device, sample)) continue;
      const Duration later = disturbance_->later;
      sample.arrival = sample.arrival + later;
      if (sample.device_time && device.synchronised) {
        sample.device_time = *sample.device_time + later;
      }
      if (auto* edge = std::get_if<ButtonEdge>(&sample.payload); edge != nullptr && edge->seen) {
        edge->seen = *edge->seen + later;
      }
    }
    queue_.Add(std::move(sample));
  }
  queue_.Deliver(until, samples);
  return absl::OkStatus();
}

void DisturbedSource::Declare(StreamId id, const StreamDeclaration& declaration) {
  StreamRig settings;
  if (!declaration.in_world_frame) {
    settings = declaration.rig.is_null() ? rig_.ForStream(declaration.name)
                                         : ReadRigIfSound(declaration.rig, rig_.names)
                                               .value_or(Rig{})
                                               .ForStream(declaration.name);
  }
  const bool reassigned = settings.role && settings.role_names_player;
  devices_[id] = {.player = reassigned ? settings.role->player : declaration.role.player,
                  .synchronised = declaration.clock == DeviceClock::kSynchronised,
                  .frame = settings.Frame(),
                  .tracker_from_real = Inverse(settings.real_from_tracker.orientation)};
}

bool DisturbedSource::Disturb(Device& device, Sample& reading) {
  auto* pose = std::get_if<PoseSample>(&reading.payload);
  auto* fix = std::get_if<GnssFix>(&reading.payload);
  auto* compass = std::get_if<OrientationSample>(&reading.payload);
  if (pose == nullptr && fix == nullptr && compass == nullptr) return true;
  touched_ = true;
  const SensorProfile& profile = disturbance_->sensors;
  const Time now = reading.arrival;
  const double strength = EasedIn(now - disturbance_->from, disturbance_->fade);
  Sensor& sensor = SensorFor(device, reading);

  Vec3 offset_m = ShiftAt(now);
  if (compass == nullptr && profile.position_error_m != ErrorModel{}) {
    offset_m += (pose != nullptr && profile.gnss ? ReceiverError(device.player, now)
                                                 : sensor.position_error_m.At(now)) *
                strength;
  }
  const double sigma_m = profile.position_error_m.horizontal.sigma() * strength;
  if (fix != nullptr) {
    if (offset_m != Vec3{}) Displace(offset_m, reading.payload);
    WidenSigma(sigma_m, fix->horizontal_sigma_m);
  } else if (pose != nullptr) {
    const double metres_per_unit = device.frame.Length(1);
    pose->position_m +=
        RawDirection(device.frame, device.tracker_from_real * offset_m) / metres_per_unit;
    WidenSigma(sigma_m / metres_per_unit, pose->position_sigma_m);
  }

  Quat* orientation = compass != nullptr ? &compass->orientation : nullptr;
  if (pose != nullptr && pose->orientation) orientation = &*pose->orientation;
  if (orientation != nullptr && profile.orientation_error_rad != ErrorModel{}) {
    // Either sense of turn is as likely, so a mirrored frame needs no care.
    const Vec3 turn_rad = device.tracker_from_real * sensor.orientation_error_rad.At(now);
    *orientation =
        Quat::FromRotationVector(RawDirection(device.frame, turn_rad * strength)) * *orientation;
  }

  if (sensor.rate_hz > 0) {
    // A little credit, so that a sensor of the same rate loses nothing to uneven arrivals.
    constexpr double kMostReportsDue = 3;
    const double passed_s = (now - std::exchange(sensor.last, now)).seconds();
    sensor.reports_due = std::min(sensor.reports_due + passed_s * sensor.rate_hz, kMostReportsDue);
    if (sensor.reports_due < 1) return false;
    --sensor.reports_due;
  }
  sensor.schedule.Take({.time = now, .arrival = now});
  const std::optional<ReportSchedule::Report> report = sensor.schedule.Next();
  if (!report) return false;
  reading.arrival = report->truth.arrival;
  if (reading.arrival != now && device.synchronised && !reading.device_time) {
    reading.device_time = now;
  }
  return true;
}

DisturbedSource::Sensor& DisturbedSource::SensorFor(Device& device, const Sample& reading) const {
  const size_t kind = reading.payload.index();
  if (const auto found = device.sensors.find(kind); found != device.sensors.end()) {
    return found->second;
  }
  const SensorProfile& profile = disturbance_->sensors;
  ReportTiming timing;
  if (std::holds_alternative<OrientationSample>(reading.payload)) {
    timing = profile.gnss ? profile.gnss->compass_timing : profile.timing;
  } else if (std::holds_alternative<GnssFix>(reading.payload) == profile.gnss.has_value()) {
    timing = profile.timing;
  }
  // Readings are thinned to the rate, and none is made up.
  const double rate_hz = std::exchange(timing.rate_hz, 0);
  const auto random = [&](const char* purpose) {
    return Random(disturbance_->seed, Cat(reading.stream, "/", kind, "/", purpose));
  };
  Sensor sensor{.position_error_m = {profile.position_error_m, random("position")},
                .orientation_error_rad = {profile.orientation_error_rad, random("orientation")},
                .schedule = {timing, random("timing")},
                .rate_hz = rate_hz,
                .reports_due = 2,
                .last = reading.arrival};
  return device.sensors.emplace(kind, std::move(sensor)).first->second;
}

Vec3 DisturbedSource::ReceiverError(int player, Time time) {
  const SensorProfile& profile = disturbance_->sensors;
  auto found = receivers_.find(player);
  if (found == receivers_.end()) {
    SensorError error_m(profile.position_error_m,
                        Random(disturbance_->seed, Cat("receiver/", player)));
    const Vec3 first_m = error_m.At(time);
    found = receivers_.emplace(player, Receiver{error_m, time, first_m, first_m}).first;
  }
  Receiver& receiver = found->second;
  if (profile.timing.rate_hz == 0) return Horizontal(receiver.error_m.At(time));
  const Duration period = Seconds(1 / profile.timing.rate_hz);
  if (time >= receiver.next_fix) {
    receiver.next_fix = time + period;
    receiver.last_m = std::exchange(receiver.next_m, receiver.error_m.At(receiver.next_fix));
  }
  const double left = (receiver.next_fix - time).seconds() / period.seconds();
  // The tracker does not use a fix's height.
  return Horizontal(receiver.last_m * left + receiver.next_m * (1 - left));
}

Vec3 DisturbedSource::ShiftAt(Time time) const {
  Vec3 offset_m;
  for (const Disturbance::Shift& shift : disturbance_->shifts) {
    if (time < shift.from) break;
    const Duration glide = shift.from > Time{} ? kShiftGlide : Duration{};
    offset_m += (shift.offset_m - offset_m) * EasedIn(time - shift.from, glide);
  }
  return offset_m;
}

}  // namespace afield
