#include "io/import/import.h"

#include <bitset>
#include <cmath>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/calendar.h"
#include "io/import/file_summary.h"
#include "io/import/import_source.h"
#include "io/import/plan_files.h"
#include "io/import/rig_entries.h"
#include "io/import/timeline.h"
#include "io/trace/trace_records.h"

namespace afield {
namespace {

// The streams of a run, and the tracks that feed them.
class StreamTable {
 public:
  // Places the file's tracks on its own clock, with its timescale and offset applied.
  FileClock Add(const FilePlan& plan) {
    FileClock clock{.path = plan.argument.path, .offset = plan.settings.time_offset};
    for (const PlannedStream& stream : plan.streams) {
      const StreamId id = Declare(stream);
      for (const PlannedTrack& track : stream.tracks) {
        const Time first = track.survey.spans.front().first;
        const Duration leap = plan.IsOnGpsTime(stream) ? UtcFromGps(first) - first : Duration{};
        const Duration shift = leap + clock.offset + stream.time_offset;
        for (const TimeSpan& span : track.survey.spans) {
          clock.spans.push_back({span.first + shift, span.last + shift});
        }
        tracks_.push_back({.part = track.part,
                           .channel = track.survey.channel_index,
                           .count = track.survey.count,
                           .rules = {plan.input.order, plan.settings.rate_hz},
                           .to_utc = shift,
                           .stream = id});
        file_of_track_.push_back(files_);
      }
    }
    ++files_;
    return clock;
  }

  absl::StatusOr<std::unique_ptr<ImportSource>> MakeSource(const Timeline& timeline,
                                                           Duration max_gap) {
    for (size_t i = 0; i < tracks_.size(); ++i) {
      tracks_[i].to_run = tracks_[i].to_utc + timeline.shifts[file_of_track_[i]];
    }
    return ImportSource::Make(streams_, tracks_, max_gap);
  }

 private:
  using ImuSensors = std::bitset<3>;

  // Some loggers save each sensor of an IMU in a file of its own. Only as one stream are they
  // fused.
  StreamId Declare(const PlannedStream& stream) {
    ImuSensors sensors;
    for (const PlannedTrack& track : stream.tracks) {
      const MotionSummary& motion = track.survey.motion;
      if (!motion.gyro_radps.empty()) sensors.set(0);
      if (!motion.accel_mps2.empty()) sensors.set(1);
      if (!motion.mag_ut.empty()) sensors.set(2);
    }
    if (stream.device.kinds != KindsOf<ImuSample>()) sensors.reset();
    for (StreamId id = 0; id < streams_.size() && sensors.any(); ++id) {
      if (streams_[id].role == stream.role() && imu_sensors_[id].any() &&
          (imu_sensors_[id] & sensors).none()) {
        imu_sensors_[id] |= sensors;
        return id;
      }
    }
    streams_.push_back({stream.name, stream.role()});
    imu_sensors_.push_back(sensors);
    return static_cast<StreamId>(streams_.size() - 1);
  }

  std::vector<StreamDeclaration> streams_;
  std::vector<ImuSensors> imu_sensors_;  // By stream.
  std::vector<Track> tracks_;
  std::vector<size_t> file_of_track_;
  size_t files_ = 0;
};

// Nothing in a file shows that it is on GPS time, except that it trails a receiver at both ends.
void WarnOfLeapSeconds(const std::vector<FilePlan>& plans, const std::vector<FileClock>& clocks,
                       const Warn& warn) {
  for (size_t i = 0; i < plans.size(); ++i) {
    const FileSettings& settings = plans[i].settings;
    if (plans[i].timescale != Timescale::kUnstated || !settings.timescale.empty() ||
        settings.time_offset != Duration{}) {
      continue;
    }
    const TimeSpan own = clocks[i].Extent();
    const double leap_s = (own.first - UtcFromGps(own.first)).seconds();
    const auto is_about_leap = [leap_s](Duration lag) {
      return std::abs(lag.seconds() - leap_s) < leap_s / 5;
    };
    for (size_t j = 0; j < plans.size(); ++j) {
      const TimeSpan other = clocks[j].Extent();
      if (plans[j].timescale != Timescale::kUnstated && is_about_leap(own.first - other.first) &&
          is_about_leap(own.last - other.last)) {
        warn(Cat(clocks[i].path, ": it begins and ends about ", leap_s, " s after ", clocks[j].path,
                 ". If it is on GPS time, give --timescale gps."));
      }
    }
  }
}

}  // namespace

absl::StatusOr<Import> OpenImport(const ImportOptions& options, const Value& rig,
                                  const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(const std::vector<FilePlan> plans, PlanFiles(options, rig, warn));

  Import import{.rig = rig};
  AFIELD_ASSIGN_OR_RETURN(import.idle_entries, IdleEntries(rig, plans));
  StreamTable streams;
  std::vector<FileClock> clocks;
  for (const FilePlan& plan : plans) {
    clocks.push_back(streams.Add(plan));
    StoreInRig(plan, import.rig);
    import.files.push_back(SummariseFile(plan, clocks.back().Extent()));
    for (const InputPart& part : plan.input.parts) import.input_paths.push_back(part.path);
    for (const std::string& path : plan.input.other_paths) import.input_paths.push_back(path);
  }
  WarnOfLeapSeconds(plans, clocks, warn);
  const Duration max_gap = Seconds(options.max_gap_s);
  const Timeline timeline = PlanTimeline(clocks, max_gap, warn);
  if (timeline.duration >= kMaxTraceDuration) {
    constexpr double kDayS = 86'400;
    return BadInput(clocks.front().path, ": the run would last ",
                    std::round(timeline.duration.seconds() / kDayS), " days, and the limit is ",
                    kMaxTraceDuration.seconds() / kDayS,
                    ". Check --time-unit, lower --max-gap, or split the recording.");
  }
  import.duration = timeline.duration;
  AFIELD_ASSIGN_OR_RETURN(import.source, streams.MakeSource(timeline, max_gap));
  return import;
}

}  // namespace afield
