#include "sim/sensors/sensor_source.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "sim/sensors/delivery_queue.h"
#include "sim/sensors/report_schedule.h"

namespace afield {
namespace {

// The sensors on one stream of the source.
struct SensedStream {
  StreamDeclaration declaration;
  StreamId id = 0;
  std::optional<StreamId> compass_id{};
  ReportSchedule schedule;
  ReportSchedule compass_schedule;
  SensorError position_error_m;
  SensorError orientation_error_rad;
  Random velocity_noise;
};

// The sigma that a sensor states for itself. A perfect one states none.
std::optional<double> StatedSigma(const ErrorTerms& terms) {
  return terms.sigma() > 0 ? std::optional(terms.sigma()) : std::nullopt;
}

class SensorSource final : public Source {
 public:
  SensorSource(std::unique_ptr<Source> truth, const SensorProfile& profile, const Geodetic& origin,
               uint64_t seed)
      : truth_(std::move(truth)), profile_(profile), frame_(origin), seed_(seed) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    polled_.clear();
    AFIELD_RETURN_IF_ERROR(truth_->Poll(until, seen, polled_));
    for (Sample& sample : polled_) AFIELD_RETURN_IF_ERROR(Take(std::move(sample)));
    queue_.Deliver(until, samples);
    return absl::OkStatus();
  }

  bool has_more() const override { return truth_->has_more(); }

 private:
  absl::Status Take(Sample sample) {
    if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      Declare(sample.stream, *declaration);
    }
    if (!std::holds_alternative<EndOfRun>(sample.payload)) {
      const auto found = streams_.find(sample.stream);
      if (found == streams_.end()) {
        return absl::InternalError(Cat("A source used stream ", sample.stream, " undeclared."));
      }
      if (Sense(found->second, sample)) return absl::OkStatus();
      sample.stream = found->second.id;
    }
    queue_.Add(std::move(sample));
    return absl::OkStatus();
  }

  void Declare(StreamId source_id, const StreamDeclaration& declaration) {
    const std::string name =
        Cat("sensors/", declaration.role.ToString(), "/", declaration.name, "/", source_id);
    const auto random = [&](const char* purpose) { return Random(seed_, Cat(name, purpose)); };
    streams_.insert_or_assign(
        source_id,
        SensedStream{
            .declaration = declaration,
            .id = next_id_++,
            .schedule = {profile_.timing, random("/timing")},
            .compass_schedule = {profile_.gnss.value_or(GnssKit{}).compass_timing,
                                 random("/compass")},
            .position_error_m = {profile_.position_error_m, random("/position")},
            .orientation_error_rad = {profile_.orientation_error_rad, random("/orientation")},
            .velocity_noise = random("/velocity")});
  }

  // False if the sample is not one that these sensors replace.
  bool Sense(SensedStream& stream, const Sample& sample) {
    const auto* pose = std::get_if<PoseSample>(&sample.payload);
    if (pose == nullptr) return false;
    const TruePose truth{.time = sample.device_time.value_or(sample.arrival),
                         .arrival = sample.arrival,
                         .pose = {pose->position_m, pose->orientation.value_or(Quat{})}};
    if (!profile_.gnss) {
      ReportPoses(stream, truth, pose->orientation.has_value());
      return true;
    }
    const std::string& part = stream.declaration.role.part;
    if (part == "head") {
      ReportFixes(stream, truth, *profile_.gnss);
      if (pose->orientation) ReportOrientations(stream, truth, CompassOf(stream, truth.arrival));
      return true;
    }
    if (part != "gun" && part != "hand") return false;
    if (pose->orientation) ReportOrientations(stream, truth, stream.id);
    return true;
  }

  void ReportPoses(SensedStream& stream, const TruePose& truth, bool oriented) {
    stream.schedule.Take(truth);
    while (const auto report = stream.schedule.Next()) {
      const TruePose& at = report->truth;
      PoseSample pose{.position_m = at.pose.position_m + stream.position_error_m.At(at.time),
                      .position_sigma_m = StatedSigma(profile_.position_error_m.horizontal)};
      if (oriented) {
        pose.orientation = stream.orientation_error_rad.Turn(at.time, at.pose.orientation);
      }
      Send(stream.id, at, pose);
    }
  }

  void ReportFixes(SensedStream& stream, const TruePose& truth, const GnssKit& kit) {
    stream.schedule.Take(truth);
    while (const auto report = stream.schedule.Next()) {
      const TruePose& at = report->truth;
      const Geodetic place =
          frame_.ToGeodetic(at.pose.position_m + stream.position_error_m.At(at.time));
      const double east_mps =
          stream.velocity_noise.Normal(report->velocity_mps.x, kit.velocity_noise_mps);
      const double north_mps =
          stream.velocity_noise.Normal(report->velocity_mps.y, kit.velocity_noise_mps);
      const double course_rad = Atan2(east_mps, north_mps);
      Send(stream.id, at,
           GnssFix{.kind = kit.fix,
                   .lat_deg = place.lat_deg,
                   .lon_deg = place.lon_deg,
                   .height_m = place.height_m,
                   .horizontal_sigma_m = StatedSigma(profile_.position_error_m.horizontal),
                   .vertical_sigma_m = StatedSigma(profile_.position_error_m.vertical),
                   .speed_mps = Length({east_mps, north_mps, 0}),
                   .course_rad = course_rad < 0 ? course_rad + 2 * kPi : course_rad});
    }
  }

  void ReportOrientations(SensedStream& stream, const TruePose& truth, StreamId id) {
    stream.compass_schedule.Take(truth);
    while (const auto report = stream.compass_schedule.Next()) {
      const TruePose& at = report->truth;
      const Quat orientation = stream.orientation_error_rad.Turn(at.time, at.pose.orientation);
      Send(id, at, OrientationSample{.orientation = orientation, .true_north = true});
    }
  }

  // Declared only once it has something to say, since a head's stream may carry no poses at all.
  StreamId CompassOf(SensedStream& stream, Time now) {
    if (stream.compass_id) return *stream.compass_id;
    StreamDeclaration declaration = stream.declaration;
    declaration.name += "/compass";
    queue_.Add({.stream = next_id_, .arrival = now, .payload = std::move(declaration)});
    return stream.compass_id.emplace(next_id_++);
  }

  void Send(StreamId id, const TruePose& at, Payload payload) {
    queue_.Add({.stream = id,
                .arrival = at.arrival,
                .device_time = at.time,
                .payload = std::move(payload)});
  }

  std::unique_ptr<Source> truth_;
  SensorProfile profile_;
  LocalFrame frame_;
  uint64_t seed_;
  std::map<StreamId, SensedStream> streams_;
  StreamId next_id_ = 0;
  std::vector<Sample> polled_;
  DeliveryQueue queue_;
};

}  // namespace

std::unique_ptr<Source> WithSensors(std::unique_ptr<Source> truth, const SensorProfile& profile,
                                    const Geodetic& origin, uint64_t seed) {
  if (profile == SensorProfile{}) return truth;
  return std::make_unique<SensorSource>(std::move(truth), profile, origin, seed);
}

}  // namespace afield
